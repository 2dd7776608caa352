# The report's sections about traces in headless Chromium. The tests are in tests/browser/.
load ../helpers
load trace

@test "diagnoses, hot modules and contents: first on the page, by keyboard, on a phone and on paper" {
	plain_build_only
	need node chromium
	[ -d "$ROOT/tests/browser/node_modules" ] || skip "needs 'npm ci' in tests/browser"
	export ETW_GNUPLOT=none HOSTILE='<img/src=x/onerror=alert(1)>&amp;'
	hung t.etl
	hung "$(printf 'long%.0s' $(seq 30))/<b>it's.etl" "$HOSTILE.exe"
	requests requests.etl "http://h/$HOSTILE"
	two_scenarios traces
	etw-run -q -d one t.etl
	etw-run -q -d hostile long*/*.etl
	etw-run -q -d contents requests.etl
	etw-run -q -d study -b Old traces
	node "$ROOT/tests/browser/traces.test.js"
}
