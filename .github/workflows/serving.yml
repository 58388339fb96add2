# The end-to-end tests, against the official TF Serving image instead of the embedded server.
name: TF Serving

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  end-to-end:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      MODEL: ${{ github.workspace }}/models/demo
      COMPOSE_FILE: serving/compose.yaml
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: setup.cfg
      - run: pip install -e ".[dev]"
      - name: Start TF Serving on an empty model folder
        run: |
          mkdir -p "$MODEL"
          docker compose up --detach
      - name: Export each kind of model into it, and ask it
        run: pytest tests/serving/test_end_to_end.py
        env:
          ABSA_TF_SERVER: 127.0.0.1:8500
          ABSA_TF_REST_SERVER: 127.0.0.1:8501
          ABSA_TF_SERVER_FOLDER: ${{ env.MODEL }}
      - name: Read the metrics
        run: curl --fail --silent --show-error http://127.0.0.1:8501/monitoring/prometheus/metrics
      - name: Build the image with the model inside, and ask that
        run: |
          docker build --build-context "model=$MODEL" --tag absa-demo:1 serving
          docker run --detach --init --publish 127.0.0.1:9501:8501 absa-demo:1
          curl --fail --silent --retry 30 --retry-delay 2 --retry-all-errors \
            http://127.0.0.1:9501/v1/models/demo/metadata
          sh serving/clients/rest_client.sh 127.0.0.1:9501 demo
      - if: failure()
        run: docker compose logs
