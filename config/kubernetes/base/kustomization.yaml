# Replicas on one S3 bucket. Name your image below, and then:
#   kubectl create secret generic skyboxd --from-env-file=FILE
#   kubectl apply -k config/kubernetes/base
# FILE sets SKYBOXD_STORE, SKYBOXD_TOKEN and the AWS_* variables.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, scaling.yaml]
images:
  - name: skyboxd
    newName: registry.example.com/skyboxd
    newTag: 0.1.0
