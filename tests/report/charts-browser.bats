# Reading charts in headless Chromium, on screen and on paper. The tests are in tests/browser/.
load ../helpers
load trace

setup_file() {
	export STUDIES=$BATS_FILE_TMPDIR ETW_GNUPLOT=none
}

# The reports of eight scenarios and of fourteen, two traces' and a trend's.
make_reports() {
	gen-study --scenarios 8 --runs 2 eight
	cp -r eight fourteen
	sed -i '/^scenarios:/,$d' fourteen/cfg.yaml
	echo 'trace_metrics: {Boot: [boot_phases, cpu_time]}' >>fourteen/cfg.yaml
	rm -r fourteen/export/General
	for name in Stock Tuned Light Merged Office Gaming; do
		cp -r "fourteen/export/Boot/$name" "fourteen/export/Boot/Z$name"
	done
	(cd eight && etw-run -q)
	(cd fourteen && etw-run -q)
	gen-timeline --seconds 20 --steady 2 t.etl
	etw-run -q --no-stacks -d trace/export/_plots t.etl
	hung hung.etl
	etw-run -q --stacks -d flame/export/_plots hung.etl
	gen-history --processes 5 | etw-agg | etw-diff -q -b previous | etw-trend |
		etw-report -q -d trend/export/_plots
}

setup() {
	plain_build_only
	need node chromium
	[ -d "$ROOT/tests/browser/node_modules" ] || skip "needs 'npm ci' in tests/browser"
	[ -d "$STUDIES/eight" ] || (cd "$STUDIES" && make_reports >/dev/null)
	cd "$BATS_TEST_TMPDIR" || return
}

@test "charts: saved as shown, tooltips, themes, backgrounds, many scenarios, svchost groups" {
	node "$ROOT/tests/browser/chart_reading.test.js"
}

@test "Firefox saves charts as they are shown" {
	in_firefox 'is saved' chart_reading
}

@test "charts, timelines, flame graphs and trends have text of 7 pt on well-filled pages of A4" {
	need pdftohtml
	node "$ROOT/tests/browser/chart_print.test.js"
}
