# Synthetic streams so large that tools read ahead and write behind on other threads, and that
# etw-report keeps in a temporary file. `make races` runs this file under ThreadSanitizer.
load ../helpers

# samples COUNT: entity N has the value N, in each of two scenarios.
samples() {
	awk -v count="$1" 'BEGIN {
		for (s = 0; s < 2; s++) for (n = 1; n <= count; n++)
			printf "{\"type\":\"sample\",\"scenario\":\"%s\",\"metric\":\"m\",\"entity\":\"C:\\\\Temp\\\\%d.tmp\",\"value\":%d}\n", s ? "B" : "A", n, n
	}'
}

# results THREADS FILE
results() {
	ETW_THREADS=$1 etw-agg --raw -d out -o stats "$2" 2>&1 || echo "status $?"
	cat stats out/_raw_all.csv
}

@test "odd and bad lines in a large file are read alike, and blamed on their line, by any number of threads" {
	{
		samples 20000
		printf '{ "type": "sample", "scenario": "C", "metric": "m", "entity": "\xC3\xA9", "value": 1 }\r\n\n'
		printf '{"type":"sample","scenario":"C","metric":"m","entity":"%s","value":2}\r' x y
		printf '\n{"type":"sample","scenario":"C","metric":"m","entity":"z","value":1,"value":4}\n'
		printf '{"type":"note","text":"%0400000d"}\n{"type":"sample",\n' 0
		printf '{"type":"sample","scenario":"C","metric":"m","entity":"last","value":8}'
	} >in
	results 1 in >alone
	results 2 in | cmp - alone
	same "$(pick total '"\(.scenario) \(.mean)"' <stats)" $'A 200010000\nB 200010000\nC 17'
	has "$(head -n 3 alone)" 'in: line 40007: not JSON'
	same "$(grep -c . out/_raw_all.csv)" 40006
}

@test "a large file that is cut short, or given up early, ends as with one thread" {
	awk 'BEGIN { srand(1); for (n = 0; n < 200000; n++) printf "{\"type\":\"note\",\"n\":[%.15f,%.15f]}\n", rand(), rand() }' >notes
	gzip -1 <notes >whole.gz
	head -c 3000000 whole.gz >cut.gz
	{ seq 30 && cat notes; } | cat <(samples 1) - >bad
	for file in cut.gz bad; do
		ETW_THREADS=1 run -1 etw-agg "$file"
		alone=$output
		ETW_THREADS=2 run -1 etw-agg "$file"
		[ "$output" = "$alone" ]
	done
	has "$output" 'giving up after 20 bad records'
}

@test "changes and ranked stats come in the same order on any number of threads" {
	samples 5000 | etw-agg >stats
	for threads in 1 2 5; do
		ETW_THREADS=$threads etw-diff -q stats | ETW_THREADS=$threads etw-rank --keep >ranked$threads
		cmp ranked1 ranked$threads
	done
	same "$(jq -s 'map(select(.type == "change" and .entity).mean) | add' ranked5)" 12502500
	same "$(jq -s 'map(select(.type == "stat").mean) | add' ranked5)" 25005000
}

@test "the samples of large runs wait in temporary files, and come out in order" {
	mkdir -p tables/A/Run{1,2}
	{ echo 'New Process,CPU Usage (in view) (ms)' && seq -f 'p.exe (%.0f),2' 120000; } | tee tables/A/Run{1,2}/cpu.csv >/dev/null
	etw-find -q tables >files
	wpacsv-norm -j 2 <files >both
	[ "$(wc -c <both)" -gt $((32 << 20)) ]
	cmp <(jq -r 'select(.type == "sample") | "\(.run) \(.pid)"' both) <(seq -f 'Run1 %.0f' 120000 && seq -f 'Run2 %.0f' 120000)
	run -1 env TMPDIR="$PWD/absent" wpacsv-norm -j 2 -o out <files
	has "$output" "cannot make a temporary copy in $PWD/absent"
	[ ! -e out ]
}

@test "a disk that fills up in a large output leaves the old file" {
	samples 20000 >in
	echo before >out
	run -1 bash -c 'ulimit -f 1500; ETW_THREADS=2 svc-resolve -o out in'
	has "$output" 'cannot write to out'
	same "$(cat out)" before
	same "$(ls -A)" $'in\nout'
}

@test "the report saves a stream that outgrows its memory, and updates it" {
	samples 40000 | etw-agg -q >stats
	[ "$(wc -c <stats)" -gt $((16 << 20)) ]
	etw-report -q stats
	cmp <(grep '^{"type":"stat"' etw-out/_records.ndjson) <(grep '^{"type":"stat"' stats)
	samples 1 | sed 's/"m"/"other"/' | etw-agg | etw-report -q --update
	same "$(grep -c '^{"type":"stat"' etw-out/_records.ndjson)" 80002

	cp -R etw-out before
	run -1 env TMPDIR="$PWD/absent" etw-report stats
	has "$output" "cannot make a temporary copy in $PWD/absent"
	diff -r before etw-out
}
