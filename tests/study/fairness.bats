# Sides that were not measured alike get no verdict, and joined streams are judged as one.
load ../helpers
load ../stream/records

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	gen-study --etl --snapshot-mib 16 traced >/dev/null
	gen-study tabled >/dev/null
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	TRACES=$BATS_FILE_TMPDIR/traced/traces/General TABLES=$BATS_FILE_TMPDIR/tabled/export/General
}

# traces SCENARIO...: puts their traces into in/.
traces() {
	for scenario; do
		mkdir -p "in/$scenario"
		cp "$TRACES/$scenario"/*.etl "in/$scenario"
	done
}

# tables SCENARIO...
tables() {
	mkdir -p in
	for scenario; do cp -R "$TABLES/$scenario" in; done
}

# samples SCENARIO [EXPORT_OPTION...]
samples() {
	etw-find -q -d "out-$1" --scenario "$1" --trace-type General "in/$1" | etw-export -q "${@:2}" | wpacsv-norm -q
}

results() {
	svc-resolve -q | etw-agg -q
}

# cannot_judge UNLIKE REASON FILE...
cannot_judge() {
	run -1 --separate-stderr etw-diff -b Stock --fail-on cpu_time "${@:3}"
	same "$(pick change 'select(.metric == "cpu_time") | [.verdict, .p, .ci_low, .unlike]' <<<"$output" | sort -u)" "[null,null,null,\"$1\"]"
	has "$(pick gate 'select(.judged | not).reason' <<<"$output")" "$2"
}

@test "copies of one trace are not several runs, and the report says so" {
	traces Stock Tuned
	for run in 2 3; do cp in/Tuned/*Run1.etl in/Tuned/General-Run$run.etl; done
	run -1 etw-run -b Stock --fail-on cpu_time in
	has "$output" 'runs Tuned/Run1, Tuned/Run2 and Tuned/Run3 are copies of one trace'
	has "$output" 'Tuned cannot be compared with Stock.'
	has "$(cat etw-out/report.html)" 'no verdict, as Tuned/Run2 is a copy of Tuned/Run1'
	cannot_judge copies 'Tuned/Run2 is a copy of Tuned/Run1' etw-out/_records.ndjson
}

@test "a trace on both sides is a copy too, but not one with the same id and other figures" {
	study() {
		for run in 1 2; do
			trace Stock Run$run 9 "\"trace_id\":\"$run\"" && trace Tuned Run$run 9 "\"trace_id\":\"$run\""
		done
		stats Stock total 10,11 && stats Tuned total "$1"
	}
	study 20,11 >in
	cannot_judge copies 'Tuned/Run2 is a copy of Stock/Run2' in
	same "$(study 20,21 | etw-diff -b Stock | pick change .verdict)" higher
}

@test "copies of a trace are found beside tables of the user's that differ" {
	for run in 1 2; do
		trace Stock Run$run 9 '"trace_id":"1"'
		printf '{"type":"%s","scenario":"Stock","run":"Run%s","metric":"energy","path":"e","csv_path":"e"}\n' file $run coverage $run
	done >in
	{ stats Stock total 10,10 && stats Tuned total 20,21 && stats Stock total 5,6 energy && stats Tuned total 50,51 energy; } >>in
	cannot_judge copies 'Stock/Run2 is a copy of Stock/Run1' in
	same "$(pick change 'select(.metric == "energy").verdict' <<<"$output")" higher
}

@test "copied tables are found by their figures, and round figures may agree" {
	tables Stock Tuned
	cp in/Stock/Run1/*.csv in/Stock/Run3
	{ samples Stock && samples Tuned; } | results >stats
	cannot_judge copies 'Stock/Run3 is a copy of Stock/Run1' stats
	for run in 1 2; do
		for process in a b c d; do sample A $run $process 10 && sample B $run $process 20; done
		coverage A $run && coverage B $run
	done | jq -c '.csv_path = "t.csv" | .unit = "ms"' | etw-agg | etw-diff -b A | pick change .verdict >verdicts
	same "$(sort -u verdicts)" higher
}

@test "a window on traces against ready-made tables gives no verdict, and no window a warning" {
	traces Tuned && tables Stock
	run -1 etw-run -b Stock --range 0 5 --fail-on cpu_time in
	has "$output" 'range 0 5 (Tuned/Run1) and that of a ready-made table (Stock/Run1)'
	lacks "$output" better
	cannot_judge window 'differ in window' etw-out/_records.ndjson
	run -0 etw-run -b Stock --fail-on cpu_time in
	same "$(grep -c 'warning: the General runs differ in source: .* a trace (Tuned/Run1) .* table (Stock/Run1)' <<<"$output")" 1
	run -0 etw-run -b Stock --whole --fail-on cpu_time in
}

@test "joined streams need the same window, but for snapshots" {
	traces Stock Tuned
	samples Stock --range 0 5 | results >stock
	samples Tuned --range 5 10 | results >tuned
	{ stats Stock total 10,11,12 ram_private && stats Tuned total 20,21,22 ram_private; } >memory
	cannot_judge window 'range 0 5 (Stock/Run1) and range 5 10 (Tuned/Run1)' stock tuned memory
	same "$(pick change 'select(.verdict).metric' <<<"$output")" ram_private
	same "$(grep -c 'warning: General/Tuned gets no verdict against Stock on .*cpu_time' <<<"$stderr")" 1
	has "$(etw-diff -q -b Stock --format table stock tuned)" 'No verdict: the runs differ in window'
	samples Tuned --range 0 5 | results >tuned
	run -0 etw-diff -b Stock --fail-on cpu_time stock tuned
}

@test "joined streams need the same ignore list, in any order and case" {
	tables Stock Tuned
	samples Stock | results >stock
	echo 'ignore_processes: [idle, dwm.exe]' >cfg.yaml
	ETW_CONFIG=cfg.yaml samples Tuned | results >tuned
	cannot_judge ignore_list '[dwm.exe, idle] (Tuned/Run1)' stock tuned
	pick change 'select(.metric == "cpu_time" and .entity == "dwm.exe")' <<<"$output" | empty
	same "$(pick change 'select(.metric == "dpc_isr_time").unlike' <<<"$output" | sort -u)" null
	echo 'ignore_processes: [REG.EXE, Idle, registry, "?", cmd.exe, idle]' >cfg.yaml
	ETW_CONFIG=cfg.yaml samples Tuned | results >tuned
	run -0 etw-diff -b Stock --fail-on cpu_time stock tuned
}

@test "a metric whose start a ring overwrote has no verdict, and the others keep theirs" {
	{
		trace Tuned Run2 9 '"overwritten":["cpu_time"]'
		for metric in cpu_time disk_size; do stats Stock total 20,21 $metric && stats Tuned total 10,11 $metric; done
	} >in
	cannot_judge ring 'overwrote the first events of Tuned/Run2' in
	etw-diff -q -b Stock in | etw-report >summary
	has "$(cat summary)" 'Tuned is better than Stock on 1 of 2 totals, and worse on none.
1 total has no verdict, as a ring buffer overwrote'
}

# host_study SCENARIO: B splits a host of A's, and has another machine; C has no service data.
host_study() {
	for run in 1 2 3; do
		case $1 in
		A) trace A $run 10 '"cpus":8' && service A $run 1 Dhcp,Dns && sample A $run svchost.exe 10$run 1 ;;
		B)
			trace B $run 1$run '"cpus":4' && service B $run 1 Dhcp && service B $run 2 Dns
			sample B $run svchost.exe 4$run 1 && sample B $run svchost.exe 60 2
			;;
		C) sample C $run svchost.exe 10$run 1 ;;
		esac
		sample "$1" $run "$1.exe" $run
	done
}

@test "streams that were saved apart, at any stage, give the results and warnings of a joint one" {
	stages=(cat svc-resolve etw-agg etw-diff 'etw-rank --keep')
	# through FIRST LAST: the stages with these numbers.
	through() {
		if [ "$1" -gt "$2" ]; then cat; else ${stages[$1]} 2>/dev/null | through $(($1 + 1)) "$2"; fi
	}
	outcome() {
		etw-diff -q -b A | jq -cS 'select(.type | IN("change", "group", "issue")) | del(.tool)' | sort
	}
	for scenario in A B C; do host_study $scenario; done | through 0 2 | outcome >joint
	same "$(pick issue .kind <joint | sort -u | xargs)" 'no_service_data unequal_cpus unequal_length'
	same "$(pick change 'select(.entity == "svchost (Dns)").presence' <joint)" regrouped
	for saved in 1 2 3 4; do
		for scenario in A B C; do host_study $scenario | through 0 $saved; done |
			through $((saved + 1)) 2 | outcome | diff - joint
	done
}

@test "two saved studies fail no gate on a regrouped host, and warn once of unlike machines" {
	for scenario in A B; do
		host_study $scenario | svc-resolve | etw-agg -q --per-second | etw-report -q -d $scenario
	done
	run -1 --separate-stderr etw-diff -b A --fail-on 'cpu_time:svchost (Dns)' [AB]/_records.ndjson
	has "$stderr" 'its services are grouped differently'
	has "$stderr" 'warning: the General runs differ in processor count, from 4 (B/1) to 8 (A/1)'
	lacks "$stderr" 'differ in length'
	etw-diff -b A <<<"$output" 2>&1 >/dev/null | empty
}

@test "a scenario that was renamed after svc-resolve keeps its groups" {
	{ host_study A | results && host_study B | results | jq -c 'if .scenario then .scenario = "New" else . end'; } >in
	same "$(etw-diff -q -b A in | pick change 'select(.entity == "svchost (Dhcp, Dns)").presence')" regrouped
}

@test "etw-rank gives regrouped hosts no delta, in a joint stream and in joined ones" {
	{ host_study A && host_study B; } | results >joint
	{ host_study A | results && host_study B | results; } >joined
	for stream in joint joined; do
		run -0 --separate-stderr etw-rank --by abs_delta -b A -n 2 $stream
		same "$(pick stat .entity <<<"$output" | xargs)" 'A.exe B.exe'
		has "$stderr" '3 regrouped service hosts'
	done
}

@test "a healthy study of traces, or of tables, gets no warning" {
	traces Stock Tuned
	{ samples Stock && samples Tuned; } | results | etw-diff -b Stock | pick issue 'select(.tool | IN("etw-agg", "etw-diff"))' | empty
	etw-find -q "$TABLES" | wpacsv-norm -q | results | etw-diff -b Stock | pick issue 'select(.tool | IN("etw-agg", "etw-diff"))' | empty
}
