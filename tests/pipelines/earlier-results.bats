# Where nothing could be read, the earlier results stay; saved results can go into a new folder.
# shellcheck disable=SC2154 # bats sets stderr
load ../helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	gen-study --etl --runs 1 --snapshot-mib 16 study >/dev/null
}

setup() {
	plain_build_only
	cd "$BATS_TEST_TMPDIR" || return
	cp -R "$BATS_FILE_TMPDIR/study/traces/General" traces
	export ETW_GNUPLOT=none
}

make_results() {
	etw-run -q -b Stock --stacks traces
	cp -R etw-out before
}

# Exported tables are a cache, which may gain files.
results_stay() {
	diff -r -x '.*' -x export before etw-out
}

finish_pipe() {
	wpacsv-norm | svc-resolve | etw-agg --raw | etw-diff | etw-rank --keep | etw-plot | etw-report
}

@test "a misspelt mark leaves all results, also where the snapshots could be read" {
	make_results
	for _ in 'with snapshots' 'without'; do
		run -1 etw-run -b Stock --stacks --marks begni end traces
		has "$output" 'earlier results stay'
		results_stay
		etw-find traces | exits 1 etw-export --marks begni end >exported
		run -1 finish_pipe < <(rmp2csv <exported)
		results_stay
		rm -rf traces/*/{*.rmp,rammap}
	done
}

@test "traces that cannot be read leave all results, and the status is 1 with a gate too" {
	rm traces/*/*.rmp
	make_results
	for trace in traces/*/*.etl; do echo nonsense >"$trace"; done
	run -1 etw-run --stacks traces
	has "$output" "nothing could be read, so the earlier results in $PWD/etw-out stay"
	lacks "$output" 'Report:'
	results_stay
	run -1 etw-run -b Stock --fail-on cpu_time traces
	lacks "$output" 'is not a scenario'
	results_stay
}

@test "a pipe that forgot etw-export, and snapshots that cannot be read, leave all results" {
	make_results
	etw-find traces >found
	run -1 finish_pipe <found
	has "$output" 'nothing could be read'
	results_stay
	for snapshot in traces/*/*.rmp; do echo nonsense >"$snapshot"; done
	run -1 etw-run --rammap -b Stock traces
	has "$output" 'nothing could be read'
	results_stay
	rm etw-out/_records.ndjson before/_records.ndjson
	run -1 finish_pipe <found
	results_stay
}

@test "without earlier results, the report shows why nothing could be read" {
	for name in first second; do
		echo nonsense >$name.etl
		run -1 etw-run $name.etl
		has "$(cat etw-out/report.html)" "$name.etl"
	done
	run -1 etw-run --report
	has "$output" 'Report:'
}

@test "saved results go into a new folder without a false message" {
	make_results
	etw-rank --top 3 before/_records.ndjson >ranked
	run -0 etw-report -d tables ranked
	has "$output" "goes without $(pick chart .metric <ranked | wc -l | xargs) charts drawn for another folder"
	lacks "$output" warning:
	etw-rank --metric cpu_time before/_records.ndjson | etw-plot -q -d cpu >plotted
	run -0 etw-report plotted
	has "$output" 'flame graphs drawn for another folder'
	lacks "$output" warning:
	same "$(jq -r 'select(.type | IN("chart", "flame")) | .metric' cpu/_records.ndjson)" cpu_time
	run -0 etw-run --report -d cpu
	lacks "$output" 'chart file'
	lacks "$output" 'is gone'
	results_stay
}

@test "a folder's charts of other results do not pass for those of saved ones" {
	make_results
	etw-rank --scenario Stock before/_records.ndjson | etw-plot -q -d scratch | etw-report -q
	etw-rank --metric cpu_time before/_records.ndjson | etw-plot -q -d scratch | etw-report -q
	same "$(pick chart .metric <scratch/_records.ndjson)" cpu_time
}

@test "charts stay in their own folder, also a moved one, and a lost flame graph is a warning" {
	make_results
	charts=$(pick chart .metric <before/_records.ndjson | sort)
	same "$(etw-rank --metric cpu_time before/_records.ndjson | etw-plot -q | pick chart .metric | sort)" "$charts"
	mv etw-out moved
	same "$(etw-rank --metric cpu_time before/_records.ndjson | etw-plot -q -d moved | pick chart .metric | sort)" "$charts"
	rm -r moved/stacks
	run -0 etw-run --report -d moved
	has "$output" '.svg: no such chart file'
}
