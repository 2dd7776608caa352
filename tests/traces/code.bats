# cpu_module and cpu_function: their figures, and their cache.
# shellcheck disable=SC2154
load ../helpers
load ../stacks/stacks

# figures METRIC TRACE [OPTION...]: a line of `entity=value` for each, from the folder tables.
figures() {
	etw-export -q --engine native -d "${TABLES:-tables}" "${@:2}" | wpacsv-norm -q --metric "$1" | svc-resolve -q |
		jq -rs 'map(select(.type == "sample")) | group_by(.entity)[] | "\(.[0].entity)=\(map(.value) | add)"'
}

small_trace() {
	trace t.etl <<EOF
samples 10 3 101 0x401110 0x401020
samples 20 2 101 0x401010
EOF
}

NAMED=$(lines 'app.exe: app.exe!main=2' 'app.exe: app.exe!parse=3')
UNNAMED='app.exe: app.exe!?=5'

# cached WANTED OPTION...: the functions are those, whether the cache is warm or empty.
cached() {
	same "$(figures cpu_function t.etl "${@:2}")" "$1"
	rm -rf empty
	same "$(TABLES=empty figures cpu_function t.etl "${@:2}")" "$1"
}

@test "a sample counts for the module and the function of its own address" {
	app_pdb app.pdb
	trace t.etl <<EOF
process 200 svchost.exe Dnscache
image 200 0x400000 0x9000 C:\\Windows\\NTDLL.DLL
image 100 0x700000 0x1000 first.dll x.pdb $KEY 0 300
image 100 0x700000 0x1000 second.dll x.pdb $KEY 310 -
interval 0 1
rundown 900 100 0x600000 0x100 Add
assembly 901 100 C:\\App\\Shop.dll
samples 10 10 101 0x401110 0x401020
samples 30 4 101 0x401300 0x401020
samples 40 1 101 0x400010
samples 50 5 101 ${KERNEL}1234 0x401120
samples 60 6 101 0x600010 0x401020
samples 70 2 101 0x900000
samples 100 7 201 0x401110
samples 200 50 0 ${KERNEL}2000
samples 280 3 101 0x700010
interval 400 0.5
samples 410 8 101 0x700010
EOF
	modules=$(lines 'app.exe: (unknown)=2' 'app.exe: app.exe=15' 'app.exe: first.dll=3' 'app.exe: ntoskrnl.exe=5' \
		'app.exe: second.dll=4' 'app.exe: shop.dll=6' 'svchost (Dnscache): ntdll.dll=7')
	same "$(figures cpu_module t.etl)" "$modules"
	same "$(figures cpu_module t.etl --stacks)" "$modules"
	same "$(figures cpu_function t.etl --stacks)" "$(lines 'app.exe: (unknown)!?=2' 'app.exe: app.exe!?=1' \
		'app.exe: app.exe!Log::Flush=4' 'app.exe: app.exe!parse=10' 'app.exe: first.dll!?=3' \
		'app.exe: ntoskrnl.exe!?=5' 'app.exe: second.dll!?=4' 'app.exe: shop.dll!Shop.Cart.Add(int32)=6' \
		'svchost (Dnscache): ntdll.dll!?=7')"
	same "$(figures cpu_module t.etl --range 35ms 52.5ms)" "$(lines 'app.exe: app.exe=1' 'app.exe: ntoskrnl.exe=3')"
}

@test "without --stacks there are no functions and no search for symbols, and it says so" {
	small_trace
	app_pdb store/app.pdb
	export _NT_SYMBOL_PATH=store
	same "$(figures cpu_function t.etl --stacks)" "$NAMED"
	export _NT_SYMBOL_PATH=https://no-prefix.invalid
	etw-export -q -d tables t.etl >exported
	run -1 --separate-stderr wpacsv-norm --metric cpu_function <exported
	lacks "$output" '"type":"sample"'
	has "$stderr" 'only with --stacks'
	run -2 etw-export --stacks t.etl
	has "$output" _NT_SYMBOL_PATH
	run -0 --separate-stderr etw-export --symbols store <<<'{"type":"note"}'
	has "$stderr" 'there is no trace'
}

@test "real traces give TraceEvent's modules and methods, which add up to each process's samples" {
	need_samples
	echo 'ignore_processes: [Idle]' >all.yaml
	for name in slow-ppt net.4.5.x86 net.4.5.2.x64; do
		etw-export -q --whole --stacks -d "$name" "$ETW_SAMPLES/etl/$name.etl" |
			wpacsv-norm -q -c all.yaml --metric cpu_module,cpu_function >samples
		counted=$(jq -r '[.per_process.list[] | select(.samples and .pid != 0)] | group_by(.pid)[] |
			"\(.[0].pid) \(map(.samples) | add)"' "$ETW_SAMPLES/expected/$name.json")
		for metric in cpu_module cpu_function; do
			same "$(jq -rs --arg metric $metric 'map(select(.type == "sample" and .metric == $metric)) |
				group_by(.pid)[] | "\(.[0].pid) \(map(.value) | add)"' samples)" "$counted"
		done

		# TraceEvent lists only samples with a stack, and a few stacks do not begin at their sample.
		# So we may have more in a place, but hardly ever less. Its frames lack .dll and .exe.
		pick sample '[.pid, (.entity | sub("^[^:]*: "; "") | sub("\\.(dll|exe)(?<rest>!|$)"; .rest)), .value] | @tsv' <samples >ours
		gzip -dc "$ETW_SAMPLES/expected/$name.stacks.tsv.gz" | awk -F '\t' '
			NR == FNR { left[$1, tolower($2)] += $3; next }
			FNR > 1 {
				module = top = tolower($7); sub(/.*;/, "", top); sub(/.*;/, "", module); sub(/[+!].*/, "", module)
				all++
				if (left[$3, module ~ /^0x/ ? "(unknown)" : module]-- <= 0) astray++
				if (top ~ /!/) { methods++; if (left[$3, top]-- <= 0) misnamed++ }
			}
			END { print all, astray + 0, methods + 0, misnamed + 0 }' ours - | tee -a counts
	done
	near "$(awk '{ all += $1; astray += $2 } END { print 100 * astray / all }' counts)" 0 0.2
	same "$(awk '{ methods += $3; misnamed += $4 } END { print (methods > 4000), misnamed }' counts)" '1 0'
}

@test "the PDB files in a real .etl.zip name its precompiled code" {
	need_samples
	has "$(figures cpu_function "$ETW_SAMPLES/zip/net.4.5.x86.etl.zip" --whole --stacks)" 'mscorlib.ni.dll!System.IO.Path.IsPathRooted'
}

@test "the cache follows PDB files that appear, change and vanish" {
	small_trace
	build=store/app.pdb/$KEY
	mkdir -p "$build"
	cached "$UNNAMED" --symbols store
	for place in "$build/app.pdb" app.pdb; do
		app_pdb "$place"
		cached "$NAMED" --symbols store
		app_pdb "$place" "$NEXT_KEY"
		cached "$UNNAMED" --symbols store
		app_pdb "$place"
		cached "$NAMED" --symbols store
		rm "$place"
		cached "$UNNAMED" --symbols store
	done
	echo "PATH:$PWD/elsewhere/app.pdb" >"$build/file.ptr"
	cached "$UNNAMED" --symbols store
	app_pdb elsewhere/app.pdb
	cached "$NAMED" --symbols store
	cached "$UNNAMED" --stacks
	cached "$NAMED" --symbols elsewhere
}

@test "a warm cache reads no trace for a PDB file that it does not need, and repeats its warnings" {
	small_trace
	mkdir store
	echo MSCF >store/app.pd_
	for round in 1 2; do
		run -0 --separate-stderr etw-export -d tables --symbols store t.etl
		has "$stderr" 'app.pd_: it is compressed'
		# The manifest is replaced whenever the trace is read.
		[ -e manifest ] || ln tables/.etwpipe-cache-trace.json manifest
		app_pdb "store/other$round.pdb"
	done
	[ manifest -ef tables/.etwpipe-cache-trace.json ]
}

@test "functions outlive their trace and its symbols" {
	small_trace
	app_pdb store/app.pdb
	mkdir -p traces/A/Run1
	mv t.etl traces/A/Run1
	functions() {
		etw-find -q traces | etw-export -q "$@" | wpacsv-norm -q --metric cpu_function | pick sample '"\(.entity)=\(.value)"' | sort
	}
	same "$(functions --symbols store)" "$NAMED"
	rm -r store traces/A/Run1/t.etl
	same "$(functions --stacks)" "$NAMED"
}

@test "a server is asked once for all traces, and again only for what it lacked" {
	serve
	for run in 1 2 3 4; do
		mkdir -p traces/A/Run$run
		echo "samples 10 $run 101 0x401110" | trace traces/A/Run$run/t.etl
	done
	# fetch REQUESTS NAME
	fetch() {
		: >requests
		same "$(etw-find -q traces | etw-export -q -j 4 --symbols "SRV*cache*$url" | wpacsv-norm -q --metric cpu_function |
			pick sample .entity | uniq -c | xargs)" "4 app.exe: app.exe!$2"
		same "$(wc -l <requests | xargs)" "$1"
	}
	fetch 1 '?'
	fetch 1 '?'
	app_pdb "store/app.pdb/$KEY/app.pdb"
	fetch 1 parse
	fetch 0 parse
}

@test "etw-dump --info lists modules and functions as recorded if the trace has samples and images" {
	code_metrics() { etw-dump -q "$1" | pick run "[.$2[] | select(test(\"^cpu_(module|function)$\"))]"; }
	small_trace
	same "$(code_metrics t.etl recorded)" '["cpu_module","cpu_function"]'
	same "$(code_metrics t.etl not_recorded)" '[]'
	lacks "$(etw-dump t.etl 2>&1)" 'no CPU samples'
	trace idle.etl </dev/null
	same "$(code_metrics idle.etl recorded)" '[]'
	same "$(code_metrics idle.etl not_recorded)" '["cpu_module","cpu_function"]'
}

@test "etw-dump --info lists what an export with symbols gives of each real trace" {
	need_samples
	for name in slow-ppt net.4.5.2.x64 GCAnalysisExamples HTTP_Server; do
		etw-export -q --engine native --stacks -d "$name" "$ETW_SAMPLES/etl/$name.etl" >/dev/null
		same "$(etw-dump -q "$ETW_SAMPLES/etl/$name.etl" | pick run '.recorded | sort')" \
			"$(pick run '.recorded | sort' <"$name/Timeline.ndjson")"
	done
}
