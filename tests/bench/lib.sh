# Sourced by each benchmark. They run in an empty folder with the tools and generators on PATH.
# shellcheck shell=bash
set -euo pipefail
shopt -s inherit_errexit

# needs WHAT COMMAND...: stops the benchmark unless the command works.
needs() {
	"${@:2}" >/dev/null 2>&1 || { echo "this benchmark needs $1; see docs/performance.md" >&2; exit 2; }
}

needs hyperfine hyperfine --version
needs 'GNU time' command time -f %M true

# median_seconds RUNS COMMAND...: the median wall time of each bash command line, on one line. After
# a round of warm-up they take turns, so that a machine whose speed drifts treats all alike.
median_seconds() {
	local turns=() round
	for ((round = 0; round <= $1; round++)); do turns+=("${@:2}"); done
	hyperfine --shell 'bash -o pipefail' --runs 1 --export-json .times.json --style none "${turns[@]}" \
		>/dev/null 2>.times.err || { cat .times.err >&2; return 1; }
	jq -r --argjson n $(($# - 1)) '[.results[].mean] as $times | [range($n) as $i
		| [$times[range($n + $i; $times | length; $n)]] | sort
		| (.[length / 2 | floor] + .[(length - 1) / 2 | floor]) / 2] | join(" ")' .times.json
}

# time_ratio RUNS A B: how many times longer the command line A takes than B.
time_ratio() {
	local times
	times=$(median_seconds "$@") || return
	ratio "${times% *}" "${times#* }"
}

# peak_mb PROGRAM [ARGUMENT...]: its peak resident memory. Its output is discarded.
peak_mb() {
	command time -f %M -o .peak "$@" >/dev/null
	awk '{ kb = $1 } END { printf "%.1f\n", kb / 1024 }' .peak
}

# ratio A B: A / B
ratio() {
	awk -v a="$1" -v b="$2" 'BEGIN { printf "%.2f\n", a / b }'
}

# figure WHAT VALUE UNIT: prints a figure that has no goal.
figure() {
	[ -n "$2" ] || exit 1
	printf '%-66s %9.2f %s\n' "$1" "$2" "$3"
}

# goal WHAT VALUE UNIT at-least|at-most LIMIT: prints a figure, and whether it meets its goal.
goal() {
	[ -n "$2" ] || exit 1
	awk -v what="$1" -v value="$2" -v unit="$3" -v side="$4" -v limit="$5" 'BEGIN {
		met = side == "at-least" ? value + 0 >= limit + 0 : value + 0 <= limit + 0
		printf "%-66s %9.2f %-3s %s %s: %s\n", what, value, unit, side, limit, met ? "met" : "MISSED"
	}'
}

# agree WHAT A B: stops the benchmark unless two contenders gave the same answer.
agree() {
	if [ -z "$2" ] || [ "$2" != "$3" ]; then
		printf '%s: the answers differ\n%s\n%s\n' "$1" "$2" "$3" >&2
		exit 1
	fi
}
