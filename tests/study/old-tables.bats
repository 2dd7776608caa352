# Which cached tables count once their trace or snapshot is gone.
# shellcheck disable=SC2317 # both_ways calls the checks
load ../helpers

# Each trace is told by the milliseconds for which app.exe runs in it.
setup() {
	plain_build_only
	cd "$BATS_TEST_TMPDIR" || return
	mkdir lab
	cd lab || return
	configure traces
	record traces/A 101 102
	record traces/B 201 202 203
	FIND=(-c cfg.yaml)
}

configure() {
	printf '%s\n' "trace_path: {General: $1}" 'base_dir: base' 'rammap: {enabled: true}' "${@:2}" >cfg.yaml
}

# record FOLDER MS...
record() {
	local run=0 ms
	for ms in "${@:2}"; do gen-runs "$1/run$((++run)).etl" "$ms"; done
}

# snapshot FILE SEED
snapshot() {
	gen-rmp --seed "$2" "$1" >/dev/null
}

# study [OPTION...]: leaves the records in stream and the terminal's text in said.
study() {
	{ etw-find "${FIND[@]}" | etw-export "$@" | rmp2csv | wpacsv-norm >stream; } 2>said
}

# counts TRACES [WARNED]: the study has these traces, and warns of the tables of these runs.
counts() {
	study
	same "$(pick sample 'select(.metric == "cpu_time" and .entity == "app.exe") | "\(.scenario)\(.run[3:])=\(.value)"' <stream | sort | xargs)" "$1"
	same "$(pick issue 'select(.severity != "info" and .tool != "wpacsv-norm") | if .kind == "tables_left_out" then .scenario + .run[3:] else .message end' <stream | xargs)" "${2:-}"
}

snapshots() {
	pick coverage 'select(.metric == "ram_use") | "\(.scenario)\(.run[3:])=\(.csv_path | sub(".*/"; "") | sub("_rammap.*"; ""))"' <stream | sort | xargs
}

# both_ways FUNCTION: once with the config and once with an operand.
both_ways() {
	cp -R ../lab ../other
	study
	"$1"
	cd ../other || return
	FIND=(traces)
	study
	"$1"
}

ALL='A1=101 A2=102 B1=201 B2=202 B3=203'

@test "tables serve without their trace, the terminal names them, and a new run replaces nothing" {
	check() {
		lacks "$(cat said)" gone
		rm traces/B/run2.etl
		counts "$ALL"
		has "$(cat said)" 'General/B: cached tables serve for files that are gone: run2.etl (Run2)'
		gen-runs traces/B/run4.etl 204
		touch traces/B/run1.etl
		record traces/A 111 112
		counts 'A1=111 A2=112 B1=201 B2=202 B3=203 B4=204'
		rm traces/*/*.etl
		counts 'A1=111 A2=112 B1=201 B2=202 B3=203 B4=204'
	}
	both_ways check
}

@test "a scenario that is recorded again with fewer runs loses its old ones, for good" {
	check() {
		rm traces/B/*
		record traces/B 261 262
		counts 'A1=101 A2=102 B1=261 B2=262' B3
		has "$(cat said)" "warning: General/B/Run3: the tables of $PWD/traces/B/run3.etl are left out, since its scenario has been recorded again"
		counts 'A1=101 A2=102 B1=261 B2=262' B3
		rm traces/B/*
		counts 'A1=101 A2=102 B1=261 B2=262' B3
		same "$(find . -path '*/B/Run3/*Precise*.csv' | wc -l)" 1
		gen-runs traces/B/run3.etl 263
		counts 'A1=101 A2=102 B1=261 B2=262 B3=263'
		rm traces/B/*
		counts 'A1=101 A2=102 B1=261 B2=262 B3=263'
	}
	both_ways check
}

@test "the gate sees a regression that old runs would hide" {
	record traces/A 500 503 498 501 499
	record traces/B 504 497 502 496 505
	etw-run -q -c cfg.yaml -b A --fail-on cpu_time >/dev/null
	rm traces/B/*
	record traces/B 650 652 648
	run -3 etw-run -q -c cfg.yaml -b A --fail-on cpu_time
}

@test "it is the same if the new files have other names, or the old ones are deleted later" {
	check() {
		rm traces/A/*
		gen-runs traces/A/tuesday-run1.etl 111
		record traces/B 261 262
		counts 'A1=111 B1=261 B2=262 B3=203' A2
		rm traces/B/run3.etl
		counts 'A1=111 B1=261 B2=262' 'A2 B3'
	}
	both_ways check
}

@test "a run that was recorded again before all traces were archived costs no other" {
	gen-runs traces/B/run2.etl 252
	study
	gen-runs traces/B/run2.etl 262
	study
	rm -r traces
	counts 'A1=101 A2=102 B1=201 B2=262 B3=203'
}

@test "a trace that is renamed, or copied to another scenario and deleted, counts once" {
	check() {
		mv traces/B/run3.etl traces/B/run7.etl
		cp traces/B/run2.etl traces/A/run3.etl
		rm traces/B/run2.etl
		counts 'A1=101 A2=102 A3=202 B1=201 B7=203' 'B2 B3'
		has "$(cat said)" "the same recording is present as $PWD/traces/A/run3.etl"
		rm traces/*/*
		counts 'A1=101 A2=102 A3=202 B1=201 B7=203' 'B2 B3'
	}
	both_ways check
}

@test "a trace that is moved to a scenario which the config leaves out does not count" {
	study
	configure traces 'scenarios: [A, B]'
	mkdir traces/rejected
	mv traces/B/run3.etl traces/rejected
	counts 'A1=101 A2=102 B1=201 B2=202' B3
}

@test "packing a trace makes no new recording of it" {
	need zip
	study
	rm traces/B/run3.etl
	zip -qjm traces/B/run1.etl.zip traces/B/run1.etl
	zip -qjm traces/A/run3.etl.zip traces/B/run2.etl
	for _ in 1 2; do counts 'A1=101 A2=102 A3=202 B1=201 B3=203' B2; done
}

@test "traces without numbers keep their runs when one is deleted, and start again when all are new" {
	check() {
		gen-runs traces/C/a.etl 301 traces/C/b.etl 302 traces/C/c.etl 303
		study
		rm traces/C/a.etl
		gen-runs traces/C/d.etl 304
		counts "$ALL C1=301 C2=302 C3=303 C4=304"
		rm traces/C/*
		gen-runs traces/C/x.etl 311 traces/C/y.etl 312
		counts "$ALL C1=311 C2=312" 'C3 C4'
	}
	both_ways check
}

@test "another trace_path does not mix two studies" {
	study
	record next/A 111
	record next/C 311
	configure next
	counts 'A1=111 C1=311' 'A2 B1 B2 B3'
	has "$(cat said)" 'it lay outside the present inputs'
	rm -r traces
	echo 'base_dir: base' >cfg.yaml
	counts 'A1=111 C1=311' 'A2 B1 B2 B3'
}

@test "a mistyped trace_path, or other operands, cost no tables" {
	study
	FIND=(traces)
	study
	rm traces/B/*
	FIND=(traces/A)
	counts 'A1=101 A2=102'
	FIND=(traces)
	counts "$ALL"
	rm -r traces
	configure tarces
	run -1 etw-find -c cfg.yaml
	configure traces
	FIND=(-c cfg.yaml)
	counts "$ALL"
}

@test "one trace that was exported under two operands serves once" {
	FIND=(traces)
	study
	etw-find -q traces/B/run1.etl | etw-export -q >/dev/null
	counts "$ALL"
	rm traces/B/run1.etl
	counts "$ALL" run11
}

@test "a study that is moved or copied keeps the tables of deleted traces" {
	check() {
		rm traces/B/run3.etl
		cp -R . "$PWD-copy"
		cd "$PWD-copy" || return
		counts "$ALL"
		has "$(cat said)" 'gone: run3.etl (Run3)'
		rm traces/B/run2.etl
		record traces/B 261
		counts 'A1=101 A2=102 B1=261' 'B2 B3'
	}
	both_ways check
}

@test "a copy of a scenario's tables serves as a baseline once the scenario is recorded again" {
	study
	cp -R base/General/A base/General/Old
	record traces/A 111 112
	counts 'A1=111 A2=112 B1=201 B2=202 B3=203 Old1=101 Old2=102'
}

@test "with the exporter turned off, tables serve only while their trace is unchanged" {
	study
	configure traces 'wpa_exporter: {enabled: false}'
	counts "$ALL"
	gen-runs traces/B/run1.etl 261
	counts 'A1=101 A2=102 B2=202 B3=203' B1
}

@test "manifests of version 0.1.0 show a rename and a replacement, and may have moved" {
	study --range 0 1.5
	for manifest in base/*/*/*/.etwpipe-cache-trace.json; do
		sed -E 's/,"origin":[^}]*}|,"(window|trace_id)":"[^"]*"//g' "$manifest" >released
		mv released "$manifest"
	done
	mv ../lab ../moved
	cd ../moved
	mv traces/A/run2.etl traces/A/run5.etl
	rm traces/A/run1.etl traces/B/*
	gen-runs traces/B/run1.etl 261
	study
	same "$(pick run '"\(.scenario)\(.run[3:]) \(.window)"' <stream | sort | xargs)" 'A1 range 0 1.5 A5 null B1 null'
	has "$(cat said)" 'these runs keep the window of their tables: General/A/Run1 (range 0 1.5)'
	study --range 0 1.5
	lacks "$(cat said)" window
}

@test "a trace that is named but gone serves with a notice, unless its tables were left out" {
	study
	rm traces/B/run3.etl
	run -0 --separate-stderr etw-export -d base/General/B/Run3 traces/B/run3.etl
	has "$stderr" 'run3.etl is gone, so its tables'
	record traces/B 261
	study
	run -1 --separate-stderr etw-export -d base/General/B/Run3 traces/B/run3.etl
	has "$stderr" 'are left out, since its scenario has been recorded again'
}

@test "the user's own table stays in a run that is left out, and a list of services goes with the rest" {
	configure traces "wpa_exporter: {forcepath: '$BUILD/tests/gen-wpaexporter'}"
	study
	echo 'Process,Count' >base/General/B/Run3/mine.csv
	mv traces/B/run3.etl traces/B/run4.etl
	etw-find -c cfg.yaml >stream 2>said
	same "$(pick file 'select(.run == "Run3") | .path' <stream)" "$PWD/base/General/B/Run3/mine.csv"
	same "$(grep -c warning said)" 1
}

@test "a list of services that was exported later than the other tables shares their fate" {
	configure traces "wpa_exporter: {forcepath: '$BUILD/tests/gen-wpaexporter'}"
	study --engine native
	gen-runs traces/B/run1.etl 261
	study
	same "$(pick service 'select(.scenario == "B") | .run' <stream | xargs)" 'Run1 Run2 Run3'
	rm traces/B/run3.etl
	study
	same "$(pick service 'select(.scenario == "B") | .run' <stream | xargs)" 'Run1 Run2'
}

@test "snapshots: tables serve, but not after a rename, a move or a new recording" {
	check() {
		for run in 1 2 3 4; do snapshot traces/B/run$run.rmp $run; done
		study
		rm traces/B/run4.rmp
		mv traces/B/run3.rmp traces/A/run1.rmp
		mv traces/B/run2.rmp traces/B/renamed-run2.rmp
		counts "$ALL" B3
		same "$(snapshots)" 'A1=run1 B1=run1 B2=renamed-run2 B4=run4'
		has "$(cat said)" 'gone: run4.rmp (Run4)'
		rm traces/B/run1.rmp traces/B/run3.etl
		snapshot traces/B/new-run1.rmp 11
		counts "$ALL" 'B3 B4'
		rm traces/*/*.rmp
		counts "$ALL" 'B3 B4'
		same "$(snapshots)" 'A1=run1 B1=new-run1 B2=renamed-run2'
		record traces/A 111 112
		study
		same "$(snapshots)" 'B1=new-run1 B2=renamed-run2'
	}
	both_ways check
}

@test "snapshots without numbers start again at the first run when all are new" {
	snapshot traces/B/a.rmp 1
	snapshot traces/B/b.rmp 2
	study
	rm traces/B/a.rmp
	study
	same "$(snapshots)" 'B1=a B2=b'
	rm traces/B/b.rmp
	snapshot traces/B/c.rmp 3
	for _ in 1 2; do
		study
		same "$(snapshots) $(grep -c warning said)" 'B1=c 2'
	done
}
