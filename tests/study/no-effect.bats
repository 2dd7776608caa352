# Options of etw-agg, etw-diff and etw-rank that cannot take effect say so, and keep the status.
load ../helpers
load ../stream/records

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	for run in 1 2; do
		trace A $run 10 && sample A $run a.exe $run && trace B $run 10 && sample B $run a.exe $run 1
	done >samples
	etw-agg samples >stats
}

# says TEXT COMMAND...
says() {
	run -0 --separate-stderr "${@:2}"
	has "$stderr" "$1"
}

quiet() {
	"$@" 2>&1 >/dev/null | empty
}

@test "etw-agg on results, and on metrics that do not grow with time" {
	says 'warning: --per-second has no effect on an input without samples' etw-agg --per-second stats
	says 'warning: --missing has no effect' etw-agg --missing skip stats
	says '_raw_all.csv is not written' etw-agg --raw stats
	{ trace C 1 10 && sample C 1 a.exe 1; } >later
	says 'on the results that the input already has' etw-agg --per-second stats later
	sample A 1 a.exe 1 1 commit >memory
	says 'none of these metrics grows with time' etw-agg --per-second memory
	quiet etw-agg --per-second --raw --update memory
	quiet etw-agg --per-second --missing skip --raw samples
}

@test "etw-diff with --top and no table, and with a threshold and nothing to compare" {
	says 'warning: --top has no effect on --format csv' etw-diff -b A --top 3 --format csv stats
	grep -v '"B"' stats >alone
	says 'warning: --threshold and --min-delta have no effect' etw-diff --threshold 5 alone
	says 'warning: --threshold and --min-delta have no effect' etw-diff --min-delta 1 alone
	quiet etw-diff alone
	quiet etw-diff -b A --top 3 --threshold 1 --format markdown stats
}

@test "a misspelt gate lists the metrics, or the trace types" {
	run -1 etw-diff -b A --fail-on cpu_tim stats
	has "$output" 'the metrics are: cpu_time'
	run -1 etw-diff -b A --fail-on Genral/cpu_time stats
	has "$output" 'the trace types are: General'
}

@test "each pattern of etw-rank that matches nothing, also beside one that does" {
	says "--metric 'cpu_tim'; the metrics are: cpu_time" etw-rank --metric cpu_tim stats
	says "--metric 'disk'; the metrics are: cpu_time" etw-rank --metric cpu_time --metric disk stats
	says "--scenario 'C'; the scenarios are: A, B" etw-rank --scenario A --scenario C stats
	says "--trace-type 'Boot'; the trace types are: General" etw-rank --trace-type Boot stats
	says "--exclude 'a'; names must match whole" etw-rank --exclude a stats
	says "--entity 'b*'" etw-rank --entity 'a*' --entity 'b*' stats
	quiet etw-rank --metric 'CPU*' --scenario a --entity 'a*' stats
}

@test "etw-rank --mode where --by decides all" {
	says 'warning: --mode has no effect' etw-rank --mode rank_first --by peak_value stats
	quiet etw-rank --mode rank_first --by process stats
}

@test "samples that skipped etw-agg" {
	says 'pipe it through etw-agg first' etw-diff samples
	says 'pipe it through etw-agg first' etw-rank samples
}
