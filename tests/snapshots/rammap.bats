# Snapshots in a study: finding them, naming their processes, and their three charts.
load ../helpers
load ../study/answers

setup_file() {
	gen-study --etl --runs 2 --snapshot-mib 16 "$BATS_FILE_TMPDIR"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp -R "$BATS_FILE_TMPDIR/traces/General" .
	grep $'\tram_' "$BATS_FILE_TMPDIR/answers.tsv" >answers
	records=out/_plots/_records.ndjson
}

# configure YAML-LINE...
configure() {
	printf '%s\n' 'base_dir: out' 'trace_path: {General: General}' "$@" >cfg.yaml
}

CPU_ONLY='trace_metrics: {General: [cpu_time]}'

memory() {
	grep '"metric":"ram_' "$@"
}

private_entities() {
	etw-find -q General | etw-export | rmp2csv | wpacsv-norm | svc-resolve | etw-agg |
		pick stat "select(.metric == \"ram_private\" and .scenario == \"$1\") | .entity"
}

@test "snapshots alone give the three charts, with no config" {
	rm General/*/*.etl
	run -0 etw-run General
	same "$(pick chart .metric <etw-out/_records.ndjson | xargs)" "ram_list ram_use ram_private"
	grep -E '"metric":"ram_(list|use)"' etw-out/_records.ndjson | match_answers <(grep -v ram_private answers)
}

@test "the total of the lists is memory in use, and private memory adds up to its use" {
	configure "$CPU_ONLY" 'rammap: {enabled: true}' 'ignore_processes: [idle]'
	run -0 etw-run
	total() { pick total "select(.metric == \"$1\" and .scenario == \"Stock\") | .values[0]" <"$records"; }
	sum() { grep -E $'Stock\tRun1\t'"$1"$'\t' answers | awk -F '\t' '{ s += $6 } END { printf "%.9f", s }'; }
	near "$(total ram_list)" "$(sum $'ram_list\t(Active|Modified|ModifiedNoWrite|Transition)')" 1e-6
	near "$(total ram_private)" "$(sum $'ram_use\tProcess Private')" 1e-6
}

@test "with a config, snapshots are used if rammap.enabled says so, from rammap.path" {
	configure "$CPU_ONLY"
	same "$(etw-find -q -c cfg.yaml | pick file .kind | sort -u)" etl
	mkdir -p dumps/Stock dumps/Tuned
	mv General/Stock/*.rmp dumps/Stock
	mv General/Tuned/*.rmp dumps/Tuned
	configure "$CPU_ONLY" 'rammap: {enabled: true, path: dumps}'
	run -0 etw-run
	memory "$records" | match_answers answers
}

@test "--rammap adds the memory results, with whole names, and keeps the others" {
	configure "$CPU_ONLY"
	run -0 etw-run
	grep -v '"type":"\(file\|issue\)"' "$records" | grep '"metric":"cpu_time"' | sort >before
	run -0 etw-run --rammap
	memory "$records" | match_answers answers
	grep -v '"type":"\(file\|issue\)"' "$records" | grep '"metric":"cpu_time"' | sort | cmp - before
	same "$(pick chart .metric <"$records" | sort | xargs)" "cpu_time ram_list ram_private ram_use"
}

@test "hiding a list changes the drawing only" {
	need gnuplot
	rm General/*/*.etl
	configure "$CPU_ONLY" 'rammap: {enabled: true}'
	run -0 etw-run --rammap
	has "$(cat out/_plots/General/ram_list.svg)" ">Zeroed<"
	memory "$records" | grep -E '"type":"(stat|total|change)"' >shown
	for hidden in 'rammap: {enabled: true, hidden_lists: [Zeroed, Modified]}' \
		'trace_metrics: {General: [cpu_time], RamMap_Hidden: [Zeroed, Modified]}'; do
		configure "$hidden"
		run -0 etw-run --rammap
		lacks "$(cat out/_plots/General/ram_list.svg)" ">Zeroed<"
		memory "$records" | grep -E '"type":"(stat|total|change)"' | cmp - shown
	done
}

@test "names and services come from the snapshot's own run, never from another" {
	rm General/Tuned/*.etl
	run -0 private_entities Stock
	has "$output" "svchost (SysMain)"
	has "$output" StartMenuExperienceHost.exe
	run -0 --separate-stderr private_entities Tuned
	has "$output" svchost.exe
	lacks "$output" "svchost ("
}

@test "tables still serve once their snapshots are deleted" {
	configure "$CPU_ONLY" 'rammap: {enabled: true}'
	etw-find -q -c cfg.yaml | rmp2csv >/dev/null
	rm General/*/*.rmp
	run -0 etw-run
	memory "$records" | match_answers answers
}

@test "a bad snapshot is an error in the report, and its run is left out, not zero" {
	head -c 5000 "$BATS_FILE_TMPDIR/traces/General/Tuned/General-Run2.rmp" >General/Tuned/General-Run2.rmp
	configure "$CPU_ONLY" 'rammap: {enabled: true}'
	run -1 etw-run
	has "$(cat out/_plots/report.html)" "cut off"
	memory "$records" | match_answers <(grep -v $'Tuned\tRun2' answers)
}
