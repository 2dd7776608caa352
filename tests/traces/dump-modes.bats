# etw-dump's counts, filters and shares, and what it shows beside an event's fields.
load ../helpers

APP=55555555-0000-0000-0000-000000000005

# In 10 s: shell.exe starts make.exe, which starts two compilers. They use 1,000 ms in all.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	gen-script trace.etl <<-END
		process 100 4 shell.exe
		process 200 100 make.exe 1000 9000
		process 300 200 cc1.exe 2000 4000
		process 400 200 cc2.exe 3000 8000
		process 500 4 editor.exe
		run 0 201 1000 1050
		run 0 301 2000 2600
		run 1 401 3000 3100
		run 2 501 5000 5250
		mark 100 first
		mark 200 second
		1500 $APP 1 count=30
		2500 $APP 1 pid=500 tid=501 count=10
		9500 $APP 2 count=5
		2600 Kernel-Network 10 u32:500 u32:64
	END
}

counts() {
	etw-dump --stats "$@" trace.etl | pick event_count '"\(.name)=\(.count)"' | xargs
}

names() {
	etw-dump "$@" trace.etl | pick process .name | xargs
}

@test "--stats counts every record of the file, the commonest first" {
	etw-dump --stats trace.etl >stream
	same "$(pick event_count '[.provider, .name, .count, .per_second]' <stream | sed -n 1p)" "[\"$APP\",\"EventID(1)\",40,4]"
	total=$(etw-dump trace.etl | pick run .events)
	same "$(jq -s 'map(.count) | add' stream)" "$total"
	has "$(etw-dump --stats --format table trace.etl | tr -s ' ')" "40 4 $APP EventID(1)"
}

@test "--stats takes the filters of events, and a window of either length" {
	same "$(counts --provider '5555*')" 'EventID(1)=40 EventID(2)=5'
	same "$(counts --provider '5555*' --top 1)" 'EventID(1)=40'
	same "$(counts --name 'EventID(*)' --name Send --pid 500)" 'EventID(1)=10 TcpIp/Send=1'
	same "$(counts --provider '5555*' --range 2 3)" 'EventID(1)=10'
	same "$(counts --provider '5555*' --range 2 9.9)" 'EventID(1)=10 EventID(2)=5'
	same "$(counts --provider '5555*' --range 1.5 9)" 'EventID(1)=40'
	same "$(etw-dump --stats --provider '5555*' --range 2 4 trace.etl | pick event_count .per_second)" 5
}

@test "--stats tells apart TraceLogging events, which share an id" {
	gen-events trace.etl
	same "$(counts --provider Geometry --provider Shop --provider Warehouse)" 'ManifestData=2 Delivery=2 Shapes=1 Order/Start=1'
}

@test "a process's share is of the CPU time used, without Idle" {
	same "$(etw-dump --processes trace.etl | pick process .cpu_share | xargs)" '60 25 10 5 0 null'
	same "$(names --min-share 10)" 'cc1.exe editor.exe cc2.exe'
	has "$(etw-dump --tree --format table trace.etl)" $'\n    cc1.exe (300)  600 ms  60.0%\n'
}

@test "a pruned tree keeps the ancestors of what it shows" {
	same "$(etw-dump --tree --top 1 trace.etl | pick process '[.name, .depth]' | xargs)" '[shell.exe,0] [make.exe,1] [cc1.exe,2]'
	same "$(names --tree --min-share 20)" 'shell.exe make.exe cc1.exe editor.exe'
	same "$(names --tree --pid 200)" 'shell.exe make.exe cc1.exe cc2.exe'
	same "$(names --tree --pid 400)" 'shell.exe make.exe cc2.exe'
	same "$(names --tree --pid 100 --top 2)" 'shell.exe make.exe cc1.exe cc2.exe'
	same "$(names --tree --sort end)" 'shell.exe make.exe cc2.exe cc1.exe editor.exe Idle'
}

@test "--sort end puts the last to end first, and needs no CPU data" {
	same "$(names --sort end)" 'make.exe cc2.exe cc1.exe shell.exe editor.exe Idle'
	same "$(names --sort start)" 'shell.exe editor.exe make.exe cc1.exe cc2.exe Idle'
	printf 'process 100 4 quick.exe - 10\nprocess 200 4 slow.exe - 9000\n' | gen-script trace.etl
	same "$(names --sort end --top 1)" slow.exe
	has "$(etw-dump --sort end --format table trace.etl)" end_ms
	run -1 etw-dump --tree --min-share 1 trace.etl
	has "$output" 'wpr -start CPU'
}

@test "--pid and --top work in every mode" {
	same "$(names --processes --pid 300)" cc1.exe
	same "$(etw-dump --events --top 2 trace.etl | pick event .name | grep -c .)" 2
	events=$(etw-dump --pid 500 trace.etl | pick event .name | grep -c .)
	same "$(etw-dump --info --pid 500 --top 1 trace.etl | pick run '[.processes, .events, .marks[].name]')" "[1,$events,\"first\"]"
}

@test "an option that its mode cannot use is bad usage" {
	for options in '--stats --events' '--stats --limit 1' '--tree --name x' '--events --min-share 1' '--sort size' '--info --manifest m'; do
		# shellcheck disable=SC2086
		run -2 etw-dump $options trace.etl
	done
}

@test "--name takes an event's id, and its provider before it" {
	same "$(counts --name 'EventID(10)')" 'TcpIp/Send=1'
	same "$(counts --name Microsoft-Windows-Kernel-Network/TcpIp/Send)" 'TcpIp/Send=1'
}

@test "events show their activity ids and plain text" {
	gen-script trace.etl <<-END
		1 $APP 1 activity=aaaaaaaa-0000-0000-0000-00000000000a related=bbbbbbbb-0000-0000-0000-00000000000b
		2 $APP 0 text=1 wstr:はい
		3 $APP 2 "wstr:opened a.txt"
		4 $APP 3 "astr:frame done"
		5 $APP 4 u32:0x41424344 u32:0x45464748 u16:0
	END
	etw-dump --provider $APP trace.etl >stream
	same "$(pick event '[.activity_id, .related_activity_id]' <stream | sed -n 1,2p | xargs)" '[aaaaaaaa-0000-0000-0000-00000000000a,bbbbbbbb-0000-0000-0000-00000000000b] [null,null]'
	same "$(pick event .fields <stream | sed -n 2p)" '{"text":"はい"}'
	same "$(jq -sc 'map(.fields | [.text, has("hex")])[2:]' stream)" '[["opened a.txt",true],["frame done",true],[null,true]]'
	has "$(etw-dump --provider $APP --format table trace.etl)" '{} activity_id=aaaaaaaa-'
}

@test "events show whole stacks, from pieces, from keys and from their own items" {
	kernel=0xfffff80080000010
	gen-script trace.etl <<-END
		process 100 4 app.exe
		0.5 kernel 0x030a v=3 ptr:0x400000 ptr:0x1000 u32:100 u32:0 u32:0 u32:0 ptr:0 hex:00000000000000000000000000000000 wstr:C:\\app.exe
		0.9 $APP 4
		1 $APP 1
		1 $APP 2 tid=999
		1.1 kernel 0x1820 ms:1 u32:100 u32:101 ptr:$kernel
		2 kernel 0x1826 cpu=1 ms:0.9 u32:100 u32:101 ptr:77
		3 $APP 3 stack=0x400030,0x10
		4 kernel 0x1824 ptr:77 ptr:0x400010 ptr:0x400020
	END
	same "$(etw-dump --provider $APP trace.etl | pick event .stack | xargs)" "[app.exe+0x10,app.exe+0x20] [$kernel,app.exe+0x10,app.exe+0x20] null [app.exe+0x30,0x10]"
	has "$(etw-dump --provider $APP --format table trace.etl)" '{} stack: app.exe+0x30 < 0x10'
}

@test "real traces: counts by name equal those of the listed events, in any window" {
	need_samples
	for window in --whole '--range 1 2' '--range 0.5 9'; do
		# shellcheck disable=SC2086
		listed=$(etw-dump --events $window "$ETW_SAMPLES/etl/net.4.5.2.x64.etl" | cut -d '"' -f 10,14 | LC_ALL=C sort | uniq -c | sed 's/^ *//' | sort)
		# shellcheck disable=SC2086
		same "$(etw-dump --stats $window "$ETW_SAMPLES/etl/net.4.5.2.x64.etl" | pick event_count '"\(.count) \(.provider)\"\(.name)"' | sort)" "$listed"
	done
}

@test "real traces: PerfView's names find as many .NET events as PerfView counts" {
	need_samples
	for name in net.4.5.2.x64 gcevents gcrundownevents; do
		tr -d '\r' <"$ETW_SAMPLES/expected/$name.baseline.txt" | sed -nE 's,^COUNT (Microsoft-Windows-DotNETRuntime(Rundown)?/.*):,\1 ,p' >wanted
		[ -s wanted ]
		while read -r event count; do
			same "$event $(etw-dump -q --stats --name "$event" "$ETW_SAMPLES/etl/$name.etl" | jq -s 'map(.count) | add')" "$event $count"
		done <wanted
	done
	same "$(etw-dump --name GC/Start "$ETW_SAMPLES/etl/net.4.5.2.x64.etl" | pick event .name | grep -c .)" 528
}

@test "real traces: a request's parsing has the activity that its receipt relates to" {
	need_samples
	etw-dump --name RecvReq --name Parse "$ETW_SAMPLES/etl/HTTP_Server.etl" >stream
	same "$(jq -sc '(map(.related_activity_id // empty) | sort) as $related | [($related | length), $related == (map(select(.name | endswith("Parse")) | .activity_id) | sort)]' stream)" '[291,true]'
}

@test "real traces: the stacks of samples are as deep as those of TraceEvent" {
	need_samples
	gzip -dc "$ETW_SAMPLES/expected/net.4.5.2.x64.stacks.tsv.gz" |
		awk -F '\t' '$5 == 1 && $4 && (depth = split($6, frames, ",")) > 1 { print $2, $4, depth }' | sort >wanted
	etw-dump --name PerfInfo/Sample "$ETW_SAMPLES/etl/net.4.5.2.x64.etl" | grep '"stack"' |
		pick event '"\(.cpu) \(.tid) \(.stack | length)"' | sort >got
	[ "$(grep -c . wanted)" -gt 6000 ]
	comm -23 wanted got | empty
}
