# The metrics that Windows' providers feed, alone and beside the kernel logger. Payloads are written
# field by field as the manifests list them, and each answer is worked out by hand.
load ../helpers

# trace: the script on stdin, with two processes whose threads are 101 and 201.
trace() {
	{ printf 'seconds %s\nprocess 100 4 app.exe\nprocess 200 4 other.exe\n' "${1:-10}" && cat; } | gen-script t.etl "${WIDTH:-8}"
}

# measure [OPTION...]: exports t.etl and reads its tables.
measure() {
	etw-export -q --engine native "$@" t.etl | wpacsv-norm -q >stream
}

# figures METRIC [SCALE]: of each process or other entity.
figures() {
	pick sample "select(.metric == \"$1\") | \"\(.entity)=\(.value * ${2:-1} | round)\"" <stream | sort | xargs
}

bytes() {
	figures "$1" 1048576
}

# noted KIND: the metrics that have such a note.
noted() {
	pick issue "select(.kind == \"$1\") | .metric" <stream | sort | xargs
}

# state METRIC: whether the trace recorded it.
state() {
	etw-dump --info t.etl | pick run "if any(.recorded[]; . == \"$1\") then \"recorded\" elif any(.not_recorded[]; . == \"$1\") then \"not recorded\" else \"unknown\" end"
}

ENDS='ip4:10.0.0.2 ip4:10.0.0.1 port:443 port:50000'
SOCKETS='sock:10.0.0.1:50000 sock:10.0.0.2:443'

# packet MS SOURCE PID BYTES
packet() {
	echo "$1 $2 pid=4 u32:$3 u32:$4 $ENDS u32:0 u32:0 u32:0 ptr:0"
}

# The two shapes of TCPIP's events: tcb MS ID TCB [KEY...], and outcome MS ID TCB PID.
tcb() {
	echo "$1 TCPIP $2 pid=4 ${*:4} ptr:$3 $SOCKETS u32:4 u32:1"
}

outcome() {
	echo "$1 TCPIP $2 pid=4 $SOCKETS u32:0 u32:$4 u32:1 ptr:$3"
}

@test "Kernel-Network gives bytes by the payload's process, and the kernel logger wins over it" {
	provider() {
		packet 100 'Kernel-Network 10' 100 1000
		packet 200 'Kernel-Network 27' 200 300
		packet 300 'Kernel-Network 42' 200 50
	}
	provider | trace
	measure
	same "$(bytes net_sent), $(bytes net_received)" 'app.exe=1000 other.exe=50, app.exe=0 other.exe=300'
	{
		provider
		packet 100.001 'kernel 0x060a v=2' 100 1000
		packet 200.001 'kernel 0x061b v=2' 200 300
		packet 300.001 'kernel 0x080a v=2' 200 50
	} | trace
	measure
	same "$(bytes net_sent), $(bytes net_received)" 'app.exe=1000 other.exe=50, app.exe=0 other.exe=300'
}

@test "real logman traces: Kernel-Network's bytes and Kernel-Process's starts" {
	need_samples
	cp "$ETW_SAMPLES/partial/KernelNetwork.etl" t.etl
	measure
	same "$(awk -F, 'NR > 1 { sent += $3; received += $4 } END { print sent, received }' "$(find . -name Network_by_Process.csv)")" '71563 15333960'
	same "$(noted unverified_table)" tcp_retransmits
	cp "$ETW_SAMPLES/partial/Process.etl" t.etl
	measure
	same "$(jq -s 'map(select(.type == "sample" and .metric == "process_starts") | .value) | add' stream)" 4
	same "$(noted unverified_table)" ''
}

@test "a start that both sources log counts once, and only Kernel-Process's new layouts are unverified" {
	start='1000.001 Kernel-Process 1 v=3 u32:300 u64:1 u64:77 u32:100 u64:1 u32:1 u32:0 u32:1 u32:0 hex:010100000000001000200000 wstr:\Device\new.exe'
	echo "$start" | gen-script t.etl
	measure
	same "$(figures process_starts), $(noted unverified_table)" 'new.exe=1, process_starts'
	printf 'process 300 100 new.exe 1000 -\n%s\n' "$start" | trace
	measure
	same "$(figures process_starts), $(noted unverified_table)" 'new.exe=1, '
}

@test "Kernel-Memory gives the peaks of memory, and is passed over beside the kernel logger" {
	lists=$(printf 'ptr:0 %.0s' {1..22})
	provider="100 Kernel-Memory 1 u8:8 $lists ptr:256 ptr:512 ptr:0 ptr:1024
		100 Kernel-Memory 2 u32:1 u32:100 ptr:768 ptr:256 ptr:0 ptr:0"
	trace <<<"$provider"
	measure
	same "$(figures working_set) $(figures system_commit)" 'app.exe=3 null=4'
	trace <<-END
		$provider
		101 kernel 0x0270 v=2 $lists ptr:256 ptr:512 ptr:0 ptr:768
		101 kernel 0x027d v=1 u32:1 u32:100 ptr:512 ptr:256 ptr:0 ptr:0
	END
	measure
	same "$(figures working_set) $(figures system_commit)" 'app.exe=2 null=3'
}

@test "disk_size_by_disk comes from Kernel-Disk or the kernel logger, once" {
	io() { echo "$1 $2 u32:$3 u32:0 u32:$4 u32:0 u64:0 ptr:1 ptr:2 u64:10 ${5:-}"; }
	provider() {
		io 100 'Kernel-Disk 10' 0 4096
		io 200 'Kernel-Disk 11' 0 512
		io 300 'Kernel-Disk 11' 2 1024
		echo '400 Kernel-Disk 14 u32:3 u32:0 u64:7 ptr:2'
	}
	provider | trace
	measure
	same "$(bytes disk_size_by_disk), $(noted unverified_table)" 'disk 0=4608 disk 2=1024, disk_size_by_disk'
	has "$(pick issue 'select(.metric == "disk_size") | .message' <stream)" 'no disk events of the kernel logger; Trace-Now.cmd'
	{
		provider
		io 100.001 'kernel 0x010a v=3' 0 4096 u32:101
		io 200.001 'kernel 0x010b v=3' 0 512 u32:101
		io 300.001 'kernel 0x010b v=3' 2 1024 u32:201
	} | trace
	measure
	same "$(bytes disk_size_by_disk), $(noted unverified_table)" 'disk 0=4608 disk 2=1024, '
	same "$(bytes disk_size)" 'app.exe=4608 other.exe=1024'
}

# file_script SOURCE: app.exe reads 1,100 bytes and writes 300 in 6 operations; other.exe, whose
# thread a header of System hides, reads 70 in 1.
file_script() {
	local at=$1 open read write close deleted end
	if [ "$1" = kernel ]; then
		at=.001 open='kernel 0x0440 v=3' read='kernel 0x0443 v=3' write='kernel 0x0444 v=3'
		close='kernel 0x0442 v=3' deleted='kernel 0x044f v=3' end='kernel 0x044c v=3'
	else
		at='' open='Kernel-File 12 v=1' read='Kernel-File 15 v=1' write='Kernel-File 16 v=1'
		close='Kernel-File 14 v=1' deleted='Kernel-File 26 v=1' end='Kernel-File 24'
		echo '100.5 Kernel-File 30 v=1 ptr:1 ptr:2 u32:101 u32:0 u32:0 u32:0 wstr:a.txt'
	fi
	cat <<-END
		100$at $open ptr:1 ptr:2 u32:101 u32:0 u32:0 u32:0 wstr:a.txt
		200$at $read u64:0 ptr:1 ptr:2 ptr:3 u32:101 u32:4096 u32:0 u32:0
		210$at $read u64:0 ptr:9 ptr:2 ptr:3 u32:101 u32:32768 u32:0x43 u32:0 # paging
		900$at $end tid=201 ptr:1 ptr:1100 u32:0 # a short read
		1000$at $read u64:0 ptr:1 ptr:2 ptr:3 u32:101 u32:4096 u32:0 u32:0
		1001$at $end ptr:1 ptr:4096 u32:0xc0000011 # the end of the file
		1100$at $write u64:0 ptr:1 ptr:2 ptr:3 u32:101 u32:300 u32:0 u32:0 # its end is lost
		1200$at $close ptr:1 ptr:2 ptr:3 u32:101
		1201$at $end ptr:1 ptr:0 u32:0
		1300$at $deleted ptr:1 ptr:2 ptr:3 ptr:0 u32:101 u32:13 wstr:a.txt
		1400$at $read pid=4 tid=8 u64:0 ptr:5 ptr:2 ptr:3 u32:201 u32:70 u32:0 u32:0
	END
}

@test "files: bytes moved without paging, and each operation once, from either source or both" {
	for sources in kernel provider 'kernel provider'; do
		for WIDTH in 4 8; do
			for source in $sources; do file_script "$source"; done | sort -n | trace
			measure
			same "$(bytes file_read), $(bytes file_written), $(figures file_ops)" \
				'app.exe=1100 other.exe=70, app.exe=300, app.exe=6 other.exe=1'
			same "$(noted unverified_table), $(noted approximation)" 'file_ops file_read file_written, '
		done
	done
	measure --range 0.15 0.5
	same "$(bytes file_read), $(figures file_ops)" 'app.exe=1100, app.exe=2'
}

@test "files: Windows 7's layouts, and reads without their ends are an approximation" {
	trace <<<'100 kernel 0x0443 v=2 u64:0 ptr:1 ptr:201 ptr:2 ptr:3 u32:4096 u32:0'
	measure
	same "$(bytes file_read), $(noted approximation), $(state file_written)" 'other.exe=4096, file_read, recorded'
}

@test "files: a trace with nothing but opens has not recorded that no byte was read" {
	trace <<<'100 Kernel-File 12 v=1 count=3 ptr:1 ptr:2 u32:101 u32:0 u32:0 u32:0 wstr:a.txt'
	measure
	same "$(figures file_ops), $(noted approximation)" 'app.exe=3, file_ops'
	same "$(state file_read), $(state file_written)" 'not recorded, not recorded'
}

@test "a real trace's opens are as many as TraceEvent finds" {
	need_samples
	ln -s "$ETW_SAMPLES/etl/net.4.5.2.x64.etl" t.etl
	measure
	wanted=$(jq '[.. | objects | .["edd08927-9cc4-4e65-b970-c2560fb5c289/id12"] | numbers][0]' "$ETW_SAMPLES/expected/net.4.5.2.x64.json")
	same "$(awk -F, 'NR > 1 { sum += $2 } END { print sum }' "$(find . -name 'File_Operations*')")" "$wanted"
	lacks "$(noted unverified_table)" file_ops
}

@test "registry_ops counts operations but not the naming of keys, from either source or both" {
	kernel='100 kernel 0x090b v=2 count=3 u64:7 u32:0 u32:0 ptr:1 wstr:Software
		200 kernel 0x0910 v=2 pid=200 tid=201 u64:7 u32:0xc0000034 u32:0 ptr:1 wstr:Size
		300 kernel 0x0916 v=2 u64:0 u32:0 u32:0 ptr:1 wstr:Software'
	provider='400 Kernel-Registry 2 count=3 ptr:1 ptr:2 u32:0 u32:0 wstr: wstr:Software
		500 Kernel-Registry 13 pid=200 tid=201 ptr:2 u32:0 wstr:'
	for script in "$kernel" "$provider" "$kernel"$'\n'"$provider"; do
		trace <<<"$script"
		measure
		same "$(figures registry_ops), $(noted unverified_table)" 'app.exe=3 other.exe=1, registry_ops'
	done
}

@test "TCPIP: a connection's owner is carried by its control block, which is reused" {
	{
		tcb 100 1002 0xa pid=100
		tcb 200 1186 0xa
		outcome 300 1033 0xa 100
		tcb 400 1187 0xa count=2
		echo '401 TCPIP 1351 ptr:0xa u32:0 u32:1 u32:0 u32:0'
		outcome 500 1038 0xa 0
		outcome 600 1017 0xa 200
		tcb 700 1187 0xa
		# Two from before the trace: one is named as it ends, and one never.
		tcb 800 1187 0xb count=4
		outcome 900 1044 0xb 200
		tcb 950 1187 0xc
	} | trace
	measure
	same "$(figures tcp_retransmits)" 'Unknown=1 app.exe=3 other.exe=5'
	same "$(figures tcp_failures), $(state tcp_failures)" ', recorded'
	measure --range 0.35 0.75
	same "$(figures tcp_retransmits)" 'app.exe=2 other.exe=1'
}

@test "TCPIP: an attempt fails once, however many events say so, and closing is no failure" {
	{
		tcb 100 1002 0xa pid=100
		tcb 200 1183 0xa
		outcome 201 1034 0xa 0
		tcb 300 1002 0xa pid=100
		outcome 400 1045 0xa 0
		outcome 401 1034 0xa 0
		outcome 500 1017 0xb 200
		tcb 600 1184 0xb
		outcome 700 1017 0xc 200
		outcome 800 1039 0xc 0
		echo '201 kernel 0x0611 v=2 u16:6 u16:5'
	} | sort -n | trace
	measure
	same "$(figures tcp_failures), $(noted approximation)" 'app.exe=2 other.exe=1, '
}

@test "retransmits come from one of TCPIP, the kernel logger and Kernel-Network" {
	network=$(packet 100 'Kernel-Network 14' 200 0 && packet 200 'Kernel-Network 30' 200 0)
	kernel=$(packet 300 'kernel 0x060e v=2' 200 0 && packet 400 'kernel 0x061e v=2' 200 0)
	tcpip=$(outcome 500 1033 0xa 200 && tcb 600 1187 0xa count=2)
	for script in "$network" "$kernel" "$network"$'\n'"$kernel" "$network"$'\n'"$kernel"$'\n'"$tcpip"; do
		trace <<<"$script"
		measure
		same "$(figures tcp_retransmits)" other.exe=2
	done
}

@test "without TCPIP, packets show that nothing was retransmitted, but not that nothing failed" {
	packet 100 'kernel 0x060a v=2' 100 10 | trace
	same "$(state tcp_retransmits), $(state tcp_failures)" 'recorded, not recorded'
	printf '100 kernel 0x0611 v=2 u16:6 u16:5\n101 Kernel-Network 17 u16:6 u16:5\n' | trace
	measure
	same "$(figures tcp_failures), $(noted approximation)" 'Unknown=1, tcp_failures'
}

@test "swap_out is the pages of swaps that succeed, under the payload's process" {
	for WIDTH in 4 8; do
		trace <<-END
			100 Kernel-Memory 4 pid=4 u32:200
			200 Kernel-Memory 5 pid=4 u32:200 u32:0 u32:256
			300 Kernel-Memory 5 pid=4 v=1 u32:200 u32:0 ptr:512 ptr:1 ptr:2 ptr:3
			400 Kernel-Memory 5 pid=4 u32:100 u32:0xc0000001 u32:256
			500 Kernel-Memory 7 pid=4 u32:200 u32:0
		END
		measure
		same "$(figures swap_out), $(noted unverified_table)" 'other.exe=3, swap_out'
	done
	trace <<<'100 Kernel-Memory 8 u32:1'
	same "$(state swap_out)" 'not recorded'
}

# estimate MS ID APP CPU DISPLAY METER: other parts are 1 each, which makes 6.
estimate() {
	echo "$1 Energy-Estimation-Engine $2 v=1 \"wstr:$3\" u16:1 u64:$4 u64:1 u64:$5 u64:1 u64:1 u64:1 u64:1 u64:1 u64:$6 u64:9999 u32:1000 u32:2 u32:0 u32:3 u32:0 u64:500 u64:500"
}

@test "energy gives the samples that wpaexporter's table gives" {
	{
		estimate 1000 37 '\Device\HarddiskVolume3\Apps\app.exe' 1000 200 0
		estimate 1000 38 '\Device\HarddiskVolume3\Apps\app.exe' 1000 200 0
		estimate 2000 37 '\Device\HarddiskVolume3\Apps\app.exe' 3000 0 0
		estimate 2000 37 'Shop, Inc_1.0_x64' 30 0 0
		estimate 2000 37 EMI_RAPL_Package0_PKG 0 0 90000
		echo 'mark 2500 Wpr_Initiated_Rundown'
		estimate 2600 37 System 4 0 0
		estimate 4000 37 System 700 0 0
	} | trace
	measure
	native=$(figures energy)
	same "$(noted unverified_table)" energy
	mkdir -p wpa/Stock
	printf '%s\r\n' 'App Name,TotalEnergy (mJ)' 'app.exe,"4,212"' '"Shop, Inc_1.0_x64",36' 'EMI_RAPL_Package0_PKG,"90,006"' System,10 \
		>'wpa/Stock/Energy_Estimation_Engine_Summary_Table_(by_Process)_Energy_by_App.csv'
	etw-find -q wpa | wpacsv-norm -q >stream
	same "$(figures energy)" 'Shop, Inc_1.0_x64=36 System=10 app.exe=4212'
	same "$native" "$(figures energy)"
}

# acpi SECONDS BATTERY STATE REMAINING
acpi() {
	echo "${1}000 Battery 8 ptr:$2 u32:$3 u32:5 u32:$4 u32:12000"
}

drain() {
	trace 1000
	measure
	pick sample 'select(.metric == "battery_drain") | .value | round' <stream
}

@test "battery_drain is the fall in capacity over the time off mains" {
	# 100 mWh in 36 s is 10 W.
	same "$({ acpi 4 1 1 41000 && acpi 22 1 1 40960 && acpi 30 1 1 0xffffffff && acpi 40 1 1 40900; } | drain)" 10000
	same "$(noted unverified_table)" battery_drain
	# It charges in between, and then loses 300 mWh in 36 s.
	same "$({ acpi 4 1 1 41000 && acpi 40 1 1 40900 && acpi 100 1 2 41500 && acpi 200 1 1 42000 && acpi 236 1 1 41700; } | drain)" 20000
	measure --range 150 300
	same "$(figures battery_drain)" 'null=30000'
	# In mAh at 12 V, which only the closing rundown says.
	same "$({ acpi 4 1 1 4000 && acpi 40 1 1 3990 && echo '50000 Battery 7 ptr:1 u32:1'; } | drain)" 12000
}

@test "two batteries add up, whether they drain together or in turn" {
	same "$({ acpi 4 1 1 900 && acpi 4 2 1 500 && acpi 40 1 1 800 && acpi 40 2 1 450; } | drain)" 15000
	same "$({ acpi 4 1 1 900 && acpi 40 1 1 800 && acpi 40 2 1 500 && acpi 76 2 1 400; } | drain)" 10000
}

@test "battery_drain takes one source, and the others serve without ACPI's" {
	system=$(printf '%s Battery 1 u32:1 u32:0 u32:%s\n' 4000 50000 40000 49800)
	engine=$(printf '%s Energy-Estimation-Engine 24 u32:0 u32:60000 u32:%s u32:0 u32:0\n' 4000 50000 40000 49700 50000 49900)
	mains=$(printf '%s Kernel-Power 105 v=1 u32:%s u32:%s u32:60000\n' 4000 0 50000 40000 1 49600)
	same "$(drain <<<"$system") $(drain <<<"$engine") $(drain <<<"$mains")" '20000 30000 40000'
	same "$({ echo "$system" && echo "$engine" && acpi 4 1 1 41000 && acpi 40 1 1 40900; } | sort -n | drain)" 10000
}

@test "a battery that is on mains, or reads the same twice, gives no drain" {
	{ acpi 4 1 1 41000 && acpi 9 1 1 41000; } | trace
	same "$(state battery_drain)" 'not recorded'
	{ acpi 4 1 0 41000 && acpi 9 1 0 40990; } | trace
	same "$(state battery_drain)" 'not recorded'
	printf '100 Kernel-Power 106 u32:1\n200 Battery 1 u32:1 u32:0 u32:500\n900 Battery 1 u32:1 u32:0 u32:490\n' | trace
	same "$(state battery_drain)" 'not recorded'
}

@test "a Battery study runs through etw-run with no wpaexporter" {
	for run in 1 2 3; do
		for scenario in Stock:200 Tuned:100; do
			mkdir -p "Battery/${scenario%:*}"
			{
				acpi 4 1 1 41000
				estimate 30000 37 app.exe $((${scenario#*:} * 10 + run)) 0 0
				acpi 40 1 1 $((41000 - ${scenario#*:} - run))
			} | trace $((60 + run))
			mv t.etl "Battery/${scenario%:*}/Battery-Run$run.etl"
		done
	done
	etw-run Battery >said 2>&1
	lacks "$(cat said)" wpaexporter
	grep -E 'Estimated energy \(unverified\) +-50% +better' said
	lacks "$(cat said)" 'Battery drain' # power counts once
	etw-select --metric battery_drain etw-out/_records.ndjson | etw-report -d drain |
		grep -E 'Battery drain.* -50% +better'
	grep -qE 'Battery drain</a> <span class="tag"[^>]*>unverified' etw-out/report.html
}

@test "a trace is told that it lacks a special subject only where that is asked for or expected" {
	lacking() { etw-find -q "$@" | etw-export -q | pick issue 'select(.kind == "not_recorded") | .metric' | grep -E 'file_[row]|registry|tcp|swap|energy|battery|by_disk|dns|service_start' | sort | xargs || true; }
	trace </dev/null
	mkdir -p General/Stock Battery/Stock
	cp t.etl General/Stock/General-Run1.etl
	cp t.etl Battery/Stock/Battery-Run1.etl
	same "$(lacking General)" ''
	same "$(lacking Battery)" 'battery_drain energy'
	echo 'trace_metrics: {General: [process_starts, swap_out]}' >cfg.yaml
	same "$(lacking -c cfg.yaml General)" swap_out
	has "$(etw-dump --info t.etl | pick issue 'select(.metric == "swap_out") | .message')" \
		'Trace-Now.cmd -WprProfile Etwpipe records them'
}
