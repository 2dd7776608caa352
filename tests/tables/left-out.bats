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
