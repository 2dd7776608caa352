#!/usr/bin/env bash
# cache-edits.bash SEED STEPS: edits a study in the working folder, and checks it after each step.
# It prints a line for each edit and each thing that the model predicts, to be counted.
#
# A recording is a number: the milliseconds of app.exe in its trace. A place is a scenario and a run,
# numbered from 0, and the arrays are by place.
set -euo pipefail

SCENARIOS=(A B C) RUNS=4 PLACES=12
state=$1 steps=$2
operand=() # every third study is named by its folder, and stays there
if (($1 % 3 == 0)); then operand=(traces0); fi
now=0 recordings=100 root=traces0 window='' engine=native listed='A B C' optimize=true history=''
name=() present=()          # the files
cached=() cached_root=()    # the recording that was last exported, and from where
cached_name=() since=()     # and the step at which it was first
replaced=() is_out=()       # the step at which it took another's place; whether it is left out

# Sets drawn to a number below $1. The shell's own generator differs between its versions.
draw() {
	state=$(((state * 1103515245 + 12345) % 2147483648))
	drawn=$((state / 65536 % $1))
}

scenario_of() { scenario=${SCENARIOS[$1 / RUNS]}; }
run_of() { run=$(($1 % RUNS + 1)); }

# Sets place to a random one that has a trace (yes) or has none (no). Fails if there is none.
draw_place() {
	local fitting=() p has
	for ((p = 0; p < PLACES; p++)); do
		if [ -n "${present[p]:-}" ]; then has=yes; else has=no; fi
		if [ $has = "$1" ]; then fitting+=("$p"); fi
	done
	[ ${#fitting[@]} -gt 0 ] || return
	draw ${#fitting[@]}
	place=${fitting[drawn]}
}

name_place() {
	scenario_of "$1" && run_of "$1" && draw 3
	name[$1]=$scenario/take-${SCENARIOS[drawn]}-run$run.etl
	mkdir -p "$root/$scenario"
}

delete() {
	[ -z "${present[$1]:-}" ] || rm "$root/${name[$1]}"
	present[$1]=''
}

record() {
	delete "$1"
	name_place "$1"
	present[$1]=$((++recordings))
	gen-runs "$root/${name[$1]}" "$recordings"
}

record_scenario() {
	local p count
	draw $RUNS
	count=$((drawn + 1))
	for ((p = $1 * RUNS; p < ($1 + 1) * RUNS; p++)); do
		if ((p % RUNS < count)); then record $p; else delete $p; fi
	done
}

move() {
	local old=$root/${name[$1]} recording=${present[$1]}
	name_place "$2"
	[ "$old" = "$root/${name[$2]}" ] || mv "$old" "$root/${name[$2]}"
	present[$1]=''
	present[$2]=$recording
}

edit() {
	local edits=(record-again record-again record-run add-run rename move move delete delete delete touch
		window engine profile)
	local windows=('' --whole '--range 0 0.1' '--range 0.05 1') lists=('A B C' 'A B' 'B C' 'C A B') from
	[ ${#operand[@]} = 1 ] || edits+=(scenarios trace_path)
	draw ${#edits[@]}
	echo "edit: ${edits[drawn]}"
	history+=" ${edits[drawn]}"
	case ${edits[drawn]} in
	record-again) draw 3 && record_scenario "$drawn" ;;
	record-run) if draw_place yes; then record "$place"; fi ;;
	add-run) if draw_place no; then record "$place"; fi ;;
	rename) if draw_place yes; then move "$place" "$place"; fi ;;
	move) if draw_place yes && from=$place && draw_place no; then move "$from" "$place"; fi ;;
	delete) if draw_place yes; then delete "$place"; fi ;;
	touch) if draw_place yes; then touch "$root/${name[place]}"; fi ;;
	window) draw 4 && window=${windows[drawn]} ;;
	engine) if [ $engine = wpa ]; then engine=native; else engine=wpa; fi ;;
	scenarios) draw 4 && listed=${lists[drawn]} ;;
	profile) if $optimize; then optimize=false; else optimize=true; fi ;;
	trace_path)
		root=traces$((++recordings)) present=()
		record_scenario 0
		record_scenario 1
		;;
	esac
}

is_listed() {
	scenario_of "$1"
	[[ " $listed " == *" $scenario "* ]]
}

# Sets why to the rule that leaves out the tables of a place without a trace, or to nothing.
judge() {
	local p
	why=''
	for ((p = 0; p < PLACES; p++)); do
		[ -n "${present[p]:-}" ] || continue
		if [ "${present[p]}" = "${cached[$1]}" ]; then
			why=twin
		elif ((p / RUNS == $1 / RUNS && ${replaced[p]:-0} > since[$1])); then
			why=${why:-replaced}
		fi
	done
	[ "${cached_root[$1]}" = "$root" ] || why=outside
}

# Brings the model up to date with a run of the tools, and sets serving and warned to lists of places.
predict() {
	local p
	serving=() warned=()
	for ((p = 0; p < PLACES; p++)); do
		if ! is_listed $p || [ -z "${present[p]:-}" ]; then continue; fi
		if [ "${present[p]}" != "${cached[p]:-}" ]; then
			since[p]=$now replaced[p]=0
			# Tables that are out, or whose trace is still in another folder, lose no place.
			if [ -n "${cached[p]:-}" ] && [ -z "${is_out[p]}" ] &&
				{ [ "${cached_root[p]}" = "$root" ] || [ ! -e "${cached_root[p]}/${cached_name[p]}" ]; }; then
				replaced[p]=$now
			fi
		fi
		cached[p]=${present[p]} cached_root[p]=$root cached_name[p]=${name[p]} is_out[p]=''
	done
	for ((p = 0; p < PLACES; p++)); do
		if ! is_listed $p || [ -n "${present[p]:-}" ] || [ -z "${cached[p]:-}" ]; then continue; fi
		run_of $p
		if [ -z "${is_out[p]}" ]; then
			judge $p
			is_out[p]=$why
			if [ -n "$why" ]; then echo "left out: $why"; else echo served; fi
		fi
		if [ -n "${is_out[p]}" ]; then warned+=("$scenario Run$run"); else serving+=("$scenario Run$run"); fi
	done
}

# study BASE_DIR: the records that hold figures, and the warnings about tables, each after its place.
study() {
	printf '%s\n' "trace_path: {General: $root}" "base_dir: $1" "scenarios: [${listed// /, }]" \
		"wpa_exporter: {optimize_profile: $optimize, forcepath: '$(command -v gen-wpaexporter)'}" >cfg.yaml
	# shellcheck disable=SC2086 # the window is several words
	etw-find -q -c cfg.yaml ${operand[@]+"${operand[@]}"} | etw-export -q --engine $engine $window |
		wpacsv-norm -q >"$1.ndjson"
	jq -r 'select((.type | IN("run", "sample", "coverage", "service")) or .kind == "tables_left_out")
		| "\(.scenario) \(.run) \(if .type == "issue" then "warned" else del(.csv_path) end)"' "$1.ndjson" |
		LC_ALL=C sort
}

# What an empty cache gave for a place when it last had its trace is what its tables must give.
check() {
	local p place
	if [ -z "$(for ((p = 0; p < PLACES; p++)); do if is_listed $p; then echo "${present[p]:-}"; fi; done)" ]; then
		record 4
	fi
	predict
	rm -rf empty
	study empty >wanted
	[ -s wanted ]
	awk '{ print >("last/" $1 " " $2) }' wanted
	for place in ${serving[@]+"${serving[@]}"}; do cat "last/$place"; done >>wanted
	for place in ${warned[@]+"${warned[@]}"}; do echo "$place warned"; done >>wanted
	study warm >got
	LC_ALL=C sort wanted | diff - got >&2 || {
		echo "seed $1, step $now, after:$history" >&2
		exit 1
	}
	echo comparison
}

mkdir last
record_scenario 0
record_scenario 1
for ((now = 1; now <= steps; now++)); do
	check "$1"
	history+=,
	draw 2
	for ((more = drawn; more >= 0; more--)); do edit; done
done
