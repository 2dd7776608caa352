# etw-timeline's options and formats, and its work as a stage.
load ../helpers
load timeline

# Three runs of A, of which Run3 has the median CPU time, and one of B.
make_study() {
	gen-timeline --seconds 5 --steady 1 traces/A/Run1/t.etl
	gen-timeline --seconds 5 --steady 5 traces/A/Run2/t.etl
	gen-timeline --seconds 5 --steady 2 traces/A/Run3/t.etl
	gen-etl known traces/B/Run1/t.etl
}

shown_runs() {
	jq -r 'select(.type == "track" or .type == "span") | "\(.scenario)/\(.run)"' | uniq | xargs
}

@test "--metric and --process choose tracks, and a name that fits none is an error" {
	gen-timeline t.etl
	same "$(etw-timeline -m 'disk_s*e,cpu_time' t.etl | pick track .metric | uniq | xargs)" \
		'cpu_time disk_service_time disk_size'
	# steady0.exe is too small for a track of its own, unless it is asked for.
	lacks "$(etw-timeline --step 60 t.etl | entities cpu_time)" steady0
	etw-timeline -p STEADY0 --pid 100 --step 60 t.etl >out
	same "$(entities cpu_time <out)" 'spike.exe steady0.exe'
	same "$(values cpu_time steady0.exe <out) $(values cpu_time <out)" "[1800] [$((60 * 426 + 12 * 200))]"
	run -1 etw-timeline -m net_sent t.etl
	has "$output" 'no track of net_sent; there are tracks of'
	run -1 etw-timeline -p nobody t.etl
	has "$output" 'no track of nobody'
}

@test "options that cannot take effect are refused" {
	gen-timeline t.etl
	run -2 etw-timeline --step 0 t.etl
	run -2 etw-timeline --step soon t.etl
	run -2 etw-timeline t.etl t.etl
	run -2 etw-timeline --range 1 2 <<<'{"type":"mine"}'
	has "$output" 'give that option to etw-export'
	run -1 etw-timeline --step 1us t.etl
	has "$output" 'choose a longer --step'
	run -1 etw-timeline -o out.svg absent.etl
	[ ! -e out.svg ]
}

@test "a terminal gets bars, totals and the spans" {
	gen-timeline --seconds 4 --period 2 --steady 0 t.etl
	output=$(etw-timeline --format table --step 250ms -m cpu_time t.etl)
	has "$output" 't.etl: 4 s, in columns of 250 ms'
	has "$output" '  spike.exe               █       █       400 ms'
	gen-etl boot boot.etl
	has "$(etw-timeline --format table boot.etl)" 'Winlogon Init, 4 s from 5.000 s'
}

@test "CSV has a row for each step, and nothing where a level was not read" {
	gen-timeline --seconds 12 --steady 0 t.etl
	etw-timeline -m paged_pool --step 5 -o out.csv t.etl
	same "$(cat out.csv)" 'metric,entity,unit,start_ms,end_ms,value
paged_pool,,MiB,0,5000,300
paged_pool,,MiB,5000,10000,
paged_pool,,MiB,10000,12000,300'
}

@test "where only the longest spans are kept, every format says so" {
	gen-timeline --marks 600 t.etl
	same "$(etw-timeline t.etl | pick span .kind_count | uniq -c | xargs)" '500 600'
	has "$(etw-timeline --format table t.etl)" '500, the longest of 600'
	has "$(etw-timeline --format svg t.etl)" 'the longest of 600'
}

@test "names stay text in the picture, on a terminal and in CSV" {
	need xmllint
	jq -nc '{type: "track", metric: "cpu_time", unit: "ms", start_ms: 0, step_ms: 1, values: [1, 1]}
		| ., .entity = "=<b>\u001b[2J\"", {type: "span", kind: "mark", name: "]]><i>\u001b", start_ms: 1, end_ms: 1}' >in
	etw-timeline -o out.svg <in
	xmllint --noout out.svg
	has "$(cat out.svg)" '=&lt;b&gt;'
	lacks "$(etw-timeline --format table <in)" $'\e'
	has "$(etw-timeline --format csv <in)" "\"'=<b>"
}

@test "a bad track is named" {
	run -1 etw-timeline <<<'{"type":"track","metric":"m","start_ms":0,"step_ms":0,"values":[1]}'
	has "$output" 'line 1: a track needs'
	run -1 etw-timeline <<<'{"type":"track","metric":"m","start_ms":0,"step_ms":1,"values":["1"]}'
	has "$output" 'each a number or null'
}

@test "a stage adds the run of median CPU time of each scenario, and the export adds none" {
	make_study
	etw-find -q traces | etw-export -q >exported
	shown_runs <exported | empty
	same "$(pick file .kind <exported | sort -u | xargs)" 'csv etl'
	etw-timeline <exported >out
	same "$(shown_runs <out)" 'A/Run3 B/Run1'
	grep -vE '^\{"type":"(track|span)"' out | cmp - exported
	etw-timeline <out >again
	cmp out again
	# The cache and the trace give the same.
	same "$(jq -c 'select(.scenario == "B" and (.type | IN("track", "span"))) | del(.trace_type, .scenario, .run)' out)" \
		"$(etw-timeline traces/B/Run1/t.etl | jq -c .)"
}

@test "a timeline outlives its trace, and a stream keeps it when the cache is gone" {
	make_study
	etw-find -q traces | etw-export -q | etw-timeline >before
	find traces -name '*.etl' -delete
	etw-find -q traces | etw-export -q | etw-timeline >after
	same "$(grep '"type":"track"' after)" "$(grep '"type":"track"' before)"
	find . -name Timeline.ndjson -delete
	etw-timeline <before >again
	cmp before again
	run -0 etw-timeline < <(grep -v '"type":"track"' before)
	has "$output" 'Timeline.ndjson'
}

@test "a stream gets the timeline of its own window, though another export came since" {
	gen-etl known t.etl
	etw-export -q --range 1 3 t.etl >early
	etw-export -q --range 6 7 t.etl >late
	same "$(etw-timeline <early | pick track '[.start_ms, .end_ms]' | uniq)" '[1000,3000]'
	same "$(etw-timeline <late | pick track '[.start_ms, .end_ms]' | uniq)" '[6000,7000]'
}

@test "a stage joins cached steps, and refuses to split them" {
	gen-timeline --seconds 4 --period 2 t.etl
	etw-export -q t.etl >in
	same "$(etw-timeline --step 600ms -p spike <in | values cpu_time spike.exe)" '[100,100,0,0,200,0,0]'
	run -2 etw-timeline --step 7ms <in
	has "$output" 'a multiple of 10 ms'
}

@test "runs without a timeline get a notice with the reason, unless the study has no trace" {
	gen-etl known t.etl
	etw-export -q t.etl >in
	notice() { etw-timeline | pick issue 'select(.kind == "no_timeline") | "\(.severity): \(.message)"'; }
	notice <in | empty
	has "$(jq -c 'del(.timeline)' in | notice)" 'info: t/Run1 has no timeline, since an earlier release'
	has "$(jq -c 'del(.timeline) | if .engine then .engine = "wpa" else . end' in | notice)" 'wpaexporter made'
	table='{"type":"file","kind":"csv","scenario":"Mine","path":"a.csv"}'
	has "$({ cat in && echo "$table"; } | notice)" 'Mine/Run1 has no timeline, since it has no trace'
	same "$(etw-timeline <<<"$table")" "$table"
	run -1 etw-timeline --format svg <<<"$table"
}
