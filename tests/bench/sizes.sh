#!/usr/bin/env bash
# The whole of etw-run, from nothing, on synthetic traces that name very many files.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# totals FOLDER: the mean MiB of each scenario's files, as gen-files prints them.
totals() {
	grep '^{"type":"total"' "$1/_records.ndjson" |
		jq -r 'select(.metric == "disk_size_by_file") | "\(.scenario) \(.mean)"' |
		awk '{ printf "%s %.4f\n", $1, $2 }' | sort
}

# measure NAME [OPTION...]: runs the study once, into NAME.out, and sets seconds and mb.
measure() {
	command time -f '%e %M' -o .cost etw-run -q -d "$1.out" "${@:2}" "$1"
	read -r seconds mb <.cost
	mb=$(ratio "$mb" 1024)
	agree "the totals of $1" "$(totals "$1.out")" "$(<"$1.expected")"
}

bytes_in() {
	find "$1" -type f -exec cat {} + | wc -c
}

gen-files many 1000 10 10 >many.expected
gen-files few 100 10 10 >few.expected
measure few
measure many
figure '1,000 runs a side, with ten names of their own each' "$seconds" s
goal '  peak memory' "$mb" MB at-most 200
figure '  output, with the cached tables' "$(ratio "$(bytes_in many.out)" 1048576)" MiB
goal '  output for ten times the runs' "$(ratio "$(bytes_in many.out)" "$(bytes_in few.out)")" x at-most 12
# Each round has a new folder, since deleting the last one is no part of the work.
goal '  time for ten times the runs' "$(time_ratio 3 'etw-run -d "out/$$" '{many,few})" x at-most 12
rm -r out many many.out few few.out

gen-files tenth 3 50000 0 >tenth.expected
measure tenth
tenth=$seconds
gen-files paths 3 500000 0 >paths.expected
measure paths
figure 'six traces with 500,000 paths' "$seconds" s
goal '  peak memory' "$mb" MB at-most 600
goal '  time for ten times the paths' "$(ratio "$seconds" "$tenth")" x at-most 12
rm -r paths.out
measure paths --max-entities 1000
figure '  with --max-entities 1000' "$seconds" s
figure '  peak memory' "$mb" MB
