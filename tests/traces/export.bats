# etw-export's layout, records and cache. tests/unit/cache.c has the cache's finer points.
load ../helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	gen-events trace.etl
}

teardown() {
	chmod -R u+w "$BATS_TEST_TMPDIR"
}

# trace_record SCENARIO RUN PATH
trace_record() {
	jq -nc --arg s "$1" --arg r "$2" --arg p "$PWD/$3" \
		'{type: "file", trace_type: "Boot", scenario: $s, run: $r, kind: "etl", path: $p, mine: 1}'
}

app_cpu() {
	wpacsv-norm | pick sample 'select(.metric == "cpu_time" and .entity == "app.exe") | .value'
}

folders() {
	pick file 'select(.kind == "csv") | .path | ltrimstr(env.PWD + "/") | sub("/[^/]*$"; "")' | sort -u | xargs
}

@test "an operand gives a run record and tables that the next stage reads" {
	etw-export trace.etl >stream
	same "$(pick run '[.trace_type, .scenario, .run, .engine, .duration_s, .cpus]' <stream)" '["General","trace","Run1","native",2,2]'
	same "$(pick file '[.kind, .engine, .recorded]' <stream | sort -u)" '["csv","native",true]'
	same "$(pick issue 'select(.metric == "hard_faults") | [.severity, .kind]' <stream)" '["info","not_recorded"]'
	near "$(app_cpu <stream)" 600
}

@test "tables go below -d, else base_dir, else the output folder" {
	cp trace.etl other.etl
	echo 'base_dir: base' >cfg.yaml
	same "$(etw-export trace.etl | folders)" etw-out/export/General/trace/Run1
	same "$(etw-export -d one trace.etl | folders)" one
	same "$(etw-export -d two trace.etl other.etl | folders)" 'two/General/other/Run1 two/General/trace/Run1'
	same "$(trace_record A Run2 trace.etl | etw-export -c cfg.yaml | folders)" base/Boot/A/Run2
	etw-export -d one trace.etl | pick study . | empty
}

@test "records are passed on, and names cannot leave the folder" {
	trace_record ../../.. .. trace.etl | etw-export -d deep/out >stream
	same "$(head -1 stream)" "$(trace_record ../../.. .. trace.etl)"
	same "$(find . -name '*.csv' | sed -E 's|(/[^/]*){3}$||' | sort -u)" ./deep/out/Boot
	same "$(echo '{"type":"other"}' | etw-export)" '{"type":"other"}'
}

@test "a bad trace does not stop the others, and threads do not change the output" {
	echo 'no trace' >bad.etl
	{
		trace_record A Run1 trace.etl
		trace_record A Run2 bad.etl
		trace_record A Run3 gone.etl
		trace_record A Run1 bad.etl
		trace_record B Run1 trace.etl
	} >input
	run -1 --separate-stderr etw-export -j 1 -i input
	same "$(pick issue 'select(.severity == "error") | [.kind, .run]' <<<"$output" | xargs)" '[duplicate_run,Run1] [export_failed,Run2] [export_failed,Run3]'
	same "$(pick run .scenario <<<"$output" | xargs)" 'A B'
	same "$(exits 1 etw-export --force -j 4 -i input)" "$output"
}

@test "--range and --marks limit the time, and are part of the key" {
	near "$(etw-export trace.etl | app_cpu)" 600
	near "$(etw-export --range 0.4 700ms trace.etl | app_cpu)" 200
	near "$(etw-export --marks begin end trace.etl | pick run .duration_s)" 0.6
	near "$(etw-export trace.etl | app_cpu)" 600
	run -2 etw-export --range 2 1 trace.etl
	run -2 etw-export --engine fast trace.etl
	run -1 etw-export --marks begin nowhere trace.etl
}

@test "an unchanged trace is not exported again, and gives the same records" {
	etw-export -d out trace.etl >first
	ls -i out >files
	chmod a-w out out/.etwpipe-*
	etw-export -d out trace.etl | cmp - first
	same "$(ls -i out)" "$(cat files)"
}

@test "a trace replaced by one of the same size and time is exported again" {
	etw-export trace.etl >/dev/null
	LC_ALL=C sed 's/worker\.exe/helper.exe/g' trace.etl >new.etl
	touch -r trace.etl new.etl
	mv new.etl trace.etl
	has "$(etw-export trace.etl | wpacsv-norm | pick sample .entity)" helper.exe
}

@test "tables serve after their trace is deleted" {
	mkdir -p traces/A/Run1
	mv trace.etl traces/A/Run1
	printf '%s\n' 'trace_path: {General: traces}' 'base_dir: base' >cfg.yaml
	near "$(etw-find -c cfg.yaml | etw-export | app_cpu)" 600
	near "$(etw-find traces | etw-export | app_cpu)" 600
	near "$(etw-export traces/A/Run1/trace.etl | app_cpu)" 600
	rm traces/A/Run1/trace.etl
	near "$(etw-find -c cfg.yaml | etw-export | app_cpu)" 600
	same "$(etw-find -c cfg.yaml | etw-export | pick run .cpus)" 2
	near "$(etw-export traces/A/Run1/trace.etl | app_cpu)" 600
	rm -r etw-out/export/General/trace
	near "$(etw-find etw-out/export | etw-export | app_cpu)" 600
}

@test "a user's table and an edited one are used, once, and never overwritten" {
	mkdir -p traces/A/Run1
	mv trace.etl traces/A/Run1
	printf '%s\n' 'trace_path: {General: traces}' 'base_dir: base' >cfg.yaml
	table=$(etw-find -c cfg.yaml | etw-export | wpacsv-norm | pick coverage 'select(.metric == "cpu_time") | .csv_path')
	printf '%s\n' 'New Process,CPU Usage (ms)' 'app.exe (1),42' | tee mine >"$table"
	etw-find -c cfg.yaml | etw-export --force >stream
	near "$(app_cpu <stream)" 42
	same "$(pick issue 'select(.severity == "warning") | .kind' <stream)" edited_table
	rm base/General/A/Run1/.etwpipe-cache*
	etw-find -c cfg.yaml | etw-export >stream
	near "$(app_cpu <stream)" 42
	same "$(pick file "select(.path == \"$table\") | .engine" <stream)" null
	cmp mine "$table"
}

@test "with wpa_exporter.enabled false, traces are left alone" {
	echo 'wpa_exporter: {enabled: false}' >cfg.yaml
	trace_record A Run1 trace.etl >input
	etw-export -c cfg.yaml -i input | folders | empty
	[ ! -e export ]
	near "$(etw-export -c cfg.yaml -i input --engine native | app_cpu)" 600
}

@test "runs at once on one folder agree" {
	for i in 1 2 3 4; do
		etw-export -d out trace.etl >"stream$i" &
		pids+=($!)
	done
	for pid in "${pids[@]}"; do wait "$pid"; done
	for i in 2 3 4; do cmp stream1 "stream$i"; done
	near "$(app_cpu <stream1)" 600
}

@test "kill -9 at any moment leaves nothing that a later run trusts wrongly" {
	plain_build_only
	etw-export -d whole trace.etl >/dev/null
	for i in $(seq 24); do
		etw-export -q -d out --range 0 "0.$((50 + i))" trace.etl >/dev/null &
		sleep "0.00$((i % 8))"
		kill -9 $! 2>/dev/null || true
		wait $! 2>/dev/null || true
		lacks "$(etw-export -q -d out trace.etl)" csv_path # no table is taken for the user's
		diff -x '.*' whole out
	done
}

@test "a full disk is an error, and is not remembered" {
	plain_build_only
	etw-export -d out --range 0 0.7 trace.etl >/dev/null
	for blocks in 0 1; do
		run -1 bash -c "trap '' XFSZ; ulimit -f $blocks; etw-export -d out trace.etl"
		lacks "$output" '"type":"file"'
	done
	etw-export -d out trace.etl >stream
	near "$(app_cpu <stream)" 600
	lacks "$(cat stream)" edited_table
}

@test "a read-only folder of traces is left as it is" {
	mkdir in
	mv trace.etl in
	chmod a-w in
	near "$(etw-export in/trace.etl | app_cpu)" 600
	same "$(ls -A in)" trace.etl
}
