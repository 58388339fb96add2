apiVersion: apps/v1
kind: Deployment
metadata:
  name: absa
spec:
  # No replica count: the autoscaler owns it.
  selector:
    matchLabels: {app: absa}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app: absa}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8501"
        prometheus.io/path: /monitoring/prometheus/metrics
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: absa}
      containers:
        - name: model
          image: absa-demo:1 # Built from ../Dockerfile; put your registry in front.
          env:
            # TensorFlow would otherwise start a thread for each of the node's cores.
            - {name: TF_NUM_INTRAOP_THREADS, value: "2"}
            - {name: TF_NUM_INTEROP_THREADS, value: "2"}
          ports:
            - {name: grpc, containerPort: 8500}
            - {name: rest, containerPort: 8501}
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 4Gi}
          # The metadata route answers 200 only once a version is loaded and warm.
          startupProbe:
            httpGet: {path: /v1/models/demo/metadata, port: rest}
            periodSeconds: 2
            failureThreshold: 90
          readinessProbe:
            httpGet: {path: /v1/models/demo/metadata, port: rest}
            periodSeconds: 5
            timeoutSeconds: 3
          # Only a connection, so that a busy server is not mistaken for a dead one.
          livenessProbe:
            tcpSocket: {port: grpc}
            periodSeconds: 10
          lifecycle:
            # Keep answering until the Services and the clients have dropped this pod.
            preStop:
              exec:
                command: [sleep, "20"]
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
