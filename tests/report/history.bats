# The report of a history of builds: its trend, its rigs, and the baselines that follow the newest.
load ../helpers
load trace

export ETW_GNUPLOT=none

# report BASELINE: of the samples on stdin.
report() {
	etw-agg | etw-diff -q -b "$1" | etw-plot -q | etw-report
}

# trend [ETW-TREND OPTION]...
trend() {
	etw-agg | etw-diff -q -b previous | etw-trend "$@" | etw-plot -q | etw-report
}

charted() {
	jq -r '[.scenarios[] | .name + (if .baseline then "*" else "" end)] | join(" ")' \
		etw-out/General/cpu_time.editor.json
}

@test "a trend opens with the planted step and drift, and gives few builds a column" {
	gen-history --processes 5 | sed '/"run",.*"b41"/s/}$/,"tags":{"commit":"<i>3fa9c"}}/' | trend >out
	[[ $(sed -n 1p out) =~ ^'Peak commit drifted up 2'[456]'% from b1 to b60, mostly in sync.exe. CPU time rose 1'[123]'% at b41, mostly in indexer.exe.'$ ]]
	lacks "$(<out)" --trend
	has "$(sections)" 'trend totals'
	has "$(section trend)" 'b41 : 2026-02-13 02:01:00 commit=&lt;i&gt;3fa9c'
	has "$(section totals)" 'Metric b1 b40 b41 b59 baseline b60'
	same "$(charted)" 'b1 b40 b41 b59* b60'
	has "$(<etw-out/summary.svg)" '>Step at b41, after b40<'
}

@test "a trend says so if nothing shifted, if a step was undone, or if it has too few builds" {
	same "$(gen-history --processes 5 --step 0 --drift 0 | trend | sed -n 1p)" 'Nothing shifted over 60 builds.'
	has "$(<etw-out/summary.svg)" '>No shift, at about '
	has "$(gen-history --processes 5 --drift 0 --step-at 20 --fixed-at 40 | trend)" \
		'a step at b20, after b19; it did not last'
	has "$(gen-history --processes 5 --builds 2 --step 30 --drift 0 | trend)" \
		$'b2 is worse than b1 on 1 of 3 totals, and better on none.\nThere are too few builds to show a trend.'
}

@test "the answer names a latest build that is worse though no shift yet, and what etw-select left out" {
	gen-history --processes 5 --metrics 1 --step 0 --stray-at 60 | etw-select --exclude app5.exe | trend >out
	for text in "$(<out)" "$(answer)" "$(<etw-out/summary.svg)"; do
		has "$text" 'b60 is worse than b59 on 1 of 1 total'
		has "$text" 'The figures and their totals are those of --exclude'
	done
}

@test "a step that shows in several metrics is told once, with its function" {
	gen-history --processes 5 --metrics 1 --builds 20 --step-at 11 | jq -c '., (select(.metric) |
		.metric = "cpu_sampled", (.metric = "cpu_function" | .entity += ": core.dll!scan"))' | trend >out
	same "$(grep -c 'a step at' out)" 1
	has "$(<out)" 'In indexer.exe: core.dll!scan: +'
	has "$(section trend)" 'With it: Sampled CPU time +1'
}

@test "--order time puts dates on the axis, and a pause in the builds leaves a gap" {
	gen-history --processes 5 --builds 20 --metrics 1 | sed '/"b20"/s/2026-01-20/2026-02-08/' | trend --order time >out
	has "$(section trend)" ' 2026-01-'
	# b19 is 18 days after b1, and b20 is 38 days after it.
	same "$(sed -n 's/.*id="history-axes">\(.*\)<\/script>/\1/p' etw-out/report.html | jq -c '.[0][-2:] | map(.[2])')" \
		"[$((4000 * 18 / 38 + 1)),4000]"
}

@test "ten scenarios without a trend get the hint, and the images of many stay narrow" {
	lacks "$(gen-history --builds 9 --metrics 1 --processes 5 | report b1)" --trend
	has "$(gen-history --builds 10 --metrics 1 --processes 5 | report b1)" 'etw-run --trend'
	has "$(answer)" 'etw-run --trend'
	need gnuplot
	unset ETW_GNUPLOT
	gen-history --metrics 1 --runs 1 | etw-agg | etw-plot -q >/dev/null
	(($(sed -n 's/.*viewBox="0 0 \([0-9]*\).*/\1/p' etw-out/General/cpu_time.svg) < 2200))
}

@test "previous and last:N show the newest build beside its baseline" {
	gen-history --builds 8 --step-at 8 --drift 0 --metrics 1 --processes 5 >samples
	has "$(report previous <samples)" 'b8 is worse than b7 on 1 of 1 total'
	same "$(charted)" 'b7* b8'
	has "$(report last:3 <samples)" 'b8 is worse than the builds before it on 1 of 1 total'
	same "$(charted)" 'last:3* b8'
	has "$(answer)" 'The newest of 8 builds 3 runs each'
	has "$(section totals)" 'The baseline, last:3, has the runs of b5 to b7'
}

@test "rigs are shown one by one, and one that a side lacks is in no figure of the totals" {
	# Each has three runs, within 1 ms of this.
	jq -nc '[["A", "x", 100], ["B", "x", 100], ["A", "<y>", 200], ["B", "<y>", 260], ["A", "z", 900]][] as [$s, $rig, $ms] |
		range(3) | {type: "sample", scenario: $s, run: "Run\(. + 1)@\($rig)", rig: $rig, metric: "cpu_time",
		entity: "app.exe", value: ($ms + . - 1), unit: "ms"}' | report A >out
	has "$(<out)" 'The rigs disagree on CPU time (+30.0% on <y>, 0.0% on x).'
	has "$(section rigs)" '&lt;y&gt; 200 &rarr; 260 ms worse +30%'
	has "$(section rigs)" 'x 100 &rarr; 100 ms same 0.0%'
	has "$(section totals)" 'CPU time 150 ms 180 ms +20%'
	has "$(<etw-out/summary.svg)" 'on &lt;y&gt;'
}

@test "a scenario that shares no rig with the baseline has its reason in place of a verdict" {
	jq -nc '[["A", "x"], ["B", "x"], ["C", "y"]][] as [$s, $rig] | range(3) | {type: "sample", scenario: $s,
		run: "Run\(. + 1)@\($rig)", rig: $rig, metric: "cpu_time", entity: "app.exe", value: (100 + .)}' | report A >out
	has "$(<out)" '1 total has no verdict, as no rig has runs on both sides'
	has "$(<etw-out/report.html)" 'no rig has both'
}

@test "a trend or a shift that lacks its figures is an error" {
	for record in '"trend","metric":"m","scenarios":["a","b"],"values":[1],"fit":[1,1]' '"shift","metric":"m","scenario":"b"'; do
		run -1 etw-report <<<"{\"type\":$record}"
		has "$output" 'needs metric'
	done
}

@test "the runs of one machine, ordered by time, have a trend and charts" {
	gen-history --builds 12 --runs 1 --processes 4 --metrics 1 |
		sed -E 's/"scenario":"b([0-9]+)","run":"Run1"/"scenario":"pc","run":"Run\1"/' >in.ndjson
	run -0 etw-run --trend --order time in.ndjson
	has "$output" ' at Run9, mostly in indexer.exe'
	same "$(charted)" pc
	lacks "$(section totals)" 'of the 12 builds'
}

@test "a step that many processes share is not headlined by a small figure that one of them has" {
	for build in 1 2 3 4 5 6 7 8; do
		for figure in cpu_time:a:$((build > 4 ? 150 : 100)) cpu_time:{b,c}:$((build > 4 ? 140 : 100)) \
			gc_count:a:$((build > 4 ? 120 : 100)); do
			IFS=: read -r metric name value <<<"$figure"
			printf '{"type":"sample","scenario":"b%s","metric":"%s","entity":"%s.exe","value":%s}\n' \
				$build "$metric" "$name" "$value"
		done
	done | trend >out
	same "$(sed -n 1p out)" 'CPU time rose 43% at b5, led by a.exe.'
}

@test "an update of metrics that few builds have adds no second count of the builds" {
	gen-history --processes 2 --builds 4 >samples
	jq -c 'select(.metric == "commit" and .scenario == "b4") | .metric = "ram_private"' samples |
		etw-agg | etw-diff -q -b previous | etw-trend 2>/dev/null >snapshots
	notices() { pick issue 'select(.kind == "trend_short" or .kind == "first_build").message[:22]' <etw-out/_records.ndjson; }
	trend <samples >out 2>&1
	etw-report -q --update snapshots
	same "$(notices)" 'General has 4 builds, '
	rm -r etw-out
	etw-report -q --update snapshots
	has "$(notices)" 'General has 1 build, '
}
