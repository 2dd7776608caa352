# The report's timeline in Chromium. The checks are in tests/browser/timeline.test.js.
load ../helpers

@test "a timeline shows values under the pointer, zooms, and fits a phone" {
	need node chromium
	plain_build_only
	[ -d "$ROOT/tests/browser/node_modules" ] || skip "needs 'npm ci' in tests/browser"
	gen-timeline --seconds 20 --steady 2 t.etl
	etw-run -q --no-stacks -d one t.etl >/dev/null
	gen-timeline --seconds 20 --steady 0 traces/Quiet/t.etl
	gen-timeline --seconds 10 --steady 12 traces/Busy/t.etl
	etw-run -q -d two traces >/dev/null
	node "$ROOT/tests/browser/timeline.test.js"
}
