# The fields that explain a hang.
load ../helpers
load waits

hang() {
	etw-dump -q --kind hang "$1" | pick span ".fields | $2"
}

@test "a waiting thread's hang is blamed on the end of the chain, with its modules" {
	local form
	for form in plain compact; do
		{ relay && relay_wakes; } | scripted t.etl $form
		same "$(hang t.etl '[.state, .running_ms, .ready_ms, .waiting_ms, .reason, .inferred, .chain[].tid]')" \
			'["waiting",8,2,2000,"UserRequest",false,108,112]'
		same "$(hang t.etl .blamed)" \
			'{"pid":100,"tid":112,"process":"app.exe","running_ms":1800,"modules":[{"name":"codec.dll","ms":1200},{"name":"app.exe","ms":300},{"name":"disk.sys","ms":100}]}'
	done
}

@test "without ready events the busiest thread of the process is inferred, and the export caches it" {
	relay | scripted t.etl
	same "$(hang t.etl '[.waiting_ms, .blamed.tid, .inferred]')" '[2002,112,true]'
	etw-find t.etl | etw-export -q -d out >stream
	same "$(etw-timeline <stream | pick span 'select(.kind == "hang").fields')" "$(hang t.etl .)"
}

@test "a running thread is blamed itself, though its processor never switches near the hang" {
	scripted t.etl <<EOF
run 0 104 100 9000 6
samples 0 104 100 9000 0x400010
run 1 108 4000 6000 6
hang 104 4000 5000
EOF
	same "$(hang t.etl '[.state, .running_ms, .blamed.tid, .blamed.modules, .inferred]')" \
		'["running",1000,104,[{"name":"app.exe","ms":1000}],false]'
}

@test "a starved thread is blamed on the one that ran most" {
	scripted t.etl <<EOF
switch 0 900 0 104 preempted
switch 0 1000 104 204 preempted
switch 0 1990 204 104 6
switch 0 2100 104 0 6
run 1 108 1000 1500 6
hang 104 1000 2000
EOF
	same "$(hang t.etl '[.state, .ready_ms, .reason, .blamed.process, .blamed.running_ms, .inferred]')" \
		'["ready",990,null,"other.exe",990,true]'
}

@test "a hang in the disk or in sleep blames no thread that merely ran meanwhile" {
	{ relay && echo 'disk 104 1000 3001.5'; } | scripted t.etl
	same "$(hang t.etl '[.cause, .blamed, .inferred]')" '["disk",null,true]'
	relay | sed 's/^run 0 104 900 1000 6/run 0 104 900 1000 4/' | scripted t.etl
	same "$(hang t.etl '[.reason, .blamed, .inferred]')" '["DelayExecution",null,false]'
}

@test "a wait that began long before its hang keeps its reason" {
	scripted t.etl <<<$'run 0 104 100 200 17\nrun 0 104 6000 6100 13\nhang 104 5000 6000'
	same "$(hang t.etl '[.waiting_ms, .reason]')" '[1000,"WrLpcReply"]'
}

@test "a module is the one that was loaded during the hang" {
	scripted t.etl <<'EOF'
image 100 0x600000 C:\early.dll 10 990
image 100 0x600000 C:\then.dll 995 6000
image 100 0x600000 C:\late.dll 7000 -
run 0 104 900 2100 6
samples 0 104 1000 1900 0x600010
samples 0 104 1900 2000 0x700010
hang 104 1000 2000
EOF
	same "$(hang t.etl '.blamed.modules | map(.name)')" '["then.dll","unknown"]'
}

@test "reading only around hangs gives the times that were written" {
	local window
	for window in '50 700' '4321 5000' '9000 9900'; do
		{
			random_threads 11 1 "${window% *}" "${window#* }"
			echo "hang 108 $window"
			printf 'hang 104 %s\n' '2000 2300' '7000 7300'
		} | scripted t.etl
		same "$(etw-dump -q --kind hang t.etl |
			pick span 'select(.tid == 108).fields | "108 \(.running_ms) \(.ready_ms) \(.waiting_ms)"')" \
			"$(grep '^108' answers)"
	done
}

@test "samples alone tell who ran, and nothing is said without them" {
	relay | grep -v '^run' | scripted t.etl
	same "$(hang t.etl '[.state, .source, .waiting_ms, .blamed.tid, .blamed.running_ms, .inferred]')" \
		'[null,"samples",null,112,1600,true]'
	scripted t.etl <<<$'samples 0 104 1000 1900 0x400010\nhang 104 1000 2000'
	same "$(hang t.etl '[.state, .running_ms, .blamed.tid, .inferred]')" '["running",900,104,false]'
	scripted t.etl <<<'hang 104 1000 2000'
	same "$(hang t.etl .)" '{}'
}

@test "slow-ppt: the window's thread waits while a worker is in the codecs" {
	need_samples
	hang "$ETW_SAMPLES/etl/slow-ppt.etl" . >fields
	same "$(jq -c '[.state, .reason, .inferred, .blamed.tid, .blamed.modules[0, 1].name]' fields | uniq -c | sed 's/^ *//')" \
		'2 ["waiting","UserRequest",true,3308,"WindowsCodecs.dll","GdiPlus.dll"]'
	near "$(jq -s '.[0].blamed.running_ms' fields)" 1106.85 0.02
	near "$(jq -s '.[1].blamed.running_ms' fields)" 1292.96 0.02
}
