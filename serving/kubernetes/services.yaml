# Headless, so that the name resolves to every pod. A gRPC client keeps its connection open, and
# behind one cluster address it would use one pod for ever.
apiVersion: v1
kind: Service
metadata:
  name: absa-grpc
spec:
  clusterIP: None
  selector: {app: absa}
  ports:
    - {name: grpc, port: 8500, targetPort: grpc}
---
apiVersion: v1
kind: Service
metadata:
  name: absa-rest
spec:
  selector: {app: absa}
  ports:
    - {name: rest, port: 8501, targetPort: rest}
