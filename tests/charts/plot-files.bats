# etw-plot's files: drawing sidecars again, and what happens when something is wrong.
load ../helpers
load plot

CHART=out/General/cpu_time

setup() {
	need gnuplot
	cd "$BATS_TEST_TMPDIR" || return
	{ small_study; small_study ui_delay; } >in
	echo 'export_scale: 0.25' >small.yaml
}

edit() {
	jq "$1" $CHART.editor.json >edited
	mv edited $CHART.editor.json
}

listing() {
	(cd out/General && echo *)
}

# fake_gnuplot SCRIPT: has a shell script stand in for gnuplot, which is $real there.
fake_gnuplot() {
	printf '#!/bin/sh\nreal=%s\n%s\n' "$(command -v gnuplot)" "$1" >fake
	chmod +x fake
	export ETW_GNUPLOT=$PWD/fake
}

@test "export_images adds a PNG, which goes when it is no longer drawn" {
	echo 'export_images: true' >cfg.yaml
	same "$(etw-plot -c cfg.yaml --style small.yaml -d out in | pick chart '.images[1]' | sed -n 1p)" General/cpu_time.png
	[ -s $CHART.png ]
	small_study | etw-plot -d out >/dev/null
	same "$(listing)" 'cpu_time.editor.json cpu_time.svg ui_delay.editor.json ui_delay.png ui_delay.svg'
}

@test "a character that no font has becomes a question mark in a PNG, and stays in the SVG" {
	mkdir bin
	printf '#!/bin/sh\necho 20-7e b7; echo 672c\n' >bin/fc-list
	chmod +x bin/fc-list
	for name in '日本' '?本' '??'; do
		series stat cpu_time "$name" A 1 | PATH=$PWD/bin:$PATH etw-plot -d out --style small.yaml --export-images >/dev/null
		same "$(texts entity $CHART.svg)" "$name"
		cksum <$CHART.png >>sums
	done
	same "$(uniq -c sums | awk '{ print $1 }' | paste -sd ' ' -)" '2 1'
}

@test "without gnuplot: one warning, the sidecars, and no old image" {
	etw-plot -d out in >/dev/null
	PATH=/nowhere "$ETW_BIN/etw-plot" -d out in >got 2>err
	same "$(grep -c 'warning: gnuplot is not on PATH' err) $(count . err)" '1 1'
	same "$(pick chart .images <got | paste -sd ' ' -)" '[] []'
	same "$(listing)" 'cpu_time.editor.json ui_delay.editor.json'
}

@test "a chart that gnuplot fails on does not take the others with it" {
	# shellcheck disable=SC2016
	fake_gnuplot 'if grep -q "0.svg" "$2"; then echo "no such terminal"; exit 1; fi; exec $real "$@"'
	run -1 etw-plot -d out in
	has "$output" 'cpu_time.svg: gnuplot ended with status 1: no such terminal'
	same "$(listing)" 'cpu_time.editor.json ui_delay.editor.json ui_delay.svg'
}

@test "an image that a full disk cut short is not kept" {
	# shellcheck disable=SC2016
	fake_gnuplot '$real "$@"; for f in *.svg *.png; do head -c 900 "$f" >cut; mv cut "$f"; done'
	run -1 etw-plot -d out --style small.yaml --export-images in
	has "$output" 'is the disk full?'
	same "$(listing)" 'cpu_time.editor.json ui_delay.editor.json'
}

@test "after kill -9 no old image is beside a new sidecar, and the next run clears up" {
	etw-plot -d out in >/dev/null
	# shellcheck disable=SC2016
	fake_gnuplot 'kill -9 $PPID'
	run -137 etw-plot -d out in
	same "$(listing)" 'cpu_time.editor.json ui_delay.editor.json'
	ETW_GNUPLOT='' etw-plot -d out in >/dev/null
	[ -s $CHART.svg ]
	[ ! -e out/.etw-plot.work ]
}

@test "two runs at once leave the sidecar and image of one" {
	series stat cpu_time one.exe A 1 | etw-plot -d out >/dev/null &
	series stat cpu_time two.exe A 1 | etw-plot -d out >/dev/null
	wait $!
	same "$(texts entity $CHART.svg)" "$(jq -r '.entities[].name' $CHART.editor.json)"
}

@test "a broken or empty stream, or one without stats, writes nothing" {
	echo '{"type":"issue","severity":"error","fatal":true}' >>in
	run -1 etw-plot -d out in
	run -1 etw-plot -d out </dev/null
	echo '{"type":"mine"}' | etw-plot -d out >/dev/null
	[ ! -e out ]
}

@test "an output folder that cannot be made is an error" {
	run -1 etw-plot -d in/out in
	has "$output" 'name another folder with -d'
}

@test "metrics that differ only in case do not overwrite each other" {
	{ series stat m a A 1; series stat M a A 2; } >in
	run -1 etw-plot -d out in
	has "$output" 'two charts would both be'
}

@test "a sidecar operand gives the same image, under any name and in any encoding" {
	etw-plot -d out in >/dev/null
	jq -c . $CHART.editor.json >one-line
	jq . $CHART.editor.json | sed 's/$/\r/' | iconv -f UTF-8 -t UTF-16 >'download (1).json'
	for file in one-line 'download (1).json'; do
		rm -rf again
		same "$(etw-plot -d again "$file" | pick chart .sidecar)" General/cpu_time.editor.json
		cmp $CHART.svg again/General/cpu_time.svg
		cmp $CHART.editor.json again/General/cpu_time.editor.json
	done
}

@test "a sidecar keeps its own style unless --style is given" {
	etw-plot -d out in >/dev/null
	edit '.style.chart_width = 900'
	printf '%s\n' 'chart_width: 1000' 'color_sequence: [red, blue]' >style.yaml
	echo 'output_dir: x' >cfg.yaml
	cp $CHART.editor.json before
	etw-plot -c cfg.yaml -d out $CHART.editor.json >/dev/null
	cmp before $CHART.editor.json
	has "$(size $CHART.svg)" '900 '
	etw-plot --style style.yaml -d out before >/dev/null
	has "$(size $CHART.svg)" '1000 '
	same "$(jq -c '[.scenarios[].color]' $CHART.editor.json)" '["red","blue"]'
}

@test "a bad sidecar is refused with the place and the cause" {
	etw-plot -d out in >/dev/null
	while IFS=';' read -r filter message; do
		jq "$filter" $CHART.editor.json >bad.json
		run -1 etw-plot -d again bad.json
		has "$output" "bad.json: $message"
	done <<-'END'
		.version = 2;this is a version 2 sidecar
		.entities[1].cells |= .[1:];entities[1]: cells: expected one for each of the 2 scenarios
		.entities[0].cells[1].value = "7";entities[0]: cells[1]: value: expected a number
		.entities[0].cells[0].values[0] = 1e200;entities[0]: cells[0]: values[0]: expected a number of at most 1e+100
		.scenarios[0].color = "bleu";scenarios[0]: color: expected a color
		.style.title_size = 1e6;style: 
		{data: [], layout: {}};not a sidecar of etwpipe
	END
	head -c 300 $CHART.editor.json >bad.json
	run -1 etw-plot -d again bad.json
	has "$output" 'bad.json: line '
	dd if=/dev/null of=bad.json bs=1048576 seek=65 2>/dev/null
	run -1 etw-plot -d again bad.json
	has "$output" 'bad.json'
	[ ! -e again ]
}

@test "--redraw draws the edits in every format and loses no record, also in a moved folder" {
	echo '{"type":"mine","x":1}' >>in
	etw-plot -d first --style small.yaml --export-images in | sed 's/"images"/"mine":1,&/' >saved
	mv first out
	cp saved out/_records.ndjson
	edit '.title = "Edited" | .style.chart_width = 2000'
	etw-plot --redraw -d out >got
	same "$(texts title $CHART.svg)" Edited
	has "$(png_size $CHART.png)" '500 '
	same "$(tail -n +2 got)" "$(tail -n +2 saved)"
	mv out etw-out
	has "$(etw-plot --redraw | pick study .dir)" /etw-out
	[ ! -e first ]
}

@test "--redraw leaves out stale and missing sidecars, and keeps a damaged one until it is mended" {
	etw-plot -d out in >saved
	cp saved out/_records.ndjson
	mv out/General/ui_delay.editor.json out/General/old.editor.json
	cp $CHART.editor.json good
	echo '{"format": "etwpipe-chart",' >$CHART.editor.json
	run -1 --separate-stderr etw-plot --redraw -d out
	same "$(pick issue .kind <<<"$output" | paste -sd ' ' -)" 'bad_sidecar missing_sidecar unlisted_sidecar'
	same "$(pick chart '[.metric, .images]' <<<"$output")" '["cpu_time",[]]'
	[ ! -e $CHART.svg ]
	echo "$output" >out/_records.ndjson
	mv good $CHART.editor.json
	rm out/General/old.editor.json
	etw-plot --redraw -d out >got
	same "$(pick issue .kind <got) $(pick chart .images <got)" ' ["General/cpu_time.svg"]'
}

@test "--redraw works from sidecars alone, and passes over ETWView's" {
	run -1 etw-plot --redraw -d out
	etw-plot -d out in >/dev/null
	rm out/General/*.svg
	echo '{"data": [{"y": [NaN]}], "layout": {}}' >out/General/theirs.editor.json
	touch out/General/theirs.png
	etw-plot --redraw -d out >got 2>err
	same "$(pick chart '.images[]' <got | paste -sd ' ' -)" 'General/cpu_time.svg General/ui_delay.svg'
	has "$(cat err)" 'theirs.editor.json: not a sidecar of etwpipe'
	[ -e out/General/theirs.png ]
}

@test "a sidecar of ETWView's that stands in the way is kept" {
	mkdir -p out/General
	echo '{"data": [{"y": [NaN]}], "layout": {}}' | tee theirs >out/General/cpu_time.editor.json
	etw-plot -d out in >/dev/null
	cmp theirs out/General/edited/cpu_time.editor.json
}
