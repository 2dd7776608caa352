# Trace-Watch, with synthetic traces and a fast clock.
# shellcheck disable=SC2016
load ../helpers
load machine

# segments CASES: wpr's Nth trace is the synthetic segment N. CASES is the body of a `case` on
# start:N and stop:N, which may set the generator's options or do harm.
segments() {
	touch machine/fast-clock
	echo -1 >machine/started # the first start is a trial
	cat >machine/on-start <<-END
		#!/bin/bash
		cd "\$MACHINE"
		n=\$(cat started) options=''
		[ \$# = 1 ] || echo \$((++n)) >started
		kill_watch() { kill -9 \$(ps -o ppid= -p \$PPID); }
		case \$(basename "\$0" | cut -c4-):\$n in $1 esac
		[ \$# = 0 ] || [ -e "\$1" ] || gen-segment --leak 512 \$options \$n "\$1"
		find "$OUT/Watch/"{streams,traces} -type f -exec cat {} + 2>/dev/null | wc -c >>sizes
	END
	chmod +x machine/on-start
	ln -sf on-start machine/on-stop
}

watch() {
	pwsh -NoProfile -File scripts/Trace-Watch.ps1 "$@"
}

start_watch() {
	trace Watch -Rig pc1 -MinFreeGB 0 "$@"
}

kept() {
	jq -r '.Findings[] | "\(.Pattern) \(.Entity) \(.Severity)"' "$OUT"/Watch/traces/pc1_*Z/segment.json | xargs -d '\n'
}

count_of() {
	find "$OUT/Watch" -name "$1" | wc -l | xargs
}

@test "50 segments: killed and resumed, within the budget, with the rare trace kept and a slow leak in the trend" {
	# app2.exe hangs in every fifth segment, worst in the 10th, and app3.exe only in the 3rd.
	segments 'start:21) kill_watch ;; stop:3) options="--hang 300 --hung 3" ;;
		stop:10) options="--hang 9000" ;; stop:*[05]) options="--hang $((1000 + n))" ;;'
	gen-segment 1 sample.etl
	budget=$(($(wc -c <sample.etl) * 7 / 2 + 50 * 30000))
	start_watch -Segments 50 -BudgetGB "$(jq -n "$budget / 1073741824")"
	[ -e machine/recording-EtwpipeWatch ]
	same "$(jq -c '[.Trigger[0].AtStartup, .Trigger[1].EveryMinutes + 0, .Principal.LogonType]' machine/watch-task.json)" '[true,5,"S4U"]'
	has "$(watch -Status)" 'interrupted, 20 whole segments'
	run_task watch-task.json

	nothing_is_left
	lacks "$(cat machine/calls)" powercfg
	same "$(count_of '*.ndjson.gz') $(count_of '.recording*')" '50 0'
	(($(sort -n machine/sizes | tail -n 1) <= budget))
	[[ $(kept) =~ ^'hang app3.exe 300 hang app2.exe 9000 '(hang app2.exe 10[345][05] )*'hang app2.exe 1050'$ ]]
	(($(count_of '*.etl') < 7))
	same "$(count_of '*.etl')" "$(count_of segment.json)"
	(($(cat "$OUT"/Watch/streams/* | wc -c) < 250 * 20000))
	run -0 watch -Status
	has "$output" 'ended, 50 whole segments and 1 broken'
	has "$output" 'hang app3.exe: 1 case'

	etw-run -q --trend --order time "$OUT/Watch/streams"
	same "$(pick diagnosis .pattern <etw-out/_records.ndjson | uniq -c | xargs)" '11 hang'
	same "$(pick 'shift' 'select(.metric == "commit") | "\(.kind) \(.entity)"' <etw-out/_records.ndjson)" 'drift leaky.exe'
	near "$(pick 'shift' 'select(.metric == "commit") | .after - .before' <etw-out/_records.ndjson)" 25 2
	run -1 grep 'etw-export.exe' etw-out/_raw_all.csv
}

@test "a failed wpr, a bad trace, sleep, a busy logger and a power failure cost only their segments" {
	segments 'start:1) touch stop-fails-once ;; stop:2) echo nonsense >"$1" ;; start:3) touch lid-closes ;;
		stop:4) touch logger-busy ;; start:5) kill_watch ;;'
	# The logger is free again after ten tries.
	printf '#!/bin/sh\n[ "$(grep -c " -start " "$MACHINE/calls")" -lt 15 ] || rm -f "$MACHINE/logger-busy"\nexec "%s" "$@"\n' \
		"$TOOLKIT/wpr.exe" >wpr.sh
	chmod +x wpr.sh
	run -0 start_watch -Segments 3 -Wpr wpr.sh
	has "$output" 'gets no stream. wpr -stop failed'
	has "$output" 'was not reduced: etw-export ended with status 1'
	has "$output" 'gets no stream. The machine slept'
	same "$(grep -c 'Another tool holds the kernel logger' <<<"$output")" 1
	near "$(cat machine/fast-clock)" $((3 * 300 + 3615 + 10 * 60)) 50

	power_cycle
	run_task watch-task.json
	nothing_is_left
	same "$(count_of '*.ndjson.gz')" 2
	same "$(cat "$OUT"/Watch/traces/*/*.etl | xargs)" 'raw events nonsense raw events'
	has "$(watch -Status)" 'not_reduced: 3 cases'
}

@test "the budget takes only the watch's own files, and a trace that cannot fit pushes no other out" {
	segments 'stop:1) options="--hang 300" ;; stop:2) head -c 3000000 /dev/zero >"$1" ;;'
	others=(mine.etl streams/pc2_20250101-000000Z.ndjson.gz streams/pc1_notes.ndjson.gz traces/pc1_20250101-000000Z/a.etl
		traces/keep/a.etl .recording-other/a.etl)
	for file in "${others[@]}" streams/pc1_20250101-000000Z.ndjson.gz; do
		mkdir -p "$(dirname "$OUT/Watch/$file")"
		head -c 2000000 /dev/zero >"$OUT/Watch/$file"
	done
	echo '{"Name": "pc1_20250102-000000Z", "Files": ["a.etl"]}' >"$OUT/Watch/traces/keep/segment.json"
	run -0 start_watch -Segments 2 -BudgetGB 0.002 -Foreground
	has "$output" 'is deleted, since it alone is over the budget'
	same "$(kept)" 'hang app2.exe 300'
	(cd "$OUT/Watch" && ls "${others[@]}")
	[ ! -e "$OUT/Watch/streams/pc1_20250101-000000Z.ndjson.gz" ]
	nothing_is_left
}

@test "a running watch keeps others out and pauses on a full disk, and -Cancel diagnoses its last segment" {
	segments 'start:1) kill_watch ;; stop:*) options="--hang 500" ;;'
	run ! start_watch -Foreground -SegmentMinutes 0.01
	rm machine/fast-clock
	jq '.MinFreeGB = 1000000000' "$LOCALAPPDATA/etwpipe/watch.json" >plan
	mv plan "$LOCALAPPDATA/etwpipe/watch.json"
	watch -Resume >said 3>&- &
	echo $! >machine/left-running
	until grep -s 'hung from' said; do kill -0 $! && sleep 0.1; done
	has "$(cat said)" 'Not recording, and trying again each minute: The disk has less than'
	run -1 watch -Resume
	has "$output" 'running in another process'
	run -1 trace Now Stock -Seconds 1
	has "$output" 'A watch is under way. See Trace-Watch -Status'
	run -0 watch -Cancel
	has "$output" 'ended, 0 whole segments and 1 broken'
	wait $!
	same "$(kept) $(cat machine/started)" 'hang app2.exe 500 1'
	nothing_is_left
}

@test "-WhatIf changes nothing, and a watch that cannot work is refused" {
	touch machine/fast-clock machine/task-fails
	run -0 start_watch -WhatIf
	has "$output" 'segments of 5 min until it is cancelled, within 10 GB'
	[ ! -e "$OUT" ]
	[ ! -e "$LOCALAPPDATA" ]
	echo 'diagnose: {hang_ms: soon}' >bad.yaml
	run -1 start_watch -Config bad.yaml
	has "$output" 'bad.yaml: line 1'
	run -1 start_watch
	has "$output" 'did not start: It did nothing for 60 s'
	nothing_is_left
	has "$(watch -Cancel)" 'No watch is under way'
}
