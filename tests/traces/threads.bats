# etw-dump --threads and --waits.
load ../helpers
load waits

times_of() {
	etw-dump -q --threads "$@" | pick thread '[.tid, .cpu_ms, .ready_ms, .wait_ms] | join(" ")' | sort -n
}

@test "running, ready and waiting time are those that were written, in any window" {
	local wakes form window
	for wakes in 0 1; do
		for form in plain compact; do
			for window in '0 10000' '2345 7001'; do
				random_threads "7$wakes" $wakes "${window% *}" "${window#* }" | scripted t.etl $form
				same "$(times_of --range "${window% *}ms" "${window#* }ms" t.etl)" "$(<answers)"
			done
		done
	done
}

@test "a thread's times add up to its life, with runs and waits that are open at an end" {
	scripted t.etl <<EOF
thread 100 116 2000 4000
thread 200 116 6000 -
switch 0 300 104 0 4
switch 0 2100 0 116 preempted
switch 0 4001 116 0 ended
switch 0 6500 0 116 preempted
switch 0 7000 116 108 preempted
EOF
	same "$(etw-dump -q --threads t.etl |
		pick thread '[.pid, .tid, .start_ms, .end_ms, .cpu_ms, .ready_ms, .unknown_ms, .waits]')" \
		'[100,108,0,10000,3000,0,0,{"Unknown":7000}]
[100,116,2000,4001,1901,0,0,{"Unknown":100}]
[200,116,6000,10000,500,3000,0,{"Unknown":500}]
[100,104,0,10000,300,0,0,{"DelayExecution":9700}]
[100,112,0,10000,0,0,0,{"Unknown":10000}]
[200,204,0,10000,0,0,0,{"Unknown":10000}]'
}

@test "time that a lost switch or a ring hides is unknown" {
	printf '%s\n' 'run 0 104 1000 2000 6' 'switch 0 3000 0 108 preempted' 'switch 0 5000 104 0 6' | scripted t.etl
	same "$(etw-dump -q --threads --pid 100 t.etl | pick thread '[.tid, .cpu_ms, .wait_ms, .unknown_ms]')" \
		$'[104,1000,6000,3000]\n[108,0,3000,7000]\n[112,0,10000,0]'
	has "$(etw-dump -q --tid 104 --format table t.etl)" unknown_ms
	scripted ring.etl ring <<<$'switch 1 500 108 0 6\nswitch 0 4000 104 0 6'
	same "$(etw-dump -q --tid 104 --range 1 10 ring.etl | pick thread '[.cpu_ms, .wait_ms, .unknown_ms]')" \
		'[0,6000,3000]'
}

@test "the first of several ready events ends a wait, and none changes a preemption" {
	scripted t.etl <<EOF
run 0 104 100 200 6
wake 1 300 104 108
wake 1 380 104 112
run 0 104 400 500 preempted
wake 1 550 104 112
run 0 104 600 700 6
EOF
	same "$(etw-find t.etl | etw-export -q -d out | wpacsv-norm -q |
		pick sample 'select(.metric == "cpu_ready" and .pid == 100) | .value')" 200
	same "$(times_of --tid 104 t.etl)" '104 300 200 9500'
	same "$(etw-dump --waits --tid 104 --range 150ms 650ms t.etl | pick wait '[.start_ms, .end_ms, .chain[].tid]')" \
		'[200,300,108]'
}

@test "a chain follows the wake-ups to the thread that worked" {
	local form
	for form in plain compact; do
		{ relay && relay_wakes; } | scripted t.etl $form
		same "$(etw-dump --waits --tid 104 --range 950ms 3050ms t.etl | pick wait 'del(.type)')" \
			'{"pid":100,"tid":104,"process":"app.exe","start_ms":1000,"end_ms":3000,"duration_ms":2000,"open":false,"reason":"UserRequest","chain":[{"pid":100,"tid":108,"process":"app.exe"},{"pid":100,"tid":112,"process":"app.exe"}],"inferred":false,"cause":null}'
	done
	has "$(etw-dump --waits --tid 104 --range 2 2.5 --format table t.etl)" \
		'500.000  <2000.000  >2500.000  100  104  app.exe  UserRequest  app.exe thread 108 <- app.exe thread 112'
}

@test "a DPC is named by its driver, also if it ends after the thread has resumed" {
	scripted t.etl <<EOF
run 1 204 100 5000 6
run 0 104 100 200 0
wake 1 1000 104 204 dpc
dpc 1 999 1010 $DRIVER
run 0 104 1001 1005 4
wake 1 2000 104 204 dpc
dpc 1 2500 2501 $DRIVER
run 0 104 2001 2500 6
wake 1 2600 104 -
run 0 104 2601 2700 6
EOF
	same "$(etw-dump --waits --tid 104 --range 150ms 2650ms t.etl | pick wait '[.end_ms, .chain[0].driver // .chain[0].tid]')" \
		$'[2000,"DPC"]\n[1000,"disk.sys"]\n[2600,204]'
}

@test "without ready events the likely cause is labelled, and an idle thread has none" {
	local case
	for case in '6 [112] true' '37 [112] true' '17 [204] true' '15 [] false' '4 [] false'; do
		relay | sed "s/^run 0 104 900 1000 6/run 0 104 900 1000 ${case%% *}/" | scripted t.etl
		same "$(etw-dump -q --waits --tid 104 --range 1 3 t.etl | pick wait '"\(.chain | map(.tid)) \(.inferred)"')" "${case#* }"
	done
	{ relay && echo 'disk 104 1000 3001.5'; } | scripted t.etl
	has "$(etw-dump -q --waits --tid 104 --range 1 3 --format table t.etl)" 'its disk I/O (inferred)'
	relay | sed 's/^run 2 112 1110 2910/run 2 112 1110 1500/' | scripted t.etl
	same "$(etw-dump -q --waits --tid 104 --range 1 3 t.etl | pick wait '[.chain, .inferred]')" '[[],false]'
}

@test "waits come longest first, and all of a thread's add up to its waiting time" {
	random_threads 5 1 0 10000 | scripted t.etl
	etw-dump --waits --top 0 t.etl | pick wait . >all
	same "$(jq -s 'map(.duration_ms) | . == (sort | reverse)' all)" true
	same "$(jq -s 'map(select(.tid == 108).duration_ms) | add' all)" "$(awk '$1 == 108 { print $4 }' answers)"
	same "$(etw-dump --waits --top 7 t.etl | pick wait .)" "$(sed -n 1,7p all)"
	same "$(etw-dump --waits --pid 200 t.etl | pick wait .tid | sort -u)" 204
	run -0 etw-dump --waits --format table t.etl
	has "$output" "these are the longest 25 of $(($(wc -l <all))) waits"
}

@test "both modes say how to record the switches that they need" {
	scripted t.etl <<<'samples 0 104 0 10 0x400010'
	run -1 etw-dump --threads t.etl
	has "$output" 't.etl has no context switches'
	run -1 etw-dump --waits t.etl
	has "$output" 'wpr -start CPU'
	run -2 etw-dump --threads --waits t.etl
	run -2 etw-dump --processes --tid 4 t.etl
}

@test "lock_switches counts short waits on locks, and leaves out timeouts" {
	scripted t.etl <<EOF
run 0 104 100 101 37
run 0 104 102 103 28
run 0 104 104 105 6
run 0 104 106 107 37
run 0 104 200 201 21
wake 0 202 104 0 dpc
run 0 104 203 204 21
wake 1 300 104 108
run 0 104 301 302 6
EOF
	same "$(etw-timeline --metric lock_switches t.etl | pick track '[.entity, (.values | add)]')" \
		$'[null,3]\n["app.exe",3]'
}

@test "real traces: the times add up to each thread's life, and match the tables" {
	need_samples
	local trace=$ETW_SAMPLES/etl/slow-ppt.etl end
	etw-dump -q --threads "$trace" | pick thread . >threads
	near "$(jq 'select(.tid == 5984).cpu_ms' threads)" 406.3 0.05
	near "$(jq 'select(.tid == 3308).cpu_ms' threads)" 8339.5 0.05
	near "$(jq -s 'map(.cpu_ms + .ready_ms + .wait_ms - .end_ms + .start_ms | fabs) | max' threads)" 0 1e-5
	# The lives, from the threads' own records. A thread runs on briefly after it logs its end.
	end=$(etw-dump "$trace" | pick run .end_ms)
	etw-dump --name Thread/Start --name Thread/Stop "$trace" | pick event . >records
	near "$(jq -s 'map(.end_ms - .start_ms) | add' threads)" "$(jq -s --argjson last "$end" --argjson n "$(wc -l <threads)" \
		'$n * $last - (map(if .name == "Thread/Start" then .time_ms else $last - .time_ms end) | add)' records)" 20
	for trace in "$ETW_SAMPLES"/partial/{etw,diskio}.etl; do
		etw-dump -q --threads "$trace" | pick thread . >threads
		near "$(jq -s 'map(.cpu_ms + .ready_ms + .wait_ms + .unknown_ms - .end_ms + .start_ms | fabs) | max' threads)" 0 1e-5
		near "$(jq -s 'map(.cpu_ms) | add' threads)" \
			"$(etw-dump -q --processes "$trace" | pick process '.cpu_ms // 0' | jq -s add)" 2
	done
}
