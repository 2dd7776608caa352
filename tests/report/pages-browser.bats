# Every kind of report on paper, by keyboard and under axe-core. The tests are in tests/browser/.
load ../helpers
load trace

@test "every kind of report fits on paper, works by keyboard, and has no serious finding of axe-core" {
	plain_build_only
	need node chromium
	[ -d "$ROOT/tests/browser/node_modules" ] || skip "needs 'npm ci' in tests/browser"
	export ETW_GNUPLOT=none
	long=$(printf 'long%.0s' $(seq 20))
	hung "$long.etl" "$long.exe"
	etw-run -q -d one "$long.etl"
	two_scenarios traces
	etw-run -q -d two -b Old traces
	gen-study --scenarios 8 --runs 2 --names long study
	(cd study && etw-run -q)
	mv study/export/_plots eight
	gen-study --scenarios 5 short
	(cd short && etw-run -q)
	mv short/export/_plots plain
	gen-history --processes 3 --builds 12 --metrics 1 --rigs 2 --only-rig 2 --step 30 --step-at 7 |
		sed -E "s/\"(b|indexer|rig)([0-9.])/\"\1$long\2/g" |
		etw-agg | etw-diff -q -b previous | etw-trend | etw-report -q -d trend
	# Figures of twelve digits, for .NET, modules and functions.
	jq -nc --arg long "$long" 'range(8) as $s | range(3) as $run |
		(["gc_pause", ""], ["gc_count", ""], ["alloc_size", ""], ["cpu_sampled", ""],
		 ["cpu_module", ": \($long)"], ["cpu_function", ": \($long)!\($long)"]) |
		{type: "sample", scenario: "S\($s)", run: "Run\($run + 1)", metric: .[0],
		 entity: "\($long).exe\(.[1])", value: (1e11 * ($s + 1) + $run * 1e8), unit: "ms"}' |
		etw-agg | etw-diff -q -b S0 | etw-report -q -d code
	node "$ROOT/tests/browser/pages.test.js"
}
