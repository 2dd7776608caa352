load ../helpers

files() {
	for file; do
		mkdir -p "$(dirname "$file")"
		: >"$file"
	done
}

# Each file as TYPE/SCENARIO/RUN=NAME.
places() {
	etw-find -q "$@" | pick file '"\(.trace_type)/\(.scenario)/\(.run)=\(.path | sub(".*/"; ""))"'
}

@test "the layouts, each of which is named" {
	files a/Boot/Old/Run1/x.csv a/Boot/Old/run-2/x.csv a/general/New/3/x.csv
	same "$(places a | xargs)" 'Boot/Old/run-2=x.csv Boot/Old/Run1=x.csv General/New/3=x.csv'
	has "$(etw-find a 2>&1 >/dev/null)" 'layout: <trace_type>/<scenario>/<run>/files; Boot: Old (2 runs)'
	files b/Old/t-Run2.etl b/Old/t-Run10.etl b/New/t_1.etl.zip
	same "$(places b | xargs)" 'General/New/Run1=t_1.etl.zip General/Old/Run2=t-Run2.etl General/Old/Run10=t-Run10.etl'
	has "$(etw-find b 2>&1 >/dev/null)" 'layout: <scenario>/files'
	files c/x.csv 'c/Disk_Usage_(2).csv'
	same "$(places c | cut -d= -f1 | xargs)" 'General/c/Run1 General/c/Run1'
	same "$(places a/Boot | sed -n 1p)" 'Boot/Old/run-2=x.csv'
}

@test "folders above a trace type are dropped, unless they tell scenarios apart" {
	files s/traces/Boot/Old/b_1.etl s/export/Boot/Old/Run1/x.csv
	same "$(places s | xargs)" 'Boot/Old/Run1=x.csv Boot/Old/Run1=b_1.etl'
	files t/lab1/Boot/Old/b_1.etl t/lab2/Boot/Old/b_1.etl u/Old/Boot/Run1/x.csv
	same "$(places t | xargs)" 'Boot/lab1/Old/Run1=b_1.etl Boot/lab2/Old/Run1=b_1.etl'
	same "$(places u)" 'Boot/Old/Run1=x.csv'
}

@test "run numbers are whole, and never part of a date, a time or a version" {
	while read -r name run; do
		rm -rf d
		files "d/${name//+/ }.etl"
		same "$name $(places d | sed 's|.*/\(.*\)=.*|\1|')" "$name $run"
	done <<-END
		Boot-Run21 Run21
		RUN_07-take2 Run7
		run+3+final Run3
		Boot_4 Run4
		boot_BASE+CSWITCH_12 Run12
		HOST.02-08-2024.15-05-28.Boot_3 Run3
		HOST.02-08-2024.15-05-28 Run1
		2011-08-29_09-30-45+slow Run1
		trace_5_2024-06-12_10-45 Run5
		trace_20240612_104533 Run1
		run-2024-06-12 Run1
		net.4.5.2.x64 Run1
		win11 Run1
	END
}

@test "traces without a number are numbered in name order, and snapshots join theirs" {
	files d/b.etl d/a.etl d/x_1.etl d/b.rmp
	same "$(places d | xargs)" 'General/d/Run1=x_1.etl General/d/Run2=a.etl General/d/Run3=b.etl General/d/Run3=b.rmp'
}

@test "two traces for one run is an error, and neither is used" {
	files d/a_1.etl d/b_1.etl d/a_2.etl
	run -1 --separate-stderr etw-find d
	has "$stderr" 'two traces for Run1'
	same "$(pick file .run <<<"$output")" Run2
}

@test "operands are scenarios, named by their folders too where stems clash" {
	files old/t.etl new/t.etl other_7.etl
	same "$(places old/t.etl new/t.etl other_7.etl | cut -d= -f1 | xargs)" \
		'General/new/t/Run1 General/old/t/Run1 General/other_7/Run1'
	same "$(places --baseline old old new | cut -d= -f1 | xargs)" 'General/old/Run1 General/new/Run1'
	same "$(places --trace-type Boot --scenario S old/t.etl other_7.etl | xargs)" 'Boot/S/Run1=t.etl Boot/S/Run7=other_7.etl'
	same "$(places --run R old)" 'General/old/R=t.etl'
}

@test "rammap/ and svchost/ belong to their parent" {
	files d/S/rammap/m_2_rammap_processes.csv d/S/svchost/p.csv d/S/Run1/svchost/p.csv
	same "$(etw-find -q d | pick file '[.scenario, .run, .shared, .services_only]' | xargs)" \
		'[S,null,true,null] [S,Run1,null,true] [S,Run2,null,null]'
}

@test "our own output, hidden files and looping links are skipped" {
	files d/S/x.csv d/out/.etwpipe-output d/out/y.csv d/.git/z.csv d/_issues.csv d/S/~\$x.csv d/etw-out/w.csv
	ln -s .. d/S/loop
	cd d
	same "$(places .)" 'General/S/Run1=x.csv'
}

@test "finding nothing is an error that says where it looked" {
	mkdir empty
	run -1 etw-find -o out empty
	has "$output" "$PWD/empty"
	[ ! -e out ]
	run -1 etw-find missing.etl
	has "$output" 'missing.etl: no such file'
	run -2 etw-find
}

@test "with a config: ETWView's layouts, search order and choices" {
	files lab/B/Old/Run1/a.etl lab/B/Old/Boot-Run1.etl lab/B/Old/Boot-Run2.etl lab/B/Old/Boot-Run21.etl \
		lab/B/root_1.etl lab/B/Unlisted/b_1.etl lab/export/Boot/New/Run1/x.csv lab/B/Old/m_1.rmp
	mkdir conf
	cat >conf/cfg.yaml <<-'END'
		trace_metrics: {Boot: [cpu_time]}
		trace_path: {Boot: '..\lab\B'}
		scenarios: {Old: Before, New: After, Lost: Nowhere}
		run_names: [Run1, Run2]
	END
	same "$(places -c conf/cfg.yaml | xargs)" 'Boot/Old/Run1=a.etl Boot/Old/Run2=Boot-Run2.etl Boot/New/Run1=x.csv'
	etw-find -q -c conf/cfg.yaml >out
	same "$(pick study .dir <out)" "$PWD/lab/export/_plots"
	same "$(pick issue 'select(.severity != "info") | .kind' <out | sort | xargs)" \
		'duplicate_run left_out missing_run missing_scenario'
	has "$(places -c conf/cfg.yaml --rammap)" 'Boot/Old/Run1=m_1.rmp'
}

@test "a config with one trace_path and no trace_metrics finds the trace types" {
	files t/Boot/A/x_1.etl t/General/A/x_1.etl
	echo 'trace_path: t' >cfg.yaml
	same "$(places -c cfg.yaml | xargs)" 'Boot/A/Run1=x_1.etl General/A/Run1=x_1.etl'
}

@test "trace_path and trace_metrics may spell a trace type in different case" {
	files t/A/x_1.etl
	printf 'trace_metrics: {Boot: [cpu_time]}\ntrace_path: {boot: t}\n' >cfg.yaml
	same "$(places -c cfg.yaml)" 'Boot/A/Run1=x_1.etl'
}
