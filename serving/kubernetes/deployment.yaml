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
      nodeSelector: {kubernetes.io/arch: amd64} # TF Serving's image has no other.
      # The server has no SIGTERM handler, so as process 1 it would ignore the signal.
      shareProcessNamespace: true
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
          # From then on only a connection: a REST probe would queue behind the requests, and a
          # busy server would be mistaken for a dead one.
          readinessProbe:
            tcpSocket: {port: grpc}
            periodSeconds: 5
          livenessProbe:
            tcpSocket: {port: grpc}
            periodSeconds: 10
          lifecycle:
            # SIGTERM ends the server at once. Keep answering until the Services have dropped this
            # pod, and the last REST request has had its 30 seconds.
            preStop:
              exec:
                command: [sleep, "45"]
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
