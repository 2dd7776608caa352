# Whose events they are. The traces are synthetic unless a test needs the samples.
load ../helpers
load figures

KERNEL=0xFFFFF80080001000

@test "a pause ends with the restart of the thread that began it, and overlapping ones count once" {
	suspends() { echo "$1 DotNETRuntime 9 v=1 tid=$2 u32:$3 u32:0 u16:0"; }
	restarts() { echo "$1 DotNETRuntime 3 v=1 tid=$2 u16:0"; }
	gen-script t.etl <<<"process 100 4 app.exe
$(suspends 99 105 0 && suspends 100 101 1 && restarts 100.5 105 && restarts 150 101)
$(suspends 200 101 1 && suspends 205 105 1 && restarts 220 101 && restarts 230 105)"
	same "$(values gc_pause t.etl)" app.exe=80
}

@test "a thread without a record belongs to the process that its stacks name" {
	gen-script t.etl <<<"process 200 4 editor.exe
$(sampled 100 100 201 && sampled 300 400 208 && walked 650 200 208 0x401000)
$(sampled 800 7 909 && walked 800 900 909 0x401000)"
	same "$(values cpu_sampled t.etl)" 'editor.exe=500 pid 900=7'
	same "$(etw-stacks -q --no-symbols -p editor t.etl)" 'editor.exe (200);0x401000 500'
}

@test "an id means nothing before its first holder starts" {
	gen-script t.etl <<<"process 300 4 late.exe 5000 -
thread 300 305
process 100 4 app.exe
$(sampled 100 40 301 && sampled 200 2 305 && sampled 6000 10 301 && received 100 300 70)
100 kernel 0x060B v=2 u32:300 u32:70 ip4:1.1.1.1 ip4:1.1.1.2 port:1 port:2 u32:0 u64:0"
	same "$(values cpu_sampled t.etl)" 'Unknown=40 late.exe=10 pid 300=2'
	lacks "$(values net_received t.etl)" late.exe
	gen-script t.etl <<<"process 300 4 late.exe 5000 -
process 100 4 app.exe
$(sampled 100 40 301 && walked 100 100 301 0x401000 && sampled 6000 10 301)"
	same "$(values cpu_sampled t.etl)" 'app.exe=40 late.exe=10'
}

@test "a name in an ANSI code page is taken from the command line or the image" {
	gen-script t.etl <<EOF
process 100 4 $(printf '\213L\216\226.exe') - - "C:\\my tools\\記事.exe /x other.exe"
process 200 4 ??.exe - - 中文
process 300 4 a??.exe - - launcher.exe
process 400 4 b?.exe - - "c测.exe"
0 kernel 0x1403 v=1 ptr:0x400000 ptr:0x1000 u32:300 wstr:\\t\\b测试.exe
0 kernel 0x1403 v=1 ptr:0x500000 ptr:0x1000 u32:300 wstr:\\t\\a测试.exe
$(sampled 10 1 101 && sampled 20 2 201 && sampled 30 3 301 && sampled 40 4 401)
EOF
	same "$(values cpu_sampled t.etl)" 'a测试.exe=3 b?.exe=4 中文.exe=2 記事.exe=1'
}

@test "a kernel stack is not joined to a user part from after the thread had left the kernel" {
	gen-script t.etl <<<"process 100 4 app.exe
$(sampled 100 1 101 $KERNEL && walked 100 100 101 $KERNEL && sampled 101 1 101 0x3000)
$(sampled 890 1 101 $KERNEL && walked 890 100 101 $KERNEL && walked 900 100 101 0x5000)"
	same "$(etw-stacks -q --no-symbols t.etl | tr 'A-F' 'a-f' | LC_ALL=C sort)" "app.exe (100);0x3000 1
app.exe (100);0x5000;0xfffff80080001000 1
app.exe (100);0xfffff80080001000 1"
	same "$(etw-stacks -q --no-symbols --range 0 100.5ms t.etl | tr 'A-F' 'a-f')" 'app.exe (100);0xfffff80080001000 1'
}

@test "exclusive time goes to the sampled address, and a key of another stack gives no callers" {
	gen-stacks t.etl <<EOF
process 100 app.exe
samples 10 1 101 0x1
user-key 10.1 10 101 7
samples 20 1 101 0x2
user-key 20.1 20 101 7
define 30 7 0x2 0x9
samples 40 1 101 0x3
stack 40.1 40 101 0x4 0x9
EOF
	run -0 --separate-stderr etw-stacks --no-symbols t.etl
	same "$(LC_ALL=C sort <<<"$output")" 'app.exe (100);0x1 1
app.exe (100);0x9;0x2 1
app.exe (100);0x9;0x4;0x3 1'
	# shellcheck disable=SC2154
	has "$stderr" '1 of 3 samples lack callers, as the trace gives their cached stacks another meaning'
}

@test "a thread that leaves in state 1, 2, 3 or 7 is ready until it runs" {
	for state in 1 2 3 7 5; do
		gen-script t.etl <<<"process 100 4 app.exe
$(switched 0 0 0 101 && switched 100 0 101 0 "$state" && switched 130 0 0 101 && switched 200 0 101 0)
300 kernel 0x0532 v=2 u32:101 u32:0
$(switched 301 0 0 101 && switched 310 0 101 0)"
		values cpu_ready t.etl >>ready
	done
	same "$(paste -sd ' ' ready)" 'app.exe=31 app.exe=31 app.exe=31 app.exe=31 app.exe=1'
}

@test "a trace that was trimmed to one process gives only that one's time" {
	gen-script t.etl <<<"process 100 4 app.exe
$(switched 0 0 901 101 && switched 100 0 101 905 && switched 5000 0 905 101 && switched 5100 0 101 0)
$(switched 9000 0 909 101 && switched 9100 0 101 0 && walked 100 900 905 0x1)"
	same "$(values cpu_time t.etl)" app.exe=300
	same "$(warned etw-dump t.etl)" 'the trace was trimmed to some of its processes; CPU time and its total cover only those'
	has "$(of_run .not_recorded t.etl)" cpu_util
	same "$(etw-dump -q --processes t.etl | pick process 'select(.pid == 900) | .cpu_ms')" null
}

@test "real trimmed traces give the second reader's figures" {
	need_samples
	partial=$ETW_SAMPLES/partial
	same "$(values cpu_time "$partial/diskio.etl")" 'pid 11112=803.5355'
	same "$(etw-dump -q --processes --top 1 "$partial/etw.etl" | pick process '[.pid, .cpu_ms]')" '[9144,595.9027]'
	same "$(etw-stacks -q --no-symbols --pid 40356 --by module --top 4 --format json "$partial/etw.etl" |
		pick hotspot '"\(.name) \(.exclusive_ms)"' | paste -sd ' ' -)" 'clr 44 clrjit 38 ntoskrnl 29 ntdll 13'
}
