# The limits of etw-dump, etw-timeline and etw-diagnose, under caps on memory and time.
load ../helpers

APP=55555555-0000-0000-0000-000000000005

# capped MB COMMAND...: with that much address space, and a minute of CPU time. Sanitizers need more.
capped() {
	(
		[ -n "${ETW_SANITIZED:-}" ] || ulimit -v $(($1 * 1024)) -t 60
		ETW_THREADS=2 "${@:2}"
	)
}

setup_file() {
	gen-etl --megabytes 12 busy "$BATS_FILE_TMPDIR/busy.etl" >"$BATS_FILE_TMPDIR/cpu_ms"
}

@test "a list of events is written as it is made" {
	events=$(etw-dump -q "$BATS_FILE_TMPDIR/busy.etl" | pick run .events)
	same "$(capped 64 etw-dump --events "$BATS_FILE_TMPDIR/busy.etl" | grep -c '^{"type":"event"')" "$events"
	same "$(capped 64 etw-dump --stats "$BATS_FILE_TMPDIR/busy.etl" | jq -s 'map(.count) | add')" "$events"
}

@test "threads, tracks and diagnoses take little memory" {
	cd "$BATS_FILE_TMPDIR"
	same "$(capped 64 etw-dump -q --threads busy.etl | pick thread .tid | grep -c .)" 4000
	same "$(capped 64 etw-timeline -m cpu_time busy.etl | pick track 'select(.entity == null).values | add | round')" "$(jq round cpu_ms)"
	has "$(capped 64 etw-diagnose busy.etl)" not_checked
}

@test "past 100,000 waits, the longest are listed with a warning" {
	capped 400 etw-dump --waits --top 0 "$BATS_FILE_TMPDIR/busy.etl" >all 2>messages
	same "$(grep -c '^{"type":"wait"' all)" 100000
	has "$(<messages)" 'only the longest 100000 of its'
}

@test "past a million spans of a kind, the longest are used with a warning" {
	gen-script t.etl <<-END
		seconds 200
		1 $APP 2 opcode=2 count=1000010 every=0.1
		150000 $APP 1 opcode=1
		150007 $APP 2 opcode=2
	END
	capped 500 etw-dump --kind activity --format table t.etl >rows 2>messages
	has "$(<messages)" 'only the longest 1000000 of its 1000011 activity spans'
	same "$(awk 'NR == 2 { print $2, $3, $5 }' rows)" '1,000,000 999,999 7.000'
}

@test "a timeline may have 100,000 steps, and more are refused" {
	gen-timeline --seconds 100 t.etl
	same "$(capped 200 etw-timeline --whole -m cpu_time --step 1ms t.etl | pick track '.values | length' | sort -u)" 100000
	run -1 capped 64 etw-timeline --whole --step 0.99ms t.etl
	has "$output" 'steps of 0.99 ms would be more than 100,000 in 100 s'
}
