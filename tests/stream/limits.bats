# Past a stated limit, a file is refused clearly, in little memory and time. The limits of tables and
# snapshots are tested beside their readers.
load ../helpers

setup() {
	plain_build_only
	cd "$BATS_TEST_TMPDIR" || return
	ulimit -v 600000 -t 10
}

# poke FILE OFFSET BYTES
poke() {
	printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null
}

@test "lines too long or too deep are refused" {
	{ printf '{' && head -c 70000000 /dev/zero | tr '\0' x; } >long
	run -1 etw-agg long
	has "$output" 'longer than the limit'
	printf '{"type":"x","a":%s1%s}\n' "$(printf '[%.0s' {1..100})" "$(printf ']%.0s' {1..100})" >deep
	run -1 etw-agg deep
	has "$output" 'deeper than the limit of 64'
}

@test "YAML aliases and nesting cannot blow up a config" {
	{
		echo 'a0: &a0 [x, x, x, x, x, x, x, x, x, x]'
		for i in 1 2 3 4 5 6 7 8 9; do
			echo "a$i: &a$i [$(printf "*a$((i - 1)), %.0s" {1..10})]"
		done
	} >bomb.yaml
	run -2 etw-find -c bomb.yaml
	has "$output" 'with its aliases expanded'
	head -c 1000000 /dev/zero | tr '\0' '[' >deep.yaml
	run -2 etw-find -c deep.yaml
	has "$output" 'deeper than the limit'
}

@test "counts and sizes in a trace's header" {
	gen-etl known cpus.etl
	cp cpus.etl size.etl
	poke cpus.etl 116 '\xFF\xFF\xFF\x7F'
	poke size.etl 104 '\xFF\xFF\xFF\x7F'
	run -1 etw-export cpus.etl size.etl
	has "$output" '2147483647 processors (the limit is 2048)'
	has "$output" '2147483647 bytes (the limit is 16777216)'
}

@test "compressed buffers that claim a thousand times the file's size" {
	gen-etl --compress xpress known bomb.etl
	poke bomb.etl 104 '\x00\x00\x00\x01'
	head -c 72 /dev/zero >buffer
	poke buffer 0 '\x48'
	poke buffer 48 '\x00\x00\x00\x01\x40'
	for _ in {1..100}; do cat buffer; done >>bomb.etl
	run -1 etw-export bomb.etl
	has "$output" '1000 times its size'
}

@test "a zip archive that holds far more than memory, or claims to" {
	need zip
	dd if=/dev/null of=zeros.etl bs=1 seek=700000000 2>/dev/null
	zip -q -1 -fz bomb.etl.zip zeros.etl
	run -1 env TMPDIR="$PWD" etw-export bomb.etl.zip
	has "$output" 'not a Windows event trace'
	# The member counts in the zip64 end record, which begins 98 bytes before the end.
	poke bomb.etl.zip $(($(wc -c <bomb.etl.zip) - 98 + 24)) '\0\0\0\0\1\0\0\0\0\0\0\0\1\0\0\0'
	run -1 etw-export bomb.etl.zip
	has "$output" 'claims 4294967296 members'
}

@test "XML entities in a WPA profile" {
	gen-etl known trace.etl
	mkdir wpaProfiles
	echo "wpa_exporter: {forcepath: '$BUILD/tests/gen-wpaexporter'}" >cfg.yaml
	{
		echo '<!DOCTYPE WpaProfile [<!ENTITY e0 "x">'
		for i in {1..12}; do echo "<!ENTITY e$i \"$(printf "&e$((i - 1));%.0s" {1..10})\">"; done
		echo ']><WpaProfile>&e12;</WpaProfile>'
	} >wpaProfiles/General.wpaProfile
	run -2 etw-export -c cfg.yaml trace.etl
	has "$output" 'a profile has no DOCTYPE or entities'
}

@test "a sidecar that is nested without end" {
	head -c 1000000 /dev/zero | tr '\0' '[' >deep.editor.json
	run -1 etw-plot deep.editor.json
	has "$output" deep.editor.json
	has "$output" depth
}

@test "a history of more builds than a trend takes" {
	gen-history --builds 50001 --processes 3 --runs 1 --metrics 1 | etw-agg >stats
	run -1 etw-trend --only issue stats
	has "$output" 'General has 50001 builds, and the limit of a trend is 50000'
	for tool in etw-trend 'etw-select --exclude indexer.exe' etw-redact; do
		run -1 bash -c "ulimit -v 20000; $tool -o out stats"
		same "$output" "${tool%% *}: error: out of memory"
		[ ! -e out ]
	done
}

@test "a saved stream that expands to one endless line" {
	{ printf '{' && head -c 70000000 /dev/zero | tr '\0' x; } | gzip -1 >history.ndjson.gz
	run -1 etw-find history.ndjson.gz
	has "$output" 'history.ndjson.gz: line 1: the line is longer than the limit'
}

@test "a heap snapshot that is too large for the limit or for the memory" {
	gen-gcdump --orders 500000 heap.gcdump
	run -1 bash -c 'ulimit -v 40000; etw-heap heap.gcdump'
	has "$output" 'etw-heap: error: out of memory'
	dd if=/dev/null of=heap.gcdump bs=1 seek=4294967297 2>/dev/null
	run -1 etw-heap heap.gcdump
	has "$output" 'heap.gcdump: it is larger than the 4 GiB'
}
