# etw-stacks on synthetic traces with stacks of 20 to 40 frames.
# shellcheck shell=bash source=tests/bench/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

for samples in 50000 500000; do
	gen-stacks $samples.etl $((samples / 4000 + 1)) <<EOF
process 100 app.exe
image 100 0x400000 0x9000 app.exe
walk $samples 101 0x400000
EOF
	agree "samples in $samples.etl" \
		"$(etw-stacks --no-symbols $samples.etl | awk '{ n += $NF } END { print n }')" $samples
done

times=$(median_seconds 5 'etw-stacks --no-symbols --format table '{50000,500000}.etl)
read -r small large <<<"$times"
figure 'etw-stacks: 500,000 samples to a table' "$large" s
figure 'etw-stacks: its memory' "$(peak_mb etw-stacks --no-symbols --format table 500000.etl)" MB
goal 'etw-stacks: time for ten times the samples' "$(ratio "$large" "$small")" x at-most 12
