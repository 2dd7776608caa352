#!/usr/bin/env bats
# etw-diff, the charts, the report and its summary say the same about the same figures.

load ../helpers
load ../stream/records

# whole SCENARIO VALUE,...: the stat of a metric without entities.
whole() {
	stats "$1" none "$2" | jq -c '.entity = null'
}

# section ID: its text without markup, on one line.
section() {
	sed -n "/<section id=\"$1\"/,/<\/section>/p" etw-out/report.html | grep -v -e '^<script' -e '^<noscript' |
		sed -e 's/<[^>]*>/ /g' -e 's/−/-/g' | tr -s ' \n' ' '
}

# totals_are CHANGE DRAWN SHOWN: of the stream in the file `in`.
totals_are() {
	etw-diff -b A in >compared
	pick change 'select(.entity == null) | [.baseline_mean, .mean]' <compared >change
	same "$(cat change)" "$1"
	etw-plot -q in >plotted
	same "$(jq -c '[.scenarios[].total.value]' "etw-out/$(pick chart .sidecar <plotted)")" "$2"
	etw-report -q in
	has "$(section totals)" "CPU time $3"
}

@test "a metric without entities is its own total, unless it has a total record" {
	{ whole A 10,12 && whole B 20,22; } >in
	totals_are '[11,21]' '[11,21]' '11 21'
	{ stats A total 30,32 && stats B total 40,42; } >>in
	totals_are '[31,41]' '[31,41]' '31 41'
}

@test "beside entities, a stat without one is no total" {
	{ whole A 10,12 && whole B 20,22 && stats A a.exe 50,50 && stats B a.exe 60,60; } >in
	totals_are '' '[null,null]' 'no total no total'
}
