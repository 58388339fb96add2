# MODEL="$PWD/models/demo" docker compose -f serving/compose.yaml up
# Add `--profile monitoring` before `up` for Prometheus.
name: absa-tf

services:
  model:
    image: tensorflow/serving:2.21.0
    platform: linux/amd64 # The image has no other.
    entrypoint: ["tensorflow_model_server"]
    command:
      - --port=8500
      - --rest_api_port=8501
      - --grpc_max_threads=256
      - --rest_api_num_threads=256
      - --rest_api_timeout_in_ms=30000
      - --model_config_file=/config/models.config
      - --model_config_file_poll_wait_seconds=10
      - --allow_version_labels_for_unavailable_models=true
      - --enable_batching=true
      - --batching_parameters_file=/config/batching.config
      - --monitoring_config_file=/config/monitoring.config
    init: true
    restart: unless-stopped
    # The server has no authentication, so only this machine may reach it.
    ports:
      - "127.0.0.1:8500:8500"
      - "127.0.0.1:8501:8501"
    volumes:
      - "${MODEL:-../models/demo}:/models/demo:ro"
      - "./config:/config:ro"

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [monitoring]
    ports:
      - "127.0.0.1:9090:9090"
    volumes:
      - "./config/prometheus.yml:/etc/prometheus/prometheus.yml:ro"
