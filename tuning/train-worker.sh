#!/usr/bin/env bash
# One machine's part in a training on several. Run it on each, with its own INDEX; 0 is the chief.
#   tuning/train-worker.sh one:2222,two:2222 0 train --model iacapsnet --out /shared/run
set -euo pipefail
if (($# < 3)); then
  echo "usage: $0 HOST:PORT,HOST:PORT... INDEX (train | pretrain) [OPTION...]" >&2
  exit 2
fi
hosts=\"${1//,/\",\"}\"
export TF_CONFIG="{\"cluster\": {\"worker\": [$hosts]}, \"task\": {\"type\": \"worker\", \"index\": $2}}"
exec "${PYTHON:-python}" -m absa_tf "${@:3}"
