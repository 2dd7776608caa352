# The whole pipe on the synthetic study, against the figures of the model that made it.
load ../helpers
load answers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	gen-study tables
	gen-study --etl traces
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	tables=$BATS_FILE_TMPDIR/tables
	traces=$BATS_FILE_TMPDIR/traces
}

stats() {
	etw-find -q -d out "$@" | etw-export | rmp2csv | wpacsv-norm | svc-resolve | etw-agg
}

# verdict FILE METRIC ENTITY: of Tuned in the General traces. The total's entity is null.
verdict() {
	pick change "select(.trace_type == \"General\" and .metric == \"$2\" and .entity == $3)
		| \"\(.verdict) \(.presence)\"" <"$1"
}

@test "from tables, every figure of every metric and run is the model's" {
	stats "$tables/export" >records
	match_answers "$tables/answers.tsv" <records
	pick issue 'select(.severity != "info")' <records | empty
}

@test "from traces and snapshots too, and they pass their self-checks" {
	stats "$traces/traces" >records
	match_answers "$traces/answers.tsv" <records
	pick issue 'select(.severity != "info")' <records | empty
}

@test "the comparison with the answers notices a wrong, a missing and an extra figure" {
	grep -m 2 -F $'\tcpu_time\tdwm.exe\t' "$tables/answers.tsv" >two
	jq -Rc 'split("\t") | {type: "stat", trace_type: .[0], scenario: .[1], runs: [.[2]],
		metric: .[3], entity: .[4], values: [.[5] | tonumber]}' two >records
	match_answers two <records
	run -1 match_answers two < <(jq -c '.values[0] += 0.001' records)
	run -1 match_answers two < <(head -n 1 records)
	run -1 match_answers <(head -n 1 two) <records
}

@test "hostile names keep their figures, from tables and from traces" {
	gen-study --names hostile --runs 1 --seed 2 tables
	stats tables/export | match_answers tables/answers.tsv
	gen-study --names hostile --runs 1 --scenarios 1 --etl traces
	stats traces/traces | match_answers traces/answers.tsv
}

@test "etw-run finds the regression and the savings, and gives regrouping no verdict" {
	cp -R "$tables/." .
	run -0 etw-run
	records=export/_plots/_records.ndjson
	same "$(verdict "$records" cpu_time '"dwm.exe"')" "higher both"
	same "$(verdict "$records" cpu_time '"MsMpEng.exe"')" "lower both"
	same "$(verdict "$records" cpu_time '"svchost (SysMain)"')" "lower gone"
	same "$(verdict "$records" cpu_time '"svchost (Dnscache)"')" "null regrouped"
	same "$(verdict "$records" cpu_time null)" "lower both"
	has "$(cat export/_plots/report.html)" "Synthetic data"
}

@test "etw-run on the traces, as in the demo, reads none of them a second time" {
	cp -R "$traces/." .
	run -0 etw-run
	mv export/_plots/_records.ndjson first
	grep -E $'\t(boot_phases|cpu_time|ram_[a-z]*)\t' answers.tsv >some
	grep -E '"metric":"(boot_phases|cpu_time|ram_[a-z]*)"' first | match_answers some
	touch stamp
	run -0 etw-run
	cmp first export/_plots/_records.ndjson
	find export/Boot export/General traces -newer stamp | empty
}
