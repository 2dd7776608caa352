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
	pick change 'select(.entity == null) | [.baseline_mean, .mean]' <compared >out
	same "$(cat out)" "$1"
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

# reads_as BASELINE VALUE FINE BRIEF: a change without noise, whose interval is therefore itself.
reads_as() {
	local interval="$3 to $3"
	{ stats A total "$1,$1" && stats B total "$2,$2"; } >in
	compare() { etw-diff -b A --threshold 0 "$@" in || [ $? = 3 ]; }
	compare --format table >out
	has "$(tr -s ' ' <out)" " $3 $interval 2+2"
	compare --format markdown >out
	has "$(cat out)" "| **$3** | **$interval** |"
	compare --format junit >out
	has "$(cat out)" ": $3\"/>"
	compare --fail-on cpu_time --format junit >out
	has "$(cat out)" ": $3 (95% interval $interval)"
	compare --fail-on cpu_time >compared
	has "$(pick gate .reason <compared)" ": $3 (95% interval $interval)"
	etw-report compared >summary || [ $? = 3 ]
	has "$(section gates)" ": $3 (95% interval $interval)"
	has "$(section totals)" " $4 $4 to $4 "
	has "$(section metrics)" " $4 "
	[ "$1" = "$2" ] || has "$(tr -s ' ' <summary)" "CPU time $4 "
}

@test "only a figure that went to zero reads as -100%" {
	reads_as 10000 3 -99.9% -99.9%
	reads_as 10000 0 -100.0% -100%
	reads_as 0.17 0 -100.0% -100% # in binary, 100 * 0.17 / 0.17 is not quite 100
	reads_as 10000 -3 -100.1% -100.1%
}

@test "only a figure that stayed reads as 0.0%" {
	reads_as 10000 10000 0.0% 0.0%
	reads_as 10000 10003 +0.03% +0.03%
	reads_as 10000 9999 -0.01% -0.01%
}

@test "large percentages are rounded and grouped alike" {
	reads_as 200 255 +27.5% +28%
	reads_as 200 2669 +1,235% +1,235%
	reads_as 1 1.23456e40 +1.235e+42% +1.235e+42%
}

@test "etw-diff and the report doubt the same verdicts, with the same q" {
	# t is 11.35 / 4.082 = 2.780 with 4 degrees of freedom, so p is 0.0498. It is the second
	# smallest of two, or of three, where q is 0.0747.
	{ stats A a.exe 95,100,105 && stats B a.exe 106.35,111.35,116.35 && stats A b.exe 1,1 && stats B b.exe 9,9; } >in
	etw-diff -b A --format table in >out
	lacks "$(cat out)" chance
	etw-diff -b A in | etw-report -q
	has "$(section metrics)" '0.050 0.050 worse b.exe'
	{ stats A c.exe 1,1 && stats B c.exe 1,1; } >>in
	etw-diff -b A --format table in >out
	has "$(cat out)" 'higher (worse), may be chance (q=0.075)'
	etw-diff -b A in | etw-report -q
	has "$(section metrics)" '0.050 0.075 worse, or chance'
}
