# A failed write to standard output, and a stage that crashes, are errors that say what happened.
load ../helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	gen-study --etl --runs 1 --scenarios 1 --snapshot-mib 16 study >/dev/null
}

setup() {
	plain_build_only
	cd "$BATS_TEST_TMPDIR" || return
	cp "$BATS_FILE_TMPDIR"/study/traces/General/Stock/*.etl t.etl
	cp "$BATS_FILE_TMPDIR"/study/traces/General/Stock/*.rmp s.rmp
	export ETW_GNUPLOT=none
}

# Reads command lines.
each_fails_on_a_full_disk() {
	local line
	[ -w /dev/full ] || skip "needs /dev/full"
	while read -r line; do
		run -1 bash -c "$line >/dev/full </dev/null"
		has "$output" 'error: cannot write to stdout'
		has "$output" 'No space left'
	done
}

# Makes a tool do all its work and then die.
crash_after_work() {
	rm -rf bin
	mkdir bin
	ln -s "$BUILD"/bin/* bin
	rm "bin/$1"
	printf '#!/bin/sh\n"%s" "$@"\nkill -9 $$\n' "$BUILD/bin/$1" >"bin/$1"
	chmod +x "bin/$1"
	export ETW_BIN=$PWD/bin
}

@test "etw-run and every tool fail when standard output is full" {
	each_fails_on_a_full_disk <<-END
		etw-run t.etl
		etw-run --report
		etw-run --discover t.etl
		etw-run --help
		etw-run --version
		etw-find t.etl
		etw-export t.etl
		etw-dump t.etl
		etw-stacks t.etl
		rmp2csv s.rmp
		rmp2csv --check s.rmp
		rmp2csv --table files s.rmp
		$(printf '%s -i etw-out/_records.ndjson\n' wpacsv-norm svc-resolve etw-{agg,diff,rank,plot,report})
		$(cd "$BUILD/bin" && printf '%s --help\n' *)
	END
	etw-run -q t.etl >/dev/full
}

@test "etw-fleet fails when standard output is full" {
	need parallel
	HOME=$PWD each_fails_on_a_full_disk <<-END
		etw-fleet t.etl
		etw-fleet --help
		etw-fleet --version
	END
}

@test "etw-run names a stage that crashes after writing its output" {
	etw-run -q t.etl
	cp etw-out/report.html before
	crash_after_work etw-rank
	run -1 etw-run -q --top 1 t.etl
	has "$output" 'etw-run: error: etw-rank crashed or was killed (status 137)'
	cmp before etw-out/report.html
	crash_after_work etw-report
	run -1 etw-run -q t.etl
	has "$output" 'etw-run: error: etw-report crashed'
	crash_after_work wpacsv-norm
	run -1 etw-run -q --discover t.etl
	has "$output" 'etw-run: error: wpacsv-norm crashed'
}

@test "etw-fleet names a stage that crashes" {
	need parallel
	for tool in etw-find rmp2csv; do
		crash_after_work $tool
		HOME=$PWD run -1 etw-fleet --retries 0 t.etl
		has "$output" "etw-fleet: error: $tool crashed or was killed (status 137)"
	done
}
