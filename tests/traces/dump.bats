# etw-dump, on tests/gen/gen-events.c's trace and on real ones.
load ../helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	gen-events trace.etl
}

fields() {
	etw-dump "$@" trace.etl | pick event .fields
}

names() {
	etw-dump "$@" trace.etl | pick process .name | xargs
}

@test "--info says what was recorded" {
	etw-dump trace.etl >stream
	same "$(pick run '[.duration_s, .cpus, .events_lost, .processes, .marks[1]]' <stream)" '[2,2,0,5,{"name":"end","time_ms":1500}]'
	has "$(pick run .recorded <stream)" '"cpu_time"'
	has "$(pick run .not_recorded <stream)" '"hard_faults"'
	got=$(etw-dump --events trace.etl | pick event .name | grep -c .)
	same "$got" "$(pick run .events <stream)"
	has "$(etw-dump --format table trace.etl)" 'begin, at 900.000 ms'
}

@test "--processes gives CPU time, the busiest first" {
	same "$(etw-dump --processes trace.etl | pick process '[.name, .cpu_ms, .cpu_pct, .start_ms, .end_ms]' | sed -n 1,2p | xargs)" '[app.exe,600,15,null,null] [worker.exe,300,7.5,100,800]'
	same "$(names --processes)" 'app.exe worker.exe ping.exe pong.exe Idle'
	same "$(names --top 1)" app.exe
	same "$(names --min-cpu 7.5)" 'app.exe worker.exe'
	same "$(names --processes --marks begin end)" 'app.exe ping.exe pong.exe Idle'
	has "$(etw-dump --processes --format csv trace.etl)" '100,4,app.exe,"app.exe ""<&>""",,,,600,15'
}

@test "--tree shows every process once, even in a cycle" {
	run -0 etw-dump --tree --format table trace.etl
	has "$output" $'\napp.exe (100)  600 ms  66.7%\n  worker.exe (200)  300 ms  33.3%\n'
	has "$output" 'ping.exe (300)  [Pinger]'
	same "${#lines[@]}" 5
	same "$(etw-dump --tree trace.etl | pick process 'select(.pid == 200) | .depth')" 1
}

@test "kernel events are about the thread in their payload, at either pointer size" {
	for width in 4 8; do
		gen-events trace.etl $width
		same "$(etw-dump --name DiskIO/Write trace.etl | pick event '[.time_ms, .pid, .tid, (.fields | .TransferSize, .ElapsedTimeMSec, .FileName)]')" '[600,200,201,4096,2,"C:\\data.bin"]'
		same "$(fields --name '*MemInfo*' | jq -c '.CommitPageCount // (.Entries | map([.ProcessID, .CommitPageCount]))' | xargs)" '33 [[100,6],[200,8]]'
	done
}

@test "TraceLogging, stored schemas and manifests are decoded; the rest is hex" {
	same "$(fields --provider Geometry --name Shapes)" '{"points":[{"x":-1,"ok":true},{"x":2,"ok":false}],"pair":[7,8],"n":"18446744073709551615","n_6":"a\"é"}'
	same "$(fields --provider Warehouse --name Delivery --limit 1)" '{"Count":2,"Items":[10,11],"Mode":"Cold|Fragile|0x10","more_hex":"ab"}'
	same "$(fields --provider Warehouse --range 1.015 2)" '{"hex":"09000a"}'
	same "$(fields --provider Shop --name Order/Start)" '{"kind":"Gift","size":2,"blob":"beef","when":"1970-01-01T00:00:00.0000000Z"}'
	same "$(etw-dump --provider '4444*' trace.etl | pick event '[.name, .fields]')" '["EventID(5)",{"hex":"0102"}]'
}

@test "filters combine" {
	same "$(fields --name cswitch --pid 100 | jq .OldThreadID)" 201
	same "$(fields --name CSwitch --name Mark --range 0.5 1 | jq -r '.Message // .NewThreadID' | xargs)" '101 begin'
	same "$(fields --provider 22222222-0000-0000-0000-000000000002 | grep -c .)" 2
	has "$(etw-dump --name Mark --format table trace.etl)" 'Windows Kernel: PerfInfo/Mark {"Message":"end"}'
}

@test "bad usage, a file that is no trace and a trace cut short are told apart" {
	run -2 etw-dump
	run -2 etw-dump --tree --limit 1 trace.etl
	echo 'no trace' >text.etl
	run -1 --separate-stderr etw-dump text.etl
	has "$stderr" text.etl
	head -c "$(($(wc -c <trace.etl) - 5000))" trace.etl >cut.etl
	for mode in info processes tree events; do
		has "$(etw-dump --$mode cut.etl | pick issue .kind)" trace_cut_off
	done
}

@test "real traces: record counts, processes and services are those of Microsoft's library" {
	need_samples
	for trace in "$ETW_SAMPLES"/etl/*.etl; do
		expected=$ETW_SAMPLES/expected/$(basename "$trace" .etl).json
		got=$(etw-dump -q "$trace" | pick run .events)
		same "$trace $got" "$trace $(jq .records.total "$expected")"
		jq -e .processes "$expected" >/dev/null || continue
		etw-dump -q --tree "$trace" | jq -c --slurpfile want "$expected" -s '
			def ms: if . then . * 100 | round else . end;
			map(select(.type == "process")) as $got | $want[0] as $want
			| ($got | map([.pid, .ppid, .name, .command_line, (.start_ms, .end_ms | ms)])) as $a
			| ($want.processes.list | map([.pid, .ppid, .image, .cmd, (.start_ms, .end_ms | ms)])) as $b
			| ($got | map(.pid as $pid | .services[] | [$pid, .])) as $c
			| [$want.services.by_pid // {} | to_entries[] | (.key | tonumber) as $pid | .value[] | [$pid, .]] as $d
			| ($a - $b) + ($b - $a) + ($c - $d) + ($d - $c) + [($a | length) - ($b | length)]' >differences
		same "$trace $(cat differences)" "$trace [0]"
	done
}

@test "real traces: CPU time comes from switches, else from samples, else not at all" {
	need_samples
	etw-dump --top 1 "$ETW_SAMPLES/etl/slow-ppt.etl" >stream
	same "$(pick process '[.name, .cpu_source]' <stream)" '["POWERPNT.EXE","switches"]'
	near "$(pick process .cpu_ms <stream)" 8752.1 8.7
	same "$(etw-dump --top 1 "$ETW_SAMPLES/zip/net.4.5.2.x64.etl.zip" | pick process '[.pid, .cpu_ms]')" \
		"$(jq -c '.per_process.list | map(select(.pid > 0)) | max_by(.samples) | [.pid, .samples]' "$ETW_SAMPLES/expected/net.4.5.2.x64.json")"
	run -1 etw-dump --top 1 "$ETW_SAMPLES/etl/primitive-types.etl"
	has "$output" 'wpr -start CPU'
}

@test "real traces: decoded fields have the values that PerfView prints" {
	need_samples
	for case in net.4.5.2.x64:1000 net.4.5.x86:1000 primitive-types:40 gcevents:10; do
		name=${case%:*}
		baseline=$ETW_SAMPLES/expected/$name.baseline.txt
		# jq is slow, so it gets only the events near the times that PerfView lists.
		etw-dump --events "$ETW_SAMPLES/etl/$name.etl" |
			awk -F '[:,]' 'NR == FNR { if (sub(/^EVENT /, "")) { gsub(/,/, ""); listed[sprintf("%.1f", $1)] } next }
				sprintf("%.1f", $4) in listed' "$baseline" - >events
		jq -nc -f "$ROOT/tests/support/perfview.jq" --rawfile baseline "$baseline" <events >result
		same "$name $(jq -c .different result)" "$name []"
		[ "$(jq .equal result)" -ge "${case#*:}" ]
	done
}

@test "real traces: TraceLogging fields are those that ETWAnalyzer's own test expects" {
	need_samples
	etw-dump --provider CSharpTraceLoggingEventSource "$ETW_SAMPLES/etl/TraceLoggingTester.etl" | pick event .fields >got
	as_text='walk(if type == "boolean" then "True" elif type == "number" then tostring else . end)'
	same "$(grep -c . got)" 70
	same "$(head -7 got | jq -c "$as_text")" "$(jq -c '.etwanalyzer_test.first_seven[]' "$ETW_SAMPLES/expected/TraceLoggingTester.json")"
}

@test "any number of threads lists the same events, also where a page of them has much text" {
	gen-etl --megabytes 2 busy busy.etl >/dev/null
	gen-script wordy.etl <<<"1 55555555-0000-0000-0000-000000000005 1 count=5000 every=1 text=1 wstr:$(printf '%01000d' 0 | tr 0 '\001')"
	for trace in busy.etl wordy.etl; do
		for options in '--format json' '--format table' '--format csv --limit 2500'; do
			# shellcheck disable=SC2086
			listed() { ETW_THREADS=$1 etw-dump --events $options $trace; }
			listed 1 >alone
			listed 2 | cmp - alone
			listed 5 | cmp - alone
		done
	done
	same "$(etw-dump --provider '5555*' wordy.etl | jq -sc '[map(.time_ms) == [range(1; 5001)], (map(.fields.text | length) | unique)]')" '[true,[1000]]'
}
