load ../helpers
load ../stream/records

values() {
	pick stat '"\(.scenario) \(.entity) \(.values)"'
}

# In B, new.exe appears and gone.exe leaves; the small ones double.
two_sides() {
	for run in 1 2 3; do
		sample A $run big.exe $((100 + run)) && sample B $run big.exe $((100 + run))
		sample A $run gone.exe 50 && sample B $run new.exe 60
		sample A $run s1.exe 10 && sample B $run s1.exe 20
		sample A $run s2.exe $run && sample B $run s2.exe $((2 * run))
	done
}

# many RUNS NAMES: the runs share app.exe, and that many names of 2 ms are spread over them.
many() {
	awk -v runs="$1" -v names="$2" 'function put(run, entity, value) {
		printf "{\"type\":\"sample\",\"scenario\":\"%s\",\"run\":\"%d\",\"metric\":\"cpu_time\",\"entity\":\"%s\",\"value\":%d}\n",
			run % 2 ? "B" : "A", run, entity, value
	}
	BEGIN {
		for (run = 0; run < runs; run++) put(run, "app.exe", 100 + run % 7)
		for (name = 0; name < names; name++) put(name % runs, "setup" name ".exe", 2)
	}'
}

entities() {
	jq -rs '[.[] | select(.type == "stat").entity] | unique | if length > 9 then length else join(" ") end'
}

@test "--max-entities keeps the same entities in every scenario, and the totals" {
	two_sides >in
	etw-agg --max-entities 3 in >out
	same "$(values <out)" 'A big.exe [101,102,103]
B big.exe [101,102,103]
A gone.exe [50,50,50]
B new.exe [60,60,60]
A (other) [11,12,13]
B (other) [22,24,26]'
	same "$(pick total .values <out | xargs)" '[162,164,166] [183,186,189]'
	same "$(pick issue '[.severity, .kind, .metric, .message]' <out)" \
		'["info","folded","cpu_time","General/cpu_time: (other) holds 2 names beyond --max-entities"]'
	same "$(etw-diff -b A out | pick change 'select(.entity) | "\(.entity) \(.verdict) \(.presence) \(.folded)"')" \
		$'(other) higher both true\nbig.exe same both null\ngone.exe lower gone null\nnew.exe higher new null'
	etw-agg in >plain
	etw-agg --max-entities 0 in | cmp - plain
	etw-agg --max-entities 5 in | cmp - plain
	tac in | etw-agg --max-entities 3 | cmp - out
}

@test "an entity's size counts the runs that lack it, and the run's length with --per-second" {
	{ sample A 1 once 50 && sample A 1 steady 20 && sample A 2 steady 20 && sample A 3 steady 20; } >in
	same "$(etw-agg --max-entities 1 in | values)" $'A steady [20,20,20]\nA (other) [50,0,0]'
	same "$(etw-agg --max-entities 1 --missing skip in | values)" $'A once [50]\nA (other) [20,20,20]'
	{ trace A 1 1 && trace A 2 10 && trace A 3 10; } >>in
	same "$(etw-agg -q --max-entities 1 --per-second in | values)" $'A once [50,0,0]\nA (other) [20,2,2]'
}

@test "maxima, means and peaks are folded as they are combined" {
	level() {
		printf '{"type":"sample","run":"1","metric":"commit","entity":"%s","value":%s,"times_ms":[0,500],"levels":[%s]}\n' "$@"
	}
	{
		sample A 1 a.sys 9 null dpc_isr_max && sample A 1 b.sys 5 null dpc_isr_max && sample A 1 c.sys 4 null dpc_isr_max
		sample A 1 0 90 null cpu_util && sample A 1 1 20 null cpu_util && sample A 1 2 10 null cpu_util
		sample A 2 0 90 null cpu_util && sample A 2 1 30 null cpu_util
		level big 100 100,100 && level early 30 30,1 && level late 20 2,20
	} >in
	others() {
		jq -r 'select(.entity == "(other)" or .type == "total") | "\(.metric) \(.values | tojson)"' | xargs
	}
	same "$(etw-agg --max-entities 1 in | others)" \
		'cpu_util [15,30] cpu_util [40,60] dpc_isr_max [5] commit [32] commit [132]'
	same "$(etw-agg --max-entities 1 --missing zero in | grep cpu_util | others)" 'cpu_util [15,15] cpu_util [40,40]'
}

@test "boot phases and the lists of memory are never folded" {
	{
		for name in Active Standby Free; do sample A 1 $name 5 null ram_list; done
		for name in 'Session Init' 'Post Boot'; do sample A 1 "$name" 5 null boot_phases; done
	} >in
	etw-agg in >plain
	etw-agg --max-entities 1 in | cmp - plain
}

@test "names of one run are folded from 100 runs and 1,001 such names on, and only with --fold" {
	many 100 1001 >in
	etw-agg --fold --raw -d folder in >out 2>said
	same "$(entities <out)" '(seen once) app.exe'
	# Run 0 has eleven of the names, and every other run ten.
	same "$(pick stat 'select(.folded) | [.scenario, .folded, .present, .peak, .min]' <out | xargs)" \
		'[A,1001,50,22,20] [B,1001,50,20,20]'
	has "$(cat said)" '(seen once) holds 1,001 names that occur in one run only; every sample stays in _raw_all.csv'
	same "$(grep -c ',setup' folder/_raw_all.csv)" 1001
	etw-agg --fold --validate -q -d folder in >/dev/null
	etw-agg in >plain
	same "$(grep '"total"' out)" "$(grep '"total"' plain)"
	same "$(entities <plain)" 1002
	etw-agg --fold --max-entities 0 in | cmp - plain
	same "$(etw-agg --fold --max-entities 1 in | entities)" '(other) app.exe'
	same "$(many 100 1000 | etw-agg --fold | entities)" 1001
	same "$(many 99 1001 | etw-agg --fold | entities)" 1002
}

@test "a gated entity is kept, whether an option or the config names it" {
	many 100 1010 >in
	kept() {
		etw-agg -q --fold "$@" in | entities
	}
	same "$(kept --fail-on cpu_time:SETUP7.exe)" '(seen once) app.exe setup7.exe'
	same "$(kept --fail-on 'Gen*/cpu_*:setup7.exe,cpu_time:setup8.exe')" '(seen once) app.exe setup7.exe setup8.exe'
	same "$(kept --fail-on Boot/cpu_time:setup7.exe --fail-on disk_size:setup8.exe --fail-on cpu_time)" '(seen once) app.exe'
	echo 'fail_on: ["cpu_time:setup9.exe"]' >cfg.yaml
	same "$(kept -c cfg.yaml --fail-on cpu_time:setup7.exe)" '(seen once) app.exe setup7.exe setup9.exe'
	two_sides | etw-agg --max-entities 1 --fail-on cpu_time:s1.exe >out
	run -3 etw-diff -b A --fail-on cpu_time:s1.exe out
	run -2 etw-agg --fail-on cpu_time in
	has "$output" 'etw-diff judges the gate'
}

@test "svchost (all) is left out if a host is folded, and a gate on it keeps them all" {
	for run in 1 2 3; do
		for side in A B; do
			sample $side $run 'svchost (Big)' 100 && sample $side $run tiny.exe 1
		done
		sample A $run 'svchost (Small)' 10 && sample B $run 'svchost (Small)' 40
	done >in
	same "$(etw-agg --max-entities 1 in | etw-diff -b A | pick change .entity | xargs)" 'null (other) svchost (Big)'
	same "$(etw-agg --max-entities 1 --fail-on 'cpu_time:svchost (all)' in | etw-diff -b A |
		pick change 'select(.combined) | [.baseline_mean, .mean]')" '[110,140]'
}

@test "an entity that is called (other) is ordinary, or else joins the fold" {
	{ sample A 1 '(Other)' 50 && sample A 1 a 9 && sample A 1 b 2; } >in
	same "$(etw-agg in | pick stat .folded | xargs)" 'null null null'
	same "$(etw-agg --max-entities 1 in | pick stat '[.entity, .mean, .folded]' | xargs)" '[a,9,null] [(other),52,2]'
}

@test "a scenario with nothing to fold is compared with one that has" {
	for run in 1 2 3; do
		sample A $run big 100 && sample B $run big 100 && sample B $run small 9 && sample B $run tiny 1
	done | etw-agg --max-entities 2 | etw-diff -b A >out
	same "$(pick change 'select(.entity) | "\(.entity) \(.delta)"' <out | xargs)" '(other) 1 big 0 small 9'
	pick issue 'select(.severity != "info")' <out | empty
}

@test "in results that were folded apart, an entity in one side's fold is neither new nor gone" {
	two_sides >in
	grep '"A"' in | etw-agg --max-entities 3 >a
	grep '"B"' in | etw-agg --max-entities 2 >b
	etw-diff -b A a b >out 2>said
	same "$(pick change .entity <out | xargs)" 'null big.exe'
	has "$(cat said)" "General/cpu_time was not folded alike in 'A' and 'B'"
	# A side that was not folded does show that new.exe is new.
	grep '"A"' in | etw-agg >a
	same "$(etw-diff -q -b A a b | pick change .entity | xargs)" 'null big.exe new.exe'
	run -0 etw-agg --max-entities 1 a
	has "$output" '--max-entities has no effect'
}

@test "rigs that were folded apart get no zeros for each other's entities" {
	on_rig() {
		jq -c --arg rig "$1" '.rig = $rig | .run += "@" + $rig' | etw-agg --max-entities 1
	}
	{ sample A 1 x 9 && sample A 1 y 5; } | on_rig left >one
	{ sample A 1 x 4 && sample A 1 y 8; } | on_rig right >two
	same "$(etw-rank one two | values | sort)" $'A (other) [5,4]\nA x [9]\nA y [8]'
}

@test "a pooled baseline has the fold too" {
	gen-history --builds 5 --metrics 1 --step-at 99 | etw-agg --max-entities 2 | etw-diff -q -b last:3 >out
	same "$(pick change 'select(.folded) | [.baseline_n, .n]' <out)" '[9,3]'
	pick issue 'select(.kind == "not_comparable")' <out | empty
}

@test "very many entities bring the advice to give --max-entities" {
	many 2 10000 >in
	has "$(etw-agg in 2>&1 >/dev/null)" 'General/cpu_time has 10,001 entities, which takes time and memory; --max-entities'
	etw-agg --max-entities 0 in 2>&1 >/dev/null | empty
}
