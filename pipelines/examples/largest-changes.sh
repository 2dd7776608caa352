#!/usr/bin/env bash
# largest-changes.sh BASELINE PATH...: the five largest gains or losses in processor time.
set -o pipefail
etw-find "${@:2}" | etw-export | wpacsv-norm --metric cpu_time | svc-resolve | etw-agg |
	etw-rank --baseline "$1" --by abs_delta,mean_value --top 5 --no-peakify
