#!/usr/bin/env bash
# The stages from svc-resolve to etw-rank beside `jq -c .`, on a synthetic stream.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# generate RUNS PROCESSES: 80 of the processes are svchost.exe; 5 metrics, in two scenarios.
generate() {
	awk -v runs="$1" -v processes="$2" 'BEGIN {
		srand(1)
		split("cpu_time cpu_ready disk_io_time disk_service_time ui_delay", metrics, " ")
		for (r = 0; r < runs; r++) {
			where = sprintf("\"trace_type\":\"General\",\"scenario\":\"%s\",\"run\":\"Run%d\"", r % 2 ? "B" : "A", r / 2 + 1)
			for (p = 0; p < 80; p++)
				printf "{\"type\":\"service\",%s,\"pid\":%d,\"services\":[\"Service%d\"]}\n", where, 4 * (p + r), p
			for (m = 1; m <= 5; m++) {
				printf "{\"type\":\"coverage\",%s,\"metric\":\"%s\"}\n", where, metrics[m]
				for (p = 0; p < processes; p++)
					printf "{\"type\":\"sample\",%s,\"block\":\"synthetic\",\"metric\":\"%s\",\"entity\":\"%s\",\"pid\":%d,\"value\":%.3f,\"unit\":\"ms\",\"rows\":1}\n",
						where, metrics[m], p < 80 ? "svchost.exe" : "process" p ".exe", 4 * (p + r), (1 + p) * (1 + rand())
			}
		}
	}'
}

generate 1000 300 >stream
chain='svc-resolve stream | etw-agg | etw-diff -b A | etw-rank'
agree 'sum of all samples' \
	"$(bash -o pipefail -c "$chain" | jq -n '[inputs | select(.type == "total").values[]] | add | round')" \
	"$(jq -n 'reduce (inputs | select(.type == "sample").value) as $v (0; . + $v) | round' stream)"
times=$(median_seconds 3 "$chain" 'jq -c . stream')
read -r ours theirs <<<"$times"
figure "1,000 runs x 300 processes x 5 metrics, $(($(wc -c <stream) >> 20)) MiB" "$ours" s
goal 'speed, against jq -c .' "$(ratio "$theirs" "$ours")" x at-least 2

total=0
for stage in 'svc-resolve stream -o resolved' 'etw-agg resolved -o stats' 'etw-diff -b A stats -o changes' 'etw-rank changes'; do
	# shellcheck disable=SC2086
	total=$(awk -v a="$total" -v b="$(peak_mb $stage)" 'BEGIN { print a + b }')
done
goal 'peak memory of the four stages, added up' "$total" MB at-most 200

# scaling WHAT SMALL_RUNS SMALL_PROCESSES RUNS PROCESSES. Each size has a folder of its own, or the
# small one would pay for replacing the large one's charts and report.
scaling() {
	local stage size
	mkdir small large
	generate "$2" "$3" >small/records
	generate "$4" "$5" >large/records
	for stage in svc-resolve 'etw-select --exclude process81.exe' etw-agg 'etw-diff -b A' etw-redact 'etw-rank --keep' etw-plot etw-report; do
		goal "${stage%% *}, time for ten times the $1" \
			"$(time_ratio 7 'cd '{large,small}" && $stage records")" x at-most 12
		for size in large small; do
			(cd $size && $stage records >next && mv next records)
		done
	done
	rm -r small large
}

scaling runs 100 300 1000 300
scaling processes 6 1000 6 10000
