# pipelines/etw-run, from a user's command to the report.
load ../helpers

setup_file() {
	gen-study --runs 2 "$BATS_FILE_TMPDIR/study" >/dev/null
	sed -i.bak '/^trace_metrics:/,/^[a-z]/{/^  /d;}; s/^trace_metrics:.*/trace_metrics: {General: [cpu_time, cpu_util], Boot: [cpu_time, boot_phases]}/' \
		"$BATS_FILE_TMPDIR/study/cfg.yaml"
}

setup() {
	plain_build_only
	cp -R "$BATS_FILE_TMPDIR/study" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR/study" || return
	out=export/_plots
	table=$(echo export/General/Tuned/Run1/CPU_Usage_\(Precise\)*Thread.csv)
}

# Makes one tool a script of the given lines.
replace_tool() {
	mkdir -p ../bin
	ln -sf "$BUILD"/bin/* ../bin/
	rm "../bin/$1"
	printf '%s\n' '#!/bin/sh' "${@:2}" >"../bin/$1"
	chmod +x "../bin/$1"
	export ETW_BIN=$PWD/../bin
}

@test "with no path it uses cfg.yaml, writes ETWView's files, and ends with the movers and the report" {
	run -0 etw-run
	has "$output" 'Timing: export'
	has "$output" MsMpEng.exe
	has "${lines[${#lines[@]} - 1]}" "$out/report.html"
	ls _issues.csv "$out"/{report.html,chart_editor.html,_raw_all.csv,_records.ndjson,General/cpu_time.editor.json}
}

@test "a real export needs no config, and gives the known sums" {
	need_samples
	run -0 etw-run "$ETW_SAMPLES/wpa/csv"
	has "$(cat etw-out/report.html)" Ntrtscan.exe
	ls etw-out/_issues.csv
	wpacsv-norm "$ETW_SAMPLES"/wpa/csv/*.csv | etw-agg | etw-rank >ranked
	same "$(pick stat 'select(.metric == "disk_service_time" and .rank < 3) | [.entity, .value, .unit]' <ranked | xargs)" \
		'[Ntrtscan.exe,67.991232,ms] [System,30.861655,ms]'
	same "$(pick total '[.metric, .mean]' <ranked | sed -n 1,2p | xargs)" '[disk_service_time,120.741474] [disk_io_time,211.168151]'
}

@test "a real trace, plain or zipped, needs no config" {
	need_samples
	run -0 etw-run "$ETW_SAMPLES/etl/slow-ppt.etl"
	same "$(pick stat 'select(.metric == "cpu_time" and .position == 1) | .entity' <etw-out/_records.ndjson)" POWERPNT.EXE
	pick stat .entity <etw-out/_records.ndjson | grep '^svchost (.*Dnscache'
	run -0 etw-run -d zipped "$ETW_SAMPLES/zip/net.4.5.2.x64.etl.zip"
	pick stat .entity <zipped/_records.ndjson | grep '^svchost (.*Dnscache'
}

@test "--discover and --validate write no report" {
	run -0 etw-run --discover
	has "$output" csv_filename_aliases
	run -1 etw-run --validate
	[ ! -e "$out"/report.html ]
	etw-run -q >/dev/null
	run -0 etw-run --validate
	sed -i.bak 's/^dwm.exe/other.exe/' "$table"
	run -1 etw-run --validate
	has "$(cat _validate.log)" 'General/Tuned/Run1 cpu_time dwm.exe'
}

@test "the same input gives the same bytes, in any locale, and so does --report" {
	etw-run -q >/dev/null
	cp -R "$out" first
	LC_ALL=de_DE.UTF-8 etw-run -q -j 1 >/dev/null 2>&1
	diff -r first "$out"
	rm "$out"/report.html
	etw-run -q --report >/dev/null
	diff -r first "$out"
}

@test "a failed gate exits 3 and a bad file 1, and both still give the report" {
	run -3 etw-run --fail-on cpu_time --baseline Tuned
	rm "$out"/report.html
	printf '\n"cut off' >>"$table"
	run -1 etw-run
	ls "$out"/report.html
	has "$(cat _issues.csv)" "$(basename "$table")"
}

@test "a stage that dies leaves the earlier report and charts" {
	etw-run -q >/dev/null
	cp -R "$out" first
	run -2 etw-run --baseline Nobody
	has "$output" 'the scenarios are: Stock, Tuned'
	# shellcheck disable=SC2016
	replace_tool svc-resolve 'kill -9 $$'
	run -1 etw-run
	has "$output" 'stopped at svc-resolve'
	diff -r first "$out"
}

@test "bad usage exits 2" {
	run -2 etw-run --colour
	run -2 etw-run --baseline
	run -2 etw-run --report --validate
	run -2 etw-run --report --fail-on cpu_time
	rm cfg.yaml
	run -2 etw-run
	has "$output" 'name a trace or a folder'
}
