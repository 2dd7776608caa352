#!/usr/bin/env bash
# top-cpu.sh PATH...: the ten processes and services that take the most processor time.
set -o pipefail
etw-find "$@" | etw-export | wpacsv-norm --metric cpu_time | svc-resolve | etw-agg |
	etw-rank --top 10
