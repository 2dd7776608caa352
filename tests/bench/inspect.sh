# The tools that look into one trace: etw-dump's modes, etw-timeline and etw-diagnose.
# shellcheck shell=bash source=tests/bench/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# A tool that outgrows a cap fails the benchmark. Address space is more than resident memory.
ulimit -v 1000000

# scaling WHAT COMMAND: the command on large.etl, beside the same on small.etl.
scaling() {
	local command="timeout 120 $2 -q"
	goal "$2, time for ten times the $1" "$(time_ratio 3 "$command "{large,small}.etl)" x at-most 12
	# shellcheck disable=SC2086
	figure '  its peak memory' "$(peak_mb $command large.etl)" MB
}

total() {
	jq -s "[.[] | $1] | add | round"
}

gen-etl --megabytes 20 busy small.etl >/dev/null
cpu_ms=$(gen-etl --megabytes 200 busy large.etl)
agree 'CPU time on the timeline' \
	"$(etw-timeline -q -m cpu_time large.etl | total 'select(.type == "track" and .entity == null).values[]')" \
	"$(jq -n "$cpu_ms | round")"
agree 'the events by name' "$(etw-dump -q --stats small.etl | total .count)" "$(etw-dump -q --events small.etl | grep -c '"type":"event"')"
for command in 'etw-dump --'{stats,events,threads,waits} etw-timeline etw-diagnose; do
	scaling trace "$command"
done

gen-timeline --seconds 1440 --crowd 300 small.etl >/dev/null
gen-timeline --seconds 14400 --crowd 300 large.etl >/dev/null
agree 'the leak' "$(etw-diagnose -q large.etl | jq -r 'select(.pattern == "memory_growth").entity')" leak.exe
scaling length etw-timeline
scaling length etw-diagnose

activities() {
	gen-script "$2" <<-END
		seconds 2000
		10 11111111-0000-0000-0000-000000000001 0 opcode=1 name=Load count=$1 every=1
		10.5 11111111-0000-0000-0000-000000000001 0 opcode=2 name=Load count=$1 every=1
	END
}

activities 100000 small.etl
activities 1000000 large.etl
agree 'the spans' "$(etw-dump -q --spans large.etl | grep -c '"duration_ms":0.5,')" 1000000
scaling spans 'etw-dump --spans'

[ -d "${ETW_SAMPLES:-}" ] || exit 0
trace=$(printf %q "$ETW_SAMPLES/etl/slow-ppt.etl")
goal 'etw-dump --events / md5sum, slow-ppt' "$(time_ratio 20 "etw-dump --events $trace" "md5sum $trace")" x at-most 3.5
