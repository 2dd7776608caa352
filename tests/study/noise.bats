# What chance must not do: name a culprit, make a count certain, or hide a regression.
load ../helpers
load ../stream/records

# totals BASELINE_VALUES VALUES [METRIC]
totals() {
	stats A total "$1" "${3:-cpu_time}" && stats B total "$2" "${3:-cpu_time}"
}

# summaries COUNT OPTION...: of that many seeded studies, on one line each.
summaries() {
	for seed in $(seq "$1"); do
		gen-noise --seed "$seed" "${@:2}" | etw-agg | etw-diff -q -b A | etw-report | tr '\n' ' '
		echo
	done
}

@test "at most 5% of unchanged studies name any process in their summary" {
	plain_build_only
	summaries 100 >all
	same "$(grep -c 'Report: ' all)" 100
	[ "$(grep -c '[.]exe' all)" -le 5 ]
}

@test "a process that doubles behind an unchanged total is named in most studies" {
	plain_build_only
	summaries 20 --culprit 100 >all
	[ "$(grep -c 'The totals hide that p5.exe got worse' all)" -ge 10 ]
}

@test "a culprit must matter beside its total, on the terminal and on the page" {
	study() {
		totals 9999,10000,10001 9999,10000,10001 && stats A small.exe 9.9,10,10.1 && stats B small.exe "$1"
	}
	lacks "$(study 89.9,90,90.1 | etw-diff -b A | etw-report)" 'got worse'
	lacks "$(cat etw-out/report.html)" 'got worse'
	has "$(study 119.9,120,120.1 | etw-diff -b A | etw-report)" 'small.exe got worse: CPU time +110'
	has "$(cat etw-out/report.html)" 'small.exe</bdi> got worse'
}

@test "a culprit must hold up over all metrics together" {
	# t is 12 / 4.082 = 2.94 with 4 degrees of freedom: p is 0.042.
	{ totals 900,1000,1100 900,1000,1100 && stats A a.exe 95,100,105 && stats B a.exe 107,112,117; } >in
	has "$(etw-diff -b A in | etw-report)" 'a.exe got worse'
	{ totals 95,100,105 95,100,105 commit && stats A a.exe 95,100,105 commit && stats B a.exe 96,101,106 commit; } >>in
	lacks "$(etw-diff -b A in | etw-report)" 'got worse'
}

@test "counts that agree in three runs are no certainty, unless they are equal or far apart" {
	judge() { totals "$@" | etw-diff -b A | pick change '"\(.verdict) \(.p * 1000 | round)"'; }
	# With a deviation of 1/2, t is 1 / sqrt(1/6) = 2.449 with 4 degrees of freedom.
	same "$(judge 3,3,3 4,4,4 hard_faults)" 'inconclusive 70'
	same "$(judge 3,3,3 3,3,3 hard_faults)" 'same 1000'
	same "$(judge 3,3,3 9,9,9 hard_faults)" 'higher 0'
	same "$(judge 3,3,3 4,4,4 cpu_time)" 'higher 0'
	run -0 etw-diff -b A --fail-on process_starts <<<"$(totals 0,0,0 1,1,1 process_starts)"
}

@test "nor are counted rows without a unit" {
	echo 'blocks: {mine: {csv_filename_aliases: [Process_Starts], match_name_only: true, metrics: {starts: {count_rows: true}}}}' >cfg.yaml
	same "$(totals 3,3,3 4,4,4 starts | jq -c 'del(.unit)' | etw-diff -q -c cfg.yaml -b A | pick change .verdict)" inconclusive
}

@test "nor are their rates" {
	for run in 1 2 3; do
		trace A $run 10 && sample A $run a.exe 3 1 hard_faults
		trace B $run 10 && sample B $run a.exe 4 1 hard_faults
	done | etw-agg --per-second | etw-diff -b A >out
	same "$(pick change 'select(.entity) | "\(.unit) \(.verdict) \(.p * 1000 | round)"' <out)" 'count/s inconclusive 70'
}

@test "a stray run is named and still counts, and the rank test fails the gate" {
	totals 200,202,198,201,199 240,242,238,241,2000 >in
	run -3 --separate-stderr etw-diff -b A --fail-on cpu_time in
	has "$stderr" 'warning: General/cpu_time: B/Run5 is a stray run, with 2,000 where the others have 238 to 242'
	same "$(pick change '[.n, .mean, .verdict]' <<<"$output")" '[5,592.2,"inconclusive"]'
	# Two of the 252 ways to split ten runs part the sides.
	has "$(pick gate .reason <<<"$output")" "the median went from 200 to 241, and the rank test's p is 0.0079; B/Run5 is a stray"
	has "$(etw-diff -q -b A --format table in)" 'B/Run5 is a stray run'
	has "$(etw-diff -q -b A in | etw-diff -q -b A | etw-report | grep -c 'B/Run5 is a stray run')" 1
	has "$(cat etw-out/report.html)" '<p class="note">General/cpu_time: B/Run5 is a stray run'
}

@test "the rank test needs the worse direction, the threshold, and a p of 0.01" {
	gate() { totals "$1" "$2" | etw-diff -q -b A --fail-on cpu_time "${@:3}"; }
	run -0 gate 240,242,238,241,2000 200,202,198,201,199
	run -0 gate 200,202,198,201,199 204,205,206,207,2000
	run -3 gate 200,202,198,201,199 204,205,206,207,2000 --threshold 2
	run -0 gate 200,202,198,201,199 240,242,238,241,2000 --min-delta 50
	run -0 gate 200,202,198,201 240,242,238,2000
}

@test "a stray run that decides nothing is a notice, and ordinary noise has none" {
	same "$(totals 100,101,99,100 1000,1010,990,1400 | etw-diff -b A | pick issue '[.severity, .kind, .run]')" \
		'["info","stray_run","Run4"]'
	for values in 100,100.1,130 0,0,250 100,120,80,150; do
		totals 100,101,99 $values | etw-diff -b A | pick issue . | empty
	done
	totals 2,2,2 2,2,6 hard_faults | etw-diff -b A | pick issue . | empty
}

@test "on real noise, at most 5% of verdicts between unchanged builds are false" {
	need_samples
	[ -f "$ETW_SAMPLES/noise/builds.csv" ] || skip 'needs the noise samples'
	# Each even build is compared with the one before it.
	awk -F , 'NR > 1 { printf "{\"type\":\"stat\",\"metric\":\"cpu_time\",\"entity\":\"%d.%d\",\"scenario\":\"%s\",\"values\":[%s,%s,%s]}\n",
		$1, ($2 + 1) / 2, $2 % 2 ? "A" : "B", $3, $4, $5 + 0 }' "$ETW_SAMPLES/noise/builds.csv" >in
	etw-diff -b A in | pick change .verdict >verdicts
	same "$(grep -c . verdicts)" 4500
	[ "$(grep -c -e higher -e lower verdicts)" -le 225 ]
}
