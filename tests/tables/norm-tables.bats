# wpacsv-norm on tables as people have them. Every figure here was worked out by hand.
# shellcheck disable=SC2154
load ../helpers
load norm

CPU='New Process,CPU Usage (in view) (ms)'
DISK='Process,IO Type,Path Name,Disk Service Time (µs),Size (B)'

@test "the real export gives its known sums" {
	need_samples
	norm "$ETW_SAMPLES"/wpa/csv/Disk_Usage_Utilization_by_Disk.csv
	same "$(figures disk_service_time)" "Ntrtscan.exe/2964=67.991232 System/4=30.861655 \
TAU.Remoting.Hoster.exe/2092=0.075274 dsamain.exe/2648=0.5294 sqlservr.exe/5188=1.9988 \
svchost.exe/1296=6.076682 svchost.exe/1488=4.009129 \
syngo.Common.Communication.DynamicServices.Host.exe/8876=0.637647 xperf.exe/28832=8.561655"
	total() { jq -s "map(select(.metric == \"$1\").value) | add * $2" <<<"$output"; }
	near "$(total disk_io_time 1000)" 211168.151 1e-6
	near "$(total disk_size 1048576)" 19994112 1e-6
	near "$(total disk_size_by_file 1048576)" 19994112 1e-6
}

@test "regional formats give the same figures" {
	for rows in 'a (1),"1,234.500000"|a (1),0.250000' 'a (1),"1.234,500000"|a (1),"0,250000"' \
		$'a (1),"1\xC2\xA0234,5"|a (1),"0,25"' $'a (1),1\xE2\x80\x99234.5|a (1),2.5E-01'; do
		table t.csv "$CPU" "${rows%|*}" "${rows#*|}"
		norm t.csv
		same "$(figures cpu_time)" a/1=1234.75
	done
}

@test "the unit decides what 5,909 means" {
	table t.csv 'Process,Disk Service Time (µs)' 'a (1),"5,909"'
	norm t.csv
	same "$(figures disk_service_time)" a/1=0.005909
	table Disk_Usage.csv 'Process,Size (B)' 'a (1),524.288'
	norm Disk_Usage.csv
	same "$(figures disk_size)" a/1=0.5
	table t.csv 'App Name,TotalEnergy (mJ)' 'a,"5,909"' b,12
	norm t.csv
	same "$(figures energy)" 'a=5909 b=12'
}

@test "a table that cannot decide asks for --decimal, which yields to one that can" {
	table t.csv "$CPU" 'a (1),7' 'b (2),"1,234"'
	refused 'line 3: "1,234" in CPU Usage (in view) (ms) has two readings' t.csv
	has "$stderr" '--decimal'
	norm --decimal . t.csv
	same "$(figures cpu_time)" 'a/1=7 b/2=1234'
	norm --decimal , t.csv
	same "$(figures cpu_time)" 'a/1=7 b/2=1.234'
	echo 'c (3),0.5' >>t.csv
	norm --decimal , t.csv
	same "$(figures cpu_time)" 'a/1=7 b/2=1234 c/3=0.5'
	run -2 wpacsv-norm --decimal x t.csv
}

@test "two regional formats in one table are refused" {
	table t.csv "$CPU" 'a (1),1.5' 'b (2),"2,5"'
	refused "t.csv: line 3: \"2,5\" in CPU Usage (in view) (ms) is not a number with this table's decimal point" t.csv
	table t.csv 'Process;Disk Service Time (µs);Size (B)' 'a (1);1,5;4,096'
	refused '"4,096" in Size (B) is not a whole number' --metric disk_size t.csv
}

@test "a save from Excel" {
	printf '%s\r\n' 'sep=;' 'Bericht;;' ';;' $'Process;Disk Service Time (\xB5s);Size (B)' \
		$'caf\xE9.exe (1);1500;1,048576E+06' $'caf\xE9.exe (1);2,5;524288' \
		$'caf\xE9.exe (1) Ergebnis;1502,5;1572864' 'Gesamtergebnis;1502,5;1572864' ';;' >t.csv
	norm t.csv
	same "$(figures disk_service_time) $(figures disk_size)" 'café.exe/1=1.5025 café.exe/1=1.5'
	has "$output" 'leaves out 2 rows: 2 total'
}

@test "UTF-16 and pipes too large for memory leave no copy behind" {
	need iconv
	gen-table --kb 4500 >t.csv
	iconv -f UTF-8 -t UTF-16 t.csv >wide.csv
	mkdir tmp
	wanted=$(wpacsv-norm t.csv | grep '"sample"')
	same "$(TMPDIR=$PWD/tmp wpacsv-norm wide.csv | grep '"sample"')" "$wanted"
	same "$(TMPDIR=$PWD/tmp wpacsv-norm <(cat t.csv) | grep '"sample"')" "$wanted"
	find tmp -mindepth 1 | empty
	TMPDIR=$PWD/none refused 'cannot make a temporary copy' wide.csv
	trap '' XFSZ
	ulimit -f 1000
	TMPDIR=$PWD/tmp refused 'cannot write a temporary copy' wide.csv
}

@test "other users cannot read the temporary copy of a table" {
	[ -d /proc/self/fd ] || skip "needs /proc"
	mkdir tmp
	mkfifo pipe
	(umask 0 && TMPDIR=$PWD/tmp exec wpacsv-norm -o records pipe) &
	exec 7<>pipe # opening it only for writing would wait for ever if the reader had died
	timeout 60 gen-table --kb 9000 >&7
	modes=$(find /proc/$!/fd -lname "$PWD/tmp/*" -exec stat -L -c %a {} + | sort -u)
	exec 7>&-
	wait $!
	same "$modes" 600
}

@test "a large table gives the generator's sums, in the same bytes on any number of threads" {
	gen-table --kb 9000 --answers answers.tsv >t.csv
	wpacsv-norm -j 1 t.csv >one
	wpacsv-norm -j 4 t.csv | cmp - one
	same "$(pick sample 'select(.metric == "cpu_time") | "\(.entity) \(.pid) \(.value * 1e6 | round)"' <one | sort)" \
		"$(cut -f 1,2,4 answers.tsv | tr '\t' ' ' | sort)"
	echo 'a (1),1,2,3,4,5,6,7,8,9,10' >>t.csv
	refused "line $(($(wc -l <t.csv))): the row has 11 cells" -j 4 t.csv
}

@test "of repeated headers the first counts, and a repeated header row is skipped" {
	table t.csv 'NewProcess,ready(US),Ready (µs)' 'a (1),3000.0,2000.0' \
		$'\xEF\xBB\xBFNew Process,Ready (µs),Ready (µs)' 'a (1),1000.0,1000.0'
	norm t.csv
	same "$(figures cpu_ready) $(field issue .kind)" 'a/1=4 '
	table t.csv "$CPU" 'a (1),1.5' 'New Process,CPU Usage (in view) (s)' 'a (1),2.5'
	refused 'line 3: a table with other columns or units begins here' t.csv
}

@test "subtotals are not added to their rows, at any depth" {
	table t.csv "$DISK" 'a (1),,,6000.001,6' 'a (1),Read,,3000.000,3' 'a (1),Read,x,1000.000,1' \
		'a (1),Read,y,2000.000,2' 'a (1),Write,x,3000.000,3' 'b (2),,,5000.000,5'
	norm t.csv
	same "$(figures disk_service_time)" 'a/1=6 b/2=5'
	has "$output" 'disk_service_time leaves out 2 rows: 2 subtotal'
}

@test "a blank key alone makes no subtotal" {
	table t.csv "$DISK" 'a (1),Read,,1000.000,1' 'a (1),Read,x,2000.000,1' 'a (1),Read,y,4000.000,1'
	norm t.csv
	same "$(figures disk_service_time) $stderr" 'a/1=7 '
	table Hard_Faults.csv 'Process,File Name,Count,IO Time (ms)' 'a (1),,1,0.5' 'a (1),x,1,0.7'
	norm Hard_Faults.csv
	same "$(figures hard_faults)" a/1=2
	# Tables of our own making have none.
	table Hard_Faults.csv 'Process,File Name,Count' 'a (1),,1' 'a (1),x,1'
	norm < <(file_record Hard_Faults.csv '"engine":"native"')
	same "$(figures hard_faults)" a/1=2
	# The second row is a group of the first, though it equals the two after it.
	table t.csv "$DISK" 'a (1),Read,,4000.000,4' 'a (1),Read,,2000.000,2' \
		'a (1),Read,x,1000.000,1' 'a (1),Read,y,1000.000,1'
	norm t.csv
	same "$(figures disk_service_time)" a/1=4
}

@test "a subtotal may hold a maximum, and one that fits only in part is reported" {
	table t.csv "$DISK" 'a (1),Read,,3000.000,3' 'a (1),Read,x,1000.000,1' 'a (1),Read,y,3000.000,2'
	norm t.csv
	same "$(figures disk_service_time)" a/1=4
	table t.csv "$DISK" 'a (1),Read,,2000.000,3' 'a (1),Read,x,1000.000,1' 'a (1),Read,y,3000.000,2'
	norm t.csv
	has "$stderr" 'line 2: the row stands like a subtotal'
}

@test "blank, endless and negative values are left out and counted" {
	table t.csv 'Phase Name,Duration (s)' 'Session Init,2.500000000' 'Explorer Init,' \
		'Post Boot,"9,223,371,976.051030191"'
	norm t.csv
	same "$(figures boot_phases) $(field issue '.severity, .kind')" 'Session Init=2500 info rows_filtered'
	has "$output" '1 without a value, 1 never ended'
	table t.csv "$CPU" 'a (1),1.5' 'b (2),-2.5' 'c (3),#DIV/0!'
	norm t.csv
	same "$(figures cpu_time)" a/1=1.5
	has "$stderr" '1 with text for a number (line 4: "#DIV/0!" in CPU Usage (in view) (ms)), 1 negative (line 3'
	table t.csv "$CPU" 'a (1),'
	norm t.csv
	same "$(field coverage .metric)$(field issue .kind)" empty_after_cleaning
}

@test "text copied from the WPA window" {
	table t.txt 'Line #, Process, Stack, Count, Weight (in view) (ms)' '1, a.exe (1), , 1581, 39.992,941063' \
		'2, , [Root], 1579, 39.000,000000' '3, ,   |- x.dll!f, 1576, 38.000,000000' '4, b.exe (2), , 2, 2,500000'
	norm t.txt
	same "$(figures cpu_sampled)" 'a.exe/1=39992.941063 b.exe/2=2.5'
	norm --entity Stack --value Count t.txt
	same "$(figures count)" '[Root]=1579'
	echo '5, , f<int, int>, 2, 2,500000' >>t.txt
	refused 'line 6: the row has 6 cells and the header 5; text copied from WPA has no quotes' t.txt
}

@test "damaged rows are refused with their line" {
	table t.csv "$CPU" 'a (1),1,5'
	refused 'line 2: the row has 3 cells and the header 2' t.csv
	table t.csv "$CPU,Note" 'a (1),1,5,'
	refused 'line 2: the row has 4 cells' t.csv
	table t.csv "$CPU" '"a (1),1.5' '"b (2)",2.5'
	refused 'line 2: a quote is not closed' t.csv
	table t.csv "$DISK" 'a (1),Read' 'a (1),Read,x,1.000,1'
	refused 'line 2: the row has 2 cells and the header 5' t.csv
	printf '%s\na (1),Read,x,1.000,1\nb (2),Re' "$DISK" >t.csv
	refused 'line 3: the file is cut off' t.csv
	table t.csv 'a (1),Read,x,1.000,1' "$DISK" 'b (2),Read,x,1.000,1'
	refused 'line 2: there are rows of figures above this header' t.csv
}

@test "remarks above and below the table are not taken for it" {
	table t.csv '# Process,Count' 'Duration (s),300,CPU,8' "$DISK" 'a (1),Read,x,1.000,1' 'Total,1.000' 'The end'
	norm t.csv
	same "$(figures disk_service_time)" a/1=0.001
	has "$output" 'leaves out 2 rows: 2 of remarks'
}

@test "a row may lack last cells that are not read" {
	table t.csv "$CPU,Note" 'a (1),1.5' 'b (2),2.5,x'
	norm t.csv
	same "$(figures cpu_time) $(field issue .kind)" 'a/1=1.5 b/2=2.5 short_rows'
}

@test "what is no table is named, and does not stop the others" {
	table good.csv "$CPU" 'a (1),1.5'
	: >empty.csv
	printf 'PK\3\4rest' >book.xlsx
	mkdir folder
	run -1 --separate-stderr wpacsv-norm empty.csv book.xlsx folder absent.csv /dev/zero good.csv
	same "$(figures cpu_time)" a/1=1.5
	for cause in 'empty.csv: the file is empty' 'book.xlsx: this is a workbook' 'folder: this is a folder' \
		'absent.csv: cannot read it' 'zero: this is not a text file'; do
		has "$stderr" "$cause"
	done
}

@test "process cells" {
	table t.csv "$CPU" 'My App.exe ( 748),1.0' 'My App.exe(748),1.0' 'Unknown,2.0' 'a (x86).exe (9),3.0' \
		'E.exe <Content> (5),4.0' "'=cmd.exe (6),5.0" '"say ""hi"" 語.exe (7)",6.0' 'Total (8),7.0'
	norm t.csv
	same "$(figures cpu_time)" \
		'=cmd.exe/6=5 E.exe <Content>/5=4 My App.exe/748=2 Total/8=7 Unknown=2 a (x86).exe/9=3 say "hi" 語.exe/7=6'
	table t.csv "$DISK" 'a (1),Read,copy (2),1.000,1048576'
	norm t.csv
	same "$(figures disk_size_by_file)" 'copy (2)=1'
	table t.csv 'Process Name,Process ID,Working Set (MB)' 'a,1,5.5' 'a,2,1.5' 'a,1,2.5'
	norm t.csv
	same "$(figures working_set)" 'a/1=5.5 a/2=1.5'
}

@test "limits are refused quickly and in little memory" {
	[ -n "${ETW_SANITIZED:-}" ] || ulimit -v 1000000
	ulimit -t 20
	{ echo "$CPU" && printf '"' && head -c 5000000 /dev/zero | tr '\0' '\n'; } >t.csv
	refused 'line 2: the row is longer than 4 MiB' t.csv
	{ echo "$CPU" && head -c 5000 /dev/zero | tr '\0' ,; } >t.csv
	refused 'line 2: the row has more than 4096 cells' t.csv
	table t.csv 'New Process,Count' a,9000000000000000000 a,9000000000000000000 a,9000000000000000000
	refused 'a sum is larger than' t.csv
	table t.csv 'Process,Hosted Services' "svchost.exe (1),$(seq -s ';' 1001)"
	refused 'line 2: a process hosts more than 1000 services' t.csv
	{ seq -f 'title %g' 101 && echo "$CPU"; } >t.csv
	norm t.csv
	has "$stderr" 'no block reads this table'
	{ echo "$CPU" && seq -f '%.0f,1' 1000001; } >t.csv
	refused 'more than 1000000 different names' -j 1 t.csv
}

@test "past a million paths only the metric by file is lost, with any number of threads" {
	{ echo "$DISK" && seq -f 'a.exe (1),Read,f%.0f,2,1024' 1000001 && echo 'b.exe (2),Write,f1,500,2097152'; } >t.csv
	for jobs in 1 2; do
		run -1 --separate-stderr wpacsv-norm -j $jobs t.csv
		same "$(figures disk_size)" 'a.exe/1=976.5634765625 b.exe/2=2'
		same "$(figures disk_service_time)" 'a.exe/1=2000.002 b.exe/2=0.5'
		same "$(field coverage .metric)" 'disk_service_time disk_size'
		same "$(field issue .metric)" disk_size_by_file
		has "$stderr" 'disk_size_by_file is left out: it has more than 1000000 different names'
	done
}

@test "names of rows that a metric leaves out do not count toward its limit" {
	{ echo "$DISK" && echo 'a.exe (1),Read,kept,1,1048576' && seq -f 'Idle (0),Read,f%.0f,1,1' 1000001 &&
		echo 'a.exe (1),Read,kept,1,2097152'; } >t.csv
	norm -j 1 --metric disk_size_by_file t.csv
	same "$(figures disk_size_by_file)" kept=3
}

@test "a sum that is too large costs only its metric" {
	table t.csv "$DISK" 'a.exe (1),Read,f,'{1000,2000,4000}',9000000000000000000'
	run -1 --separate-stderr wpacsv-norm t.csv
	same "$(figures disk_service_time)" a.exe/1=7
	same "$(field coverage .metric)" disk_service_time
	has "$stderr" 'disk_size is left out: a sum is larger than 1.8e19'
}
