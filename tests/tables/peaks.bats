# Peaks of memory: of one process, of an entity and of all together. gen-lives.c has the figures.
load ../helpers
load norm

# means METRIC: of the stats and the total on stdin, as "entity=mean ...".
means() {
	jq -rs --arg metric "$1" 'map(select((.type | IN("stat", "total")) and .metric == $metric)
		| "\(.entity // "total")=\(.mean)") | join(" ")'
}

notes() {
	pick issue 'select(.kind == "approximation" or .severity != "info") | "\(.metric): \(.message)"'
}

traced() {
	etw-export -q --engine native -d tables "$@" | wpacsv-norm | svc-resolve | etw-agg
}

@test "without snapshots, a process has the peak that it reached in the trace" {
	gen-lives counters t.etl
	traced t.etl >out
	same "$(means working_set <out)" 'job.exe=20 old.exe=80 young.exe=40'
	same "$(means commit <out)" 'job.exe=40 old.exe=160 young.exe=80 total=280'
	has "$(notes <out | grep '^commit' | sed -n 1p)" 'sum of peaks'
	same "$(traced --whole t.etl | means working_set)" 'job.exe=20 late.exe=7 old.exe=80 young.exe=40'
	same "$(traced --range 0 3 t.etl | means working_set)" 'job.exe=17'
}

@test "a real process that exited has the peaks of its last event" {
	need_samples
	output=$(etw-export -q --engine native -d tables "$ETW_SAMPLES/etl/net.4.5.2.x64.etl" | wpacsv-norm -q)
	same "$(field sample 'select(.entity == "Test.x64.exe" and (.metric | IN("working_set", "commit")))
		| .value * 1048576 | round')" '18219008 10784768'
}

@test "with snapshots, a peak is the largest sum at one moment" {
	gen-lives snapshots t.etl
	traced t.etl >out
	same "$(means working_set <out)" 'job.exe=100 tab.exe=45'
	same "$(means commit <out)" 'job.exe=200 tab.exe=90 total=290'
	notes <out | empty
}

@test "each process keeps its own peak, and a total follows the samples that are left" {
	gen-lives snapshots t.etl
	output=$(etw-export -q --engine native -d tables t.etl | wpacsv-norm)
	same "$(figures working_set)" 'job.exe/100=100 job.exe/104=100 job.exe/108=100 tab.exe/20=30 tab.exe/24=25'
	same "$(jq -c 'select(.pid != 104)' <<<"$output" | etw-agg | means commit)" 'job.exe=200 tab.exe=90 total=280'
	# A value that somebody changed counts, and the levels that contradict it do not.
	same "$(jq -c 'select(.pid == 20).value *= 10' <<<"$output" | etw-agg | means working_set)" 'job.exe=100 tab.exe=325'
}

@test "a user's block still finds one row for each process in the native tables" {
	gen-lives snapshots t.etl
	echo 'blocks: {b: {csv_filename_aliases: "Virtual_Memory*", metrics: {ws: Working Set}}}' >cfg.yaml
	traced -c cfg.yaml t.etl >out
	same "$(means ws <out)" 'job.exe=300 tab.exe=55 total=355'
	notes <out | empty
}

@test "wpaexporter's snapshots give the same, in any order and regional format, and by services" {
	table Virtual_Memory_Snapshots_x.csv 'Process;Time (s);Commit (MB)' \
		'svchost.exe (1);0,500000000;100' 'svchost.exe (1);1,000000000;60' \
		'svchost.exe (2);1,500000000;100' 'svchost.exe (2);2,000000000;10' \
		'svchost.exe (3);2,000000000;70' 'svchost.exe (3);1,000000000;50' 'svchost.exe (3);1,500000000;5'
	table Processes.csv 'Process,Hosted Services' 'svchost.exe (1),A' 'svchost.exe (2),A' 'svchost.exe (3),B'
	wpacsv-norm ./*.csv >samples
	same "$(svc-resolve samples | etw-agg | means commit)" 'svchost (A)=100 svchost (B)=70 total=110'
	same "$(etw-agg samples | means commit)" 'svchost.exe=110 total=110'
	notes <samples | empty
}

@test "without PIDs, the rows of one name in one snapshot add up" {
	table t.csv 'Process Name,Time (s),Working Set (MB)' a,1.0,10 a,1.0,20 a,2.0,25 a,2.0,1
	same "$(wpacsv-norm t.csv | etw-agg | means working_set)" a=30
}

@test "a table that is grouped by process gives a sum of peaks, and says so" {
	table plain.csv 'Process,Working Set (MB)' 'a (1),100' 'a (2),100'
	table first_times.csv 'Process,Time (s),Working Set (MB)' 'a (1),1.0,100' 'a (2),2.0,100'
	table blank_times.csv 'Process,Time (s),Working Set (MB)' 'a (1),,100' 'a (2),1.0,100' 'a (2),2.0,100'
	for file in ./*.csv; do
		wpacsv-norm "$file" | etw-agg >out
		same "$(means working_set <out)" a=200
		has "$(notes <out)" 'sum of peaks'
	done
	table t.csv 'Process,Working Set (MB)' 'a (1),100' 'b (2),100'
	wpacsv-norm t.csv | notes | empty
}

@test "processes that come and go over many snapshots give the peaks that awk finds" {
	awk 'BEGIN { print "Process,Time (s),Commit (MB)"
		for (t = 1; t <= 400; t++) for (p = 1; p <= 30; p++) if ((t * 7 + p * p) % 11) {
			v = (t * 31 + p * p * 17 + t * p) % 97; e = "e" p % 3
			printf "%s (%d),%d.5,%d\n", e, p, t, v; sum[e, t] += v; sum["total", t] += v }
		for (k in sum) { split(k, part, SUBSEP); if (sum[k] > peak[part[1]]) peak[part[1]] = sum[k] }
		printf "e0=%d e1=%d e2=%d total=%d\n", peak["e0"], peak["e1"], peak["e2"], peak["total"] >"wanted" }' >Virtual_Memory_Snapshots.csv
	same "$(wpacsv-norm Virtual_Memory_Snapshots.csv | etw-agg | means commit)" "$(<wanted)"
}

@test "past the limit of readings, peaks are still each process's own, and the warning says so" {
	plain_build_only
	sets=$(for pid in $(seq 100 4 136); do printf ' u32:%d ptr:256 ptr:512 u192:0 u192:0' "$pid"; done)
	gen-script t.etl <<<"process 100 4 app.exe
1 Kernel-Memory 2 v=2 count=50001 every=0.1 u32:10$sets"
	traced t.etl 2>/dev/null >out
	has "$(notes <out)" 'it has over 500000 readings of working sets, so the peak of several processes is the sum'
	has "$(means commit <out)" 'app.exe=2 '
	[ ! -e tables/Virtual_Memory_Snapshots_Readings.csv ]
}
