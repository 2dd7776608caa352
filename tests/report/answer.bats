# The answer in the terminal, in the picture and in etw-diff --summary. Its page is in
# answer-browser.bats.
load ../helpers
load answer

export ETW_GNUPLOT=none

# The terminal's summary of the records on stdin, with single spaces and without its last line.
told() {
	etw-report "$@" | sed '$d' | tr -s ' '
}

brief() {
	etw-diff -q -b A --summary --format table | tr -s ' '
}

# builds METRIC ENTITY EXPRESSION: 30 builds, whose values jq works out from the build's number.
builds() {
	jq -nc --arg metric "$1" --arg entity "$2" 'range(1; 31) | ('"$3"') as $mean | . as $build | range(3) |
		{type: "sample", scenario: "b\($build)", run: "Run\(. + 1)", $metric, $entity, value: ($mean * (999 + .) / 1000)}'
}

@test "each resource counts once, boot time comes first, and a mover's change follows its name" {
	same "$(tuning | compared | told)" 'B is better than A on 3 of 3 main metrics, and worse on none.

Main metrics:
 Boot time Boot -10% better 30,000 to 27,000 ms led by Post Boot (-3,000 ms)
 CPU time Boot -20% better 1,000 to 800 ms led by scan.exe (-200 ms)
 General -50% better 1,000 to 500 ms led by scan.exe (-500 ms)
 Disk service time General -50% better 1,000 to 500 ms led by scan.exe (-500 ms)'
	has "$(sed -n 's/^<text[^>]*>\(.*\)<\/text>$/\1/p' etw-out/summary.svg | paste -sd'|' -)" \
		'and worse on none.|Boot|A|B|Boot time|30,000 ms|27,000 ms|−10%|better|CPU time|'
	same "$(tuning | etw-agg | brief | awk '/ \(ms\) / { print $1 }' | xargs)" \
		'Boot/boot_phases General/cpu_time Boot/cpu_time General/disk_service_time'
}

@test "a resource is worse if it is in any trace type, and any other total that got worse is named" {
	text=$({ both cpu_time a.exe 100 50 && TYPE=Boot both cpu_time a.exe 100 110; } | compared | told)
	has "$text" 'B is worse than A on 1 of 1 main metric, and better on none.'
	text=$({ both cpu_time a.exe 100 50 && both hard_faults b.exe 100 300; } | compared | told)
	has "$text" 'B is better than A on 1 of 1 main metric, and worse on none. 1 other total got worse.'
	has "$text" $'Other totals that got worse:\n Hard faults +200% worse 100 to 300 ms led by b.exe (+200 ms)'
	has "$({ both cpu_time a.exe 100 200 && both cpu_sampled a.exe 100 200 && both hard_faults b.exe 100 300; } | etw-agg | brief)" \
		'1 main metric is worse, and so is 1 other total'
}

@test "the config marks main metrics, and one in ETWView's manner needs no marks" {
	{ tuning && both frames game.exe 100 50; } >in
	mains() {
		echo "$1" >cfg.yaml
		compared -c cfg.yaml -d out in | told | sed -n 's/^ \(.*\) \(Boot\|General\) -.*/\1/p' | paste -sd'|' -
	}
	same "$(mains 'blocks: {b: {entity: list, metrics: {frames: Late, boot_phases: {aliases: [Duration], title: Boot}}}}')" \
		'Boot|CPU time|Disk service time|frames'
	same "$(mains 'blocks: {b: {metrics: {frames: {main_for: none}, disk_size: {total_title: Bytes}}}}')" \
		'Boot time|CPU time|Bytes'
	same "$(mains 'blocks: {b: {metrics: {frames: {main_for: disk}, disk_size: {main_rank: 0, title: Bytes}}}}')" \
		'Boot time|CPU time|Bytes'
	same "$(mains 'blocks: {b: {metrics: {frames: {main_for: disk}}}}')" 'Boot time|CPU time|frames'
	echo 'blocks: {b: {metrics: {frames: {main_for: gpu}}}}' >cfg.yaml
	run -2 etw-agg -c cfg.yaml in
	has "$output" startup
}

@test "a stream and the default config of the first release have main metrics too" {
	gunzip <"$ROOT/tests/released/1e9e0da/results/out/_records.ndjson.gz" | jq -c 'select(.type | IN("chart", "flame") | not)' >saved
	text=$(told -d out <saved)
	has "$text" ' of 4 main metrics'
	lacks "$text" 'CPU utilisation'
	gunzip <"$ROOT/tests/released/1e9e0da/cached/cfg_default.yaml.gz" >cfg.yaml
	has "$(tuning | compared -c cfg.yaml -d out | told)" $'3 of 3 main metrics, and worse on none.\n\nMain metrics:\n Boot time '
}

@test "neither a processor nor a page list is named as a cause, whatever the metric is called" {
	echo 'blocks: {b: {entity: processor, metrics: {busy: Utilization}}}' >cfg.yaml
	{ both cpu_util 1 10 10 && both cpu_util 2 10 30 && both busy 2 10 30 && both ram_list Active 100 200; } |
		etw-agg -c cfg.yaml -d out >stats
	text=$(etw-diff -b A stats | told)
	has "$text" 'worse than A on 3 of 3'
	lacks "$text" 'led by'
	lacks "$text" Active
	lacks "$(brief <stats)" Culprits
	{ builds busy 2 'if . > 15 then 30 else 10 end' && builds ram_list Active 'if . > 15 then 30 else 10 end'; } |
		etw-agg -c cfg.yaml -d out | etw-trend >shifts
	same "$(pick shift '[.metric, .entity, .movers]' <shifts | sort | xargs)" '[busy,null,[]] [ram_list,null,[]]'
}

@test "what only synthetic traces have tested is marked" {
	{ tuning && note unverified_table boot_phases 'unverified: only on synthetic traces' Boot; } | etw-agg -q >stats
	text=$(etw-diff -b A stats | told)
	has "$text" ' Boot time (unverified) Boot -10%'
	has "$text" ' CPU time Boot -20%'
	same "$(brief <stats | sed -n 's/ (unverified).*//p')" ' Boot/boot_phases (ms)'
}

@test "the mover of a worse total is etw-diff's culprit, and not a larger change that may be chance" {
	{
		both cpu_time steady.exe 1000 1400 && both cpu_time rest.exe 1000 1000
		both cpu_time noisy.exe 1000 1500 | jq -c 'if .scenario == "B" then .value += {Run1: -900, Run2: 0, Run3: 900}[.run] else . end'
		both cpu_time mirror.exe 1000 1000 | jq -c 'if .scenario == "B" then .value -= {Run1: -900, Run2: 0, Run3: 900}[.run] else . end'
	} | etw-agg >stats
	has "$(brief <stats)" 'In cpu_time: steady.exe +400 ms'
	has "$(etw-diff -b A stats | told)" '+23% worse 4,000 to 4,900 ms led by steady.exe (+400 ms)'
}

@test "an entity is named only if it matters beside its total" {
	export UNIT=MiB
	lacks "$({ both disk_size_by_file big.db 1000 1000 && both disk_size_by_file tiny.tmp 0.01 0.04; } | compared | told)" tiny
	has "$({ both disk_size_by_file big.db 1000 1000 && both disk_size_by_file log.tmp 10 40; } | compared | told)" \
		'The totals hide that log.tmp got worse'
	jq -nc '("A", "B") as $scenario | range(200) as $file | range(3) | {type: "sample", $scenario, run: "Run\(. + 1)",
		metric: "disk_size_by_file", entity: "file\($file)", unit: "MiB", value: ({A: 1, B: 2}[$scenario] + (. - 1) / 1000)}' >many
	text=$(compared many | told)
	has "$text" '+100% worse 200 to 400 MiB'
	lacks "$text" 'led by'
	same "$(jq -c 'select(.scenario == "A")' many | etw-agg | told)" \
		$'Disk bytes by file is 200 MiB.\n\nTop consumers:\n Disk bytes by file 200 MiB in all'
}

@test "folded entities are never blamed" {
	for i in 1 2 3 4 5 6; do both cpu_time small$i.exe 100 200; done >in
	both cpu_time big.exe 300 300 >>in
	etw-agg -q --max-entities 1 in >stats
	has "$(pick stat .entity <stats)" '(other)'
	text=$(etw-diff -b A stats | told)
	has "$text" '+67% worse'
	lacks "$text" '(other)'
	lacks "$(brief <stats)" '(other)'
	text=$(jq -c 'select(.scenario == "B")' in | etw-agg -q --max-entities 1 | told)
	has "$text" 'big.exe is first in CPU time, with 20% of the total.'
	lacks "$text" '(other)'
	{ builds cpu_time big.exe 300 && builds cpu_time small.exe 'if . > 15 then 200 else 100 end'; } |
		etw-agg -q --max-entities 1 | etw-trend >shifts
	same "$(pick shift '[.entity, .movers]' <shifts)" '[null,[]]'
}

@test "a tie for first is told as one" {
	first() {
		for row; do both process_starts "${row%:*}" "${row#*:}" 0; done | jq -c 'select(.scenario == "A")' | etw-agg | told | sed -n 1p
	}
	same "$(first a.exe:4 b.exe:4 c.exe:2)" 'a.exe and b.exe are tied for first in process starts, with 40% of the total each.'
	same "$(first a.exe:1 b.exe:1 c.exe:1 d.exe:1)" 'a.exe and 3 others are tied for first in process starts, with 25% of the total each.'
	same "$(first a.exe:3 b.exe:1)" 'a.exe is first in process starts, with 75% of the total.'
}

@test "the profile of a boot opens with its time" {
	has "$(tuning | jq -c 'select(.scenario == "A")' | etw-agg | told)" \
		$'Boot time is 30,000 ms, of which Post Boot takes 67%.\n\nTop consumers:\n Boot time Boot 30,000 ms in all'
}

@test "a boot time that is not known is not passed over" {
	text=$(tuning | jq -c 'select(.entity != "Post Boot" or .scenario == "A")' | compared | told)
	has "$text" $'2 of 2 main metrics, and worse on none.\nBoot time is not known for B, as none of its runs has every phase.'
}

@test "a fall of 12.5% is rounded alike by etw-trend and the report, however binary misses it" {
	for level in 0.8 2.4 5.6 8 8.8 13.6; do
		builds cpu_time app.exe "if . > 15 then $level * 0.875 else $level end" | etw-agg >stats
		has "$(etw-trend --format table stats)" '-13%'
		has "$(etw-trend stats | told)" 'CPU time fell 13% at b16'
	done
}

@test "a heap that grows in bytes and in objects is one drift" {
	text=$({ builds heap_size Shop.Order '100 + 2 * .' && builds heap_objects Shop.Order '1000 + 20 * .'; } | etw-agg | etw-trend | told)
	# From 102 to 160 is 56.9%.
	[[ $(sed -n 1p <<<"$text") =~ ^'.NET heap drifted up 5'[67]'% from b1 to b30, mostly in Shop.Order.'$ ]]
	same "$(grep -c 'a drift from' <<<"$text")" 1
}

@test "in a trend, boot time leads, and a bad latest build has its main metrics named" {
	text=$({
		builds cpu_time app.exe 'if . > 10 then 200 else 100 end'
		builds boot_phases 'Post Boot' 'if . > 20 then 150 else 100 end'
		for phase in "${EARLY_PHASES[@]}"; do builds boot_phases "$phase" 100; done
	} | etw-agg | etw-trend | told)
	has "$text" 'Boot time rose 10% at b21, mostly in Post Boot. CPU time rose 100% at b11'
	text=$(for metric in cpu_time hard_faults; do builds $metric app.exe 'if . == 30 then 150 else 100 end'; done |
		etw-agg | etw-diff -q -b previous | etw-trend | told)
	has "$text" 'and better on none. The one that got worse: CPU time +50%. Another total that got worse: Hard faults +50%.'
}

@test "a trend counts the runs that show a pattern, and does not list its builds" {
	text=$({
		builds cpu_time app.exe 100
		jq -nc 'range(1; 31) | {type: "diagnosis_count", trace_type: "General", scenario: "b\(.)", pattern: "hang",
			checked: 3, found: (if . > 26 then 2 else 0 end)}'
	} | etw-agg | etw-trend | told)
	has "$text" ' Hang 8 of 90 in 4 builds, from b27 to b30'
}
