apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: skyboxd
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: skyboxd}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 900} # a new replica's caches are empty
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: skyboxd
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: skyboxd}
