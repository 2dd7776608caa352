# Whatever happens to one run of etw-run, the next gives the right report.
load ../helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	gen-study --etl --runs 2 study >/dev/null
	echo 'trace_metrics: {General: [cpu_time, disk_size]}
rammap: {enabled: true}
base_dir: out' >cfg.yaml
	mv study/traces/General .
	rm -r study
}

setup() {
	plain_build_only
	cp -R "$BATS_FILE_TMPDIR"/{General,cfg.yaml} "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
	export TMPDIR=$PWD
	etw-run -q -c cfg.yaml General >/dev/null
	cp -R out/_plots wanted
}

forget_tables() {
	rm -rf out/General General/*/rammap
}

results_are_right() {
	diff -r -x '.*' -x export wanted out/_plots
}

@test "kill -9 at random moments" {
	RANDOM=1
	for _ in {1..12}; do
		((RANDOM % 3)) || forget_tables
		set -m
		etw-run -q -c cfg.yaml --force General >/dev/null 2>&1 &
		set +m
		sleep "0.$(printf %03d $((RANDOM % 400)))"
		kill -9 -- "-$!" 2>/dev/null || true
		wait "$!" 2>/dev/null || true
		cmp wanted/report.html out/_plots/report.html
		cmp wanted/_raw_all.csv out/_plots/_raw_all.csv
	done
	etw-run -q -c cfg.yaml General >/dev/null
	results_are_right
	find . -maxdepth 1 -name 'etwpipe-run.*' | empty
}

@test "a later run clears what killed ones left, but not what may be in use or is not ours" {
	gone=$(sh -c 'echo $$')
	cleared=(etwpipe-run.{"$HOSTNAME.$gone",old.1}.abcdef out/_plots/.etwpipe-1-0-0000abcd.tmp)
	kept=(etwpipe-run.{"$HOSTNAME.$$",other."$gone"}.abcdef etwpipe-run.notes
		out/_plots/{.etwpipe-2-0-0000abcd.tmp,.etwpipe-notes.tmp})
	mkdir "${cleared[@]}" "${kept[@]}"
	touch -t 202001010000 etwpipe-run.{old.1.abcdef,notes} out/_plots/.etwpipe-{1-0-0000abcd,notes}.tmp
	etw-run -q -c cfg.yaml General >/dev/null
	ls -d "${kept[@]}"
	for path in "${cleared[@]}"; do [ ! -e "$path" ]; done
}

@test "a disk that fills at any stage" {
	for blocks in 1 4 32 256; do
		forget_tables
		run -1 bash -c "ulimit -f $blocks; etw-run -q -c cfg.yaml General"
		has "$output" 'File too large'
		etw-run -q -c cfg.yaml General >/dev/null
		results_are_right
	done
}

@test "two runs at once on one folder" {
	for _ in 1 2 3; do
		forget_tables
		etw-run -q -c cfg.yaml General >/dev/null &
		etw-run -q -c cfg.yaml General >/dev/null
		wait "$!"
		results_are_right
	done
}

@test "with nothing changed, no trace or snapshot is opened" {
	need strace
	strace -f -o calls -e trace=openat,open etw-run -q -c cfg.yaml General >/dev/null
	grep -q '\.csv"' calls
	run -1 grep -E '\.(etl|rmp)"' calls
}

@test "tables serve when their traces and snapshots have been deleted" {
	rm General/Stock/*1.etl General/Stock/*1.rmp
	etw-run -q -c cfg.yaml General >/dev/null
	cmp wanted/_raw_all.csv out/_plots/_raw_all.csv
	has "$(cat _issues.csv)" source_gone
}

@test "names from data never write outside the output folder" {
	mkdir -p deep/er
	cd deep/er
	etw-run -q -d out --trace-type ../../up --scenario ../.. --run .. ../../General/Stock/*1.etl >/dev/null
	etw-agg -d out <<<'{"type":"sample","trace_type":"/","metric":"../../../m","entity":"e","value":1}' | etw-plot | etw-report
	same "$(cd .. && find . -path ./er/out -prune -o -print)" $'.\n./er'
	find ../.. -maxdepth 1 \( -name 'up*' -o -name 'm.*' \) | empty
}
