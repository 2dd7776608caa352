# etw-stacks and etw-run --stacks: how they scale, and their time beside md5sum of the same trace.
# shellcheck shell=bash source=tests/bench/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

unset _NT_SYMBOL_PATH

# synthetic TRACE KIND SAMPLES: the kind is a command of gen-stacks.
synthetic() {
	gen-stacks "$1" $(($3 / 4000 + 1)) <<EOF
process 100 app.exe
image 100 0x400000 0x9000 app.exe
$2 $3 101 0x400000
EOF
	agree "samples in $1" "$(etw-stacks --no-symbols "$1" | awk '{ n += $NF } END { print n }')" "$3"
}

# against_md5 RUNS TRACE COMMAND: the command's time on the trace, over md5sum's.
against_md5() {
	time_ratio "$1" "$3 $(printf %q "$2")" "md5sum $(printf %q "$2")"
}

# Each run has a new folder, so it starts from nothing.
run_anew='etw-run -q --stacks -d fresh/$$'

# graphs_agree TRACE: those from the stacks that the export keeps, and those from the trace itself.
graphs_agree() {
	etw-run -q --stacks -d kept "$1" >/dev/null
	etw-run -q --stacks -d read --force "$1" >/dev/null
	agree "flame graphs of $1" "$(cat kept/stacks/*/*/*/*.svg | cksum)" "$(cat read/stacks/*/*/*/*.svg | cksum)"
	rm -rf kept read fresh
}

# Stacks of 20 to 40 frames.
for samples in 50000 500000; do synthetic $samples.etl walk $samples; done

times=$(median_seconds 5 'etw-stacks --no-symbols --format table '{50000,500000}.etl)
read -r small large <<<"$times"
figure 'etw-stacks: 500,000 samples to a table' "$large" s
figure 'etw-stacks: its memory' "$(peak_mb etw-stacks --no-symbols --format table 500000.etl)" MB
goal 'etw-stacks: time for ten times the samples' "$(ratio "$large" "$small")" x at-most 12

# Allocation ticks of 100 KB, of 500 types and 1,000 stacks with 20 frames.
for ticks in 20000 200000; do
	awk -v ticks=$ticks 'BEGIN {
		print "process 100 4 app.exe"
		for (i = 0; i < 19; i++) callers = callers " ptr:" 8192 + i
		for (i = 1; i <= ticks; i++) {
			at = i * 9000 / ticks
			printf "%.3f DotNETRuntime 10 v=2 u32:0 u32:0 u16:0 u64:100000 ptr:1 wstr:Type%d u32:0\n", at, i % 500
			printf "%.3f DotNETRuntime 82 u32:0 u32:20 ptr:%d%s\n", at + 0.01, 4096 + i % 1000, callers
		}
	}' | gen-script alloc$ticks.etl
	agree "bytes in alloc$ticks.etl" \
		"$(etw-stacks -q --of alloc alloc$ticks.etl | awk '{ n += $NF } END { printf "%.0f", n }')" $((ticks * 100000))
done

times=$(median_seconds 5 'etw-stacks -q --of alloc --format table alloc'{20000,200000}.etl)
read -r small large <<<"$times"
figure 'etw-stacks: 200,000 allocations to a table' "$large" s
goal 'etw-stacks: time for ten times the allocations' "$(ratio "$large" "$small")" x at-most 12
rm ./*.etl

synthetic distinct.etl distinct 200000
goal 'etw-stacks memory, 200,000 distinct stacks of 30 frames' "$(peak_mb etw-stacks -q distinct.etl)" MB at-most 196

synthetic walk.etl walk 1600000
goal 'etw-stacks / md5sum, 500 MB of synthetic stacks' "$(against_md5 5 walk.etl 'etw-stacks -q')" x at-most 1.6
goal 'etw-run --stacks / md5sum, the same' "$(against_md5 5 walk.etl "$run_anew")" x at-most 2
graphs_agree walk.etl
rm walk.etl

# A harder case: 20 processes, and one sample in four has a stack that no other has had.
synthetic busy.etl busy 1400000
figure 'etw-stacks / md5sum, 500 MB with 350,000 different stacks' "$(against_md5 3 busy.etl 'etw-stacks -q')" x
figure 'etw-run --stacks / md5sum, the same' "$(against_md5 3 busy.etl "$run_anew")" x
rm -r busy.etl fresh

[ -d "${ETW_SAMPLES:-}" ] || exit 0
trace=$ETW_SAMPLES/etl/slow-ppt.etl
goal 'etw-stacks / md5sum, slow-ppt' "$(against_md5 20 "$trace" 'etw-stacks -q')" x at-most 1.4
goal 'etw-run --stacks / md5sum, slow-ppt' "$(against_md5 20 "$trace" "$run_anew")" x at-most 3.5
graphs_agree "$trace"
