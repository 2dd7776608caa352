# Recordings of several files, and archives. The traces are synthetic unless a test needs the samples.
load ../helpers
load figures

# logman DIR NUMBER BEGINS BYTES [KEY=VALUE]: a file for each of two providers, from BEGINS ms for 10 s.
logman() {
	local session="session bare seconds=$(($3 / 1000 + 10)) ${5:-}"
	gen-script "$1/process_00000$2.etl" <<<"$session begins=$3
$(($3 + 100)) Kernel-Process 1 u32:700 u64:5 u32:4 u32:1 wstr:\\Device\\HarddiskVolume1\\fetch.exe"
	gen-script "$1/network_00000$2.etl" <<<"$session begins=$(($3 + 50))
$(received $(($3 + 2000)) 700 "$4")"
}

perfview() {
	gen-script "$1/bench.kernel.etl" <<<"process 100 4 app.exe
$(sampled 100 500 101)"
	gen-script "$1/bench.etl" <<<"session bare
$(collected 300 1 && collected 400 2)"
	gen-script "$1/bench.clrRundown.etl" <<<"session bare begins=10500 seconds=12
11000 DotNETRuntimeRundown 146"
}

runs() {
	etw-find -q "$@" | pick file '"\(.scenario)/\(.run): \([.path] + (.parts // []) | map(sub(".*/"; "")) | join(" "))"'
}

figures() {
	etw-find -q "${@:2}" | etw-export -q | wpacsv-norm -q --metric "$1" | pick sample '"\(.run) \(.entity) \(.value)"'
}

@test "two logman recordings in one folder are two runs, with named processes" {
	logman A 1 0 1048576
	logman A 2 15000 3145728
	same "$(runs A)" 'A/Run1: network_000001.etl process_000001.etl
A/Run2: network_000002.etl process_000002.etl'
	same "$(figures net_received A)" 'Run1 fetch.exe 1
Run2 fetch.exe 3'
	run -0 etw-find A
	has "$output" 'network_000001.etl with process_000001.etl'
}

@test "a restored machine repeats its clock, and its recordings stay apart" {
	logman A 1 0 1048576
	logman A 2 0 3145728
	same "$(figures net_received A)" 'Run1 fetch.exe 1
Run2 fetch.exe 3'
	mkdir B
	cp A/process_000001.etl B/run1.etl
	cp A/network_000001.etl B/run2.etl
	same "$(runs B)" 'B/Run1: run1.etl
B/Run2: run2.etl'
}

@test "files of another boot or another time are not merged" {
	logman boot 1 0 1
	logman other 1 0 1 boot=3
	logman later 1 15000 1
	for case in other later; do
		cp boot/process_000001.etl $case
		same "$(runs $case | grep -c .)" 2
		run -1 etw-dump $case
		has "$output" 'several traces (network_000001.etl, process_000001.etl) that are not one recording'
	done
	run -1 etw-dump --merge other/*.etl
	has "$output" 'cannot be merged: they differ in their machine, boot or clock'
}

@test "PerfView's unmerged files are one trace to every tool, loose or in an archive" {
	need zip
	perfview A
	same "$(runs A)" 'A/Run1: bench.etl bench.clrRundown.etl bench.kernel.etl'
	same "$(figures gc_count A)" 'Run1 app.exe 2'
	same "$(figures gc_count --merge A/bench.etl A/bench.kernel.etl)" 'Run1 app.exe 2'
	same "$(etw-export -q --merge -d merged A/*.etl | wpacsv-norm -q --metric gc_count | pick sample .entity)" app.exe
	zip -qr session.zip A
	cp session.zip session.diagsession
	for trace in A session.zip session.diagsession '--merge A/*.etl'; do
		# shellcheck disable=SC2086
		same "$(etw-dump -q $trace | pick run .duration_s)" 10
		# shellcheck disable=SC2086
		same "$(etw-stacks -q --no-symbols $trace)" 'app.exe (100);0x401000 500'
	done
	same "$(values gc_count session.diagsession)" app.exe=2
	run -0 etw-export -d out session.zip
	has "$(etw-export -d out session.zip 2>&1 >/dev/null)" 'merged 3 files as one recording: bench.clrRundown.etl, bench.etl, bench.kernel.etl'
}

@test "a part that is named alone, or beside the others, says what is missing" {
	perfview A
	has "$(warned etw-dump A/bench.etl)" 'A/bench.kernel.etl is a part of the same recording, and is not read'
	run -0 etw-find A/bench.etl A/bench.kernel.etl
	has "$output" 'look like parts of one recording, but count apart; --merge joins them'
	run -0 etw-find --merge A
	has "$output" '--merge has no effect'
}

@test "events come in the order of time, from the start of the earliest file" {
	gen-script b.etl <<<"session bare begins=1000
$(collected 1100 1 count=3 every=200)"
	gen-script a.etl <<<"session bare begins=1050
$(received 1200 100 1 count=2 every=200)"
	same "$(etw-dump -q --merge --events --provider 'Microsoft*' a.etl b.etl | pick event .time_ms | paste -sd ' ' -)" '100 200 300 400 500'
}

@test "events that two files hold count once, and those of a file that continues another all count" {
	gen-script x.etl <<<"process 100 4 app.exe
$(sampled 100 500 101)"
	cp x.etl x.kernel.etl
	same "$(etw-stacks -q --no-symbols .)" 'app.exe (100);0x401000 500'
	has "$(warned etw-dump .)" '500 events are left out, since another of its files has such events'
	gen-script next.etl <<<"session bare begins=10000 seconds=20
$(sampled 10000 70 101)"
	same "$(etw-stacks -q --no-symbols --merge next.etl x.etl)" 'app.exe (100);0x401000 570'
}

@test "a changed or added part is exported again, and damage names its file" {
	logman A 1 0 1048576
	mv A/process_000001.etl .
	same "$(figures net_received A)" 'Run1 pid 700 1'
	mv process_000001.etl A
	same "$(figures net_received A)" 'Run1 fetch.exe 1'
	head -c 66000 A/process_000001.etl >shortened
	mv shortened A/process_000001.etl
	has "$(warned etw-dump A)" 'process_000001.etl: the trace is cut off'
}

@test "archives in a study are runs, unless the plain trace is beside them" {
	need zip
	for run in 1 2 3 4; do gen-script "A/Run$run.etl" <<<"$(sampled 0 $run 0)"; done
	echo notes >notes.txt
	zip -qj A/Run1.etl.zip A/Run1.etl
	zip -qj A/saved.zip A/Run1.etl
	zip -qjm A/Run2.zip A/Run2.etl
	zip -qjm A/Run3.diagsession A/Run3.etl
	zip -q A/notes.zip notes.txt
	same "$(runs A)" 'A/Run1: Run1.etl
A/Run2: Run2.zip
A/Run3: Run3.diagsession
A/Run4: Run4.etl'
	run -0 etw-find -o records A
	has "$output" "left out backups: $PWD/A/Run1.etl.zip, $PWD/A/saved.zip"
	lacks "$output" warning
}

@test "what cannot be read is named for what it is, with what to do" {
	need zip gzip
	gen-script A/Run1.etl <<<"$(sampled 0 9 0)"
	gen-script t.etl <<<"$(sampled 0 20 0)"
	cp t.etl u.etl
	gzip -c t.etl >A/Run2.etl.gz
	printf '7z\274\257\047\034\0\4 and more' >A/Run3.7z
	printf '\320\317\021\340\241\261\032\341 and more' >A/Run4.diagsession
	zip -qX A/Run5.zip t.etl
	# The method stands at offset 8 of the member's header and 10 of its entry in the directory.
	for at in 8 $(($(wc -c <A/Run5.zip) - 22 - 46 - 5 + 10)); do
		printf '\011' | dd of=A/Run5.zip bs=1 seek=$at conv=notrunc 2>/dev/null
	done
	zip -q A/all.zip t.etl u.etl
	cp t.etl A/Run6.etl.001
	run -0 etw-find -o records A
	same "$(pick file .run <records)" Run1
	found=$output
	while read -r name what; do
		has "$found" "$name ($what"
	done <<EOF
Run2.etl.gz it is a gzip file; unpack it with gzip -d
Run3.7z it is a 7z archive; unpack it with 7-Zip
Run4.diagsession it is a compound file, as older versions of Visual Studio save a session; unpack it with
Run5.zip zip member t.etl: it is packed with Deflate64
all.zip its traces are not one recording
Run6.etl.001 it is a trace; give it a name that ends in .etl
EOF
	for tool in etw-dump etw-export etw-stacks etw-find; do
		run -1 $tool A/Run3.7z
		has "$output" 'Run3.7z: it is a 7z archive'
	done
}

@test "wpaexporter is not given one part for the whole" {
	perfview A
	echo "wpa_exporter: {forcepath: '$BUILD/tests/gen-wpaexporter'}" >cfg.yaml
	etw-find -q A >records
	run -1 etw-export -c cfg.yaml -i records
	has "$output" 'wpaexporter reads one; merge them with xperf -merge'
}

@test "Kernel-Process names processes in every version, and adds nothing that the kernel logger has" {
	sid=hex:010100000000001000200000
	gen-script t.etl <<EOF
process 100 4 both.exe 1000 2000
999.999 Kernel-Process 1 u32:100 u64:1 u32:4 u32:1 wstr:\\x\\both.exe
2000.001 Kernel-Process 2 u32:100 u64:1 u64:0 u32:0 u32:0 u32:0 u64:0 u64:0 astr:both.exe
100 Kernel-Process 1 v=1 u32:200 u64:2 u32:4 u32:1 u32:0 wstr:\\x\\one.exe
100 Kernel-Process 1 v=4 u32:300 u64:9 u64:3 u32:200 u64:8 u32:1 u32:0 u32:1 u32:0 $sid wstr:\\x\\ALongNameOfAProgram.exe
200 Kernel-Process 2 v=2 u32:300 u64:9 u64:3 u512:0 astr:ALongNameOfAPr
100 Kernel-Process 15 v=1 u32:400 u64:9 u64:4 u32:4 u64:8 u32:1 u32:0 u32:1 u32:0 $sid wstr:\\x\\listed.exe
300 Kernel-Process 6 ptr:1 ptr:1 u32:500 u64:0 ptr:0 wstr:\\x\\SearchProtocolHost.exe
301 Kernel-Process 2 v=1 u32:500 u64:5 u512:0 astr:SearchProtocol
EOF
	same "$(etw-dump -q --processes t.etl | pick process 'select(.pid > 0) | [.pid, .ppid, .name, .start_ms, .end_ms]')" '[100,4,"both.exe",1000,2000]
[200,4,"one.exe",100,null]
[300,200,"ALongNameOfAProgram.exe",100,200]
[400,4,"listed.exe",null,null]
[500,null,"SearchProtocolHost.exe",null,301]'
}

@test "real recordings: Visual Studio's four files, and Kernel-Process alone" {
	need_samples
	session=$ETW_SAMPLES/sessions/diaghub.zip
	same "$(etw-find -q "$session" | etw-export -q | pick run .events)" 100753
	warned etw-dump "$session" | empty
	etw-dump -q --events --provider '*DotNETRuntime' "$session" | pick event .pid | sort -u >pids
	same "$(cat pids)" 2140
	same "$(etw-dump -q --processes --pid 2140 "$session" | pick process '[(.name | endswith(".exe")), (.start_ms, .end_ms | round)]')" '[true,1501,11005]'
	same "$(etw-dump -q --processes "$ETW_SAMPLES/partial/Process.etl" | jq -cs '[map(select(.start_ms)), map(select(.end_ms)), map(select(.name))] | map(length)')" '[4,4,6]'
}
