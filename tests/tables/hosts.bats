# Which svchost.exe a figure belongs to, where its PID or its command line does not settle that.
load ../helpers
load norm

CPU='New Process,CPU Usage (in view) (ms)'

resolved() {
	run -0 --separate-stderr svc-resolve < <(wpacsv-norm -q "$@")
}

@test "each holder of a PID is charged to its own services" {
	gen-lives hosts t.etl
	etw-export -q --engine native -d tables t.etl >files
	resolved <files
	same "$(figures net_sent)" 'svchost (Dhcp)/200=4 svchost (wuauserv)/200=1 svchost (unresolved)/200=2'
	field issue 'select(.severity != "info")' | empty
	same "$(wpacsv-norm <files | etw-agg | pick stat 'select(.metric == "net_sent") | [.entity, .mean]')" '["svchost.exe",7]'
}

@test "tables that merge two holders of a PID charge neither, and say so" {
	table cpu.csv "$CPU" 'svchost.exe (8),1.0' 'svchost.exe (8),2.0' 'svchost.exe (9),4.0'
	for earlier in 'svchost.exe -k a -s Old,' 'svchost.exe -k a,' 'svchost.exe -k b,'; do
		table Processes.csv 'Process,Command Line,Hosted Services' "svchost.exe (8),$earlier" \
			'svchost.exe (8),svchost.exe -k a,New' 'svchost.exe (9),svchost.exe -k c,Other'
		resolved cpu.csv Processes.csv
		same "$(figures cpu_time)" 'svchost (unresolved)/8=3 svchost (Other)/9=4'
		has "$(field issue 'select(.severity == "warning") | .message')" 'several svchost.exe had PID 8'
	done
}

@test "one service started twice, a row for each service and a subtotal are no second holder" {
	table cpu.csv "$CPU" 'svchost.exe (8),1.0' 'svchost.exe (9),4.0'
	table Processes.csv 'Process,Command Line,Hosted Services,Start Time (s)' \
		'svchost.exe (8),svchost.exe -s Same,,1.0' 'svchost.exe (8),svchost.exe -s Same,Same,2.0' \
		'svchost.exe (9),,,' 'svchost.exe (9),svchost.exe -k c,A,1.0' 'svchost.exe (9),svchost.exe -k c,B,1.0'
	resolved cpu.csv Processes.csv
	same "$(figures cpu_time)$(field issue .)" 'svchost (Same)/8=1 svchost (A, B)/9=4'
}

@test "hosts with only -k go by their group" {
	table cpu.csv "$CPU" 'svchost.exe (8),900.0' 'svchost.exe (9),50.0' 'svchost.exe (10),1.0'
	table Processes.csv 'Process,Command Line' 'svchost.exe (8),svchost.exe -k termsvcs' \
		'svchost.exe (9),svchost.exe /K netsvcs -p'
	resolved cpu.csv Processes.csv
	same "$(figures cpu_time)" 'svchost (-k termsvcs)/8=900 svchost (-k netsvcs)/9=50 svchost (unresolved)/10=1'
	echo 'svchost.exe (10),svchost.exe -k netsvcs -s BITS' >>Processes.csv
	resolved cpu.csv Processes.csv
	same "$(figures cpu_time)" 'svchost (-k termsvcs)/8=900 svchost (-k netsvcs)/9=50 svchost (BITS)/10=1'
}

@test "beside a run that knows its services, groups would seem new, so they are not used" {
	table cpu.csv "$CPU" 'svchost.exe (8),900.0'
	table groups/Processes.csv 'Process,Command Line' 'svchost.exe (8),svchost.exe -k termsvcs'
	table listed/Processes.csv 'Process,Hosted Services' 'svchost.exe (8),TermService'
	resolved < <(for name in groups listed; do
		file_record cpu.csv "\"scenario\":\"$name\"" && file_record $name/Processes.csv "\"scenario\":\"$name\""
	done)
	same "$(figures cpu_time)" 'svchost.exe/8=900 svchost (TermService)/8=900'
	has "$stderr" 'General/groups/Run1 keeps its svchost.exe undivided'
}

@test "hosts whose Hosted Services are blank are counted in an issue" {
	table Processes.csv 'Process,Command Line,Hosted Services' 'svchost.exe (8),svchost.exe -k a,' \
		'svchost.exe (9),svchost.exe -k b,'
	norm Processes.csv
	has "$(field issue .message)" 'no service for 2 svchost.exe'
}
