# Hand-made comparisons, for the tests of the answer in the terminal and on the page.
# shellcheck shell=bash

EARLY_PHASES=('Pre Session Init' 'Session Init' 'Winlogon Init' 'Explorer Init')

# both METRIC ENTITY BEFORE AFTER: three runs of A and of B, which deviate by a thousandth.
both() {
	jq -nc --arg metric "$1" --arg entity "$2" --arg type "${TYPE:-General}" --arg unit "${UNIT:-ms}" \
		--argjson a "$3" --argjson b "$4" '["A", $a], ["B", $b] | . as [$scenario, $mean] | range(3) |
		{type: "sample", trace_type: $type, $scenario, run: "Run\(. + 1)", $metric, $entity, $unit,
		 value: ($mean * (999 + .) / 1000)}'
}

# Eleven totals of three resources get better, and boot time by the least.
tuning() {
	local metric phase
	for metric in cpu_time cpu_sampled context_switches disk_service_time disk_io_time hard_faults; do
		both $metric scan.exe 600 100 && both $metric app.exe 400 400
	done
	UNIT=MiB both disk_size scan.exe 600 100
	UNIT=MiB both disk_size_by_file 'C:\scan.db' 600 100
	UNIT=% both cpu_util 1 10 9 && UNIT=% both cpu_util 2 30 11
	TYPE=Boot both boot_phases 'Post Boot' 20000 17000
	for phase in "${EARLY_PHASES[@]}"; do TYPE=Boot both boot_phases "$phase" 2500 2500; done
	TYPE=Boot both cpu_time scan.exe 1000 800
}

# note KIND METRIC MESSAGE [TRACE_TYPE]: what the export says of each run of A and B.
note() {
	jq -nc --arg kind "$1" --arg metric "$2" --arg message "$3" --arg type "${4:-General}" \
		'("A", "B") as $scenario | range(3) | {type: "issue", severity: "info", $kind, $metric, $message,
		 trace_type: $type, $scenario, run: "Run\(. + 1)"}'
}

compared() {
	etw-agg -q "$@" | etw-diff -q -b A
}
