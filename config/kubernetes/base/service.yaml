apiVersion: v1
kind: Service
metadata:
  name: skyboxd
spec:
  selector: {app: skyboxd}
  ports:
    - {name: http, port: 80, targetPort: http}
