#!/usr/bin/env bash
# worst-service-run.sh PATH...: service hosts only, by the disk traffic of their worst run.
set -o pipefail
etw-find "$@" | etw-export | wpacsv-norm --metric disk_size | svc-resolve | etw-agg |
	etw-rank --entity 'svchost*' --by peak_value --top 5
