#!/usr/bin/env bash
# One member of a search on several machines. Start one named `chief`, on the machine that has
# HOST, and any number of workers with other names, all with the same options.
#   tuning/search-member.sh one:8000 chief --model iacapsnet --out /shared/search
set -euo pipefail
if (($# < 2)); then
  echo "usage: $0 HOST:PORT NAME [TUNE OPTION...]" >&2
  exit 2
fi
export KERASTUNER_ORACLE_IP=${1%:*} KERASTUNER_ORACLE_PORT=${1##*:} KERASTUNER_TUNER_ID=$2
exec "${PYTHON:-python}" -m absa_tf tune "${@:3}"
