# etw-diagnose as a stage: the findings of a study, from the timelines cached with its tables.
load ../helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	gen-patterns --seconds 30 --seed 1 traces/Old/Run1.etl troubles >/dev/null
	gen-patterns --seconds 30 --seed 2 traces/Old/Run2.etl hang >/dev/null
	gen-waits traces/Old/Run3.etl 30 <<<$'process 10 app.exe\nthread 10 11\nrun 0 11 5 9 6'
	gen-patterns --seconds 30 --seed 4 traces/New/Run1.etl
	etw-find -q traces | etw-export -q >exported
}

@test "the stream passes unchanged, and the findings are those of the trace, also once it is gone" {
	etw-diagnose <exported >out
	sed -n "1,$(wc -l <exported | xargs)p" out | cmp - exported
	of_run1='select(.scenario == "Old" and .run == "Run1") | del(.trace_type, .scenario, .run)'
	etw-diagnose "$(pwd -P)/traces/Old/Run1.etl" | pick diagnosis . >alone
	same "$(wc -l <alone | xargs)" 10
	pick diagnosis "$of_run1" <out | cmp - alone
	rm traces/Old/Run1.etl
	etw-find -q traces | etw-export -q | etw-diagnose | pick diagnosis "$of_run1" >after
	jq -c '.next = null' alone | cmp - after
	etw-diagnose <exported | pick diagnosis "$of_run1" | cmp - after
}

@test "it counts the runs of each scenario that show a pattern, and those that cannot tell" {
	etw-diagnose <exported >out
	same "$(pick diagnosis_count 'select(.pattern | IN("hang", "contention"))
		| [.scenario, .pattern, .found, .checked, .runs] | join(" ")' <out | sort)" \
		$'New contention 0 1 1\nNew hang 0 1 1\nOld contention 1 3 3\nOld hang 2 2 3'
	has "$(pick issue 'select(.block == "hang") | "\(.scenario) \(.message)"' <out)" \
		'Old hang: not checked in 1 of 3 runs: the trace has no Win32k'
	has "$(etw-diagnose --format table <exported)" 'hang: found in 2 of 2 runs that could be checked'
}

@test "a second pass replaces the first one's records, which stay if the tables are gone" {
	etw-diagnose <exported >once
	etw-diagnose -i once | cmp - once
	echo 'diagnose: {hang_ms: 9000}' >cfg.yaml
	lacks "$(etw-diagnose -c cfg.yaml <once | pick diagnosis .pattern)" hang
	find . -name Timeline.ndjson -delete
	etw-diagnose -i once | sort | cmp - <(sort once)
}

@test "a timeline that was changed is a warning, and its run counts as not checked" {
	echo >>"$(find . -name Timeline.ndjson -path '*Old/Run2*')"
	etw-diagnose <exported >out 2>stderr
	has "$(<stderr)" Timeline.ndjson
	same "$(pick diagnosis_count 'select(.scenario == "Old" and .pattern == "hang") | [.found, .checked, .runs]' <out)" '[1,1,3]'
}

@test "wpaexporter's tables cannot be checked, and tables alone get no record" {
	jq -c 'if .engine then .engine = "wpa" | del(.timeline) else . end' exported | etw-diagnose >out
	has "$(pick issue 'select(.kind == "not_checked").message' <out)" 'wpaexporter made its tables'
	same "$(pick diagnosis_count .checked <out | sort -u)" 0
	jq -c 'select(.kind == "csv") | del(.engine)' exported >tables
	etw-diagnose -i tables | cmp - tables
}

@test "the files of one recording are diagnosed together, and the command names them all" {
	gen-waits one/kernel.etl 10 <<<$'process 100 app.exe\nthread 100 101\nrun 0 101 5 9 6'
	gen-script one/dns.etl <<-END
		1000 DNS-Client 3006 wstr:far.example u32:1 u64:0 wstr: u32:0 u32:0 u32:0 u32:0
		3000 DNS-Client 3008 wstr:far.example u32:1 u64:0 u32:1460 wstr:
	END
	etw-diagnose -q --merge one/kernel.etl one/dns.etl | pick diagnosis . >alone
	has "$(<alone)" 'app.exe waited 2 s to resolve far.example, from 1,000 to 3,000 ms, and it timed out'
	etw-find -q --merge one/kernel.etl one/dns.etl | etw-export -q | etw-diagnose | pick diagnosis . >staged
	for finding in alone staged; do
		has "$(eval "$(jq -r .next $finding)" | pick span '"\(.process) \(.name)"')" 'app.exe far.example'
	done
}
