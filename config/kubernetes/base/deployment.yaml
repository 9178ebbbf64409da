apiVersion: apps/v1
kind: Deployment
metadata:
  name: skyboxd
spec:
  selector:
    matchLabels: {app: skyboxd}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app: skyboxd}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # their variables would start with SKYBOXD_, as options do
      terminationGracePeriodSeconds: 180
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: skyboxd}
      containers:
        - name: skyboxd
          image: skyboxd
          args: [--metrics-listen, "0.0.0.0:9090"]
          envFrom:
            - secretRef: {name: skyboxd}
          ports:
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9090}
          # The daemon takes its workers and its memory budget from the limits.
          resources:
            requests: {cpu: "2", memory: 4Gi, ephemeral-storage: 16Gi}
            limits: {cpu: "2", memory: 4Gi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            preStop: # time for the Service to stop sending, since SIGTERM closes the port
              exec: {command: [sleep, "5"]}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /data}
      volumes:
        - name: scratch # 8 GiB of level cache, and uploads on their way in
          emptyDir: {sizeLimit: 16Gi}
