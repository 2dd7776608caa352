# A stream gets the tables that it describes, or an error, whatever has been exported since.
load ../helpers

# app.exe runs for 600 ms, 200 of them between 0.4 and 0.7 s. The stand-in always says 1,500.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	gen-events trace.etl
}

app_cpu() {
	wpacsv-norm | pick sample 'select(.metric == "cpu_time" and .entity == "app.exe") | .value'
}

@test "a saved stream keeps its window, and the folder shows the latest export" {
	for dir in etw-out/export/General/trace/Run1 out; do
		if [ $dir = out ]; then options=(-d out); else options=(-q); fi
		etw-export "${options[@]}" --range 0.4 0.7 trace.etl >part
		same "$(wpacsv-norm $dir/*Precise*.csv | pick sample 'select(.metric == "cpu_time" and .entity == "app.exe") | .value')" 200
		etw-export "${options[@]}" trace.etl >all
		same "$(app_cpu <part) $(app_cpu <all)" '200 600'
		etw-export "${options[@]}" --marks begin end trace.etl >/dev/null
		same "$(app_cpu <part) $(app_cpu <all)" '200 600'
		touch trace.etl
		etw-export "${options[@]}" --range 0.4 0.7 trace.etl | cmp - part
		same "$(app_cpu <part) $(app_cpu <all)" '200 600'
	done
}

@test "a saved stream keeps its engine, with the list of services" {
	echo "wpa_exporter: {forcepath: '$BUILD/tests/gen-wpaexporter'}" >cfg.yaml
	etw-export -c cfg.yaml --engine native trace.etl >ours
	etw-export -c cfg.yaml trace.etl >wpa
	wpacsv-norm <wpa >wanted
	same "$(app_cpu <ours)" 600
	etw-export -c cfg.yaml --engine native trace.etl >/dev/null
	same "$(app_cpu <wpa)" 1500
	wpacsv-norm <wpa | cmp - wanted
}

@test "a saved stream whose trace was recorded again gives an error, and no table is kept for it" {
	etw-export -d out --range 0.4 0.7 trace.etl >part
	etw-export -d out trace.etl >all
	gen-etl known trace.etl
	etw-export -d out trace.etl >/dev/null
	for stream in part all; do
		run -1 --separate-stderr wpacsv-norm -i $stream
		has "$stderr" 'Thread.csv: this is not the table that the stream describes'
		pick sample . <<<"$output" | empty
	done
	find out -mindepth 2 | empty
}

@test "a saved stream whose snapshot was taken again gives an error" {
	gen-rmp s.rmp >/dev/null
	rmp2csv s.rmp >saved
	gen-rmp --seed 2 s.rmp >/dev/null
	rmp2csv s.rmp >/dev/null
	run -1 --separate-stderr wpacsv-norm -i saved
	pick sample . <<<"$output" | empty
}

@test "a table that the user edits after saving the stream is read as it is" {
	etw-export -d out trace.etl >saved
	table=$(wpacsv-norm <saved | pick coverage 'select(.metric == "cpu_time") | .csv_path')
	printf '%s\n' 'New Process,CPU Usage (ms)' 'app.exe (1),42' >"$table"
	same "$(app_cpu <saved)" 42
}

@test "a stream that is exported again holds only the new export" {
	etw-find trace.etl | etw-export --range 0.4 0.7 >part
	etw-export <part >again
	same "$(app_cpu <again) $(pick run .duration_s <again)" '600 2'
	echo 'wpa_exporter: {enabled: false}' >cfg.yaml
	same "$(etw-export -c cfg.yaml <part | app_cpu)" 200
}

@test "commands with different windows at once each get their own figures" {
	# again WANTED OPTION...
	again() {
		for _ in $(seq 15); do
			etw-export -q "${@:2}" trace.etl | wpacsv-norm >"got$1"
			same "$(jq -r 'select(.severity == "warning" or .metric == "cpu_time" and .entity == "app.exe") | .value' "got$1")" "$1" || return
		done
	}
	again 200 --range 0.4 0.7 &
	other=$!
	again 600
	wait $other
}
