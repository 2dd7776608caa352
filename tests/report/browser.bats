#!/usr/bin/env bats
# The report and the chart editor in headless browsers. The tests themselves are in tests/browser/.

load ../helpers

# study NAME [GEN-STUDY OPTION]...: makes it once for this file.
study() {
	[ -d "$STUDIES/$1" ] && return
	gen-study "${@:2}" "$STUDIES/$1"
	(cd "$STUDIES/$1" && etw-run -q)
}

setup() {
	plain_build_only
	need node chromium gnuplot
	[ -d "$ROOT/tests/browser/node_modules" ] || skip "needs 'npm ci' in tests/browser"
	cd "$BATS_TEST_TMPDIR" || return
	export STUDIES=$BATS_FILE_TMPDIR
	study plain
}

@test "the report: hover, switches, top-N, saving, sorting, themes, print, no script, flame graphs" {
	node "$ROOT/tests/browser/report.test.js"
}

@test "the charts: equal to gnuplot's, whole at any width, and safe with hostile names" {
	study single --scenarios 1
	study long --scenarios 12 --runs 2 --names long
	study hostile --scenarios 3 --names hostile
	node "$ROOT/tests/browser/charts.test.js"
}

@test "the charts and the editor give the answers that the images are held to" {
	node "$ROOT/tests/browser/chart_cases.test.js"
}

@test "the editor: live preview, round trips through style.yaml and the sidecar, wrong files" {
	node "$ROOT/tests/browser/editor.test.js"
}

@test "Firefox saves images, sidecars and styles, and runs a flame graph in the report" {
	in_firefox '(is|are) saved|unsaved|comes back|flame graph' report editor
}
