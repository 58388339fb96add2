#!/bin/sh
# Ask a served model about two aspects of a text, with curl alone.
#   sh rest_client.sh [HOST:REST_PORT] [NAME]
curl --silent --show-error --fail-with-body \
  "http://${1:-localhost:8501}/v1/models/${2:-demo}:predict" \
  --data '{"instances": [
    {"text": "Great pizza, slow service.", "aspect": "pizza"},
    {"text": "Great pizza, slow service.", "aspect": "service"}
  ]}'
