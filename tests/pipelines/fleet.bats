# etw-fleet, here and through an sshd that the tests start on the loopback address.
# shellcheck disable=SC2154 # bats sets stderr
load ../helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	gen-study --etl --runs 1 --snapshot-mib 16 study
	cp -R study local
	etw-find -q -d local/out local/traces | etw-export | rmp2csv | wpacsv-norm | figures >expected
}

setup() {
	plain_build_only
	need parallel
	cd "$BATS_TEST_TMPDIR" || return
	cp -R "$BATS_FILE_TMPDIR/study/." .
	export HOME=$PWD
	unset PARALLEL
}

teardown() {
	[ -z "${sshd_pid:-}" ] || { kill "$sshd_pid" && wait "$sshd_pid"; } || true
}

figures() {
	svc-resolve | etw-agg | grep -E '^\{"type":"(stat|total|group)"'
}

# Makes bin/, whose wpacsv-norm dies with its shell halfway through the output of the jobs that
# hold TEXT, for as long as the file `kills` has lines to take.
sabotage() {
	mkdir bin
	ln -s "$ETW_BIN"/{etw-find,etw-export,rmp2csv,etw-heap} bin
	cat >bin/wpacsv-norm <<-END
		#!/bin/bash
		out=\$("$ETW_BIN/wpacsv-norm" "\$@") || exit
		echo "\${SSH_CONNECTION:-local}" >>"$PWD/calls"
		if [[ \$out = *'$1'* && -s "$PWD/kills" ]]; then
			sed -i.old 1d "$PWD/kills"
			head -n 100 <<<"\$out"
			kill -9 \$PPID \$\$
		fi
		echo "\$out"
	END
	chmod +x bin/wpacsv-norm
}

# Writes `hosts`. Nothing connects until this sshd has said that the port is its own.
start_sshd() {
	local sshd port
	sshd=$(PATH=$PATH:/usr/sbin command -v sshd) || skip "needs sshd"
	[ "$(id -u)" != 0 ] || mkdir -p /run/sshd
	ssh-keygen -q -t ed25519 -N '' -f host_key
	ssh-keygen -q -t ed25519 -N '' -f user_key
	for port in $((20000 + RANDOM % 10000)) $((20000 + RANDOM % 10000)) $((20000 + RANDOM % 10000)); do
		: >sshd.log
		"$sshd" -D -e -f /dev/null -h "$PWD/host_key" -o "ListenAddress 127.0.0.1:$port" \
			-o "AuthorizedKeysFile $PWD/user_key.pub" -o 'StrictModes no' -o 'PidFile none' \
			-o 'AuthenticationMethods publickey' -o "SetEnv HOME=$PWD" 2>sshd.log 3>&- &
		sshd_pid=$!
		while kill -0 $sshd_pid 2>/dev/null; do
			grep -q 'Server listening' sshd.log && break 2
			sleep 0.05
		done
	done
	has "$(cat sshd.log)" "Server listening"
	echo "[127.0.0.1]:$port $(cat host_key.pub)" >known_hosts
	cat >ssh_config <<-END
		Port $port
		IdentityFile $PWD/user_key
		IdentitiesOnly yes
		IdentityAgent none
		UserKnownHostsFile $PWD/known_hosts
		BatchMode yes
		KexAlgorithms curve25519-sha256
	END
	echo "2/ssh -F $PWD/ssh_config 127.0.0.1" >hosts
}

@test "on this machine, the figures are those of the plain pipe" {
	etw-fleet -j 2 -d "it's {} out" traces >records
	figures <records | cmp - "$BATS_FILE_TMPDIR/expected"
	same "$(grep -c '^{"type":"study"' records)" 1
	[ ! -e "it's {} out/.fleet" ]
}

@test "over ssh, with a worker killed midway, they are the same" {
	start_sshd
	sabotage General/Tuned
	echo once >kills
	etw-fleet --sshloginfile hosts --remote-bin "$PWD/bin" traces >records
	figures <records | cmp - "$BATS_FILE_TMPDIR/expected"
	[ ! -s kills ]
	same "$(grep -c ^127.0.0.1 calls)" 5
}

@test "after a failure it reads only the runs that are missing or have changed" {
	sabotage General/Tuned
	seq 2 >kills
	ETW_BIN=bin run -1 --separate-stderr etw-fleet --retries 1 traces
	has "$stderr" "1 of 4 runs did not finish"
	same "$(jq -c '[.type, .fatal]' <<<"$output")" '["issue",true]'
	touch traces/Boot/Stock/*.etl
	rm calls
	ETW_BIN=bin run -0 --separate-stderr etw-fleet traces
	has "$stderr" "2 of 4 runs to read"
	same "$(grep -c . calls)" 2
	figures <<<"$output" | cmp - "$BATS_FILE_TMPDIR/expected"
}

@test "a recording is read again when any of its files has changed" {
	gen-script parts/A/bench.kernel.etl <<<'process 100 4 app.exe'
	gen-script parts/A/bench.etl <<<$'session bare\n5 HttpService 1 u64:1 u64:0'
	gen-script parts/B/bench.etl <<<'process 100 4 other.exe'
	sabotage General/B
	seq 9 >kills
	ETW_BIN=bin run -1 etw-fleet --retries 0 parts
	ETW_BIN=bin run -1 etw-fleet --retries 0 parts
	has "$output" "1 of 2 runs to read"
	touch "$(etw-find -q parts | pick file '.parts[0] // empty')"
	ETW_BIN=bin run -1 etw-fleet --retries 0 parts
	has "$output" "2 of 2 runs to read"
}

@test "runs that had finished when etw-fleet was killed are kept, and half a result is not" {
	sabotage General/Tuned
	echo once >kills
	# This parallel kills its caller as soon as the real one returns.
	cat >bin/parallel <<-END
		#!/bin/bash
		"$(command -v parallel)" "\$@"
		[[ \$* = *--version ]] || kill -9 "\$(cat "$PWD/pid")"
	END
	chmod +x bin/parallel
	# shellcheck disable=SC2016
	TMPDIR=$PWD ETW_BIN=bin run -137 bash -c 'echo $$ >pid && exec etw-fleet --retries 0 traces'
	ls -d etwpipe-run.*
	TMPDIR=$PWD etw-fleet traces >records 2>messages
	has "$(cat messages)" "1 of 4 runs to read"
	find . -maxdepth 1 -name 'etwpipe-run.*' | empty
	figures <records | cmp - "$BATS_FILE_TMPDIR/expected"
}

@test "with a config, a bad file is an error that keeps the other runs" {
	echo nonsense >traces/General/Tuned/General-Run1.rmp
	run -1 --separate-stderr etw-fleet
	has "$stderr" "not a RAMMap snapshot"
	same "$(pick coverage 'select(.metric == "cpu_time") | .run' <<<"$output" | wc -l)" 4
	same "$(pick issue 'select(.severity == "error") | .kind' <<<"$output")" bad_snapshot
}

@test "an error of etw-find before the order of the builds is known keeps the other runs" {
	cp traces/Boot/Stock/*.etl traces/General/Stock/Other-Run1.etl
	etw-fleet -d first traces/Boot | svc-resolve --save saved.ndjson.gz >/dev/null
	run -1 --separate-stderr etw-fleet saved.ndjson.gz a=traces/General/Stock b=traces/General/Tuned
	has "$stderr" 'two traces for Run1'
	same "$(pick coverage 'select(.metric == "cpu_time") | .scenario' <<<"$output" | sort | xargs)" 'Stock Tuned b'
}

@test "rigs, saved runs, heaps, recordings of several files, windows and diagnoses are as in the plain pipe" {
	gen-patterns --seconds 30 --seed 1 old/Run1.etl hang >/dev/null
	gen-patterns --seconds 30 --seed 2 new/Run1.etl hang >/dev/null
	gen-gcdump --orders 50 new/Run1.gcdump
	gen-script new/Run2/bench.kernel.etl <<<$'seconds 30\nprocess 100 4 app.exe'
	gen-script new/Run2/bench.etl <<<$'session bare seconds=30\n5000 HttpService 1 u64:1 u64:0'
	plain() { etw-find -q "$@" | etw-export -q --range 1 29 | rmp2csv | etw-heap -q | wpacsv-norm -q; }
	results() {
		etw-diagnose -q | etw-timeline -q | svc-resolve -q | etw-agg -q | etw-diff -q |
			jq -c 'select(.type | IN("file", "issue") | not)' | sort
	}
	plain --rig one a=old | svc-resolve -q --save saved.ndjson.gz >/dev/null
	operands=(-d out --rig two --tag commit=9a saved.ndjson.gz a=old b=new)
	etw-fleet --range 1 29 "${operands[@]}" | results >got
	plain "${operands[@]}" | results | diff - got
	same "$(pick run '"\(.scenario) \(.run) \(.end_ms)"' <got | paste -sd , -)" \
		'a Run1@one 29000,a Run1@two 29000,b Run1@two 29000,b Run2@two 29000'
	same "$(pick diagnosis .pattern <got | sort -u)" hang
	has "$(pick stat .metric <got)" heap_size
	has "$(pick track .metric <got)" cpu_time
	etw-fleet saved.ndjson.gz | svc-resolve | etw-agg | pick total .metric | grep -x cpu_time
}

@test "a job log to resume from, and relative temporary folders, do not stop the jobs" {
	mkdir tmp
	printf 'Seq\tHost\n1\t:\t1\t1\t0\t0\t0\t0\tfleet_work\n' | tee before >log
	TMPDIR=tmp PARALLEL="--joblog $PWD/log --resume-failed" etw-fleet traces >records 2>messages
	figures <records | cmp - "$BATS_FILE_TMPDIR/expected"
	has "$(cat messages)" 'resumes by itself'
	cmp before log
	PARALLEL='--tmpdir tmp --joblog log' etw-fleet traces | figures | cmp - "$BATS_FILE_TMPDIR/expected"
	same "$(grep -c fleet_work log)" 4
}

@test "options that GNU parallel refuses, or that keep it from running jobs, are named as the cause" {
	PARALLEL=--nonsense run -2 etw-fleet traces
	has "$output" 'refuses its options in PARALLEL or ~/.parallel/config: Unknown option: nonsense'
	PARALLEL=--dry-run run -1 etw-fleet traces
	has "$output" 'GNU parallel ran no job'
}

@test "bad usage exits 2, and finding nothing exits 1" {
	run -2 etw-fleet --jobs many traces
	run -2 etw-fleet --sshloginfile absent traces
	run -2 etw-fleet --nonsense
	run -2 etw-fleet -c
	run -2 etw-fleet --range x y traces
	mkdir empty
	run -1 etw-fleet empty
}
