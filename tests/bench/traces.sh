# The native engine, with all its tables, beside md5sum of the same trace.
# shellcheck shell=bash source=tests/bench/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

export_tables=(etw-export -q --engine native --force -d tables)

# Each run has a new folder, as a new trace would: replacing files makes some file systems wait for the disk.
export_anew='etw-export -q --engine native -d fresh/$$'

# against_md5 RUNS TRACE [FILE]: the time to export the trace, over md5sum's on it or on the file.
against_md5() {
	time_ratio "$1" "$export_anew $(printf %q "$2")" "md5sum $(printf %q "${3:-$2}")"
}

cpu_ms() {
	"${export_tables[@]}" "$1" >/dev/null
	awk -F, '/^synthetic/ { sum += $4 } END { printf "%.2f\n", sum }' tables/*Precise*
}

# expanded_size TRACE: what its buffers hold once decompressed.
expanded_size() {
	local at=0 sum=0 end header
	end=$(wc -c <"$1")
	while [ "$at" -lt "$end" ]; do
		read -ra header < <(od -An -v -tu4 -w52 -j "$at" -N52 "$1")
		at=$((at + header[0]))
		sum=$((sum + header[12]))
	done
	echo "$sum"
}

megabytes=${ETW_BENCH_TRACE_MB:-2200}
wanted=$(gen-etl --megabytes "$megabytes" busy plain.etl)
agree "CPU time of the plain trace" "$(cpu_ms plain.etl)" "$wanted"
size="$(($(wc -c <plain.etl) / 1000000)) MB"
goal "etw-export / md5sum, synthetic $size trace" "$(against_md5 5 plain.etl)" x at-most 0.75
goal "etw-export memory, synthetic $size trace" "$(peak_mb "${export_tables[@]}" plain.etl)" MB at-most 128
figure "etw-export, time on one thread over that on all" \
	"$(time_ratio 3 "$export_anew -j 1 plain.etl" "$export_anew plain.etl")" x
gen-etl --megabytes $((megabytes / 10)) busy tenth.etl >/dev/null
goal "etw-export, time for ten times the trace" "$(time_ratio 3 "$export_anew "{plain,tenth}.etl)" x at-most 11
goal "etw-dump, time for ten times the trace" "$(time_ratio 3 'etw-dump --processes '{plain,tenth}.etl)" x at-most 12
rm tenth.etl

gen-etl --megabytes "$megabytes" --compress xpress busy packed.etl >/dev/null
agree "CPU time of the compressed trace" "$(cpu_ms packed.etl)" "$wanted"
goal "etw-export / md5sum of the expanded size, the same compressed" "$(against_md5 5 packed.etl plain.etl)" x at-most 1
goal "etw-export memory, the same compressed" "$(peak_mb "${export_tables[@]}" packed.etl)" MB at-most 128
rm plain.etl packed.etl

[ -d "${ETW_SAMPLES:-}" ] || exit 0
for name in slow-ppt net.4.5.x86 TraceLoggingTester wintracecmd; do
	trace=$ETW_SAMPLES/etl/$name.etl
	goal "etw-export / md5sum, $name" "$(against_md5 20 "$trace")" x at-most 0.75
done
for name in net.4.5.2.x64 GCAnalysisExamples; do
	trace=$ETW_SAMPLES/etl/$name.etl
	head -c "$(expanded_size "$trace")" /dev/zero >expanded
	goal "etw-export / md5sum of the expanded size, $name" "$(against_md5 20 "$trace" expanded)" x at-most 1
done

# Starting and writing the tables take longer than reading these, so md5sum is out of reach.
while read -r trace; do
	figure "etw-export / md5sum, $(basename "$trace" .etl) ($(($(wc -c <"$trace") / 1000)) kB)" \
		"$(against_md5 20 "$trace")" x
done < <(find "$ETW_SAMPLES/etl" -name '*.etl' -size -4000k | sort)
