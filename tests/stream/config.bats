# A config that uses every key, tested key by key on a study small enough to work out by hand.
# shellcheck disable=SC2154
load ../helpers
load ../tables/norm

write_config() {
	cat >cfg.yaml <<'YAML'
trace_metrics:
  General: [time, raw, scaled, size, converted, auto, largest, average, sparse, whole, untotalled,
            jobs, kinds, picked, share, stack, cpu_time, short, shorter]
  Boot_Hidden: [time, absent]
  RamMap_Hidden: [Free]
trace_path: {General: traces\General}
base_dir: ./tables
output_dir: out\charts
scenarios: {B: Second, A: }
scenario_labels: {A: First}
baseline_scenario: A
fail_on: []
threshold: 7
run_names: [Run1, Run2]
export_images: true
data_note: Synthetic figures
manifests: [mine.man]
hybrid_tiebreaker: rank_first
global_top_n: 3
ignore_processes: [NOISE.exe]
recorder_processes: ["rec*"]
global_transforms: [us_to_ms]
min_numeric_frac: 0.9
min_usable_rows: 2
identifier_uniqueness_threshold: 0.5
wpa_exporter: {enabled: true, forcepath: kit/wpaexporter.exe, workers: 3, optimize_profile: false, time_limit_s: 60}
rammap: {enabled: true, path: snapshots, hidden_lists: [Standby]}
svchost: {enabled: false, profile_path: mine.wpaProfile}
diagnose: {max_findings: 2, hang_ms: 1, contention_per_s: 1, contention_cpu_ms: 1, contention_s: 1, paging_faults_per_s: 1,
  paging_available_pct: 1, paging_disk_pct: 1, paging_s: 1, spike_cpu_ms: 1, growth_mib: 1, growth_s: 1, lookup_ms: 1,
  loss_retransmits: 1, loss_pct: 1, driver_ms: 1, driver_once_ms: 1, gc_pause_pct: 1, gc_s: 1}
entity_column_sets:
  tasks: [Task, Job]
blocks:
  work:
    csv_filename_aliases: ["WORK-*"]
    match_name_only: true
    entity: tasks
    entity_label: chores
    chart_type: balls_only
    hybrid_metrics: process, peak_value
    top_n: 2
    subtitle_text: By hand
    autorange_reversed: false
    peakification: false
    legend_y: -0.3
    bottom: 111
    left: 122
    right: 133
    metrics:
      time: {aliases: [Absent, Time], title: Time taken, total_title: All time, main_for: cpu, main_rank: 0, culprits: true, better: higher, neutral: [b], recorder: [a]}
  rules:
    csv_filename_aliases: [work_log]
    entity: Job
    metrics:
      raw: {aliases: Time, transform: false}
      scaled: {aliases: Ticks, transform: us_to_ms}
      size: {aliases: Size}
      converted: {aliases: Size, transform: bytes_to_mib}
      auto: {aliases: Wait, transform: auto}
      largest: {aliases: Time, unit: s, reduce: max, combine: max, time_column: [When], on_request: false, expected_in: none}
      average: {aliases: Ticks, reduce: mean, combine: mean, missing: zero}
      sparse: {aliases: Ticks, missing: skip, order: [c, a, b]}
      whole: {aliases: Ticks, total: complete}
      untotalled: {aliases: Ticks, total: false}
      jobs: {count_rows: true, exclude: ["b*"]}
      kinds: {aliases: Ticks, entity: Kind, total_without: [write]}
      picked: {aliases: Ticks, only_column: Kind, only_values: ["w*"]}
      short: Ticks
      shorter: [Absent, Ticks]
  merged:
    match_headers: [Load]
    entity: Core
    chart_type: bar_summary
    merge_entities: true
    metrics:
      share: {aliases: [Share], shares: [Share], unit: points}
  stacked:
    entity: Core
    chart_type: bar_summary
    stacked: true
    metrics:
      stack: Load
YAML
}

# write_run FOLDER [ROW]
write_run() {
	table "$1/work_log.csv" 'Job,Kind,Time (µs),Ticks,Size (B),Wait (s)' 'a,read,1000.0,10,1048576,0.5' \
		'a,write,3000.0,30,1048576,0.5' 'b,read,9000.0,100,0,0.0' "${@:2}"
	table "$1/cores.csv" 'Core,Load,Share' 0,1,5 1,2,7
	table "$1/cpu.csv" 'New Process,CPU Usage (ms),Count' 'noise.exe (1),50.0,1' 'Idle (0),40.0,1' \
		'svchost.exe (2),30.0,1' 'recorder.exe (3),20.0,1' 'small.exe (4),1.0,1'
	table "$1/Processes.csv" 'Process,Hosted Services' 'svchost.exe (2),Dhcp'
}

setup_file() {
	mkdir "$BATS_FILE_TMPDIR/study"
	cd "$BATS_FILE_TMPDIR/study" || return
	write_config
	for run in General/{A,B}/Run2 General/{A/Run3,C/Run1} Boot/{A,B}/Run1 Battery/A/Run1; do
		write_run "tables/$run"
	done
	write_run tables/General/A/Run1 'c,write,500.0,4,0,0.0'
	write_run tables/General/B/Run1
	mkdir -p traces/General/A snapshots/A
	touch traces/General/A/Run1.etl
	gen-rmp --pages 200 --processes 2 snapshots/A/Run1.rmp >/dev/null

	# From another folder, as paths count from the config's. Only a few charts, as they are slow.
	cd ..
	etw-find -q -c study/cfg.yaml | rmp2csv -q | wpacsv-norm | tee samples | svc-resolve |
		etw-agg | etw-diff | etw-rank --keep >stream
	jq -c 'select(.metric // "time" | IN("time", "share", "stack", "cpu_time", "sparse", "ram_list"))
		| select(.trace_type != "Boot")' stream | etw-plot -q >plotted
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	DATA=$BATS_FILE_TMPDIR
	STUDY=$(cd "$DATA/study" && pwd -P)
	CHARTS=$STUDY/tables/out/charts/General
}

# records TYPE FILTER: of the whole pipe, each different result once.
records() {
	pick "$1" "$2" <"$DATA/stream" | sort -u | paste -sd ' ' -
}

# in_a TYPE METRIC FILTER: of General and scenario A, in the stream's order.
in_a() {
	pick "$1" "select(.metric == \"$2\" and .trace_type == \"General\" and .scenario == \"A\") | $3" \
		<"$DATA/stream" | paste -sd ' ' -
}

# sampled METRIC: the samples of General/A/Run2.
sampled() {
	pick sample "select(.metric == \"$1\" and .trace_type == \"General\" and .scenario == \"A\" and .run == \"Run2\")
		| \"\(.entity)=\(.value)\(.unit // \"\")\"" <"$DATA/samples" | paste -sd ' ' -
}

chart() {
	jq -c "$2" "$CHARTS/$1.editor.json"
}

# rejected YAML TEXT: the config is an error with that text.
rejected() {
	printf '%s\n' "$1" >cfg.yaml
	run -2 --separate-stderr wpacsv-norm -c cfg.yaml </dev/null
	has "$stderr" "$2"
}

@test "this config and the manual page have every key" {
	keys=$(grep -oE '([A-Z]+\(|\{ )"[a-z_]+"(, KEY|, [a-z0-9-]|\))' "$ROOT/lib/stream/config/config_keys.c" | cut -d '"' -f 2)
	[ "$(wc -l <<<"$keys")" -gt 60 ]
	for key in $keys; do
		grep -q "\b$key:" "$STUDY/cfg.yaml" || fail "the config lacks $key"
		grep -q "^\.It Ic.*\b$key\b" "$ROOT/man/etw-config.5" || fail "the manual lacks $key"
	done
	same "$(records issue 'select(.severity != "info") | [.kind, .trace_type]')" '["missing_run","Boot"]'
}

@test "threshold reaches the verdicts" {
	same "$(records change .threshold_pct)" 7
}

@test "trace_metrics, its _Hidden keys, scenarios and run_names select" {
	same "$(records coverage .trace_type)" 'Boot General'
	same "$(records coverage 'select(.trace_type == "Boot").metric')" time
	lacks "$(records coverage .metric)" context_switches
	has "$(records coverage .metric)" ram_private
	same "$(records coverage .scenario) $(records coverage .run)" 'A B Run1 Run2'
}

@test "trace_path, rammap.path, base_dir, output_dir and export_images" {
	same "$(records file 'select(.kind != "csv").path')" "$STUDY/snapshots/A/Run1.rmp $STUDY/traces/General/A/Run1.etl"
	same "$(records study .dir)" "$STUDY/tables/out/charts"
	need gnuplot
	[ -s "$CHARTS/time.svg" ]
	[ -s "$CHARTS/time.png" ]
}

@test "scenarios, scenario_labels, baseline_scenario and data_note" {
	same "$(chart time '[.scenarios[] | .label, .baseline], .data_note')" '["Second",false,"First",true]
"Synthetic figures"'
	same "$(records change '[.baseline, .scenario]')" '["A","B"]'
}

@test "hybrid_tiebreaker, global_top_n, ignore_processes, recorder_processes and svchost.enabled" {
	same "$(chart cpu_time '[.plotted, (.entities[] | .name, .recorder)]')" \
		'["median_value","Idle",false,"svchost.exe",false,"recorder.exe",true]'
	same "$(in_a coverage cpu_time .ignored)" '50 50'
}

@test "the keys for export and RAMMap are carried in the study record" {
	same "$(records study '.config | [.wpa_exporter[], .svchost.profile_path]')" \
		"[true,\"$STUDY/kit/wpaexporter.exe\",3,false,60,\"$STUDY/mine.wpaProfile\"]"
	same "$(chart ram_list '[.entities[] | select(.hidden).name]')" '["Standby"]'
	sed 's/, hidden_lists: .Standby.//' "$STUDY/cfg.yaml" >cfg.yaml
	grep '"ram_list"' "$DATA/stream" | etw-plot -q -c cfg.yaml -d . >/dev/null
	same "$(jq -c '[.entities[] | select(.hidden).name]' General/ram_list.editor.json)" '["Free"]'
}

@test "the three thresholds steer --discover" {
	table t.csv Name,Gappy,Once,Serial a,1.5,1.5,1 b,1.5,,2 c,1.5,,3 d,,,3
	offered() {
		echo "$1" >cfg.yaml
		wpacsv-norm -c cfg.yaml --discover t.csv | sed -n 's/^      \([a-z]*\):.*/\1/p' | paste -sd ' ' -
	}
	same "$(offered '')" 'gappy serial'
	same "$(offered 'min_numeric_frac: 0.9')" serial
	same "$(offered 'min_numeric_frac: 0.2')" 'gappy once serial'
	same "$(offered '{min_numeric_frac: 0.2, min_usable_rows: 2}')" 'gappy serial'
	same "$(offered 'identifier_uniqueness_threshold: 0.5')" gappy
	norm -c "$STUDY/cfg.yaml" --entity Name --value Once --value Serial t.csv
	same "$(figures once) $(figures serial)" 'a=1.5 a=1 b=2 c=3 d=3'
}

@test "csv_filename_aliases, match_name_only and match_headers" {
	cp "$STUDY/tables/General/A/Run2/work_log.csv" other.csv
	table cores.csv Core,Share 0,5
	norm -c "$STUDY/cfg.yaml" --partial other.csv cores.csv
	same "$(figures time)|$(figures short)|$(figures share)" '|a=40 b=100|'
	same "$(sampled time) $(sampled share)" 'a=4ms b=9ms 0=10points 1=14points'
}

@test "a block's keys for ranking and charts" {
	same "$(chart time '[.kind, .title, .subtitle, .entity_label, .plotted]')" \
		'["balls_only","Time taken","By hand","chores","peak_value"]'
	same "$(in_a stat time 'select(.position) | "\(.entity)\(.position)"')" 'a1 b2'
	same "$(chart time '[.entities[] | .name, .recorder]')" '["b",false,"a",true]'
	same "$(chart time '.margins | [.legend_y, .bottom, .left, .right]')" '[-0.3,111,122,133]'
	same "$(chart share .kind) $(chart stack .kind) $(chart cpu_time .kind)" '"merged" "stacked" "ranked"'
}

@test "transform, global_transforms and unit" {
	same "$(sampled raw)" 'a=4000µs b=9000µs'
	same "$(sampled scaled)" 'a=0.04ms b=0.1ms'
	same "$(sampled size)" 'a=2097152B b=0B'
	same "$(sampled converted)" 'a=2MiB b=0MiB'
	same "$(sampled auto)" 'a=1000ms b=0ms'
	same "$(sampled largest)" 'a=0.003s b=0.009s'
}

@test "a transform applies once, and an alias in another unit serves if it comes to the same" {
	table t.csv 'Process,Time (ms),Size (KB)' a,1.5,512
	echo 'blocks: {b: {metrics: {t: {aliases: Time (µs), transform: us_to_ms}, s: Size,
  raw: {aliases: Time (µs), transform: false}}}}' >cfg.yaml
	norm -c cfg.yaml t.csv
	same "$(field sample '.metric, .value, .unit')" 't 1.5 ms s 0.5 MiB'
}

@test "a metric's keys for choosing rows" {
	same "$(sampled short) $(sampled shorter)" 'a=40 b=100 a=40 b=100'
	same "$(sampled jobs)" a=2count
	same "$(sampled kinds)" 'read=110 write=30'
	same "$(sampled picked)" a=30
}

@test "reduce, combine, missing, total, total_without and order" {
	same "$(sampled average)" 'a=20 b=100'
	same "$(in_a total largest .values)" '[0.009,0.009]'
	near "$(in_a total average '.values[0]')" 41.333333333 1e-6
	same "$(in_a stat average 'select(.entity == "c").values')" '[4,0]'
	same "$(in_a stat sparse 'select(.entity == "c").values')" '[4]'
	same "$(in_a total short .values) $(in_a total whole .values) $(in_a total untotalled .values)" '[144,140] [144] '
	same "$(in_a total kinds .values)" '[110,110]'
	same "$(chart sparse '[.entities[].name]')" '["c","a","b"]'
}

@test "better and neutral" {
	same "$(records change 'select(.metric == "time") | "\(.entity):\(.better)"')" \
		'a:higher b:neither c:higher null:higher'
	same "$(records change 'select(.metric == "short").better')" lower
}

@test "a block or metric of the user's replaces the built-in one" {
	table cpu.csv 'New Process,CPU Usage (ms),Count,Mine' 'a (1),1.0,2,3'
	echo 'blocks: {mine: {metrics: {cpu_time: Mine}}}' >cfg.yaml
	norm -c cfg.yaml cpu.csv
	same "$(field sample '.block, .value')" 'mine 3 cpu_precise 2'
	echo 'blocks: {cpu_precise: {metrics: {other: Mine}}}' >cfg.yaml
	norm -c cfg.yaml cpu.csv
	same "$(field sample .metric)" other
}

@test "a copy of cfg_default.yaml changes nothing, and an empty list clears a default" {
	table 'CPU_Usage_(Precise).csv' 'New Process,CPU Usage (ms)' 'a (1),1.0' 'Idle (0),2.0'
	norm -c "$ROOT/cfg_default.yaml" ./*.csv
	same "$(grep -v '"study"' <<<"$output")$stderr" "$(wpacsv-norm ./*.csv)"
	echo '{ignore_processes: [], global_transforms: [], blocks: {b: {metrics: {t: Time}}}}' >cfg.yaml
	table t.csv 'Process,Time (s)' Idle,1.5
	norm -c cfg.yaml t.csv
	same "$(field sample '.entity, .value, .unit')" 'Idle 1.5 s'
}

@test "the example of the manual page works" {
	sed -n '/^trace_path:/,/^\.Ed/p' "$ROOT/man/etw-config.5" | sed '$d' >cfg.yaml
	table File_I_O_Activity.csv 'File Path,Duration (µs)' 'C:\x,1500.000'
	norm -c cfg.yaml --partial File_I_O_Activity.csv
	same "$(figures file_time)$stderr" 'C:\x=1.5'
}

@test "a near-miss key is an error, and any other unknown key a warning" {
	rejected $'# mine\nglobal_topn: 5' 'cfg.yaml: line 2'
	has "$stderr" global_top_n
	rejected $'blocks:\n  b:\n    metrics:\n      m: {alias: [x]}' 'cfg.yaml: line 4'
	has "$stderr" aliases
	rejected $'rammap:\n  enable: true' 'cfg.yaml: line 2'
	table t.csv 'New Process,Count' a,1
	printf 'export_images: false\nfavourite_colour: blue\n' >cfg.yaml
	norm -c cfg.yaml t.csv
	has "$stderr" 'cfg.yaml: line 2'
	has "$stderr" favourite_colour
}

@test "a wrong type or value is an error with its line" {
	for wrong in 'global_top_n: many' 'global_top_n: -1' 'global_top_n: 2.5' 'export_images: maybe' \
		'min_numeric_frac: 35' 'hybrid_tiebreaker: best' 'global_transforms: [ms_to_s]' \
		'trace_metrics: [cpu_time]' 'baseline_scenario: [A, B]' 'wpa_exporter: true' \
		'base_dir: "C:\traces"' 'blocks: {b: {chart_type: pie}}' 'blocks: {b: {hybrid_metrics: top}}' \
		'blocks: {b: {metrics: {m: {reduce: min}}}}' 'data_note: twice'; do
		rejected $'data_note: x\n\n'"$wrong" 'cfg.yaml: line 3'
	done
	rejected $'scenarios: [A\nrun_names: B' 'cfg.yaml: line'
}

@test "a block that would silently remove the built-in metrics of its name is refused" {
	echo 'blocks: {cpu_precise: {top_n: 3}}' >cfg.yaml
	run -2 etw-find -c cfg.yaml
	has "$output" 'cfg.yaml: blocks.cpu_precise has no metrics'
}
