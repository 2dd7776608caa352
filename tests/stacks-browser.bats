# Flame graphs and speedscope files, in Chromium.
load helpers
load stacks

in_browser() {
	need node chromium
	plain_build_only
	[ -d "$ROOT/tests/browser/node_modules" ] || skip "needs npm ci in tests/browser"
	node "$ROOT/tests/browser/stacks.js" "$@"
}

# 100 samples: parse 50 (10 in the kernel), paint 25 and recursive, and 25 under an awkward name.
workload() {
	echo "pdb app.pdb $KEY main parse paint ?Flush@Log@@QEAAXXZ ]]><script>alert(1)</script>" |
		gen-stacks unused
	trace t.etl <<EOF
thread 100 102
samples 100 40 101 0x401110 0x401020
samples 200 10 101 ${KERNEL}1234 0x401120 0x401020
samples 300 25 102 0x401210 0x401220 0x401030
samples 400 25 102 0x401410 0x401030
EOF
}

@test "a flame graph zooms and searches, and a differential one is red where time grew" {
	workload
	trace base.etl <<EOF
samples 100 20 101 0x401110 0x401020
samples 300 25 101 0x401210 0x401220 0x401030
samples 400 30 101 0x401310 0x401030
EOF
	etw-stacks -q -o flame.svg t.etl
	etw-stacks -q -o diff.svg --diff base.etl t.etl
	in_browser flame flame.svg diff.svg
}

@test "a speedscope file follows the schema and opens in speedscope" {
	workload
	etw-stacks -q --format speedscope -d . t.etl
	in_browser speedscope app.exe_100.speedscope.json 'app!parse'
}
