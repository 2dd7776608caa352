# The metric event_rate: events by provider and name.
load ../helpers

TILL=66666666-0000-0000-0000-000000000006

# trace FILE PAYMENTS: so many in the first second, and 5 in the ninth.
trace() {
	gen-script "$1" <<-END
		process 100 4 app.exe
		run 0 101 100 200
		500 $TILL 1 count=$2 u64:1
		8500 $TILL 1 count=5 u64:1
	END
}

rates() {
	wpacsv-norm "$@" | pick sample 'select(.metric == "event_rate" and (.entity | test("^(Till|6666)"))) | "\(.entity)=\(.value) \(.unit)"'
}

@test "event_rate is read only when it is asked for, and follows the window" {
	trace trace.etl 20
	etw-export trace.etl | rates | empty
	same "$(etw-export trace.etl | rates --metric event_rate)" "$TILL: EventID(1)=25 count"
	same "$(etw-export --range 0 8 trace.etl | rates --metric event_rate)" "$TILL: EventID(1)=20 count"
	same "$(etw-export --range 8 9 trace.etl | rates --metric event_rate)" "$TILL: EventID(1)=5 count"
}

@test "event_rate compares scenarios" {
	for run in 1 2 3; do
		trace traces/General/Stock/Run$run/trace.etl $((94 + run))
		trace traces/General/Tuned/Run$run/trace.etl $((195 + run))
	done
	printf 'trace_path: {General: traces/General}\ntrace_metrics: {General: [event_rate]}\n' >cfg.yaml
	etw-find -c cfg.yaml | etw-export | wpacsv-norm | etw-agg | etw-diff -b Stock >stream
	same "$(pick change "select(.entity == \"$TILL: EventID(1)\") | [.metric, .delta, .delta_pct]" <stream)" '["event_rate",101,100]'
}

@test "manifests name its events, and a change to one is not hidden by the cache" {
	trace trace.etl 20
	cp "$ROOT/tests/data/shop.man" .
	etw-export trace.etl >/dev/null
	same "$(etw-export --manifest shop.man trace.etl | rates --metric event_rate)" 'Till: Paid=25 count'
	sed 's/Paid/Settled/' "$ROOT/tests/data/shop.man" >shop.man
	echo 'manifests: [shop.man]' >cfg.yaml
	same "$(etw-export -c cfg.yaml trace.etl | rates --metric event_rate)" 'Till: Settled=25 count'
	echo '<provider' >shop.man
	run -1 --separate-stderr etw-export -c cfg.yaml trace.etl
	has "$stderr" 'shop.man: line 1: '
}

@test "real traces: one with no other figure gives its events" {
	need_samples
	etw-export "$ETW_SAMPLES/etl/HTTP_Server.etl" | wpacsv-norm >stream
	same "$(pick sample 'select(.entity == "Microsoft-Windows-HttpService: HTTPRequestTraceTask/RecvReq") | [.metric, .value]' <stream)" '["event_rate",291]'
}

@test "real traces: the table has the names and counts that etw-dump gives" {
	need_samples
	for name in GCAnalysisExamples TraceLoggingTester; do
		listed=$(etw-dump --stats "$ETW_SAMPLES/etl/$name.etl" | pick event_count '"\(.provider): \(.name)=\(.count)"' | sort)
		same "$(etw-export --whole "$ETW_SAMPLES/etl/$name.etl" | wpacsv-norm --metric event_rate | pick sample '"\(.entity)=\(.value)"' | sort)" "$listed"
	done
}
