# The same with an NVIDIA GPU for each replica. It needs NVIDIA's device plugin.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: skyboxd
      spec:
        strategy: # there may be no GPU to spare for one more
          rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
        template:
          spec:
            tolerations:
              - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
            containers:
              - name: skyboxd
                resources:
                  limits: {nvidia.com/gpu: 1}
