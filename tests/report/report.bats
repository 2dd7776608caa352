#!/usr/bin/env bats
# etw-report on small streams whose answers are worked out by hand. browser.bats has the scripts.

load ../helpers

# samples SCENARIO METRIC ENTITY VALUE...: one value for each run.
samples() {
	jq -nc --arg s "$1" --arg m "$2" --arg e "$3" '$ARGS.positional | to_entries[] |
		{type: "sample", scenario: $s, run: "Run\(.key + 1)", metric: $m, entity: $e, value,
		 unit: "ms"}' --jsonargs "${@:4}"
}

# The totals are 1600 and 1160, which is -27.5%. noisy.exe moves by chance.
study() {
	samples A cpu_time scan.exe 999 1000 1001
	samples B cpu_time scan.exe 499 500 501
	samples A cpu_time dwm.exe 299 300 301
	samples B cpu_time dwm.exe 399 400 401
	samples A cpu_time noisy.exe 180 200 220
	samples B cpu_time noisy.exe 190 210 230
	samples A cpu_time old.exe 99 100 101
	samples B cpu_time fresh.exe 49 50 51
}

# The page's text without markup, on one line. With an argument, one section's.
page() {
	local range='/<main>/,/<\/main>/'
	[ $# = 0 ] || range="/<section id=\"$1\"/,/<\/section>/"
	sed -n "${range}p" etw-out/report.html | grep -v -e '^<script' -e '^<noscript' |
		sed -e 's/<[^>]*>/ /g' -e 's/−/-/g' | tr -s ' \n' ' '
}

@test "the report and the summary open with the answer" {
	study | etw-agg | etw-diff --baseline A >changes
	run -0 --separate-stderr etw-report <changes
	same "${lines[0]}" "B is better than A on 1 of 1 total, and worse on none."
	has "$(tr -s ' ' <<<"$output")" "CPU time -28% better 1,600 to 1,160 ms led by scan.exe (-500 ms)"
	has "$output" "dwm.exe got worse: CPU time +100 ms"
	same "${lines[${#lines[@]} - 1]}" "Report: $(pwd -P)/etw-out/report.html"
	has "$(page totals)" "CPU time 1,600 ms 1,160 ms -28%"
	[ -s etw-out/chart_editor.html ]
}

@test "movers that hold up come first, savings and costs alike, and chance is set apart" {
	study | etw-agg | etw-diff --baseline A | etw-report -q
	has "$(page movers)" "-440 ms better scan.exe -500 ms dwm.exe +100 ms old.exe gone -100 ms \
fresh.exe new +50 ms Could be chance noisy.exe +10 ms"
}

@test "a verdict that does not survive q is set apart" {
	study | etw-agg | etw-diff --baseline A |
		jq -c 'if .type == "change" and .entity == "dwm.exe" then .q = 0.06 else . end' |
		etw-report >summary
	has "$(page movers)" "Could be chance dwm.exe +100 ms"
	has "$(page metrics)" "worse, or chance"
	lacks "$(cat summary)" "dwm.exe got worse"
}

@test "the movers and the rest add up to the change, and a small firm cost is not lost" {
	for n in 1 2 3 4 5 6 7 8; do
		samples A cpu_time "p$n.exe" "${n}000" "${n}000"
		samples B cpu_time "p$n.exe" 10 10
	done >in
	samples A cpu_time cost.exe 1 1 >>in
	samples B cpu_time cost.exe 3 3 >>in
	etw-agg in | etw-diff | etw-report -q
	has "$(page movers)" "p3.exe -2,990 ms cost.exe +2 ms All others together -2,980 ms"
}

@test "a metric's direction decides between better and worse" {
	echo 'blocks: {b: {metrics: {fps: {aliases: [FPS], better: higher}}}}' >cfg.yaml
	{ samples A fps game.exe 59 60 61 && samples B fps game.exe 29 30 31; } >in
	etw-agg -c cfg.yaml in | etw-diff --baseline A >changes
	run -0 etw-report -d etw-out <changes
	has "$output" "B is worse than A on 1 of 1 total, and better on none."
}

@test "one run a side gets no verdict, and noisy runs say how many are needed" {
	{ samples A cpu_time a.exe 100 && samples B cpu_time a.exe 50; } | etw-agg | etw-diff | etw-report -q
	has "$(page)" "One run cannot tell whether B really differs from A."
	has "$(page totals)" "-50% untested"
	{ samples A cpu_time a.exe 80 100 120 && samples B cpu_time a.exe 60 80 100; } | etw-agg |
		etw-diff | tee changes | etw-report -q
	has "$(page)" "no clear difference"
	has "$(page totals)" "about $(pick change 'select(.entity == null).runs_needed' <changes) runs"
}

# length SCENARIO SECONDS: of its first run.
length() {
	jq -nc --arg s "$1" --argjson seconds "$2" '{type: "run", scenario: $s, run: "Run1", duration_s: $seconds}'
}

@test "traces of unequal length are named as the obstacle, with any number of runs" {
	{ study && length A 60 && length B 30; } | etw-agg | etw-diff | etw-report >summary
	same "$(head -n 1 summary)" "The traces of B and A differ in length, so their sums cannot be compared."
	has "$(page movers)" "Traces of unequal length scan.exe"
	{ samples A cpu_time a.exe 100 && samples B cpu_time a.exe 50 && length A 60 && length B 30; } >in
	etw-agg in | etw-diff | etw-report >summary
	has "$(tr -s ' ' <summary)" "CPU time -50% unequal lengths"
	has "$(page totals)" "-50% unequal lengths"
	samples C cpu_time a.exe 100 | cat in - | etw-agg | etw-diff | etw-report -q
	has "$(page)" "Some traces differ in length from those of A"
	{ samples A ram_use a 9 9 && samples B ram_use a 1 1; } | cat in - | etw-agg | etw-diff | etw-report >summary
	has "$(cat summary)" "1 total has no verdict, as the traces differ in length"
	has "$(page)" "worse on none. 1 total has no verdict"
}

@test "a metric without a total can hold the setback, and with one run is untested" {
	{ samples A cpu_time a.exe 9 9 && samples B cpu_time a.exe 9 9 && samples A hard_faults a.exe 1 &&
		samples A working_set a.exe 10 10 && samples B working_set a.exe 90 90; } | etw-agg |
		etw-diff | etw-report >summary
	same "$(head -n 1 summary)" "B is the same as A on every total that both have."
	has "$(page)" "a.exe got worse : Peak working set +80 ms"
	{ samples A working_set a.exe 10 && samples B working_set a.exe 90; } | etw-agg | etw-diff | etw-report -q
	has "$(page totals)" "no total no total untested"
}

@test "a change at the very threshold says that more runs will hardly settle it" {
	{ samples A cpu_time a.exe 80 100 120 && samples B cpu_time a.exe 84.99 104.99 124.99; } |
		etw-agg | etw-diff | etw-report -q
	has "$(page totals)" "inconclusive needs over 1,000 runs"
}

@test "stats that a filter removed are not called unseen" {
	study | etw-agg | etw-rank --scenario A | etw-report -q
	has "$(page metrics)" "scan.exe 1,000 left out"
	study | etw-agg | etw-diff | jq -c 'select(.type != "stat") |
		if .entity == "old.exe" then .presence = "regrouped" else . end' | etw-report -q
	has "$(page metrics)" "old.exe 100 not seen"
}

@test "a process is gone only if no metric has it; services are gone, new or regrouped" {
	group() {
		jq -nc --arg s "$1" --arg a "$2" --arg b "$3" '{type: "group", trace_type: "General",
			entity: "svchost (\($s))", services: ($s | split(", ")), presence: {A: $a, B: $b}}'
	}
	{
		study
		samples A disk_io_time dwm.exe 5 5 5
		samples B disk_io_time scan.exe 5 5 5
		group "Dhcp, Spy" exact regrouped
		group Dhcp regrouped exact
		group Fresh absent exact
		group Steady exact exact
		group Maybe exact unknown
	} | etw-agg | etw-diff --baseline A >changes
	etw-report -q changes
	lacks "$(page movers)" "dwm.exe gone"
	page roster >whole
	jq -c 'select(.type != "stat" or .metric != "cpu_time")' changes | etw-report -q
	same "$(page roster)" "$(cat whole)"
	has "$(page roster)" "General Gone processes 1 old.exe Gone services 1 Spy New processes 1 \
fresh.exe New services 1 Fresh Regrouped services 1 Dhcp "
}

@test "one scenario is a profile, with the cost of recording marked" {
	{
		samples A cpu_time xperf.exe 500
		samples A cpu_time app.exe 300
		samples A cpu_time other.exe 200
	} | etw-agg | etw-report >summary
	same "$(head -n 1 summary)" "Recording aside, app.exe is first in CPU time, with 30% of the total."
	has "$(tr -s ' ' <summary)" "500 ms 50% xperf.exe (cost of recording)"
	has "$(page totals)" "1,000 ms app.exe not counting the recorder's xperf.exe 300 ms 30%"
	has "$(page consumers)" "1,000 ms xperf.exe cost of recording 500 ms app.exe 300 ms"
	has "$(page metrics)" "The cost of recording is in the total: 50% of it."
	{ study && samples A cpu_time xperf.exe 1 1 1; } | etw-agg | etw-report -q
	has "$(page metrics)" "in the total: &lt;1% of it."
}

@test "without changes the totals stand side by side, with no verdict" {
	study | etw-agg | etw-report -q
	has "$(page)" "2 scenarios, side by side."
	has "$(page totals)" "CPU time 1,600 ms 1,160 ms"
	lacks "$(page)" better
}

@test "what was not recorded says so, and doubtful tables are tagged" {
	note() {
		jq -nc --arg k "$1" --arg m "$2" --arg s "$3" '{type: "issue", severity: "info", kind: $k,
			metric: $m, trace_type: "General", scenario: $s, run: "Run1", message: "about \($m)"}'
	}
	{
		study
		samples A hard_faults a.exe 7 7 7
		note not_recorded hard_faults B
		note not_recorded net_sent A
		note unverified_table cpu_time A
		note approximation hard_faults A
	} | etw-agg | etw-diff | etw-report -q
	has "$(page totals)" "CPU time unverified"
	has "$(page totals)" "Hard faults approximate 7 ms not recorded not compared"
	has "$(page totals)" "Network bytes sent about net_sent"
	has "$(page metrics)" "Not recorded in B Run1: about hard_faults"
}

@test "a failed gate is exit 3, one that cannot judge exit 1, and both are reported" {
	study | etw-agg >stats
	exits 3 etw-diff --baseline A --fail-on cpu_time:dwm.exe --fail-on cpu_time stats >gated
	run -3 etw-report gated
	has "$output" "Gate FAILED: cpu_time:dwm.exe, General, B"
	has "$(page)" "1 of 2 gates failed"
	exits 1 etw-diff --baseline A --fail-on cpu_time:none.exe stats >gated
	run -1 etw-report gated
	has "$(page gates)" "could not judge cpu_time:none.exe"
	lacks "$(page gates)" "cannot judge"
}

@test "problems are grouped on the page and complete in _issues.csv" {
	for n in 1 2 3; do
		jq -nc --arg r "Run$n" '{type: "issue", severity: "warning", kind: "odd_table", run: $r,
			scenario: "=A", trace_type: "General", block: "b", csv_path: "/private/\($r)/t.csv",
			message: "/private/\($r)/t.csv: a \"b\", c"}'
	done >issues
	study | etw-agg | cat - issues issues | etw-report -q
	same "$(head -n 2 etw-out/_issues.csv)" "severity,kind,message,scenario,trace_type,run,block,csv_path
warning,odd_table,\"/private/Run1/t.csv: a \"\"b\"\", c\",'=A,General,Run1,b,/private/Run1/t.csv"
	same "$(grep -c odd_table etw-out/_issues.csv)" 3
	same "$(grep -c '<li>t.csv: a ' etw-out/report.html)" 1
	lacks "$(cat etw-out/report.html)" /private/
}

@test "with a config, its labels and note are used and _issues.csv is in the working folder" {
	printf 'scenarios: {A: Before, B: After}\ndata_note: Made up\n' >cfg.yaml
	study | etw-agg -c cfg.yaml | etw-diff | etw-report -q -d etw-out
	has "$(page)" "Made up 2 scenarios 3 runs each After is better than Before"
	[ -f _issues.csv ]
	[ ! -e etw-out/_issues.csv ]
}

@test "names stay text on the page and on the terminal" {
	name=$'</script><script>x("`$(id)`")</script>\e[31m\n漢字&'
	{ samples "$name" cpu_time "$name" 1 2 3 && samples B cpu_time "$name" 11 12 13; } |
		etw-agg | etw-diff | etw-plot | etw-report >summary
	lacks "$(cat etw-out/report.html)" '<script>x('
	has "$(cat etw-out/report.html)" '&lt;/script&gt;&lt;script&gt;x('
	has "$(cat summary)" 漢字
	lacks "$(cat summary)" $'\e'
}

@test "the bytes depend on neither the order of the records nor a rebuild" {
	study | etw-agg | etw-diff | etw-rank --keep | etw-plot >all
	etw-report -q all
	cp -R etw-out first
	etw-report -q etw-out/_records.ndjson
	diff -r first etw-out
	sort -r all | etw-report -q
	cmp first/report.html etw-out/report.html
	etw-plot --redraw -d etw-out | etw-report -q
	cmp first/report.html etw-out/report.html
}

@test "sidecars alone give a report with their figures, labels and note" {
	printf 'scenarios: {A: Before, B: After}\ndata_note: Made up\n' >cfg.yaml
	study | etw-agg -c cfg.yaml | etw-plot -d etw-out | pick chart . | etw-report -q
	has "$(page)" "Made up"
	has "$(page totals)" "Before After CPU time 1,600 ms 1,160 ms"
	has "$(page metrics)" "old.exe 100 not seen"
}

@test "a missing sidecar is a warning until it is back" {
	study | etw-agg | etw-plot >all
	mv etw-out/General/cpu_time.editor.json kept
	run -0 etw-report all
	has "$output" "cpu_time.editor.json: no such chart file"
	has "$(page metrics)" "scan.exe 1,000 500"
	mv kept etw-out/General/cpu_time.editor.json
	etw-report -q etw-out/_records.ndjson
	has "$(page problems)" "No errors and no warnings."
}

@test "--update replaces its metrics and keeps the others, charts and gates too" {
	{ study && samples A ram_private old.exe 5 5 && samples B ram_private old.exe 6 6; } | etw-agg |
		etw-diff --baseline A --fail-on cpu_time | etw-plot | etw-report -q
	{ samples A ram_private x.exe 70 70 && samples B ram_private x.exe 80 80; } | etw-agg |
		etw-diff --baseline A | etw-plot >update
	etw-report -q --update update
	has "$(page totals)" "CPU time 1,600 ms 1,160 ms"
	has "$(page gates)" "passed cpu_time"
	same "$(pick stat 'select(.metric == "ram_private") | .mean' <etw-out/_records.ndjson | xargs)" "70 80"
	[ -f etw-out/General/cpu_time.editor.json ]
	cp etw-out/_records.ndjson once
	etw-report -q --update update
	cmp once etw-out/_records.ndjson
}

@test "runs are listed in the order of the scenarios, with the baseline first" {
	{ study && length A 10 && length B 10; } | etw-agg | etw-diff --baseline B | etw-report >/dev/null
	same "$(page runs | grep -o '[AB] Run1' | paste -sd , -)" 'B Run1,A Run1'
}

@test "--update forgets the snapshots that are gone, and keeps the length of a saved run" {
	snapshot() { echo "{\"type\":\"file\",\"scenario\":\"A\",\"kind\":\"rmp\",\"path\":\"/$1\"}"; }
	{ study && length A 10 && snapshot old.rmp; } | etw-agg >first
	echo '{"type":"issue","severity":"error","kind":"bad_snapshot","message":"m","tool":"rmp2csv"}' >>first
	echo '{"type":"issue","severity":"error","kind":"missing_columns","message":"m","metric":"ram_*"}' >>first
	run -1 etw-report first
	{ samples A ram_private x.exe 70 && length A 60 && length B 20 && snapshot new.rmp; } | etw-agg >update
	run -0 etw-report --update update
	has "$(page runs)" "General A Run1 10 new.rmp General"
	has "$(page runs)" "General B Run1 20"
	cp etw-out/_records.ndjson once
	etw-report -q --update update
	cmp once etw-out/_records.ndjson
}

@test "--update refuses a damaged saved stream, and a full run replaces it" {
	study | etw-agg >stats
	etw-report -q stats
	printf '{"type":"st' >>etw-out/_records.ndjson
	cp -R etw-out before
	run -1 etw-report --update stats
	has "$output" "_records.ndjson: line $(($(wc -l <before/_records.ndjson) + 1))"
	diff -r before etw-out
	etw-report -q stats
	echo '{"type":"total","metric":"m","runs":["Run1"],"values":["n/a"]}' >>etw-out/_records.ndjson
	run -1 etw-report --update stats
	has "$output" "_records.ndjson, not in the input"
}

@test "charts of the previous report go, and nothing else does" {
	{ study && samples A hard_faults a.exe 1; } | etw-agg | etw-plot | etw-report -q
	mkdir outside
	touch outside/a.svg outside/b.svg outside/c.svg etw-out/notes.txt etw-out/General/mine.svg
	ln -s ../outside etw-out/link
	jq -nc --arg c "$PWD/outside/c.svg" '{type: "chart", metric: "m", sidecar: "notes.txt",
		images: ["../outside/a.svg", "link/b.svg", $c]}' >>etw-out/_records.ndjson
	study | etw-agg | etw-plot | etw-report -q
	find etw-out -name 'hard_faults*' | empty
	ls outside/{a,b,c}.svg etw-out/notes.txt etw-out/General/{mine.svg,cpu_time.editor.json}
}

@test "a file outside the output folder is never embedded" {
	echo '<svg xmlns="http://www.w3.org/2000/svg"/>' >other.svg
	run -0 etw-report < <(study | etw-agg && echo '{"type":"flame","entity":"a","svg":"../other.svg"}')
	has "$output" "no such chart file"
	lacks "$(page)" "Flame graphs"
}

@test "an empty, broken or unaggregated stream replaces nothing" {
	study | etw-agg | etw-plot | etw-report -q
	cp -R etw-out before
	run -1 etw-report </dev/null
	run -1 etw-report < <(study)
	has "$output" etw-agg
	run -1 etw-report < <(samples A cpu_time a.exe 1 | etw-agg &&
		echo '{"type":"issue","severity":"error","kind":"k","message":"m","fatal":true}')
	has "$output" "not replaced"
	diff -r before etw-out
}

@test "a write that fails leaves the old report and its records together" {
	study | etw-agg | etw-report -q
	cp -R etw-out before
	samples A cpu_time a.exe 1 | etw-agg >small
	# The records fit into the limit, and the page does not.
	run -1 bash -c 'trap "" XFSZ; ulimit -f 16; etw-report small'
	has "$output" report.html
	diff -r before etw-out
}

@test "updates at the same time lose none of each other's metrics" {
	for n in 1 2 3 4 5 6; do samples A "m$n" a.exe "$n" | etw-agg >"in$n"; done
	pids=()
	for n in 1 2 3 4 5 6; do
		etw-report -q --update "in$n" &
		pids+=($!)
	done
	for pid in "${pids[@]}"; do wait "$pid"; done
	same "$(pick total .metric <etw-out/_records.ndjson | sort | xargs)" "m1 m2 m3 m4 m5 m6"
}

@test "long tables are cut and say so; too many scenarios and metrics are refused" {
	jq -nc 'range(2500) | {type: "sample", metric: "m", entity: "e\(.)", value: .}' | etw-agg |
		etw-report -q
	has "$(page metrics)" "2,000 of 2,500 rows"
	same "$(grep -c -e '<bdi>e500</bdi>' -e '<bdi>e499</bdi>' etw-out/report.html)" 1
	totals() {
		jq -nc "range($1) | {type: \"total\", runs: [\"Run1\"], values: [1], $2}"
	}
	run -1 etw-report < <(totals 448 'metric: "m\(.)", scenario: "s\(.)"')
	has "$output" "more than 200000 pairs"
	run -1 etw-report < <(totals 101 'metric: "m", trace_type: "t\(.)"')
	has "$output" "more than 100 trace types"
}

@test "a real export is a profile with its known sums" {
	need_samples
	etw-find "$ETW_SAMPLES/wpa/csv" | wpacsv-norm | etw-agg | etw-report -q
	has "$(page metrics)" "Ntrtscan.exe 67.99 "
}

@test "a list of problems that cannot be written is one more error, and the summary is whole" {
	{ study && samples A disk_size a.exe 9 9 && samples B disk_size a.exe 1 1; } | etw-agg | etw-diff >compared
	mkdir -p etw-out/_issues.csv
	# With one of these counts, that error is the one that makes the list of issues move in memory.
	for count in 4 10 19; do
		jq -nc --argjson n "$count" 'range($n) | {type: "issue", severity: "info", kind: "unverified_table",
			metric: "cpu_time", trace_type: "General", message: "note \(.)"}' >notes
		run -1 --separate-stderr etw-report compared notes
		has "$(tr -s ' ' <<<"$output")" "CPU time (unverified) -28% better"
		has "$output" "The report lists 1 error and 0 warnings."
	done
}
