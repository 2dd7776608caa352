# The native engine on real traces, against what Microsoft's TraceEvent library makes of them.
# shellcheck disable=SC2016
load ../helpers

setup_file() {
	[ -d "${ETW_SAMPLES:-}" ] || return 0
	cd "$BATS_FILE_TMPDIR" || return
	echo 'ignore_processes: []' >all.yaml
	for trace in "$ETW_SAMPLES"/etl/*.etl; do
		name=$(basename "$trace" .etl)
		etw-export -q --whole --engine native -d "$name" "$trace" | wpacsv-norm -q -c all.yaml --partial >"$name.ndjson"
	done
}

setup() {
	need_samples
	cd "$BATS_FILE_TMPDIR" || return
}

# compare NAME OURS THEIRS: two jq filters, on all our records and on the expected figures.
compare() {
	local samples='def samples($metric): map(select(.type == "sample" and .metric == $metric and .value > 0)
		| if .unit == "MiB" then .value |= (. * 1048576 | round) else . end);'
	same "$(jq -cSs "$samples $2" "$1.ndjson")" "$(jq -cS "$3" "$ETW_SAMPLES/expected/$1.json")" || fail "in $1"
}

# per_process NAME METRIC THEIR_VALUE [ROUNDING]
per_process() {
	compare "$1" "samples(\"$2\") | map([.pid, .entity, (.value | ${4:-.})]) | sort" \
		"[.per_process.list[]? | [.pid, .image, ($3 // 0 | ${4:-.})] | select(.[2] > 0)] | sort"
}

total() {
	jq -s "map(select(.type == \"sample\" and .metric == \"$2\") | .value) | add" "$1.ndjson"
}

@test "no trace raises a warning" {
	traces=("$ETW_SAMPLES"/etl/*.etl)
	same "$(cat ./*.ndjson | pick run .engine | grep -cx native)" ${#traces[@]}
	cat ./*.ndjson | pick issue 'select(.severity != "info") | .message' | empty
}

@test "each trace has the expected records, processes and services" {
	local row='def row($name; $command; $services): [.pid, .ppid, $name, $command, $services] +
		([.start_ms, .end_ms] | map(if . then . * 100 + 0.005 | floor else . end));'
	for trace in "$ETW_SAMPLES"/etl/*.etl; do
		name=$(basename "$trace" .etl)
		etw-dump -q --processes "$trace" | cat - "$name.ndjson" >"$BATS_TEST_TMPDIR/both"
		same "$(jq -cs "$row"' (map(select(.type == "run"))[0].events),
			(map(select(.type == "process") | row(.name; .command_line; .services)) | sort[])' "$BATS_TEST_TMPDIR/both")" \
			"$(jq -c "$row"' .records.total, (.services.by_pid as $hosts | [.processes.list[]? |
			row(.image; .cmd; if .end_ms then [] else $hosts[.pid | tostring] // [] end)] | sort[])' "$ETW_SAMPLES/expected/$name.json")"
	done
}

@test "samples, disk, hard faults and network are exact for each process" {
	for name in slow-ppt net.4.5.2.x64 net.4.5.x86; do
		per_process $name cpu_sampled .samples
		per_process $name disk_size '.disk_read_bytes + .disk_write_bytes'
		per_process $name disk_io_time .disk_io_ms '. * 10000 | round'
		per_process $name hard_faults .hard_faults
		per_process $name net_sent '.tcp_sent + .udp_sent'
		per_process $name net_received '.tcp_received + .udp_received'
		# TraceEvent misses the name of en-US, which is logged 0.1 ms after its one read.
		compare $name 'samples("disk_size_by_file") |
			map([(.entity | if . == "Unknown" or endswith("64\\v4.0.30319\\en-US") then "" else . end), .value]) | sort' \
			'.disk_by_file.files | to_entries | map([.key, ([.value[]] | add)]) | sort'
	done
}

@test "slow-ppt: precise CPU, switches, DPC and ISR by driver, and UI delays" {
	per_process slow-ppt cpu_time .precise_ms '. * 10000 | round'
	per_process slow-ppt context_switches .switch_ins
	same "$(awk -F, 'NR > 1 { printf "%s %s %d %.4f\n", $1, $2, $3, $4 }' slow-ppt/DPC_ISR* | sort)" "$(
		jq -r '.dpc_isr.by_module | to_entries[] | [.key, "DPC", .value.dpc_count, .value.dpc_ms],
			[.key, "Interrupt", .value.isr_count, .value.isr_ms] | select(.[2]) | @tsv' \
			"$ETW_SAMPLES/expected/slow-ppt.json" | awk '{ printf "%s %s %d %.4f\n", $1, $2, $3, $4 }' | sort
	)"
	same "$(total slow-ppt ui_delay)" 2402
}

@test "slow-ppt: the longest DPC or ISR of each driver is the longest among its events" {
	# A routine belongs to the driver with the highest base below it.
	wanted=$(etw-dump --name 'PerfInfo/*DPC' --name PerfInfo/ISR --name Image/DCStart "$ETW_SAMPLES/etl/slow-ppt.etl" |
		jq -r 'select(.type == "event") | .fields | select(.Routine or .ProcessID == 0) |
			if .Routine then "\(.Routine) routine \(.ElapsedTimeMSec)"
			else "\(.ImageBase) image \(.FileName | split("\\") | last)" end' | LC_ALL=C sort |
		awk '$2 == "image" { driver = $3 } $2 == "routine" && $3 > most[driver] { most[driver] = $3 }
			END { for (driver in most) printf "%s %.6f\n", driver, most[driver] }' | sort)
	same "$(pick sample 'select(.metric == "dpc_isr_max") | "\(.entity) \(.value)"' <slow-ppt.ndjson |
		awk '{ printf "%s %.6f\n", $1, $2 }' | sort)" "$(grep -v ' 0.000000$' <<<"$wanted")"
	same "$(wc -l <<<"$wanted")" "$(jq '.dpc_isr.by_module | length' "$ETW_SAMPLES/expected/slow-ppt.json")"
}

@test "a real flush has its service time, in the layouts of Windows 7 and 8" {
	for name in slow-ppt net.4.5.2.x64; do
		wanted=$(etw-dump --name DiskIO/Read --name DiskIO/Write --name FlushBuffers "$ETW_SAMPLES/etl/$name.etl" |
			jq -s 'group_by(.fields.DiskNumber) | map(. as $all | range(length) as $i | .[$i] |
				select(.name == "DiskIO/FlushBuffers") |
				[.fields.ElapsedTimeMSec, (select($i > 0) | .time_ms - $all[$i - 1].time_ms)] | min) | add')
		near "$(awk -F, '$2 == "Flush" { us += $5 } END { printf "%f", us / 1000 }' $name/Disk*)" "$wanted" 0.001
	done
}

@test "garbage collections are counted once" {
	same "$(total net.4.5.2.x64 gc_count)" 264
	same "$(total net.4.5.x86 gc_count)" 1050
	same "$(total GCAnalysisExamples gc_count)" 742
	same "$(total gcevents gc_count)" 2
}

@test "PerfView's archives give the same tables unopened" {
	for archive in "$ETW_SAMPLES"/zip/*.etl.zip; do
		name=$(basename "$archive" .etl.zip)
		etw-export -q --whole --engine native -d "$BATS_TEST_TMPDIR/$name" "$archive" >/dev/null
		diff -r -x '.*' "$name" "$BATS_TEST_TMPDIR/$name"
	done
}

@test "real traces cut anywhere give a run and the offset" {
	cd "$BATS_TEST_TMPDIR"
	for name in slow-ppt net.4.5.2.x64; do
		for size in 500 1048576 3333333; do
			head -c $size "$ETW_SAMPLES/etl/$name.etl" >cut.etl
			etw-export -q --engine native --force -d tables cut.etl >records
			has "$(pick issue .message <records)" "cut off at offset $size"
			same "$(pick run .cpus <records)" 8
		done
	done
}
