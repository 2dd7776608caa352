# What etw-run says of traces themselves: diagnoses, timelines, hot modules and contents.
# shellcheck disable=SC2154
load ../helpers
load trace

setup() {
	need gnuplot
	cd "$BATS_TEST_TMPDIR" || return
}

# Without images, which take most of the time, and without the warning about them.
quietly() {
	ETW_GNUPLOT=none etw-run -q "$@"
}

@test "one trace leads with its diagnosis, on the terminal and on the page" {
	hung t.etl
	run -0 etw-run t.etl
	same "${lines[0]}" 'app.exe stopped responding.'
	for part in 'Thread 101' '1,000 to 3,000 ms' 'waiting (UserRequest)' 'thread 102' codec.dll inferred; do
		has "${lines[1]}" "$part"
		has "$(section diagnoses)" "$part"
	done
	has "${lines[2]}" 'To look closer: etw-stacks --tid 102'
	has "$(eval "${lines[2]#*: }" -q --format folded)" codec
	has "${lines[${#lines[@]} - 1]}" 'Report: '
	same "$(sections)" 'diagnoses timeline modules flames totals consumers metrics runs problems'
	has "$(section diagnoses)" 'Nothing else found: no sign of lock contention'
	has "$(section diagnoses)" 'Not checked for paging'
	has "$(section diagnoses)" 'wpr -start GeneralProfile'
	lacks "$(section problems)" 'not checked'
	has "$(section modules)" 'app.exe 2,000 ms codec 1,500 ms paint 500 ms'
}

@test "nothing found is said, with how much could not be checked" {
	calm t.etl
	run -0 etw-run t.etl
	has "${lines[0]}" 'app.exe is first in CPU time'
	has "${lines[1]}" 'No sign of hangs, lock contention'
	has "${lines[1]}" 'other patterns could not be checked.'
	has "$(section diagnoses)" 'Nothing found: no sign of hangs'
}

@test "--report, a second run, and a run whose trace is gone show the same" {
	hung traces/t.etl
	quietly traces
	cp etw-out/report.html first
	section timeline >drawn
	quietly --report
	cmp first etw-out/report.html
	quietly traces
	cmp first etw-out/report.html
	rm traces/t.etl
	run -0 etw-run traces
	has "$output" 'Thread 101'
	lacks "$output" 'To look closer'
	same "$(section timeline)" "$(cat drawn)"
	has "$(section modules)" 'codec 1,500 ms'
	same "$(grep 'class="flame"' etw-out/report.html)" "$(grep 'class="flame"' first)"
}

@test "the flame graphs of another window do not outlive their trace" {
	hung traces/t.etl
	quietly traces
	cp -R etw-out/stacks kept
	quietly --no-stacks --range 0 2 traces
	cp -R kept/. etw-out/stacks
	rm traces/t.etl
	quietly --range 0 2 traces
	lacks "$(sections)" flames
}

@test "a second run opens no trace" {
	need strace
	plain_build_only
	hung one/t.etl
	two_scenarios many
	for study in one many; do
		quietly -d $study.out $study
		strace -f -o calls -e trace=open,openat etw-run -q -d $study.out $study
		has "$(cat calls)" Timeline.ndjson
		lacks "$(cat calls)" '.etl"'
	done
}

@test "--no-stacks leaves the flame graphs out, and a window holds for all the rest" {
	hung t.etl
	quietly --range 2 2.75 t.etl
	same "$(pick flame '.modules | map_values(. / 10 | round)' <etw-out/_records.ndjson)" '{"codec":50,"paint":25}'
	quietly --no-stacks t.etl
	same "$(sections)" 'diagnoses timeline code totals consumers metrics runs problems'
	find etw-out -name 'app.exe.svg' | empty
}

@test "a trace without samples, or without their stacks, raises no warning unless they are asked for" {
	gen-script none.etl <<<$'process 100 4 app.exe\nrun 0 101 100 200'
	gen-stacks bare.etl <<<$'process 100 app.exe\nsamples 10 3 101 0x401110'
	for trace in none.etl bare.etl; do
		run -0 etw-run $trace
		lacks "$output" warning
	done
	run -0 etw-run --stacks bare.etl
	has "$output" 'warning: '"$PWD"'/bare.etl: its samples have no stacks'
}

@test "a comparison counts the runs that show a pattern, and draws a run of each scenario" {
	two_scenarios traces
	run -0 --separate-stderr etw-run -b Old traces
	has "$(tr -s ' \n' ' ' <<<"$output")" 'Hang 2 of 3 Old 0 of 2 New'
	has "$(section diagnoses)" 'Scenario Hang Old 2 of 3 New 0 of 2 2 diagnoses'
	has "$(cat etw-out/report.html)" 'href="#diagnoses">Hang in 2 runs'
	has "$(section timeline)" 'A typical run of each scenario'
	same "$(pick track .scenario <etw-out/_records.ndjson | sort -u | xargs)" 'New Old'
	has "$(section totals)" 'CPU time'
	same "$(sections | cut -d' ' -f1)" totals
	has "$(sections)" 'diagnoses timeline metrics runs'
	quietly -b Old --stacks traces
	has "$(sections)" 'metrics modules flames'
	rm traces/*/*.etl
	run -0 etw-run -b Old --stacks traces
	has "$(sections)" 'diagnoses timeline metrics modules flames'
	lacks "$output" 'there are no flame graphs'
}

@test "a comparison says of which scenarios lesser findings are left out" {
	for scenario in 1 2 3 4; do
		{
			echo 'process 10 app.exe'
			for tid in $(seq 12 $((14 + scenario))); do
				printf '%s\n' "thread 10 $tid" "hang $tid 1000 ${tid}99"
			done
		} | gen-waits "traces/S$scenario/Run1.etl" 10
	done
	run -0 etw-run -b S1 traces
	has "$(section diagnoses)" 'S1 , hang: 1 lesser finding is left out'
	has "$(section diagnoses)" 'S3 , hang: 3 lesser findings are left out'
	has "$(section diagnoses)" '1 more such notice is in _records.ndjson.'
}

@test "the timeline of more than three scenarios is folded" {
	for name in a b c d; do calm $name.etl; done
	quietly a.etl b.etl c.etl
	lacks "$(section timeline)" '3 scenarios'
	quietly a.etl b.etl c.etl d.etl
	has "$(cat etw-out/report.html)" '<details class="fold"><summary>General <span class="quiet">4 scenarios'
}

@test "a study of tables alone hears nothing of traces" {
	printf 'Process,Size (B)\na.exe (1),5\n' >Disk_Usage.csv
	run -0 etw-run Disk_Usage.csv
	lacks "$output" warning
	same "$(sections)" 'totals consumers metrics runs problems'
	jq -r 'select(.tool // "" | test("diagnose|timeline|stacks")) // select(.type | test("diagnosis|track|flame"))' \
		etw-out/_records.ndjson | empty
}

@test "a trace without figures gets a report of its spans and events" {
	requests t.etl
	run -0 etw-run t.etl
	same "${lines[0]}" 't holds 10 events, and no figure to rank.'
	has "$(tr -s ' ' <<<"$output")" '3 request 6 ms http://h/a'
	has "$(tr -s ' ' <<<"$output")" '3 Microsoft-Windows-HttpService HTTPRequestTraceTask/RecvReq'
	lacks "$output" warning
	has "$(section contents)" 'http://h/a request 3 2 6'
	has "$(section contents)" 'Microsoft-Windows-HttpService HTTPRequestTraceTask/Deliver 3'
	same "$(sections)" 'contents diagnoses totals metrics runs problems'
	has "$(section diagnoses)" 'Not checked for any pattern'
	lacks "$(section diagnoses)" 'Nothing found'
}

@test "the events outside the window are counted apart" {
	app=66666666-0000-0000-0000-000000000006
	printf '%s\n' 'session bare' "10 $app 1 count=3" 'mark 100 Wpr_Initiated_Rundown' \
		"200 $app 2 count=1200" | gen-script t.etl
	run -0 etw-run t.etl
	same "${lines[0]}" 't holds 5 events in its window, and no figure to rank.'
	has "$output" '1,200 more events lie outside the window'
	has "$(section contents)" '1,200 more events lie outside the window'
	run -0 etw-run --whole t.etl
	same "${lines[0]}" 't holds 1,205 events, and no figure to rank.'
	lacks "$output" outside
}

@test "spans that may be wrongly paired are marked, on the terminal and on the page" {
	app=66666666-0000-0000-0000-000000000006
	gen-script t.etl <<-END
		session bare
		10 $app 1 opcode=1 count=50 every=1
		70 $app 2 opcode=2 count=5
		80 $app 0 opcode=1 name=Work
		82 $app 0 opcode=2 name=Work
	END
	run -0 etw-run t.etl
	same "$(pick span_count '[.count, .doubtful]' <etw-out/_records.ndjson | xargs)" '[50,true] [1,false]'
	same "$(grep -c 'may be wrongly paired' <<<"$output")" 1
	has "$(section contents)" 'EventID(1) activity doubtful 45 without'
	lacks "$(section contents)" 'Work activity doubtful'
}

@test "events beyond the 200 commonest names are added up, and spans that are left out are said" {
	{
		echo 'session bare'
		for id in $(seq 205); do
			echo "$id 66666666-0000-0000-0000-000000000006 $id count=2"
		done
		for id in $(seq 103); do
			echo "${id}0 HttpService 1 u64:$id u64:0"
			echo "${id}1 HttpService 3 ptr:0 u64:$id u32:1 wstr:pool wstr:http://h/$id"
			echo "${id}2 HttpService 12 u64:$id u16:200"
		done
	} | sort -n | gen-script t.etl
	run -0 etw-run t.etl
	same "${lines[0]}" 't holds 720 events, and no figure to rank.'
	has "$(section contents)" ') 2 (other) 17'
	has "$(section contents)" "count 100 of the trace&#39;s 103 request spans"
}

@test "--merge and --manifest reach their tools, and the runs say which files were joined" {
	gen-script a.etl <<<$'session bare\n500 66666666-0000-0000-0000-000000000006 1 count=4 u64:1'
	requests b.etl
	run -0 etw-run --merge --manifest "$ROOT/tests/data/shop.man" a.etl b.etl
	has "$(section contents)" 'Till Paid 4'
	has "$(section contents)" 'http://h/a request 3'
	has "$(section runs)" 'merged 2 files as one recording: a.etl, b.etl'
	grep -v '"joined"' etw-out/_records.ndjson >records
	etw-report -q records
	has "$(section runs)" 'a.etl + b.etl'
}

@test "the flame graphs of a recording take the images from one file and the samples from another" {
	gen-waits images.etl 10 <<<$'process 100 app.exe\nthread 100 101\nimage 100 0x400000 C:\\main.exe'
	gen-waits samples.etl 10 <<<'samples 0 101 900 1000 0x400020,0x400010'
	quietly --merge images.etl samples.etl
	has "$(section modules)" 'app.exe 100 ms main 100 ms'
}

@test "what was not recorded is told briefly, and no one message stands for all" {
	requests t.etl
	quietly t.etl
	[[ $(section totals) =~ 'so unknown: '([^,]+,\ ){5}[^,]+' and '[0-9]+' more' ]]
	has "$(section totals)" 'Network bytes sent, Network bytes received the trace has no network events'
	[[ $(section problems) =~ 'not recorded '[0-9]+' metrics: '([^,]+,\ ){3}[^,]+' and '[0-9]+' more' ]]
	same "$(section problems | grep -o 'no network events' | grep -c .)" 1
	lacks "$(section problems)" Run1
}

@test "the summary shows both directions of the network, the larger first, and marks what is unverified" {
	for row in net_sent:1 net_received:9 disk_size:4 disk_size_by_disk:4 working_set:2; do
		printf '{"type":"sample","metric":"%s","entity":"a.exe","value":%s,"unit":"MiB"}\n' "${row%:*}" "${row#*:}"
	done >samples
	run -0 etw-report < <(grep net_ samples | etw-agg)
	has "${lines[0]}" 'first in network bytes received'
	has "$(tr -s ' \n' ' ' <<<"$output")" 'received 9 MiB 100% a.exe Network bytes sent 1 MiB'
	lacks "$(grep disk_ samples | etw-agg | etw-report)" 'by disk'
	has "$(grep by_disk samples | etw-agg | etw-report)" 'by disk'
	echo '{"type":"issue","severity":"info","kind":"unverified_table","message":"m","trace_type":"General","metric":"net_sent"}' >>samples
	has "$(grep net_ samples | etw-agg | etw-report)" 'Network bytes sent (unverified)'
}

@test "diagnoses come in their order, with their marks, and bad ones are errors" {
	{
		echo '{"type":"run","duration_s":10}'
		for rank in 7 6 5 4 3 2 1; do
			echo '{"type":"diagnosis","pattern":"memory_growth","entity":"p'$rank'.exe","rank":'$rank',"unverified":true,"message":"m'$rank'\u001b[2J","evidence":{"growth_mib":5,"name":"x"}}'
		done
	} >records
	run -0 etw-report records
	same "${lines[0]}" 'p1.exe grew steadily in memory.'
	has "${lines[1]}" 'Memory growth (unverified): m1'
	lacks "$output" $'\033'
	same "${lines[6]}" '  The report has 2 more.'
	has "$(section diagnoses)" 'Memory growth: p1.exe unverified'
	has "$(section diagnoses)" 'growth 5 MiB 4 more diagnoses: Memory growth Memory growth: p4.exe'
	has "$(sed 's/p1.exe/paged pool/' records | etw-report)" 'The paged pool grew steadily.'
	for bad in '"diagnosis","pattern":"hang"' '"diagnosis_count","pattern":"hang","found":2,"checked":1' \
		'"span_count","kind":"rpc"' '"event_count","run":"Run1","name":"x"'; do
		run -1 etw-report records - <<<"{\"type\":$bad}"
		has "$output" ' needs '
	done
}

@test "real traces: the hang of slow-ppt, and what is in those without figures" {
	need_samples
	run -0 etw-run "$ETW_SAMPLES/etl/slow-ppt.etl"
	for part in 'Thread 5984' 'waiting (UserRequest)' 'thread 3308' WindowsCodecs GdiPlus inferred; do
		has "${lines[1]}" "$part"
	done
	# TraceEvent's stacks, by their innermost module.
	wanted=$(gzip -dc "$ETW_SAMPLES/expected/slow-ppt.stacks.tsv.gz" | awk -F'\t' '$3 == 5100 {
		depth = split($7, frames, ";"); sub(/\+.*/, "", frames[depth]); samples[frames[depth]]++ }
		END { for (module in samples) print samples[module], module }' | sort -rn | sed -n 1,6p)
	same "$(pick flame 'select(.pid == 5100) | .modules | to_entries[] | "\(.value + 0) \(.key)"' <etw-out/_records.ndjson |
		sort -rn | sed -n 1,6p)" "$wanted"
	run -0 etw-run "$ETW_SAMPLES/etl/HTTP_Server.etl"
	same "$(jq -sc 'map(select(.type == "span_count")) | [(map(.count) | add), (map(.longest_ms) | max * 1000 | round)]' etw-out/_records.ndjson)" '[291,882]'
	while read -r trace part; do
		run -0 etw-run "$ETW_SAMPLES/$trace"
		has "$output" "$part"
		has "$(section contents)" "$part"
	done <<-END
		etl/primitive-types.etl PrimitiveTypesTest
		partial/wppemitter-sample.etl Message(10)
		etl/ShutdownPerfDiagLogger.etl Image/Unload
	END
	run -0 etw-run "$ETW_SAMPLES/sessions/diaghub.zip"
	has "$output" 'locProject.exe is first in .NET JIT compilation time'
	has "$(section runs)" 'merged 4 files as one recording'
}
