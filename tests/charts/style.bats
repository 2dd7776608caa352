# Every key of style.yaml, by what it does to an image.
load ../helpers
load plot

SVG=out/General/cpu_time.svg

# draw LINE...: the small study in a style of these lines.
draw() {
	need gnuplot
	printf '%s\n' "$@" >style.yaml
	small_study "${METRIC:-cpu_time}" | etw-plot --style style.yaml -d out ${EXPORT:+--export-images} >/dev/null
}

@test "style.yaml and etw-style(5) say what the table of keys says" {
	same "$(sed -n '/^\.Sh KEYS/,/^\.Sh /p' "$ROOT/man/etw-style.5" | sed '1,2d;$d')" "$(gen-style-keys)"
	same "$(sed -n 's/^\([a-z_]*\):.*/\1/p' "$ROOT/style.yaml")" "$(gen-style-keys --json | jq -r '.[].name')"
	small_study | etw-plot -d default >/dev/null 2>&1
	small_study | etw-plot -d shipped --style "$ROOT/style.yaml" >got 2>/dev/null
	# Only a sidecar's last two fields tell where its style came from.
	diff -r -I '^  "base_style"' -I '^  "checksum"' default shipped
	lacks "$(cat got)" unknown_key
}

@test "this file tries every key" {
	for key in $(gen-style-keys --json | jq -r '.. | .name? // empty'); do
		grep -q "[ '{]$key: " "$BATS_TEST_FILENAME" || fail "$key is not tried"
	done
}

@test "a wrong value or a misspelt key is an error with its line" {
	for line in 'grid_color: bleu' 'title_size: 0' 'titel_size: 20' 'marker_sequence: [circel]'; do
		printf '\n%s\n' "$line" >style.yaml
		run -2 etw-plot --style style.yaml </dev/null
		[[ $output =~ style.yaml:( line )?2 ]] || fail "$output"
	done
}

@test "fonts, sizes and colours of texts" {
	draw 'title_font_family: F1, serif' 'title_size: 31' 'title_color: "#010101"' \
		'subtitle_font_family: F2' 'subtitle_size: 22' 'subtitle_color: rgb(2, 2, 2)' \
		'axis_label_font_family: F3' 'axis_label_size: 13' \
		'tick_label_font_family: F4' 'tick_label_size: 14' 'ui_text_color: "#040404"' \
		'legend_font_family: F5' 'legend_font_size: 15' 'body_font_family: F6' 'body_font_size: 16' \
		'unit_font_family: F7' 'unit_font_size: 17' 'unit_font_color: teal' 'ui_font_family: F8'
	while read -r class family size color; do
		has "$(setting "$class" $SVG)" "font-family=\"$family\""
		has "$(setting "$class" $SVG)" "font-size=\"$size.00\""
		has "$(setting "$class" $SVG)" "fill=\"rgb($color)\""
	done <<-END
		title F1,serif 31 1,1,1
		subtitle F2 22 2,2,2
		axis-label F3 13 2,2,2
		tick F4 14 2,2,2
		entity F4 14 4,4,4
		legend F5 15 4,4,4
		services F6 16 4,4,4
		unit F7 17 0,128,128
		note F8 16 2,2,2
	END
}

@test "colours and widths of lines and markers" {
	draw 'chart_bg: "#fafafa"' 'color_sequence: [navy, "rgba(0, 0, 0, 0.2)"]' 'line_width: 5' \
		'grid_color: "#010101"' 'grid_line_width: 3' 'axis_line_color: "#020202"' 'axis_line_width: 4' \
		'legend_border_color: "#030303"' 'legend_border_width: 6' \
		'marker_size: 10' 'marker_border_color: "#040404"' 'marker_border_width: 2'
	drawn=$(shapes $SVG | sed 's/stroke-linecap="round"stroke-linejoin="round"><path//g')
	has "$drawn" 'fill="#fafafa"'
	has "$drawn" "stroke-width=\"5.00\"stroke='rgb(0,0,128)'"
	has "$drawn" "stroke-width=\"5.00\"stroke='rgb(200,200,200)'"
	has "$drawn" "stroke-width=\"3.00\"stroke='rgb(1,1,1)'"
	has "$drawn" "stroke-width=\"4.00\"stroke='rgb(2,2,2)'"
	has "$drawn" "stroke-width=\"6.00\"stroke='rgb(3,3,3)'"
	has "$drawn" "scale(5.00)'color='rgb(0,0,128)'"
	has "$drawn" "scale(7.00)'color='rgb(4,4,4)'"
	draw 'chart_bg: transparent' 'grid_line_width: 0'
	lacks "$(shapes $SVG)" '<rectx='
	lacks "$(shapes $SVG)" "stroke='rgb(232,237,243)'"
}

@test "on a dark background the default colours get lighter, and the user's do not" {
	first_color() { jq -r '.scenarios[0].color' out/General/cpu_time.editor.json; }
	draw 'chart_bg: black'
	[[ $(first_color) > '#2150dc' ]]
	draw 'chart_bg: black' 'color_sequence: [navy]'
	same "$(first_color)" navy
}

@test "markers are circles unless a sequence is given, or there are more than six" {
	draw 'marker_sequence: null'
	same "$(count "<polygon.*'rgb( 33,  80, 220)'" $SVG)" 0
	draw 'marker_sequence: [square, circle-open]'
	same "$(count "<polygon.*'rgb( 33,  80, 220)'" $SVG)" 5
	same "$(count "scale(2.20)' color='rgb(255, 255, 255)'" $SVG)" 4
	for i in $(seq 30); do series stat m a "s$i" 1; done | etw-plot -d out >/dev/null
	same "$(jq -c '.scenarios | [(.[:6] | map(.marker) | unique), (map([.color, .marker]) | unique | length)]' out/General/m.editor.json)" '[["circle"],30]'
}

@test "size and margins" {
	draw 'chart_width: 1000' 'chart_height: 800' 'top_margin: 200' \
		'chart_layouts: {ranked: {left: 150, right: 250, bottom: 300}, balls_only: {left: 333}}'
	has "$(size $SVG)" '1000 '
	same "$(grid $SVG)" '150 200 750 500'
	METRIC=ui_delay draw 'chart_layouts: {ranked: {left: 150}, balls_only: {left: 333}}'
	has "$(shapes out/General/ui_delay.svg)" 'M333.00,'
	METRIC=ram_use draw 'chart_layouts: {bar_summary: {left: 444}}'
	has "$(shapes out/General/ram_use.svg)" 'M444.00,'
}

@test "the legend goes above, beside or below" {
	draw 'legend_y_offset: 0'
	read -r _ y < <(place legend $SVG)
	((y < 130))
	draw 'chart_layouts: {ranked: {legend_y: 0.5}}'
	read -r x y < <(place legend $SVG)
	((x > 1200 && y > 300 && y < 400))
	draw 'chart_layouts: {ranked: {legend_y: 0.5}}' 'legend_y_offset: -0.6'
	read -r _ y < <(place legend $SVG)
	((y > $(place entity $SVG | cut -d ' ' -f 2)))
}

@test "ticks, angle and the zero line" {
	axis() { shapes $SVG | grep -o "stroke='rgb(148,163,184)'d='[^']*" | tr -cd L; }
	draw 'tick_length: 0' 'zero_line: true'
	same "$(axis)" L
	lacks "$(setting entity $SVG)" rotate
	draw 'tick_length: 7' 'tick_angle: 30' 'top_margin: 200' 'chart_layouts: {ranked: {left: 150}}'
	[[ $(shapes $SVG) =~ M143.00,200.0.L150.00,200 ]]
	has "$(setting entity $SVG)" 'rotate(30'
	for zero in true:LL false:L; do
		echo "zero_line: ${zero%:*}" >style.yaml
		series stat cpu_time a A -5,5 | etw-plot --style style.yaml -d out >/dev/null
		same "$(axis)" "${zero#*:}"
	done
}

@test "labels, the subtitle and the svchost table" {
	draw 'labels_bold: false'
	lacks "$(setting entity $SVG)" bold
	has "$(texts subtitle $SVG)" General
	same "$(texts services $SVG) $(texts table-head $SVG)" 'P, Q, R,|S|T Process|Services|A|B'
	draw 'process_name_max_len: 10' 'show_value_in_legend: true' 'labels_bold: true' 'show_subtitle: false' \
		'svchost_wrap_per_line: 2' 'svchost_two_columns: true'
	same "$(texts entity $SVG)" 'big.exe|svcho…, S)|gone.exe|svcho… (T)'
	has "$(setting entity $SVG)" 'font-weight="bold"'
	same "$(texts legend $SVG)" 'A (170 ms)|B (140 ms)'
	texts subtitle $SVG | empty
	same "$(texts services $SVG) $(texts table-head $SVG)" 'P, Q,|R, S|T Process|Services|A|B|Process|Services|A|B'
}

@test "image_format and export_scale" {
	EXPORT=1 draw 'export_scale: 0.5'
	has "$(png_size out/General/cpu_time.png)" '640 '
	EXPORT=1 draw 'image_format: pdf'
	same "$(head -c 4 out/General/cpu_time.pdf)" %PDF
	EXPORT=1 draw 'image_format: svg'
	same "$(cd out/General && echo *)" 'cpu_time.editor.json cpu_time.svg'
}
