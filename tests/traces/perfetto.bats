# etw-timeline --format trace.
load ../helpers
load waits

# From 1.7 on, jq prints a number as it was written unless it has done a sum with it.
events() {
	jq -c ".traceEvents[] | (.. | numbers) |= . + 0 | $1" t.json
}

# No slice is negative, and within a thread each ends before the next begins, or holds it.
slices_nest() {
	jq -r '.traceEvents[] | select(.ph == "X") | "\(.pid):\(.tid) \(.ts * 1000 | round) \(.dur * 1000 | round)"' "$1" |
		sort -k1,1 -k2,2n -k3,3nr | awk '
		$1 != lane { lane = $1; depth = 0 }
		{ while (depth && ends[depth] <= $2) depth-- }
		$2 < 0 || $3 < 0 || (depth && $2 + $3 > ends[depth]) { print "bad slice: " $0; bad = 1 }
		{ ends[++depth] = $2 + $3 }
		END { exit bad || !NR }'
}

story() {
	{ relay && relay_wakes; } | scripted t.etl
	etw-timeline --format trace "$@" t.etl >t.json
}

@test "a thread's runs and waits are slices, and wake-ups are arrows" {
	story
	same "$(events 'select(.ph == "X" and .tid == 104) | [.name, .ts, .dur, .args.woken_by]')" \
		'["Wait: Unknown",0,900000,null]
["Wake",989999.999,0.001,null]
["Running",900000,100000,null]
["Wait: UserRequest",1000000,2000000,"app.exe thread 108"]
["Ready",3000000,2000,null]
["Running",3002000,98000,null]
["Wait: WrUserRequest",3100000,6900000,null]'
	same "$(events 'select(.ph == "s" or .ph == "f")' | jq -sc 'group_by(.id) | map(map(.tid))')" \
		'[[104,108],[108,112],[112,108],[108,104]]'
	slices_nest t.json
}

@test "tracks are counters and spans are pairs, cut to the window" {
	story --range 2 4 --step 1 --process app
	same "$(events 'select(.ph == "C" and .name == "cpu_time: app.exe") | [.ts, .args.ms]')" $'[2000000,1005]\n[3000000,103]'
	same "$(events 'select(.cat == "hang") | [.ph, .pid, .ts, .args.fields.blamed.tid]')" \
		$'["b",100,2000000,112]\n["e",100,3010000,null]'
	same "$(events 'select(.ph == "X") | .ts, .ts + .dur' | jq -sc '[min, max]')" '[2000000,4000000]'
	events 'select(.pid == 200)' | empty
}

@test "a reused id gets a row of its own, and names stay text" {
	scripted t.etl <<'EOF'
process 300 a"b.exe
thread 300 116 100 2000
thread 300 116 3000 -
run 0 116 200 300 6
run 0 116 3100 3200 6
EOF
	etw-timeline --format trace t.etl >t.json
	same "$(events 'select(.name == "Running") | .tid' | sort -u | awk 'END { print NR }')" 2
	same "$(events 'select(.ph == "M" and .pid == 300) | .args.name')" $'"a\\"b.exe"\n"Thread"\n"Thread (116)"'
}

@test "the check of nesting finds an overlap, and none in busy traces" {
	echo '{"traceEvents":[{"ph":"X","pid":1,"tid":1,"ts":0,"dur":2},{"ph":"X","pid":1,"tid":1,"ts":1,"dur":2}]}' >bad.json
	run -1 slices_nest bad.json
	random_threads 3 1 0 10000 | scripted t.etl compact
	etw-timeline --format trace t.etl >t.json
	slices_nest t.json
	same "$(events 'select(.name == "Running" and .tid == 108) | .dur' | jq -s 'add / 1000')" "$(awk '$1 == 108 { print $2 }' answers)"
}

@test "the slices of real traces nest" {
	need_samples
	local trace
	for trace in etl/slow-ppt partial/etw; do
		etw-timeline -q --format trace "$ETW_SAMPLES/$trace.etl" >t.json
		slices_nest t.json
	done
}

@test "the importer of Chrome's DevTools finds the names, slices and arrows" {
	need node
	(cd "$ROOT/tests/browser" && node -e 'require.resolve("@paulirish/trace_engine")' 2>/dev/null) ||
		skip "needs 'npm ci' in tests/browser"
	story
	node "$ROOT/tests/browser/trace_events.js" t.json >read.json
	same "$(jq -c '.slices["104"]' read.json)" \
		'["Wait: Unknown","Running","Wake","Wait: UserRequest","Ready","Running","Wait: WrUserRequest"]'
	same "$(jq -c '[.processes["100"], .flows]' read.json)" '["app.exe",[[104,108],[108,112],[112,108],[108,104]]]'
}
