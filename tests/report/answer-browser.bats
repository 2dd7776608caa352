# The top of the report and its data problems in headless Chromium. The tests are in tests/browser/.
load ../helpers
load answer

@test "the answer: main metrics first and on one screen, true movers, and problems told once" {
	plain_build_only
	need node chromium
	[ -d "$ROOT/tests/browser/node_modules" ] || skip "needs 'npm ci' in tests/browser"
	export ETW_GNUPLOT=none
	{
		tuning
		UNIT=MiB both ram_list Active 1000 400
		note not_recorded gc_count 'the trace has no .NET garbage collections'
		note not_recorded gc_pause 'the trace has no .NET garbage collections'
		note not_recorded net_sent 'the trace has no network events'
	} | etw-agg -q >stats
	etw-diff -b A stats | etw-report -q -d better
	etw-diff -b B stats | etw-report -q -d worse
	node "$ROOT/tests/browser/answer.test.js"
}
