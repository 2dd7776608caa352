#!/usr/bin/env bash
# etw-run on the synthetic demo study, from nothing and again; and etw-find on many files.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

needs strace strace -V

gen-study --etl --snapshot-mib 4096 demo >/dev/null
cd demo
figure 'etw-run on the demo study' "$(median_seconds 5 'rm -rf export traces/*/*/rammap; etw-run')" s
figure '  again, with nothing changed' "$(median_seconds 5 etw-run)" s
strace -f -o calls -e trace=openat,open etw-run -q >/dev/null
agree 'the trace of calls' "$(grep -c -m 1 '\.csv"' calls)" 1
goal '  traces and snapshots opened' "$(grep -cE '\.(etl|rmp)"' calls)" '' at-most 0
cd ..

for runs in 100 1000; do
	for run in $(seq $runs); do
		mkdir -p "$runs"/{A,B}/"Run$run"
		touch "$runs"/{A,B}/"Run$run"/{1,2,3,4,5}.csv
	done
done
goal 'etw-find, time for ten times the files' "$(time_ratio 9 'etw-find 1000' 'etw-find 100')" x at-most 12
