# The figures of tracks. gen-etl and gen-timeline say what their traces hold.
load ../helpers
load timeline

@test "time is shared out among the steps, and amounts count where they are logged" {
	gen-timeline --seconds 4 --period 2 --steady 2 t.etl
	etw-timeline --step 300ms t.etl >out
	# spike.exe runs from 500 to 700 and from 2,500 to 2,700 ms, and its reads end at 600 and 2,600.
	same "$(values cpu_time spike.exe <out)" '[0,100,100,0,0,0,0,0,200,0,0,0,0,0]'
	same "$(values disk_size spike.exe <out)" '[0,0,1,0,0,0,0,0,1,0,0,0,0,0]'
	same "$(values cpu_time <out)" '[30,131,100,30,0,31,30,0,231,0,30,31,0,0]'
	same "$(values context_switches <out)" '[1,2,0,1,0,1,1,0,2,0,1,1,0,0]'
	same "$(values dpc_isr_time nic.sys <out)" '[0,0,0.5,0,0,0.5,0,0,0,0.5,0,0,0.5,0]'
	same "$(pick track 'select(.metric == "cpu_time" and .entity == "spike.exe") | [.pid, .unit, .start_ms, .step_ms, .end_ms]' <out)" \
		'[100,"ms",0,300,4000]'
}

@test "a window cuts the tracks, and a stretch over many steps fills each" {
	gen-timeline --seconds 2 t.etl
	same "$(etw-timeline --range 550ms 730ms --step 40ms t.etl | values cpu_time spike.exe)" '[40,40,40,30,0]'
}

@test "a level holds the highest reading or null, and available memory the lowest" {
	gen-timeline --seconds 40 --steady 2 t.etl
	etw-timeline --step 5 t.etl >fine
	same "$(values commit steady1.exe <fine)" '[101,null,101,null,101,null,101,null]'
	same "$(values nonpaged_pool <fine)" '[200,null,200,null,200,null,200,null]'
	etw-timeline --step 20 t.etl >out
	# The readings at 10 and 30 s have 10 and 30 pages more than the first.
	same "$(values commit <out)" '[211.039062,211.117188]'
	same "$(values system_commit <out)" '[8000.039062,8000.117188]'
	same "$(values memory_available <out)" '[4095.960938,4095.882812]'
	same "$(values working_set <out)" '[101,101]'
}

@test "what was not recorded has no track, and samples stand in for switches" {
	gen-timeline --no-memory t.etl
	same "$(etw-timeline t.etl | pick track 'select(.entity == null) | .metric' | grep -E 'cpu|commit|net|faults' | xargs)" cpu_time
	printf 'samples 100 40 101 0x401110\n' >script
	load ../stacks/stacks
	trace sampled.etl <script
	etw-timeline -q --step 1000 sampled.etl >out
	same "$(values cpu_sampled <out)" '[40]'
	values cpu_time <out | empty
}

@test "each summed track of a synthetic trace adds up to its table, in any window" {
	gen-etl known t.etl
	[ "$(differences t.etl)" -ge 25 ]
	[ "$(differences t.etl --range 1.234 6.789)" -ge 20 ]
	has "$(etw-timeline t.etl | entities cpu_time)" 'svchost (Dhcp, Dnscache)'
}

@test "each summed track of every real trace adds up to its table" {
	need_samples
	local trace found compared=0
	for trace in "$ETW_SAMPLES"/{etl,partial}/*.etl; do
		# Some traces have nothing that makes a table.
		[ -n "$(etw-timeline -q "$trace" | pick track .metric)" ] || continue
		found=$(differences "$trace")
		[[ $found =~ ^[0-9]+$ ]] || fail "$trace" "$found"
		compared=$((compared + found))
	done
	[ $compared -ge 200 ]
}

@test "the machine's track of a trimmed trace is the same, whichever process is asked for" {
	need_samples
	trace=$ETW_SAMPLES/partial/diskio.etl
	etw-timeline -q "$trace" >all
	etw-timeline -q -p "$(pick track 'select(.metric == "cpu_time") | .entity // empty' <all | sed -n 1p)" "$trace" >one
	same "$(values cpu_time <one)" "$(values cpu_time <all)"
}

@test "the usual step is round, and fine enough for what recurs" {
	for case in '15 20' '120 100' '600 200' '14400 5000'; do
		gen-timeline --seconds "${case% *}" --steady 1 --no-memory t.etl
		same "$(etw-timeline -m cpu_time t.etl | pick track .step_ms | sort -u)" "${case#* }"
	done
}

@test "a short recurring spike and a slow climb keep their tracks among larger processes" {
	gen-timeline --seconds 14400 --period 60 t.etl
	etw-timeline t.etl >out
	same "$(entities cpu_time <out)" "$(echo steady{11..2}.exe spike.exe)"
	same "$(entities commit <out)" "$(echo steady{11..2}.exe leak.exe)"
	same "$(values cpu_time spike.exe <out | jq -c '[.[:13], add]')" '[[200,0,0,0,0,0,0,0,0,0,0,0,200],48000]'
}

# peak_kb TRACE
peak_kb() {
	command time -f %M -o peak etw-timeline -o out "$1"
	cat peak
}

@test "memory does not grow with the length of a trace" {
	plain_build_only
	need /usr/bin/time
	gen-timeline --seconds 15000 --steady 6 short.etl
	gen-timeline --seconds 150000 --steady 6 long.etl
	short=$(peak_kb short.etl)
	long=$(peak_kb long.etl)
	[ "$long" -lt $((short + 2048)) ] || fail "$short KB, and then $long KB"
	same "$(values context_switches <out | jq add)" $((150000 * 6 + 30000))
}

@test "many brief processes cost little, and the machine's track has them all" {
	plain_build_only
	need /usr/bin/time
	gen-timeline --seconds 3000 --steady 0 --brief 20000 t.etl
	# A row of steps for each of them would take 480 MB.
	[ "$(peak_kb t.etl)" -lt 60000 ]
	near "$(values cpu_time <out | jq add)" $((600 * 200 + 2000)) 1e-6
}

@test "a crowd that outgrows the room costs only the past of the smallest, which becomes null" {
	plain_build_only
	gen-timeline --seconds 3000 --steady 0 --crowd 720 t.etl
	etw-timeline -m net_sent t.etl >out
	near "$(values net_sent <out | jq 'add * 1048576')" $((3000 * 1719 + 10 * 999)) 1
	near "$(values net_sent crowd0.exe <out | jq 'add * 1048576')" 3000000 1
	values net_sent crowd719.exe <out >late
	same "$(jq -c '.[:2900] | unique' late)" '[null]'
	near "$(jq '.[-10:] | add * 1048576' late)" 10000 1
}
