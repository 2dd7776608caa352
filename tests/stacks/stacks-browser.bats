# Flame graphs and speedscope files in Chromium. The checks are in tests/browser/stacks.test.js.
load ../helpers
load stacks

@test "flame graphs zoom, search and show change, and speedscope opens our file" {
	need node chromium
	plain_build_only
	[ -d "$ROOT/tests/browser/node_modules" ] || skip "needs 'npm ci' in tests/browser"
	echo "pdb app.pdb $KEY main parse paint ?Flush@Log@@QEAAXXZ ]]><script>alert(1)</script>" |
		gen-stacks unused
	# 100 samples: parse 50 (10 in the kernel), paint 25 and recursive, 25 under an awkward name.
	trace t.etl <<EOF
thread 100 102
samples 100 40 101 0x401110 0x401020
samples 200 10 101 ${KERNEL}1234 0x401120 0x401020
samples 300 25 102 0x401210 0x401220 0x401030
samples 400 25 102 0x401410 0x401030
EOF
	trace base.etl <<EOF
samples 100 20 101 0x401110 0x401020
samples 300 25 101 0x401210 0x401220 0x401030
samples 400 30 101 0x401310 0x401030
EOF
	etw-stacks -q -o flame.svg t.etl
	etw-stacks -q -o diff.svg --diff base.etl t.etl
	etw-stacks -q --format speedscope -d . t.etl
	node "$ROOT/tests/browser/stacks.test.js"
}
