# Flame graphs and speedscope files in browsers. The checks are in tests/browser/stacks.test.js.
load ../helpers
load stacks

# thin_frames COUNT: 2,000 samples. COUNT of them each have a stack of their own, below main, with
# paint twice. Every fifth of those ends in the kernel. The rest are in parse.
thin_frames() {
	echo "pdb many.pdb $KEY main parse paint $(seq -f 'helper%g' -s ' ' 50)"
	[ "$1" = 2000 ] || echo "samples 2100 $((2000 - $1)) 101 0x401110 0x401020"
	awk -v count="$1" -v kernel="${KERNEL}1234" '
		function helper(n) { return sprintf("0x40%x10", 19 + n % 50) }
		BEGIN {
			for (i = 0; i < count; i++)
				print "samples", 100 + i, 1, 101, i % 5 ? "" : kernel, "0x401210",
					helper(i + 1), "0x401210", helper(i + 2), helper(i + 3),
					helper(int(i / 50)), helper(i), "0x401020"
		}'
}

# make_graphs BROWSER
make_graphs() {
	need node "$1"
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
	etw-stacks -q -o range.svg --range 0.1 0.25 t.etl
	thin_frames 10 | PDB=many.pdb trace thin.etl
	thin_frames 2000 | PDB=many.pdb trace many.etl
	for name in thin many; do
		ETW_GNUPLOT=none etw-run -q -d $name --stacks --symbols . $name.etl
	done
}

@test "flame graphs zoom, search and show change, and speedscope opens our file" {
	make_graphs chromium
	node "$ROOT/tests/browser/stacks.test.js"
}

@test "flame graphs work in Firefox" {
	make_graphs firefox-esr
	in_firefox 'flame graph|differential' stacks
}
