# What etw-plot makes of records: the sidecar, and what the image shows of it.
load ../helpers
load plot

CHART=out/General/cpu_time

# plot_block 'KEY: VALUE, ...': charts the small study as the metric m of a block with these keys.
plot_block() {
	echo "blocks: {b: {csv_filename_aliases: [t], entity: Process, $1, metrics: {m: {aliases: [M]${2:+, $2}}}}}" >cfg.yaml
	small_study m | etw-plot -c cfg.yaml -d out >/dev/null
}

of() {
	jq -c "$2" "out/General/$1.editor.json"
}

@test "passes the stream on, ranks by the defaults and adds a chart record" {
	need gnuplot
	{ small_study; echo '{"type":"mine","x":1}'; } >in
	etw-plot -d out in >got
	same "$(grep -v '"type":"\(study\|chart\)"' got)" "$(cat in)"
	same "$(pick chart . <got)" '{"type":"chart","trace_type":"General","metric":"cpu_time","sidecar":"General/cpu_time.editor.json","images":["General/cpu_time.svg"]}'
	same "$(of cpu_time '[.kind, .title, .unit, .plotted, .axis_label]')" '["ranked","CPU time","ms","mean_value","Mean of 3 runs"]'
	same "$(of cpu_time '[.entities[].cells | map(.value)]')" '[[90,70],[40,50],[30,null],[10,20]]'
	same "$(of cpu_time '.entities[0].cells[1]')" '{"value":70,"runs":["Run1","Run2","Run3"],"values":[60,60,90],"present":3}'
	same "$(of cpu_time '[.scenarios[].total.value]')" '[170,140]'
	same "$(texts entity $CHART.svg)" 'big.exe|svchost (P, Q, R, S)|gone.exe|svchost (T)'
	same "$(etw-plot got | pick chart .metric)" cpu_time
}

@test "markers and whiskers stand at their values, and a gap has neither marker nor line" {
	need gnuplot
	small_study | etw-plot -d out >/dev/null
	same "$(texts tick $CHART.svg)" '0|20|40|60|80|100'
	# The grid lines give the scale, by which the orange markers and whisker are read back.
	read -r _ top _ zero < <(grid $CHART.svg)
	values() { awk -v zero="$zero" -v top="$top" '{ printf "%.0f ", 100 * (zero - $1) / (zero - top) }'; }
	same "$(tr -d ' ' <$CHART.svg | sed -n "s/.*translate([0-9.]*,\([0-9.]*\))scale(4.00)'color='rgb(232,112,12)'.*/\1/p" | tail -n +2 | values)" '70 50 20 '
	same "$(shapes $CHART.svg | grep -o "stroke='rgb(241,169,109)'d='[^']*" | awk -F '[,LM]' '{ print $5; print $7 }' | values)" '90 60 '
	# B has one stretch of line beside its sample in the legend.
	same "$(shapes $CHART.svg | grep -o "stroke='rgb(232,112,12)'d='[^']*" | tr -cd L)" LL
	has "$(texts note $CHART.svg)" 'A gap means never seen'
}

@test "draws what etw-rank chose, with its summary, and counts the rest" {
	small_study | etw-rank --keep --top 2 --by median_value | etw-plot -d out >/dev/null
	same "$(of cpu_time '[.entities[].cells | map(.value)]')" '[[90,60],[40,50]]'
	same "$(of cpu_time '[.axis_label, .entity_count, (.svchost | length)]')" '["Median of 3 runs",4,1]'
	has "$(of cpu_time .subtitle)" 'top 2 of 4 processes'
}

@test "a scenario that did not measure is labelled, and one that was filtered out is not drawn as gaps" {
	need gnuplot
	{ small_study; series stat ui_delay a.exe C 1; } | etw-plot -d out >/dev/null
	same "$(texts legend $CHART.svg)" 'A|B|C (not measured)'
	same "$(of cpu_time '[.scenarios[2].total, .entities[].cells[2]] | unique')" '[null]'
	same "$(of ui_delay '.scenarios[2].color')" "$(of cpu_time '.scenarios[2].color')"
	small_study | etw-rank --keep --scenario B | etw-plot -d out >/dev/null
	same "$(of cpu_time '[.scenarios[] | [.name, .slot]]')" '[["B",1]]'
	has "$(texts note $CHART.svg)" 'none of their figures was chosen: A.'
}

@test "the svchost table has all four states, below everything else" {
	need gnuplot
	small_study | etw-plot -d out >/dev/null
	same "$(of cpu_time '[.svchost[].presence]')" '[["exact","regrouped"],["absent","unknown"]]'
	same "$(texts host $CHART.svg)" 'svchost (P, Q, R, S)|svchost (T)'
	same "$(texts dot $CHART.svg)" '●|○|?'
	[ "$(place heading $CHART.svg | cut -d ' ' -f 2)" -gt "$(place note $CHART.svg | cut -d ' ' -f 2)" ]
}

@test "config: labels, order of scenarios, baseline, data_note and the cost of recording" {
	need gnuplot
	printf '%s\n' 'scenarios: {B: Tuned, A: Stock}' 'baseline_scenario: A' 'data_note: Lab 7' \
		'recorder_processes: ["gone*"]' >cfg.yaml
	echo 'show_subtitle: false' >style.yaml
	small_study | etw-plot -c cfg.yaml -d out >/dev/null
	same "$(texts legend $CHART.svg)" 'Tuned|Stock'
	same "$(of cpu_time '[.scenarios[].baseline, .entities[0].cells[].value]')" '[false,true,70,90]'
	same "$(texts subtitle $CHART.svg)" 'Lab 7'
	has "$(texts entity $CHART.svg)" '|gone.exe †|'
	has "$(texts note $CHART.svg)" '† The cost of recording: gone.exe.'
}

@test "block keys: chart_type, merge_entities and stacked" {
	need gnuplot
	plot_block 'chart_type: balls_only'
	same "$(of m .kind)" '"balls_only"'
	lacks "$(shapes out/General/m.svg)" "stroke='rgb(33,80,220)'"
	same "$(count 'scale(7.00)' out/General/m.svg)" 7
	plot_block 'chart_type: bar_summary'
	same "$(texts value out/General/m.svg)" '90|40|30|10|70|50|20'
	plot_block 'chart_type: bar_summary, merge_entities: true, top_n: 1'
	same "$(texts scenario out/General/m.svg) $(texts value out/General/m.svg)" 'A|B 170|140'
	same "$(count '<polygon' out/General/m.svg)" 2
	plot_block 'chart_type: bar_summary, stacked: true'
	same "$(texts part out/General/m.svg)" '90|40|30|70|50' # the top layers are too near the total
	same "$(texts value out/General/m.svg)" '170|140'
}

@test "merged bars without totals combine every entity, not only the top ones" {
	echo 'blocks: {b: {csv_filename_aliases: [t], entity: CPU, chart_type: bar_summary, merge_entities: true, top_n: 1,
	      metrics: {m: {aliases: [M], combine: mean, total: false}}}}' | tr -d '\t' >cfg.yaml
	{ series stat m 0 A 10,30; series stat m 1 A 20,50; } | etw-plot -c cfg.yaml -d out >/dev/null
	same "$(of m '.scenarios[0].total | [.value, .values]')" '[27.5,[15,40]]'
}

@test "block keys: top_n, hybrid_metrics, peakification, autorange_reversed, order and texts" {
	names='[.entities[].name[:10]] | join("|")'
	plot_block 'top_n: 2'
	same "$(of m "$names")" '"big.exe|svchost (P"'
	plot_block 'hybrid_metrics: [process, peak_value], top_n: 3'
	same "$(of m "$names") $(of m '.entities[0].cells[0].value')" '"big.exe|svchost (P|gone.exe" 100'
	plot_block 'hybrid_metrics: [process, peak_value], top_n: 3, peakification: false'
	same "$(of m "$names")" '"big.exe|gone.exe|svchost (P"'
	plot_block 'autorange_reversed: false'
	same "$(of m "$names")" '"svchost (T|gone.exe|svchost (P|big.exe"'
	plot_block 'subtitle_text: Mine, entity_label: things' 'title: Boot, order: [GONE.exe, "svchost (T)"]'
	same "$(of m "$names")" '"gone.exe|svchost (T|big.exe|svchost (P"'
	same "$(of m '[.title, .subtitle, .entity_label]')" '["Boot","Mine","things"]'
}

@test "block keys: left, right, bottom and legend_y go before the style's" {
	need gnuplot
	echo 'chart_layouts: {ranked: {left: 500, right: 500, bottom: 50, legend_y: 1}}' >style.yaml
	plot_block 'left: 200, right: 300, bottom: 250, legend_y: -0.0001'
	read -r left _ right bottom < <(grid out/General/m.svg)
	same "$left $right $bottom" '200 980 410'
	[ "$(place legend out/General/m.svg | cut -d ' ' -f 2)" -gt 410 ]
}

@test "a metric without entities is one marker for each scenario" {
	need gnuplot
	{ series stat system_commit '' A 3000,3200; series stat system_commit '' B 2500; } | etw-plot -d out >/dev/null
	same "$(of system_commit '[.kind, .entities, .axis_label]')" '["aggregate",[],"Mean of 1 to 2 runs"]'
	same "$(texts value out/General/system_commit.svg)" '3,100|2,500'
}

@test "memory lists: in use first, and hiding one changes the drawing only" {
	need gnuplot
	{
		series stat ram_list Standby A 5000
		series stat ram_list Zeroed A 900
		series stat ram_list Modified A 400
		series stat ram_list Active A 3000
		series total ram_list '' A 3400
	} >in
	etw-plot -d out in >/dev/null
	same "$(texts legend out/General/ram_list.svg)" 'Active|Modified|Standby|Zeroed'
	for config in 'rammap: {hidden_lists: [zeroed, Modified]}' 'trace_metrics: {RamMap_Hidden: [Zeroed, Modified]}'; do
		echo "$config" >cfg.yaml
		etw-plot -c cfg.yaml -d out in >/dev/null
		same "$(texts legend out/General/ram_list.svg)" 'Active|Standby'
		same "$(texts value out/General/ram_list.svg)" '3,400'
		same "$(of ram_list '[.entities[].cells[0].value]')" '[3000,400,5000,900]'
	done
}

@test "figures in two units are not drawn on one axis" {
	{ series stat m a A 1; series stat m a B 1 | sed 's/"ms"/"s"/'; series stat n a A 1; } >in
	run -1 etw-plot -d out in
	has "$output" "in both 'ms' and 's'"
	same "$(cd out/General && echo *.json)" n.editor.json
}

@test "hostile names stay text and stay in the output folder" {
	need gnuplot
	# shellcheck disable=SC2016
	jq -nc '("`touch ran`", "\"; system(\"touch ran\"); \"", "'"'"'@x 100%s\\", "<script>]]>&amp;", "=1+1\ne\n日本語") as $name |
		{type: "stat", trace_type: "../t", metric: "|touch ran", entity: $name, scenario: $name, unit: $name[:0], values: [1]}' >in
	# shellcheck disable=SC2016
	printf '%s\n' 'title_font_family: "`touch ran`\"><x"' 'export_scale: 0.5' 'tick_angle: 90' >style.yaml
	mkdir top
	etw-plot -d top/out --style style.yaml --export-images in >got
	same "$(find . -name ran -o -name t) $(ls top)" ' out'
	same "$(pick chart '.images | length' <got)" 2
	svg=top/out/$(pick chart '.images[0]' <got)
	need python3
	same "$(python3 -c 'import sys, xml.etree.ElementTree as x
print(*sorted(t.text for t in x.parse(sys.argv[1]).iter() if t.get("class") == "entity"), sep="\n")' "$svg")" \
		"$(jq -rs 'map(.entity | gsub("\n"; " ")) | sort[]' in)"
}

@test "the same bytes in any order of the records" {
	small_study | etw-plot -d one >/dev/null
	small_study | sort -r | etw-plot -d two >/dev/null
	diff -r one two
}

@test "an image of a huge chart shows the top and says so, and the sidecar has all" {
	need gnuplot
	jq -nc 'range(300) | {type: "stat", metric: "m", entity: "p\(.)", values: [.]}' | etw-rank --top 0 | etw-plot -d out >/dev/null
	same "$(of m '.entities | length') $(count 'class="entity"' out/General/m.svg)" '300 200'
	has "$(texts entity out/General/m.svg)" 'p299|p298|'
	has "$(texts note out/General/m.svg)" 'only the top 200'
	jq -nc 'range(101) | {type: "stat", metric: "m", scenario: "s\(.)", values: [.]}' | etw-plot -d out >/dev/null
	same "$(of m '.scenarios | length') $(count 'class="scenario"' out/General/m.svg)" '101 100'
	has "$(texts note out/General/m.svg)" 'the first 100 of 101 scenarios'
}
