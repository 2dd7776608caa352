# Edited sidecars and changed styles: what is drawn from them, and that no edit is lost unsaid.
load ../helpers
load plot

CHART=out/General/cpu_time
KEPT=out/General/edited

setup() {
	need gnuplot
	cd "$BATS_TEST_TMPDIR" || return
	{ small_study; small_study ui_delay; } >in
	echo "output_dir: $PWD/out" >cfg.yaml
}

# Prints what the tools say on stderr.
full_run() {
	{ etw-plot -c cfg.yaml in | etw-report >/dev/null; } 2>&1
}

redraw() {
	{ etw-run --report "$@" >/dev/null; } 2>&1 | sed '/^Timing/d'
}

edit() {
	jq "$1" $CHART.editor.json >edited
	mv edited $CHART.editor.json
}

of() {
	jq -c "$2" "out/General/$1.editor.json"
}

@test "top, log and a hidden scenario are drawn" {
	full_run | empty
	edit '.top = 2 | .log = true | .scenarios[0].hidden = true'
	redraw | empty
	same "$(texts entity $CHART.svg)" 'big.exe|svchost (P, Q, R, S)'
	same "$(texts legend $CHART.svg) $(texts tick $CHART.svg)" 'B 10|100'
	# B's whisker spans 60 to 90, which is log10(1.5) of the one decade.
	read -r _ top _ bottom < <(grid $CHART.svg)
	shapes $CHART.svg | grep -o 'M[0-9.]*,[0-9.]*L[0-9.]*,[0-9.]*' |
		awk -F '[,LM]' -v decade=$((bottom - top)) '$2 == $4 { printf "%.2f\n", ($5 - $3) / decade }' >lengths
	same "$(cat lengths)" 0.18
}

@test "a log scale says that it leaves out a zero" {
	{ series stat cpu_time a.exe A 5; series stat cpu_time a.exe B 0; } >in
	full_run | empty
	edit '.log = true'
	redraw | empty
	has "$(texts note $CHART.svg)" 'A log scale cannot show values of 0 or less.'
}

@test "a sidecar that would show nothing is refused" {
	full_run | empty
	jq '.scenarios[].hidden = true' $CHART.editor.json >hidden.json
	jq '.top = 0' $CHART.editor.json >none.json
	run -1 etw-plot -d again hidden.json none.json
	has "$output" 'hidden.json: scenarios: all are hidden'
	has "$output" 'none.json: top: expected at least 1'
}

@test "a full run keeps each edited sidecar and says so, and replaces the others without a word" {
	full_run | empty
	for name in cpu_time cpu_time-2; do
		sed "s/\"title\": \"/&$name /" $CHART.editor.json >mine
		cp mine $CHART.editor.json
		redraw | empty
		has "$(full_run)" "warning: cpu_time.editor.json had been edited, so it is kept, with its earlier figures, as $PWD/$KEPT/$name.editor.json"
		cmp mine $KEPT/$name.editor.json
		same "$(texts title $CHART.svg)" 'CPU time'
	done
	redraw | empty
	series stat cpu_time new.exe A 1 >in
	full_run | empty
	same "$(cd $KEPT && echo *)" 'cpu_time-2.editor.json cpu_time.editor.json'
}

@test "an edit still counts after it was copied in or restyled, and when its chart is gone" {
	full_run | empty
	jq '.title = "Mine"' $CHART.editor.json >download.json
	etw-plot -d out download.json 2>&1 >/dev/null | empty
	echo 'title_size: 30' >other.yaml
	redraw --style other.yaml | empty
	small_study boot_time >in
	has "$(full_run)" 'this run has no such chart'
	same "$(jq -r .title $KEPT/*)" Mine
	[ ! -e $CHART.editor.json ]
}

@test "a sidecar without a checksum is kept unless it is the same as the new one" {
	full_run | empty
	edit 'del(.checksum, .base_style, .top, .log, .scenarios[].hidden)'
	full_run | empty
	edit 'del(.checksum) | .title = "Mine"'
	has "$(full_run)" '1 older sidecar has no checksum'
	same "$(jq -r .title $KEPT/*)" Mine
}

@test "an edited sidecar that cannot be moved is not replaced" {
	full_run | empty
	edit '.title = "Mine"'
	touch $KEPT
	run -1 etw-plot -d out in
	same "$(of cpu_time .title)" '"Mine"'
}

@test "--redact says which edited sidecars it removes" {
	full_run | empty
	edit '.title = "Private"'
	same "$(redraw --redact | grep -o 'General/.*')" 'General/cpu_time.editor.json was not redacted, so it is removed with its edits'
}

@test "--report applies what changed in style.yaml, around a sidecar's own edits" {
	printf '%s\n' 'title_size: 20' 'chart_width: 900' >style.yaml
	full_run | empty
	edit '.style.chart_width = 700 | .style.tick_length = 3 | .scenarios[0].color = "teal"'
	printf '%s\n' 'chart_width: 1000' 'color_sequence: [red, blue]' >style.yaml
	has "$(redraw)" "$PWD/style.yaml has changed, and 2 charts follow it"
	looks='[(.style | .title_size, .chart_width, .tick_length | floor), .scenarios[].color]'
	same "$(of cpu_time "$looks")" '[24,700,3,"teal","blue"]'
	same "$(of ui_delay "$looks")" '[24,1000,0,"red","blue"]'
	has "$(size out/General/ui_delay.svg)" '1000 '
	same "$(pick study .style.color_sequence <out/_records.ndjson)" '["red","blue"]'
	redraw | empty
	rm style.yaml
	has "$(redraw)" '2 charts follow it'
	same "$(of ui_delay "$looks")" '[24,1280,0,"#2150dc","#e8700c"]'
	# Following the style is no edit.
	same "$(full_run | grep -o '[a-z_.]* had been edited')" 'cpu_time.editor.json had been edited'
}

@test "--report says when it does not apply style.yaml" {
	echo 'chart_width: 900' >named.yaml
	echo 'chart_width: 1000' >style.yaml
	etw-rank -c cfg.yaml in | etw-plot --style named.yaml >styled
	etw-plot styled | etw-report >/dev/null
	has "$(redraw)" '2 charts keep a style that came from --style'
	mv cfg.yaml gone.yaml
	has "$(redraw -d out)" "$PWD/style.yaml is not read without a config"
	has "$(size $CHART.svg)" '900 '
}

@test "a copy of the shipped style with a dark background gets the lightened colors" {
	sed 's/^chart_bg: "#ffffff"/chart_bg: black/' "$ROOT/style.yaml" >style.yaml
	full_run | empty
	same "$(of cpu_time '.scenarios[0].color')" '"#335edf"'
}
