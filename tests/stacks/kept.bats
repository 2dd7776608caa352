# The stacks that etw-export --stacks keeps, so that the flame graphs need not read the trace again.
# shellcheck disable=SC2154
load ../helpers
load stacks
load runtime

export ETW_GNUPLOT=none
KEPT=out/export/General/t/Run1/Stacks.bin

# mixed FILE: 3 samples of app!parse, 2 of app!paint, 7 of a service host, and 2 of Idle.
mixed() {
	trace "$1" <<EOF
process 200 svchost.exe Dnscache Dhcp
samples 10 3 101 0x401110 0x401020
samples 20 2 101 0x401210 0x401020
samples 200 7 201 ${KERNEL}0001 ${KERNEL}0002
samples 300 2 0 ${KERNEL}0001 ${KERNEL}0003
EOF
}

# exported TRACE [OPTION...]
exported() {
	etw-find -q -d out "$1" | etw-export -q --engine native --stacks "${@:2}" >in
}

# drawn [OPTION...]: draws anew, and prints each graph's process and samples.
drawn() {
	rm -rf out/stacks
	etw-stacks -q --stage -i in "$@" | pick flame '[.entity, .samples]'
}

# as_from_the_trace TRACE [OPTION...]: --force reads the trace itself.
as_from_the_trace() {
	rm -rf out kept
	exported "$@"
	[ -n "$(find out -name Stacks.bin)" ]
	etw-stacks -q --stage --top 0 -i in "${@:2}" >from-kept
	mv out/stacks kept
	etw-stacks -q --stage --top 0 -i in --force "${@:2}" >from-trace
	cmp from-kept from-trace
	diff -r -x '.*' kept out/stacks
}

BOTH=$(lines '["svchost (Dhcp, Dnscache)",7]' '["app.exe",5]')

# The cache opens a trace once for its fingerprint, which is a few pieces of it.
@test "etw-run --stacks reads the trace only to export it" {
	need strace
	plain_build_only
	mixed t.etl
	strace -f -o alone -e trace=open,openat etw-run -q -d other --no-stacks t.etl
	strace -f -o calls -e trace=open,openat etw-run -q -d out --stacks t.etl
	same "$(grep -c 't\.etl"' calls)" $(($(grep -c 't\.etl"' alone) + 1))
	same "$(pick flame '[.entity, .samples]' <out/_records.ndjson)" "$BOTH"
	cp out/_records.ndjson cold
	etw-run -q -d out --stacks t.etl
	same "$(pick flame . <out/_records.ndjson)" "$(pick flame . <cold)"
}

@test "kept stacks give the pictures and records that the trace gives" {
	mixed t.etl
	app_pdb app.pdb
	as_from_the_trace t.etl
	has "$(cat kept/General/t/Run1/app.exe.svg)" 'app!paint'
	as_from_the_trace t.etl --range 11ms 20.5ms
	same "$(pick flame '[.entity, .samples]' <from-kept)" '["app.exe",3]'
	allocating 1000 | managed managed.etl
	as_from_the_trace managed.etl
	same "$(pick alloc_flame .bytes <from-kept)" 1350
}

@test "the PDB files in a trace's archive name its kept stacks" {
	need zip
	mixed t.etl
	app_pdb app.pdb
	zip -qm t.etl.zip t.etl app.pdb
	as_from_the_trace t.etl.zip
	has "$(cat kept/General/t/Run1/app.exe.svg)" 'app!parse'
}

@test "kept stacks of real traces give what the traces give" {
	need_samples
	for name in etl/slow-ppt.etl etl/net.4.5.2.x64.etl zip/net.4.5.x86.etl.zip; do
		as_from_the_trace "$ETW_SAMPLES/$name"
		has "$(cat from-kept)" '.svg"'
	done
}

@test "stacks that were kept of another window or an earlier trace do not serve" {
	mixed t.etl
	exported t.etl
	same "$(drawn --range 11ms 20.5ms)" '["app.exe",3]'
	echo 'samples 10 9 101 0x401110 0x401020' | trace t.etl 2
	same "$(drawn)" '["app.exe",9]'
}

@test "Idle is not kept, and is drawn from the trace if it is ranked" {
	mixed t.etl
	exported t.etl
	jq -nc '{type: "stat", trace_type: "General", metric: "cpu_time", entity: "Idle", scenario: "t",
		unit: "ms", runs: ["Run1"], values: [2], rank: 1, position: 1, plotted: "mean_value"}' >>in
	same "$(drawn)" '["Idle",2]'
}

@test "a damaged or missing file is passed over, and the next export makes it again" {
	mixed t.etl
	exported t.etl
	cp $KEPT whole
	LC_ALL=C tr v V <whole >other
	for damage in "truncate -s -1 $KEPT" "cp other $KEPT" "rm $KEPT"; do
		$damage
		same "$(drawn)" "$BOTH"
		exported t.etl
		cmp whole $KEPT
		pick issue 'select(.severity != "info")' <in | empty
	done
}

@test "the file goes with its export, and is not missed once the trace is gone" {
	mixed traces/t.etl
	etw-run -q -d out --stacks traces
	sum=$(cksum <"$(find out -name Stacks.bin)")
	etw-run -q -d out --stacks --range 11ms 20.5ms traces
	lacks "$(find out -type f -exec cksum {} +)" "$sum"
	etw-run -q -d out traces
	find out -name Stacks.bin | empty
	etw-run -q -d out --stacks traces
	rm traces/t.etl "$(find out -name Stacks.bin)"
	run -0 etw-run -d out --stacks traces
	lacks "$output" 'so are some of its tables'
}

@test "a scenario of more than three runs keeps no stacks, and is drawn all the same" {
	for run in A/Run{1,2,3} B/Run{1,2,3,4}; do
		echo "samples 10 ${run: -1} 101 0x401110 0x401020" | trace "traces/$run.etl"
	done
	exported traces
	same "$(find out -name Stacks.bin | cut -d / -f 4,5 | sort)" "$(lines A/Run{1,2,3})"
	same "$(drawn)" "$(lines '["app.exe",1]' '["app.exe",1]')"
}
