#!/usr/bin/env bash
# by-product.sh PATH...: processor time, with Edge's and Defender's processes each added up.
set -o pipefail
etw-find "$@" | etw-export | wpacsv-norm --metric cpu_time | svc-resolve |
	jq -c -f "$(dirname "$0")/by-product.jq" | etw-agg | etw-rank --top 10
