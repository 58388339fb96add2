scrape_configs:
  - job_name: tensorflow-serving
    scrape_interval: 15s
    metrics_path: /monitoring/prometheus/metrics
    static_configs:
      - targets: ["model:8501"]
