# Each option takes effect, or a warning says that it has none. The exit status stays.
# shellcheck disable=SC2154 # bats sets stderr
load ../helpers
load ../charts/plot

setup() {
	plain_build_only
	cd "$BATS_TEST_TMPDIR" || return
}

use_stand_ins() {
	mkdir bin
	for tool in "$ROOT"/tools/*.c; do
		ln -s "$ROOT/tests/stand-ins/tool" "bin/$(basename "$tool" .c)"
	done
	export ETW_BIN=$PWD/bin CALLS=$PWD/calls
}

# The tools that got an option.
receivers() {
	grep -e " $1 " calls | cut -d: -f1 | xargs
}

@test "in every mode, each option of etw-run reaches a tool, or is refused or warned of" {
	use_stand_ins
	etw-run --help | sed -nE 's/^ +(-[a-z], )?(--[a-z-]+( [^ ]+)*)  .*/\2/p' | sed -E 's/ [^ ]+/ x/g' |
		grep -vE -- '--(help|version|quiet|discover|validate|report|rammap)$' >options
	[ "$(grep -c . options)" -ge 24 ]
	for mode in '' --rammap --discover --validate --report; do
		while read -r option values; do
			: >calls
			# shellcheck disable=SC2086
			run etw-run -c c $mode "$option" $values
			case $option in --stacks) sign='--sta\(ge\|cks\)' ;; --trend) sign='--baseline \[previous]' ;; --redact) sign=--folder ;; --keep) sign='--keep \[x]' ;; *) sign=$option ;; esac
			if [ "$option" = --no-stacks ] && [[ $mode == '' || $mode == --rammap ]]; then
				lacks "$(cat calls)" etw-stacks
			elif grep -q -e " $sign " calls; then
				[[ $mode == --discover || $mode == --validate || $output != *warning* ]] || fail "$mode $option: $output"
			elif [ "$status" != 2 ]; then
				has "$output" "warning: $option has no effect"
			fi
			[ "$status" != 1 ]
		done <options
	done
}

@test "etw-run warns of what a mode cannot use, unless it is quiet" {
	use_stand_ins
	run -0 etw-run --report -d d --top 3 traces
	has "$output" '--top has no effect with --report'
	has "$output" 'a path has no effect with --report'
	run -0 etw-run --validate t --per-second -b A --style s --range 1 2 --force
	same "$(sed -n 's/.*warning: \(.*\) has no effect with --validate/\1/p' <<<"$output" | xargs)" '--style --baseline --per-second'
	run -0 etw-run t --symbols s --rammap
	has "$output" '--symbols has no effect without --stacks'
	run -0 etw-run t --symbols s --stacks --no-stacks
	same "$(sed -n 's/.*warning: \(.*\) has no effect with --no-stacks/\1/p' <<<"$output" | xargs)" '--stacks --symbols'
	run -0 etw-run t --symbols s --stacks
	lacks "$output" warning
	etw-run -q --report -d d --top 3 2>&1 >/dev/null | empty
}

@test "--force and --whole go to every stage that has a cache or a window" {
	use_stand_ins
	etw-run -q t --stacks --force --whole
	same "$(receivers --force)" 'etw-export rmp2csv etw-heap etw-stacks'
	same "$(receivers --whole)" 'etw-export etw-stacks'
}

@test "--force makes the flame graphs and the snapshots' tables again" {
	gen-study --etl --runs 1 --snapshot-mib 16 study >/dev/null
	export ETW_GNUPLOT=none
	etw-run -q --stacks --whole study/traces/General/Stock
	same "$(pick run .window <etw-out/_records.ndjson)" whole
	inodes() { ls -i etw-out/stacks/*/*/*/*.svg study/traces/General/Stock/rammap/*.csv; }
	inodes >first
	# Links keep the old files' numbers from being used again.
	mkdir held
	ln etw-out/stacks/*/*/*/*.svg study/traces/General/Stock/rammap/*.csv held
	etw-run -q --stacks --whole study/traces/General/Stock
	inodes | cmp - first
	etw-run -q --stacks --whole --force study/traces/General/Stock
	inodes | exits 1 grep -xFf first
}

@test "options for traces say so where there are none" {
	printf 'Process,Size (B)\na.exe (1),5\n' >Disk_Usage.csv
	run -0 etw-run --stacks --engine native Disk_Usage.csv
	has "$output" 'there are no flame graphs'
	has "$output" '--engine has no effect'
	run -0 etw-run --symbols s Disk_Usage.csv
	has "$output" '--symbols has no effect without --stacks'
}

@test "an output file whose name promises a table says that it holds records" {
	gen-study --etl --runs 1 --scenarios 1 --snapshot-mib 16 study >/dev/null
	cp study/traces/General/Stock/*.rmp s.rmp
	run -0 rmp2csv -o out.csv s.rmp
	has "$output" 'warning: out.csv gets JSON records'
	has "$output" '--table processes'
	rmp2csv --table processes -o out.csv s.rmp 2>&1 | empty
	has "$(sed -n 1p out.csv)" Process,
	small_study >in
	run -0 etw-rank -o top.csv in
	has "$output" '--format'
	etw-rank -o top.csv --format csv in 2>&1 | empty
	run -0 etw-plot -o chart.svg in
	has "$output" 'the images go into the folder that -d names'
	run -0 etw-report -o page.html in
	has "$output" "page.html gets the summary as text; the report is $PWD/etw-out/report.html"
	etw-report -q -o summary in | empty
	has "$(cat summary)" 'Report:'
}

@test "rmp2csv warns of what its printing modes do not read" {
	gen-study --etl --runs 1 --scenarios 1 --snapshot-mib 16 study >/dev/null
	cp study/traces/General/Stock/*.rmp s.rmp
	rmp2csv --check s.rmp >wanted
	run -0 --separate-stderr rmp2csv --check --format json -i records -c study/cfg.yaml s.rmp
	same "$output" "$(cat wanted)"
	same "$(sed -n 's/.*warning: \(.*\) has no effect with --check/\1/p' <<<"$stderr" | xargs)" '--input --config --format'
	run -0 rmp2csv --table files -i records s.rmp
	has "$output" '--input has no effect with --table'
}

@test "etw-plot warns of a baseline, records and image formats that it cannot use" {
	need gnuplot
	small_study >in
	etw-plot -b B in 2>&1 >saved | empty
	run -0 etw-plot -b b in
	has "$output" "'b' is not a scenario; the scenarios are: A, B"
	run -0 etw-plot -b A etw-out/General/cpu_time.editor.json
	has "$output" '--baseline has no effect on a sidecar'
	cp saved etw-out/_records.ndjson
	run -0 --separate-stderr etw-plot --redraw -b A -i in
	has "$stderr" '--baseline has no effect on a sidecar'
	has "$stderr" '--redraw reads only the output folder'
	echo "$output" >etw-out/_records.ndjson
	etw-plot --redraw | pick issue . | empty
	echo 'image_format: svg' >svg.yaml
	run -0 etw-plot --export-images --style svg.yaml in
	has "$output" "--export-images has no effect: the style's image_format is svg"
	run -0 etw-plot --export-images <<<'{"type":"sample","metric":"m","value":1}'
	has "$output" 'samples need etw-agg'
}

@test "--also says so where it redacts nothing" {
	small_study | etw-plot -q | etw-report -q
	has "$(etw-run --report --also secret 2>&1)" '--keep and --also have no effect'
}
