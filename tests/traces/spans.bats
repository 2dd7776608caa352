# etw-dump --spans: each kind on events whose times are known, and the options.
load ../helpers

APP=55555555-0000-0000-0000-000000000005
A=aaaaaaaa-0000-0000-0000-000000000001
B=bbbbbbbb-0000-0000-0000-000000000002

# spans [OPTION...]: "NAME START END" of each span of t.etl.
spans() {
	etw-dump -q --spans "$@" t.etl | pick span '"\(.name) \(.start_ms) \(.end_ms)"' | paste -sd'|'
}

# field FILTER [OPTION...]
field() {
	etw-dump -q --spans "${@:2}" t.etl | pick span "$1" | paste -sd' '
}

@test "a thread's overlapping delays are one hang, and other threads' stay apart" {
	gen-script t.etl <<-END
		process 100 4 app.exe
		2000 Win32k 38 keywords=0x40000 u32:0 u32:500
		2001 Win32k 37 keywords=0x40000 u32:0 u32:400
		2100 Win32k 38 keywords=0x40000 tid=102 u32:0 u32:300
		4000 Win32k 38 keywords=0x40000 u32:0 u32:250
		5000 Win32k 38 keywords=0x40000 u32:0 u32:250
		5100 Win32k 37 keywords=0x40000 u32:0 u32:1200
		7000 Win32k 37 keywords=0x40000 u32:0 u32:200
	END
	same "$(spans)" 'MsgCheck Delay 1500 2001|MsgCheck Delay 1800 2100|MsgCheck Delay 3750 5100|Input Delay 6800 7000'
	same "$(field '[.kind, .process, .pid, .tid, .duration_ms]' --tid 102)" '["hang","app.exe",100,102,300]'
	same "$(spans --range 4 4.5)" 'MsgCheck Delay 3750 5100'
}

@test "hangs stay merged in a trace with thousands of them" {
	gen-script t.etl <<-END
		seconds 6000
		1000 Win32k 38 keywords=0x40000 count=5000 every=1000 u32:0 u32:300
		1001 Win32k 37 keywords=0x40000 count=5000 every=1000 u32:0 u32:300
		1500 Win32k 38 keywords=0x40000 tid=102 u32:0 u32:300
	END
	same "$(etw-dump --spans --tid 101 t.etl | jq -sc '[length, (map(.duration_ms) | unique)]')" '[5000,[301]]'
}

@test "collections have PerfView's pauses, also within a background one" {
	gen-script t.etl <<-END
		100 DotNETRuntime 9 v=1 u32:1
		101 DotNETRuntime 8 v=1
		102 DotNETRuntime 1 v=1 u32:7 u32:2 u32:4 u32:1
		103 DotNETRuntime 1 v=1 u32:8 u32:1 u32:0 u32:0
		103 DotNETRuntime 1 v=2 u32:8 u32:1 u32:0 u32:0
		104 DotNETRuntime 204 v=3 count=2 u656:0 u32:2 u640:1000 u640:500
		105 DotNETRuntime 2 v=1 u32:8 u32:1
		106 DotNETRuntime 4 v=2 u128:1 u128:20 u128:300 u128:4000 u240:0 u128:50000
		110 DotNETRuntime 3 v=1
		200 DotNETRuntime 9 v=1 tid=102 u32:6
		220 DotNETRuntime 3 v=1 tid=102
		300 DotNETRuntime 2 v=1 tid=102 u32:7 u32:2
		400 DotNETRuntime 9 v=1 u32:4
		450 DotNETRuntime 3 v=1
	END
	same "$(spans)" 'Gen 2 102 300|Gen 1 103 105'
	same "$(field .fields --name 'Gen 2')" '{"number":7,"generation":2,"reason":"AllocLarge","gc_kind":"background","pause_ms":21}'
	same "$(field '.fields | [.pause_ms, .heap_before_bytes, .heap_after_bytes]' --name 'Gen 1')" '[7,3000,54321]'
}

@test "a collection that the trace cuts is open, and has no pause" {
	gen-script t.etl <<-END
		10 DotNETRuntime 2 v=1 u32:3 u32:0
		11 DotNETRuntime 3 v=1
		9000 DotNETRuntime 9 v=1 u32:1
		9001 DotNETRuntime 1 v=1 u32:4 u32:1 u32:1 u32:0
	END
	same "$(spans)" 'Gen 0 null 10|Gen 1 9001 null'
	same "$(field '[.open, .duration_ms, .fields.number, .fields.pause_ms]')" '[true,null,3,null] [true,null,4,null]'
}

@test "processes that start or end, marks and boot phases are spans" {
	gen-script t.etl <<-END
		process 100 4 always.exe
		process 200 100 whole.exe 1000 3000
		process 300 100 late.exe 4000 -
		process 400 100 early.exe - 500
		mark 2000 halfway
	END
	same "$(spans)" 'early.exe null 500|whole.exe 1000 3000|halfway 2000 2000|late.exe 4000 null'
	same "$(spans --top 2)" 'whole.exe 1000 3000|halfway 2000 2000'
	same "$(spans --range 3.5 9)" 'late.exe 4000 null'
	same "$(spans --pid 200)" 'whole.exe 1000 3000'
	same "$(field .kind --kind 'm*,hang')" mark
	gen-etl boot t.etl
	same "$(field .duration_ms --kind boot_phase)" '2000 3000 4000 1000 13000'
}

@test "requests pair by id, take their URL from either event, and belong to who answered" {
	gen-script t.etl <<-END
		process 100 4 w3wp.exe
		5 HttpService 12 u64:9 u16:200
		10 HttpService 1 pid=4 related=$A u64:1 u64:0
		11 HttpService 1 pid=4 related=$B u64:2 u64:0
		12 HttpService 2 pid=4 activity=$B ptr:0 u32:4 wstr:http://h/b
		13 HttpService 3 pid=4 ptr:0 u64:1 u32:1 wstr:pool wstr:http://h/a?q=1
		14 HttpService 16 pid=4 activity=$B ptr:0 u32:1 u32:99
		15 HttpService 4 u64:1 u64:0 u16:404 astr:POST
		17 HttpService 10 pid=0 u64:1 u16:404
		20 HttpService 1 pid=4 u64:1 u64:0
		30 HttpService 1 pid=4 u64:1 u64:0
		31 HttpService 12 u64:1 u16:200
	END
	same "$(spans)" '(no URL) null 5|http://h/a 10 17|http://h/b 11 14|(no URL) 20 null|(no URL) 30 31'
	same "$(field '[.process, .fields]' --name '*/a')" '["w3wp.exe",{"url":"http://h/a?q=1","verb":"POST","status":404}]'
	same "$(field .fields.from_cache --name '*/b')" true
}

@test "calls pair by activity, else innermost first on their thread, and each side apart" {
	gen-script t.etl <<-END
		10 RPC 5 guid:$APP u32:1 u32:3 wstr: wstr:lsapolicy
		11 RPC 6 guid:$APP u32:2
		12 RPC 5 guid:$APP u32:3
		13 RPC 7 u32:5
		14 RPC 7 u32:0
		15 RPC 8 u32:0
		20 RPC 5 activity=$A guid:$APP u32:4
		21 RPC 5 activity=$B guid:$APP u32:5
		22 RPC 7 activity=$A tid=102 u32:0
	END
	same "$(spans | sed "s/$APP//g")" 'client :1 10 14|server :2 11 15|client :3 12 13|client :4 20 22|client :5 21 null'
	same "$(field '.fields | [.endpoint, .status]' --range 0.012 0.013)" '["lsapolicy",0] [null,0] [null,5]'
	has "$(etw-dump --spans t.etl 2>&1)" 'unverified: rpc spans'
}

@test "any start pairs with its stop: by activity, by thread, or as the only one of its process" {
	gen-script t.etl <<-END
		10 $APP 0 opcode=1 name=Load activity=$A
		11 $APP 0 opcode=1 name=Load activity=$B
		12 $APP 0 opcode=2 name=Load activity=$A tid=102
		13 $APP 0 opcode=2 name=Load activity=$APP
		20 $APP 0 opcode=1 name=Parse_Start
		21 $APP 0 opcode=1 name=Parse_Start
		22 $APP 0 opcode=2 name=Parse_Stop tid=102
		23 $APP 0 opcode=2 name=Parse_Stop
		24 $APP 0 opcode=2 name=Parse_Stop tid=102
		30 $APP 0 opcode=1 name=AutoStart
		31 $APP 0 opcode=2 name=AutoStart
		40 $APP 7 opcode=1 u8:1
		41 $APP 8 opcode=2 u8:2
		50 RPC 5 opcode=1
		51 DotNETRuntime 187 opcode=1
	END
	same "$(spans --kind activity | sed "s|$APP/||g")" \
		'Load 10 12|Load 11 null|Load null 13|Parse 20 24|Parse 21 23|Parse null 22|AutoStart 30 31|EventID(7) 40 41'
	same "$(field '.fields.paired_by // empty')" 'activity process thread thread thread'
	same "$(field '[.fields.start.hex, .fields.stop.hex]' --name '*(7)')" '["01","02"]'
	etw-dump --kind activity t.etl 2>&1 >/dev/null | empty
}

@test "a manifest names an activity and decodes its fields" {
	cat >app.man <<-END
		<instrumentationManifest><instrumentation><events><provider name="Shop" guid="{$APP}">
		<events><event value="3" task="Order" opcode="win:Start" template="T"/>
		<event value="9" task="Order" opcode="win:Stop"/></events>
		<templates><template tid="T"><data name="Cups" inType="win:UInt32"/></template></templates>
		</provider></events></instrumentation></instrumentationManifest>
	END
	printf '%s\n' "10 $APP 3 opcode=1 u32:2" "25 $APP 9 opcode=2" | gen-script t.etl
	same "$(field '[.name, .duration_ms, .fields.start.Cups]' --manifest app.man)" '["Shop/Order",15,2]'
}

@test "where many starts find no stop, the pairs are called doubtful" {
	printf '%s\n' "10 $APP 1 opcode=1 count=50 every=1" "70 $APP 2 opcode=2 count=5" | gen-script t.etl
	has "$(etw-dump --spans t.etl 2>&1 >/dev/null)" "45 of the 55 starts and stops of $APP/EventID(1) found no partner"
}

@test "starts that never stop do not crowd out the pairs that follow" {
	gen-script t.etl <<-END
		1 RPC 6 count=50010 every=0.01
		900 RPC 5 count=3 every=10
		905 RPC 7 count=3 every=10 u32:0
	END
	has "$(etw-dump -q --spans --format table t.etl | tr -s ' ')" 'rpc 3 0 5.000 5.000 900.000 100 client
rpc 50,010 50,010 - - 1.000 100 server'
}

@test "the table has count, median and longest by name, and with --top the longest spans" {
	for call in '10 11' '20 23' '30 40' '50 55'; do
		printf '%s\n' "${call% *} $APP 0 opcode=1 name=Work" "${call#* } $APP 0 opcode=2 name=Work"
	done >script
	echo "60 $APP 0 opcode=1 name=Work" | cat script - | gen-script t.etl
	same "$(etw-dump --spans --format table t.etl | tr -s ' ')" "kind count open median_ms longest_ms at_ms pid name
activity 5 1 4.000 10.000 30.000 100 $APP/Work"
	same "$(etw-dump --spans --top 2 --format table t.etl | awk 'NR > 1 { print $2, $4 }' | xargs)" '30.000 10.000 50.000 5.000'
	same "$(etw-dump --spans --format csv t.etl | cut -d, -f1,6-8 | sed -n '1p; $p' | xargs)" 'kind,start_ms,end_ms,duration_ms activity,60,,'
}

@test "spans that feed no metric do not lengthen the window, and show for the whole file" {
	gen-script t.etl <<-END
		process 100 4 app.exe
		12000 RPC 5
		12500 RPC 7 u32:0
		13000 HttpService 1 u64:1 u64:0
		14000 DotNETRuntime 2 v=1 u32:1 u32:0
	END
	same "$(etw-dump -q t.etl | pick run .duration_s)" 10
	same "$(field .kind)" 'rpc request gc'
}

@test "options that cannot take effect are refused, and finding nothing is said" {
	gen-script t.etl </dev/null
	has "$(exits 2 etw-dump --kind hangs t.etl 2>&1)" '--kind is hang, gc'
	has "$(exits 2 etw-dump --events --kind gc t.etl 2>&1)" '--kind'
	has "$(exits 2 etw-dump --spans --provider x t.etl 2>&1)" '--provider is for'
	has "$(etw-dump --spans t.etl 2>&1)" 'no such span'
}

@test "real traces: two hangs, 291 requests, and tasks without a schema" {
	need_samples
	same "$(etw-dump -q --kind hang "$ETW_SAMPLES/etl/slow-ppt.etl" | pick span '[.tid, (.start_ms, .end_ms | round)]' | xargs)" \
		'[5984,3503,4611] [5984,4861,6155]'
	same "$(etw-dump --spans "$ETW_SAMPLES/etl/HTTP_Server.etl" |
		jq -sc '[length, (map(.duration_ms) | (max * 1000 | round), min > 0), (map(.pid) | unique)]')" '[291,882,true,[4400]]'
	same "$(etw-dump --spans --name '*Task(123)' "$ETW_SAMPLES/etl/wintracecmd.etl" | jq -sc '[length, any(.open)]')" '[4998,false]'
}

@test "real traces: all 2,058 collections are TraceEvent's" {
	need_samples
	for name in gcevents GCAnalysisExamples net.4.5.x86 net.4.5.2.x64; do
		etw-dump -q --kind gc "$ETW_SAMPLES/etl/$name.etl" | jq -s --slurpfile known "$ETW_SAMPLES/expected/dotnet/$name.json" '
			INDEX("\(.pid) \(.fields.number)") as $ours
			| [$known[0].processes[] | . as $p | .gc.collections[]? | . as $c | $ours["\($p.pid) \($c[0])"]
				| select([.fields | .generation, .reason, .gc_kind, .heap_before_bytes, .heap_after_bytes]
					== [$c[1], $c[2], {N: "blocking", B: "background", F: "foreground"}[$c[3]],
						$p.gc_corrected.heap_before_bytes["\($c[0])"] // $c[8], $c[9]])
				| select([.start_ms - $c[4], .fields.pause_ms - $c[6], .duration_ms - $c[7] | fabs] | max < 0.0002)]
			| length, ($ours | length)'
	done >counts
	same "$(xargs <counts)" '2 2 742 742 1050 1050 264 264'
}

@test "real traces: gc_pause is the sum of the suspensions" {
	need_samples
	cp "$ETW_SAMPLES/etl/GCAnalysisExamples.etl" t.etl
	known=$(jq '[.processes[].suspended.ms] | add' "$ETW_SAMPLES/expected/dotnet/GCAnalysisExamples.json")
	near "$(etw-export -q t.etl | wpacsv-norm -q | pick sample 'select(.metric == "gc_pause").value' | jq -s add)" "$known" 0.001
}

@test "with --merge, a span of one file has its process's name from another" {
	echo 'process 100 4 app.exe' | gen-script kernel.etl
	printf '%s\n' 'session bare' '10 RPC 5' '12 RPC 7 u32:0' | gen-script user.etl
	has "$(exits 2 etw-dump --spans kernel.etl user.etl 2>&1)" --merge
	same "$(etw-dump --spans --merge kernel.etl user.etl 2>notes | pick span '[.process, .duration_ms]')" '["app.exe",2]'
	has "$(cat notes)" 'merged 2 files'
}
