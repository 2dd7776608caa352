load ../helpers
load ../stream/records

values() {
	pick stat '"\(.scenario) \(.entity) \(.values)"'
}

@test "PIDs are summed within a run, and runs are summarised in natural order" {
	{
		sample A Run10 app.exe 9 1
		sample A Run2 App.exe 1 1 && sample A Run2 APP.EXE 3 2
		sample A Run1 app.exe 2 7
	} | etw-agg >out
	# Mean 5, deviations -3, -1 and 4: the variance is 26 / 2.
	same "$(pick stat '[.entity, .runs, .values, .present, .mean, .median, .peak, .min, .unit]' <out)" \
		'["APP.EXE",["Run1","Run2","Run10"],[2,4,9],3,5,4,9,2,"ms"]'
	near "$(pick stat '.stddev * .stddev' <out)" 13
	pick sample . <out | empty
}

@test "a sample needs only metric, entity and value" {
	same "$(etw-agg <<<'{"type":"sample","metric":"m","entity":"e","value":1}' |
		pick stat '[.trace_type, .scenario, .runs, .stddev, .missing]')" '["General","default",["Run1"],null,"zero"]'
	run -1 etw-agg <<<'{"type":"sample","metric":"m","entity":"e","value":"1,5"}'
	has "$output" 'line 1: a sample'
}

@test "an absent entity is 0, a run that did not measure is left out, and never seen is no stat" {
	{
		sample A Run1 a 6 && sample A Run1 b 1
		sample A Run2 b 2
		coverage A Run3
		sample A Run4 a 5 1 disk_size
		sample B Run1 b 4
	} >in
	same "$(etw-agg in | jq -c 'select(.metric == "cpu_time")' | values)" $'A a [6,0,0]\nA b [1,2,0]\nB b [4]'
	same "$(etw-agg in | pick total 'select(.metric == "cpu_time") | .values' | xargs)" '[7,2,0] [4]'
	same "$(etw-agg in | pick stat 'select(.metric == "cpu_time") | .present' | xargs)" '1 2 1'
	same "$(etw-agg --missing skip in | jq -c 'select(.metric == "cpu_time")' | values)" $'A a [6]\nA b [1,2]\nB b [4]'
}

@test "reduce works on one PID's rows, and combine on PIDs and entities" {
	{
		sample A 1 a 10 1 working_set && sample A 1 a 30 1 working_set && sample A 1 a 5 2 working_set
		sample A 1 0 20 null cpu_util && sample A 1 1 50 null cpu_util
	} | etw-agg >out
	same "$(pick stat 'select(.metric == "working_set") | .mean' <out)" 35
	same "$(pick total '[.metric, .mean]' <out)" '["cpu_util",35]'
}

@test "a run that lacks a boot phase has no total, and memory in use leaves out the caches" {
	{
		for phase in 'Pre Session Init' 'Session Init' 'Winlogon Init' 'Explorer Init'; do
			sample A Run1 "$phase" 1 null boot_phases && sample A Run2 "$phase" 2 null boot_phases
		done
		sample A Run1 'Post Boot' 10 null boot_phases
		sample A Run1 Active 100 null ram_list && sample A Run1 Modified 5 null ram_list
		sample A Run1 Standby 900 null ram_list
	} | etw-agg >out
	same "$(pick total '[.metric, .runs, .values]' <out | xargs)" '[boot_phases,[Run1],[14]] [ram_list,[Run1],[105]]'
	same "$(pick stat 'select(.entity == "Post Boot") | .values' <out)" '[10]'
}

@test "runs with and without service data are not zero-filled with each other's svchost" {
	{
		service A Run1 1 Dhcp && sample A Run1 svchost.exe 3 1
		sample A Run2 svchost.exe 4 1
		service A Run3 1 Dhcp && sample A Run3 other.exe 5 2
	} | svc-resolve -q | etw-agg >out
	same "$(pick stat '"\(.entity) \(.runs) \(.values)"' <out | grep svchost)" \
		'svchost (Dhcp) ["Run1","Run3"] [3,0]
svchost.exe ["Run2"] [4]'
	same "$(pick total .values <out)" '[3,4,5]'
}

@test "a run that is measured twice, or a metric in two units, is an error and never a sum" {
	{ coverage A Run1 && sample A Run1 a 1; } >run1
	{ cat run1 run1 && sample A Run2 a 7; } >in
	run -1 --separate-stderr etw-agg in
	has "$stderr" 'General/A/Run1 measured cpu_time 2 times'
	same "$(values <<<"$output")" 'A a [7]'
	printf '{"type":"sample","metric":"m","entity":"e","value":1,"unit":"%s"}\n' ms s >in
	run -1 --separate-stderr etw-agg in
	has "$stderr" 'both ms and s'
	values <<<"$output" | empty
}

@test "--per-second divides what accumulates, and needs each run's length" {
	{ trace A Run1 4 && sample A Run1 a 10 && sample A Run1 a 10 1 commit && sample A Run1 a 10 1 ram_private; } >in
	same "$(etw-agg --per-second in | pick stat '[.mean, .unit]' | xargs)" '[2.5,ms/s] [10,MiB] [10,MiB]'
	run -1 etw-agg --per-second <<<"$(sample A Run1 a 10)"
	has "$output" "needs the run's length"
}

@test "runs that differ in length, processors, memory or engine raise warnings" {
	first=$(trace A Run1 100 '"cpus":8,"memory_mib":16000,"engine":"native"' && sample A Run1 a 1)
	{ echo "$first" && trace B Run1 106 '"cpus":4,"memory_mib":8000,"engine":"wpa"'; } | etw-agg -q >out
	same "$(pick issue '"\(.severity):\(.kind)"' <out | xargs)" \
		'warning:unequal_length warning:unequal_cpus warning:unequal_memory warning:unequal_engines'
	{ echo "$first" && trace B Run1 104 '"cpus":8,"memory_mib":16002,"engine":"native"'; } | etw-agg >out
	pick issue . <out | empty
}

@test "a stream of results goes through again unchanged" {
	{ coverage A Run1 && sample A Run1 a 1; } | etw-agg >once
	etw-agg --raw once | cmp - once
	[ ! -e etw-out ]
}

@test "--raw writes every sample, and --update keeps the other metrics" {
	{ sample A Run1 '=cmd,\"x\"\n' 1.5 7 && sample A Run1 a 2 8 ram_private; } | etw-agg --raw >/dev/null
	sample A Run1 a 3 8 ram_private | etw-agg --raw --update >/dev/null
	same "$(cat etw-out/_raw_all.csv)" "trace_type,scenario,run,block,metric,entity,pid,value,unit,csv_path
General,A,Run1,,cpu_time,\"'=cmd,\"\"x\"\"
\",7,1.5,,
General,A,Run1,,ram_private,a,8,3,,"
}

@test "--validate names each differing entity with a likely cause" {
	{ sample A Run1 '=a\n' 1 && sample A Run1 b 2 && sample A Run1 c 3 && sample A Run1 d 3; } >saved
	etw-agg --raw saved >/dev/null
	run -0 etw-agg --validate saved
	has "$(cat etw-out/_validate.log)" 'Mismatches: 0'
	{ sample A Run1 '=a\n' 1 && sample A Run1 b 2000 && sample A Run1 c 4 && sample A Run2 e 1; } >fresh
	run -1 etw-agg --validate fresh
	log=$(cat etw-out/_validate.log)
	has "$log" 'Mismatches: 4'
	has "$log" 'cpu_time b: saved 2, now 2000; likely cause: a unit'
	has "$log" 'cpu_time c: saved 3, now 4; likely cause: the table was edited'
	has "$log" 'cpu_time d: saved 3, now nothing; likely cause: the ignore list'
	has "$log" 'Run2 cpu_time e: saved nothing, now 1; likely cause: this run or metric was added'
}

@test "ETWView's _raw_all.csv is recognised as foreign" {
	mkdir etw-out
	printf 'scenario,run,process,value\nA,Run1,a,1\n' >etw-out/_raw_all.csv
	run -1 etw-agg --validate <<<"$(sample A Run1 a 1)"
	has "$output" 'ETWView or a spreadsheet wrote this file'
}

@test "a column without a unit is not averaged with one that was converted" {
	printf 'Process,Size (B)\na,1048576\n' >1.csv
	printf 'Process,Size\na,1048576\n' >2.csv
	for order in '1 2' '2 1'; do
		for n in $order; do wpacsv-norm --entity Process --value Size --run "$n" "$n.csv"; done >in
		run -1 etw-agg in
		has "$output" 'in both MiB and no unit'
	done
	same "$({ wpacsv-norm --entity Process --value Size 1.csv && sample default Run2 a 3 null size; } |
		etw-agg | pick stat .values)" '[1,3]'
}

@test "saved results that are joined to new samples get no second total of 0" {
	{ coverage A 1 && sample A 1 a 5; } | etw-agg >saved
	{ coverage B 1 && sample B 1 a 7 && coverage C 1; } | etw-agg saved - >out
	same "$(pick total '[.scenario, .mean]' <out | xargs)" '[A,5] [B,7] [C,0]'
}
