# An image with the model inside:
#   docker build --platform linux/amd64 --build-context model=models/demo --tag absa-demo:1 serving
#   docker run --rm --init -p 127.0.0.1:8500:8500 -p 127.0.0.1:8501:8501 absa-demo:1
FROM tensorflow/serving:2.21.0

COPY --chown=65534:65534 config /config
COPY --chown=65534:65534 --from=model . /models/demo

USER 65534:65534
ENTRYPOINT ["tensorflow_model_server"]
CMD ["--port=8500", \
     "--rest_api_port=8501", \
     "--grpc_max_threads=256", \
     "--rest_api_num_threads=256", \
     "--rest_api_timeout_in_ms=30000", \
     "--model_config_file=/config/models.config", \
     "--model_config_file_poll_wait_seconds=10", \
     "--allow_version_labels_for_unavailable_models=true", \
     "--enable_batching=true", \
     "--batching_parameters_file=/config/batching.config", \
     "--monitoring_config_file=/config/monitoring.config"]
