# What wpacsv-norm leaves out of a figure, it names.
load ../helpers
load norm

CPU='New Process,CPU Usage (in view) (ms)'

@test "coverage says which ignore list applied, and what it took of each process" {
	table t.csv "$CPU" 'a.exe (1),1.0' 'cmd.exe (2),2.5' 'cmd.exe (3),10.0' 'Idle (0),7000.0'
	norm t.csv
	same "$(field coverage '[.ignored, .ignored_by, .ignore_list]')" \
		'[7012.5,{"Idle":7000,"cmd.exe":12.5},["idle","registry","?","cmd.exe","reg.exe"]]'
	echo 'ignore_processes: []' >cfg.yaml
	norm -c cfg.yaml t.csv
	same "$(field coverage '[.ignored, has("ignored_by"), .ignore_list]')" '[0,false,[]]'
	table Boot_Phases.csv 'Phase Name,Duration (s)' 'Session Init,1.5'
	norm Boot_Phases.csv
	same "$(field coverage 'has("ignore_list")')" false
}

@test "a cell that says n/a is a warning with its line, and a blank one is not" {
	table t.csv "$CPU" 'a.exe (1),1.0' 'b.exe (2),' 'Idle (0),n/a'
	norm t.csv
	same "$stderr" ''
	echo 'c.exe (3),n/a' >>t.csv
	norm t.csv
	has "$stderr" '1 whose value is not available (line 5: "n/a" in CPU Usage'
}

@test "a misspelt --metric lists the valid ones" {
	table t.csv "$CPU" 'a.exe (1),1.0'
	for glob in cpu_tme 'cpx_*'; do
		refused "yields $glob, which no block defines. The metrics are cpu_util, cpu_time, " --metric "$glob" t.csv
	done
	norm --partial --metric cpu_tme t.csv
	has "$stderr" 'warning: no run yields cpu_tme, which no block defines. The metrics are'
	norm --partial --metric disk_size t.csv
	same "$stderr" ''
}

@test "a pipe that forgot etw-export or rmp2csv says so" {
	gen-study --etl --runs 1 study
	forgotten() { pick issue 'select(.kind == "not_exported" and .severity == "warning") | .message | sub(".*; "; "")'; }
	etw-find -q study/traces >files
	same "$(wpacsv-norm -q <files | forgotten)" $'put etw-export before wpacsv-norm\nput rmp2csv before wpacsv-norm'
	etw-export -q -d tables <files >exported
	same "$(wpacsv-norm -q <exported | forgotten)" 'put rmp2csv before wpacsv-norm'
	wpacsv-norm --metric 'cpu_*' <exported | forgotten | empty
	rmp2csv -q <exported | wpacsv-norm | pick issue 'select(.severity != "info")' | empty
}

@test "a trace that could not be exported is not blamed on the pipe" {
	mkdir -p t/A
	echo 'no trace' >t/A/Run1.etl
	etw-find -q t | exits 1 etw-export -q -d tables >exported
	same "$(exits 1 wpacsv-norm -q <exported | pick issue 'select(.severity != "info") | .kind')" export_failed
}

@test "a table that only some runs have is named, once" {
	for run in 1 2 3; do
		table t/Boot/A/Run$run/cpu.csv "$CPU" 'a.exe (1),1.0'
		table t/Boot/A/Run$run/Boot_Phases.csv 'Phase Name,Duration (s)' 'Session Init,1.5'
		table t/General/A/Run$run/cpu.csv "$CPU" 'a.exe (1),1.0'
	done
	said() { etw-find -q t | wpacsv-norm -q | pick issue '"\(.severity) \(.run) \(.metric): \(.message)"'; }
	said | empty
	rm t/Boot/A/Run3/Boot_Phases.csv
	same "$(said)" 'warning Run3 boot_phases: 1 Boot run has no table for boot_phases, unlike the others, and is left out there: A/Run3'
	echo 'Phase Name,Duration (s)' >t/Boot/A/Run3/Boot_Phases.csv
	same "$(said | grep -c .) $(said | grep -c 'has no rows')" '1 1'
	rm t/Boot/A/Run?/Boot_Phases.csv
	same "$(said | grep -c '^info Run. boot_phases: not recorded')" 3
	table t/General/A/Run2/Disk_Usage.csv 'Process,Disk Service Time (ms),Size (B)' 'a.exe (1),1.5,10'
	same "$(said | grep ^warning)" 'warning null null: 2 General runs have no table for disk_service_time, disk_size, unlike the others, and are left out there: A/Run1, A/Run3'
}

@test "a sibling metric by another entity does not cost a block its table" {
	table Disk_Usage_x.csv 'Process,Disk Service Time (ms),Size (B)' 'a.exe (1),1.5,10'
	config() {
		echo "trace_metrics: {General: [disk_time]}
blocks: {mine: {csv_filename_aliases: [Disk_by_Disk], entity: process, metrics: {
  disk_time: Disk Service Time, by_disk: {aliases: [$1], entity: Disk}}}}" >cfg.yaml
	}
	config Size
	norm -c cfg.yaml Disk_Usage_x.csv
	same "$(figures disk_time)$stderr" 'a.exe/1=1.5'
	config 'Queue Depth'
	refused 'in a table named Disk_by_Disk or with the columns of all metrics of the block mine' -c cfg.yaml Disk_Usage_x.csv
}

@test "event_rate is read when it is asked for, or when a run has nothing else" {
	table t.csv "$CPU" 'a.exe (1),1.0'
	table Events_by_Name.csv Event,Count 'Foo: EventID(12),3'
	norm ./*.csv
	same "$(field sample .metric)$stderr" cpu_time
	norm --metric '*' ./*.csv
	same "$(field sample .metric)" cpu_time
	norm --metric 'event_*' ./*.csv
	same "$(figures event_rate)" 'Foo: EventID(12)=3'
	echo 'trace_metrics: {General: [event_rate]}' >cfg.yaml
	norm -c cfg.yaml ./*.csv
	same "$(field sample .metric)" event_rate
	norm Events_by_Name.csv
	same "$(field sample .metric)" event_rate
}
