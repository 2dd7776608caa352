# Trace-Check, on synthetic traces of its workload.
load ../helpers
load machine

# The temporary folder has a name that must not be published.
check() {
	mkdir -p 'Zq temp [é]'
	TMPDIR="$PWD/Zq temp [é]" pwsh -NoProfile -File scripts/Trace-Check.ps1 "$@"
}

# verdicts VERDICT: the names of the lines on stdin that have it.
verdicts() {
	sed -n "s/^$1  \(.\{22\}\).*/\1/p" | sed 's/ *$//' | paste -sd , -
}

is_publishable() {
	has "$1" 'etwpipe 0.'
	exits 1 grep -iE -e 'zq|[/\\]' -e "\\b($(id -un)|$(hostname))\\b" <<<"$1"
}

is_cleaned_up() {
	nothing_is_left
	find Zq\ temp* -name 'etwpipe*' | empty
	{ grep -lsF "ETW_CHECK_FILE=$PWD" /proc/[0-9]*/environ || true; } | empty
}

# Linux watches the real workload in place of Windows: the synthetic trace gets the CPU time, the bytes
# and the memory that /proc counted while wpr was recording. The rest is as the workload is specified.
observe_workload() {
	[ -r /proc/self/io ] || skip "needs Linux's /proc"
	cat >machine/observe <<-'END'
		#!/bin/bash
		proc=$(dirname "$(grep -lsF "ETW_CHECK_FILE=${MACHINE%/*}" /proc/[0-9]*/environ)")
		[ -d "$proc/task" ] || exit 0
		echo "pid=${proc##*/} ms=$(awk -v hz="$(getconf CLK_TCK)" '{ print int(($14 + $15) * 1000 / hz) }' "$proc/stat")"
		awk -F ':[ \t]*' '/^(rchar|wchar|VmRSS|VmData)/ { printf "%s=%.0f\n", $1, $2 }' "$proc/io" "$proc/status"
	END
	cat >machine/on-stop <<-'END'
		#!/bin/bash
		. "$MACHINE/before"
		ms0=$ms rchar0=$rchar wchar0=$wchar
		eval "$("$MACHINE/observe")"
		echo "$pid" >"$MACHINE/workload"
		gen-check --pid "$pid" --cpu $((ms - ms0)) --samples $((ms - ms0)) --written $(((wchar - wchar0) >> 20)) \
			--read $(((rchar - rchar0) >> 20 << 10)) --working-set $((VmRSS >> 10)) --commit $((VmData >> 10)) \
			--sleeper "$(jq .WaitThread "${1%/*}/answers.json")" "$1"
	END
	rm "$TOOLKIT/wpr.exe" scripts/RAMMap64.exe
	ln -s "$ROOT/tests/stand-ins/windows/program" machine/wpr.exe
	cat >"$TOOLKIT/wpr.exe" <<-'END'
		#!/bin/bash
		[[ $* != *-recordtempto* ]] || "$MACHINE/observe" >"$MACHINE/before"
		exec "$MACHINE/wpr.exe" "$@"
	END
	cat >scripts/RAMMap64.exe <<-'END'
		#!/bin/bash
		gen-check --pid "$(cat "$MACHINE/workload")" --ram-private 260 "$2"
	END
	chmod +x machine/{observe,on-stop} "$TOOLKIT/wpr.exe" scripts/RAMMap64.exe
}

# kept NAME [GEN-CHECK OPTION...]: a folder as -Keep leaves it, with gen-check's defaults for answers.
kept() {
	mkdir -p "Zq kept/$1"
	gen-check "${@:2}" "Zq kept/$1/check.etl" ${SNAPSHOT:+"Zq kept/$1/check.rmp"}
	jq -n --arg snapshot "${SNAPSHOT:-}" '({Written: 64, Read: 32, Network: 9, WorkingSet: 340, Commit: 590,
			SystemCommit: 6000, PagedPool: 400, NonpagedPool: 300, Physical: 512, Touched: 256,
			SnapshotWorkingSet: 340, SnapshotNonpagedPool: 100} | map_values(. * 1048576))
		+ {Machine: "synthetic", Pid: 1000, WaitThread: 1008, Cpu: 3100, Wait: 1500, WaitTook: 1502,
			FileOperations: 16400, Registry: 20000, Collections: 7, Starts: 5}
		+ if $snapshot == "" then {SnapshotSkipped: "not wanted"} else {} end' >"Zq kept/$1/answers.json"
}

# Checks each kept folder in one PowerShell, under a German culture. CASE is its name, and `out` gets
# its lines and its status. Prints "NAME: the lines that fail".
check_kept() {
	mkdir -p out 'Zq temp [é]'
	cat >all.ps1 <<-'END'
		[cultureinfo]::CurrentCulture = 'de-DE'
		foreach ($folder in Get-ChildItem 'Zq kept') {
			$env:CASE = $folder.Name
			@(./scripts/Trace-Check.ps1 -From $folder.FullName) + "status $LASTEXITCODE" | Set-Content "out/$env:CASE"
		}
	END
	TMPDIR="$PWD/Zq temp [é]" pwsh -NoProfile -File all.ps1
	for file in out/*; do
		is_publishable "$(cat "$file")"
		failed=$(verdicts FAIL <"$file")
		same "$(tail -n 1 "$file")" "status $((${#failed} > 0))"
		echo "${file#out/}:${failed:+ $failed}"
	done | LC_ALL=C sort
	is_cleaned_up
}

@test "the real workload does what it answers, as Linux counts it, and its trace passes" {
	observe_workload
	run -0 check -Keep 'Zq keep'
	echo "$output"
	has "$output" "wpr 10.0.26100, PowerShell 7."
	same "$(verdicts pass <<<"$output")" "trace,cpu_time,cpu_sampled,file_written,file_read,file_ops,disk_size,disk_size_by_file,net_sent,\
net_received,gc_count,process_starts,working_set,commit,disk_size_by_disk,cpu_util,wait,rammap,rammap ram_private"
	same "$(verdicts skip <<<"$output")" "registry_ops,system_commit,paged_pool,nonpaged_pool,wpa,rammap ram_list,rammap ram_use"
	has "$output" "19 passed, 0 failed, 7 skipped"
	has "$(cat machine/calls)" 'etwpipe-files.wprp!EtwpipeFiles -filemode'
	is_publishable "$output"
	is_cleaned_up
	same "$(find 'Zq keep' -type f | sort | cut -d/ -f2 | xargs)" "answers.json check.etl check.rmp"
	# Enough for ticks and noise not to matter, and no mistaking one size for the other.
	jq -e '.Cpu >= 3000 and .WaitTook >= 1490 and .WorkingSet > .Touched and .Commit > 1.3 * .WorkingSet' 'Zq keep/answers.json'
	run -1 check -Keep 'Zq keep'
	has "$output" "needs a new or empty folder"
}

@test "the workload is C# 5, which Windows PowerShell compiles" {
	pwsh -NoProfile -Command 'Add-Type -LiteralPath scripts/EtwCapture/Workload.cs -CompilerOptions "-langversion:5" -ErrorAction Stop'
}

@test "one wrong native table fails its own line and no other" {
	cat >cases <<-END
		commit --commit 340
		cpu_sampled --samples 2700
		cpu_time --cpu 2900
		disk_size --issuer 12
		disk_size_by_file --file-key 512
		file_ops --reads 32768
		file_read --read 31744
		file_written --written 128
		gc_count --collections 14
		net_received --received 8
		net_sent --sent 18
		nonpaged_pool --nonpaged 400
		paged_pool --paged 300
		process_starts --starts 6
		registry_ops --queries 19999
		system_commit --system-commit 5000
		wait --wait 1550
		working_set --working-set 590
	END
	while read -r name option value; do kept "$name" "$option" "$value"; done <cases
	# These two come from the same events as other tables, so only a faulty tool can spoil them alone.
	kept cpu_util && kept disk_size_by_disk
	mkdir bin
	cat >bin/wpacsv-norm <<-END
		#!/bin/bash
		'$BUILD/bin/wpacsv-norm' "\$@" || exit
		[[ \$CASE = cpu_util || \$CASE = *_disk ]] || exit 0
		jq -c 'if .type == "sample" and .metric == env.CASE then .value *= 0.95 else . end' "\$3" >"\$3.new" && mv "\$3.new" "\$3"
	END
	chmod +x bin/wpacsv-norm
	kept right
	ETW_BIN=$PWD/bin check_kept >got
	{ cut -d' ' -f1 cases && echo cpu_util && echo disk_size_by_disk; } | sed 's/.*/&: &/; $a\
right:' | LC_ALL=C sort | diff - got
	same "$(verdicts skip <out/right)" wpa,rammap
	has "$(cat out/right)" "21 passed"
	has "$(cat out/cpu_time)" "FAIL  cpu_time               expected 3100 ms (2945 to 3410), measured 2900.2"
}

@test "what was not recorded, lost or issued by System is never a pass" {
	kept unrecorded --queries 0
	kept lost --lost 12
	kept system --issuer 8
	kept reason --reason 6
	kept damaged && echo 'no trace' >'Zq kept/damaged/check.etl'
	kept foreign && rm 'Zq kept/foreign/answers.json'
	check_kept >got
	same "$(xargs <got)" "damaged: trace foreign: check lost: trace reason: wait system: unrecorded: registry_ops"
	has "$(cat out/unrecorded)" "expected 20000 (20000 to 20400), not recorded"
	same "$(verdicts skip <out/system)" disk_size,wpa,rammap
	same "$(cat out/{lost,damaged} | verdicts pass)" ""
}

@test "one figure in which wpaexporter differs fails its own line and no other" {
	cat >"$TOOLKIT/wpaexporter.exe" <<-'END'
		#!/bin/bash
		while [ "$1" != -outputfolder ]; do shift; done
		cd "$2" || exit
		[ "$CASE" != crash ] || { echo "Error: $(id -un) at C:\\Users\\Zq Smith\\Zq.etl (0x80070005)" && exit 5; }
		of() { if [ "$1" = "$CASE" ]; then echo $(($2 * 5 / 4 + 10)); else echo "$2"; fi; }
		table() { printf '%s\r\n' "${@:2}" >"$1.csv"; }
		it='powershell.exe (1000)'
		table 'CPU_Usage_(Precise)_Time_by_Process' 'New Process,Count,CPU Usage (in view) (ms),Ready (ms)' \
			"$it,$(of context_switches 3),$(of cpu_time 3100),$(of cpu_ready 11)"
		table 'CPU_Usage_(Sampled)_Weight_by_Process' 'Process,Weight (in view) (ms)' "$it,$(of cpu_sampled 3100)"
		table Disk_Usage_Each_IO 'Process,Path Name,Size (MB),Disk Service Time (ms),IO Time (ms)' \
			"$it,a,$(of disk_size 64),$(of disk_service_time 128),128"
		table Hard_Faults_Faults_by_Process Process,Count "zq.exe (12),$(of hard_faults 64)"
		[ "$CASE" = missing ] || table DPC_ISR_Time_by_Module 'Module,Duration (Fragmented) (ms)' "zq.sys,$(of dpc_isr_time 40)"
		table Virtual_Memory_Snapshots_Peak_by_Process 'Process,Working Set (MB),Commit (MB)' "$it,$(of working_set 340),$(of commit 590)"
	END
	chmod +x "$TOOLKIT/wpaexporter.exe"
	metrics=(commit context_switches cpu_ready cpu_sampled cpu_time disk_service_time disk_size dpc_isr_time hard_faults working_set)
	for name in "${metrics[@]}" right crash missing; do kept "$name"; done
	check_kept >got
	{
		printf '%s\n' "${metrics[@]}" | sed 's/.*/&: wpa &/'
		printf '%s\n' right: 'crash: wpa' 'missing: wpa dpc_isr_time'
	} | LC_ALL=C sort | diff - got
	has "$(cat out/right)" "31 passed, 0 failed, 1 skipped"
	has "$(cat out/crash)" "0x80070005"
}

@test "one wrong table of a snapshot fails its own line and no other" {
	SNAPSHOT=yes
	kept right
	kept ram_private --ram-private 350
	kept ram_list --ram 530
	kept ram_use --ram-pool 70
	kept cut && truncate -s 100000 'Zq kept/cut/check.rmp'
	check_kept >got
	same "$(xargs <got)" "cut: rammap ram_list: rammap ram_list ram_private: rammap ram_private ram_use: rammap ram_use right:"
	has "$(cat out/right)" "25 passed, 0 failed, 1 skipped"
}

@test "a failure to record is one line without names, and leaves nothing behind" {
	[ -r /proc/self/environ ] || skip "needs Linux's /proc"
	sed 's/CpuMs() + 3000/CpuMs()/' "$ROOT/trace_scripts/EtwCapture/Workload.cs" >scripts/EtwCapture/Workload.cs # to save time
	cat >machine/on-stop <<-'END'
		#!/bin/bash
		echo "Cannot write $1: $(id -un) on $(hostname) has it open in zq.exe, as \"\\\\zq\\my Zq\" and ZQ\\zq. Error code: 0x80070020" >&2
		touch "$MACHINE/recording"
		exit 1
	END
	chmod +x machine/on-stop
	run -1 check
	has "$output" 'FAIL  check                  could not go on: wpr -stop failed: Cannot write PATH: NAME on NAME has it open in PROGRAM'
	has "$output" 0x80070020
	is_publishable "$output"
	is_cleaned_up
}

@test "another's recording is left alone, and a lack of rights is told with the versions" {
	echo elsewhere >machine/recording
	run -1 check
	has "$output" "Another recording is running"
	same "$(cat machine/recording)" elsewhere
	touch machine/not-elevated
	run -1 check
	has "$output" "wpr 10.0.26100"
	has "$output" "Run as administrator"
}

@test "the folder of a check that was killed yesterday is cleared, and no other" {
	mkdir -p 'Zq temp [é]'/etwpipe-check-{abcd1234,running1,results-of-mine}/deep
	touch -t 202001010000 'Zq temp [é]'/etwpipe-check-{abcd1234,results-of-mine}
	run -1 check -From missing
	same "$(cd Zq\ temp* && echo etwpipe*)" 'etwpipe-check-results-of-mine etwpipe-check-running1'
}
