# The built-in layouts of Windows' providers. The payloads here are written field by field as the
# manifests list them, and no trace holds a schema.
load ../helpers

# decodes EVENT WANTED: the event, a line of gen-script without its time, has that name, process
# and fields at either pointer size.
decodes() {
	local width
	for width in 4 8; do
		printf 'process 100 4 app.exe\nprocess 200 4 other.exe\n500 %s\n' "$1" | gen-script trace.etl $width
		same "$(etw-dump --events --range 0.4 0.6 trace.etl | pick event '"\(.name) \(.pid) \(.fields)"')" "$2"
	done
}

@test "Kernel-Disk" {
	decodes 'Kernel-Disk 11 u32:1 u32:0x43 u32:4096 u32:0 u64:8192 ptr:0xa0 ptr:0xb0 u64:25000' \
		'DiskIO/Write 100 {"DiskNumber":1,"IrpFlags":"0x43","TransferSize":4096,"Reserved":0,"ByteOffset":8192,"FileObject":"0xa0","IORequestPacket":"0xb0","HighResResponseTime":25000}'
	decodes 'Kernel-Disk 14 u32:1 u32:0 u64:7 ptr:0xb0' \
		'DiskIO/FlushBuffers 100 {"DiskNumber":1,"IrpFlags":"0x0","HighResResponseTime":7,"IORequestPacket":"0xb0"}'
}

@test "Kernel-Network and the kernel logger's retransmits are about the process in the payload" {
	packet='u32:200 u32:1460 ip4:10.0.0.2 ip4:10.0.0.1 port:443 port:50000 u32:9 ptr:0'
	fields='200,"size":1460,"daddr":"10.0.0.2","saddr":"10.0.0.1","dport":443,"sport":50000,"seqnum":9,"connid":"0x0"}'
	decodes "Kernel-Network 14 $packet" "TcpIp/Retransmit 200 {\"PID\":$fields"
	decodes "Kernel-Network 42 $packet" "UdpIp/Send 200 {\"PID\":$fields"
	decodes "kernel 0x060e v=2 $packet" "TcpIp/Retransmit 200 {\"ProcessID\":$fields"
	decodes 'Kernel-Network 49 u16:17 u16:5' 'UdpIp/Fail 100 {"Proto":17,"FailureCode":5}'
	decodes 'kernel 0x0611 v=2 u16:6 u16:5' 'TcpIp/Fail 100 {"Proto":6,"FailureCode":5}'
}

@test "Kernel-File: the thread moves between versions, and an unknown version is read as the newest" {
	decodes 'Kernel-File 15 u64:512 ptr:1 ptr:201 ptr:2 ptr:3 u32:4096 u32:2' \
		'Read 200 {"ByteOffset":512,"Irp":"0x1","ThreadId":201,"FileObject":"0x2","FileKey":"0x3","IOSize":4096,"IOFlags":"0x2"}'
	for version in 1 9; do
		decodes "Kernel-File 16 v=$version u64:512 ptr:1 ptr:2 ptr:3 u32:201 u32:4096 u32:2 u32:0" \
			'Write 200 {"ByteOffset":512,"Irp":"0x1","FileObject":"0x2","FileKey":"0x3","IssuingThreadId":201,"IOSize":4096,"IOFlags":"0x2","ExtraFlags":"0x0"}'
	done
	decodes 'Kernel-File 26 v=1 ptr:1 ptr:2 ptr:3 ptr:4 u32:201 u32:13 wstr:a.txt' \
		'DeletePath 200 {"Irp":"0x1","FileObject":"0x2","FileKey":"0x3","ExtraInformation":"0x4","IssuingThreadId":201,"InfoClass":13,"FilePath":"a.txt"}'
	decodes 'Kernel-File 20 v=1 ptr:1 ptr:2 ptr:3 u32:201 u32:616 u32:3 u32:0 wstr:*.c' \
		'DirEnum 200 {"Irp":"0x1","FileObject":"0x2","FileKey":"0x3","IssuingThreadId":201,"Length":616,"InfoClass":3,"FileIndex":0,"FileName":"*.c"}'
	decodes 'Kernel-File 24 ptr:1 ptr:16 u32:0xc0000034' 'OperationEnd 100 {"Irp":"0x1","ExtraInformation":"0x10","Status":"0xc0000034"}'
}

@test "Kernel-File's names serve its own operations and Kernel-Disk's" {
	gen-script trace.etl <<-'END'
		100 Kernel-File 10 ptr:0xa0 wstr:first.txt
		200 Kernel-Disk 10 u32:0 u32:0 u32:512 u32:0 u64:0 ptr:0xa0 ptr:1 u64:9
		300 Kernel-File 11 ptr:0xa0 wstr:first.txt
		400 Kernel-File 10 ptr:0xa0 wstr:second.txt
		500 Kernel-File 15 v=1 u64:0 ptr:1 ptr:2 ptr:0xa0 u32:101 u32:512 u32:0 u32:0
	END
	same "$(etw-dump --name Read trace.etl | pick event .fields.FileName | xargs)" 'first.txt second.txt'
}

@test "the kernel logger's file, registry and memory events" {
	decodes 'kernel 0x044a v=2 ptr:1 ptr:201 ptr:2 ptr:3 ptr:4 u32:5' \
		'FileIO/QueryInfo 200 {"IrpPtr":"0x1","ThreadID":201,"FileObject":"0x2","FileKey":"0x3","ExtraInfo":"0x4","InfoClass":5}'
	decodes 'kernel 0x0450 v=3 ptr:1 ptr:2 ptr:3 ptr:4 u32:201 u32:10 wstr:b.txt' \
		'FileIO/RenamePath 200 {"IrpPtr":"0x1","FileObject":"0x2","FileKey":"0x3","ExtraInfo":"0x4","ThreadID":201,"InfoClass":10,"FilePath":"b.txt"}'
	decodes 'kernel 0x0448 v=3 ptr:1 ptr:2 ptr:3 u32:201 u32:616 u32:3 u32:0 wstr:*' \
		'FileIO/DirEnum 200 {"IrpPtr":"0x1","FileObject":"0x2","FileKey":"0x3","ThreadID":201,"Length":616,"InfoClass":3,"FileIndex":0,"FileName":"*"}'
	decodes 'kernel 0x091d v=2 u64:7 u32:0 u32:0 ptr:0xc0 wstr:' \
		'Registry/QuerySecurity 100 {"InitialTime":7,"Status":"0x0","Index":0,"KeyHandle":"0xc0","KeyName":""}'
	decodes 'kernel 0x0280 v=2 ptr:0x10000 ptr:8192 u32:200 u32:0x3000 ptr:4096' \
		'Memory/VirtualAllocDCStart 200 {"BaseAddr":"0x10000","Length":8192,"ProcessID":200,"Flags":"0x3000","CommitSizeInBytes":4096}'
	decodes 'kernel 0x020f v=2 ptr:0 ptr:0x401000' 'Memory/AccessViolation 100 {"VirtualAddress":"0x0","ProgramCounter":"0x401000"}'
}

@test "Kernel-Registry" {
	decodes 'Kernel-Registry 2 ptr:1 ptr:2 u32:0 u32:0 wstr: wstr:Software' \
		'OpenKey 100 {"BaseObject":"0x1","KeyObject":"0x2","Status":"0x0","Disposition":0,"BaseName":"","RelativeName":"Software"}'
	decodes 'Kernel-Registry 5 ptr:2 u32:0 u32:4 u32:4 wstr: wstr:Size u16:2 hex:beef u32:0 u32:0 u16:0' \
		'SetValueKey 100 {"KeyObject":"0x2","Status":"0x0","Type":4,"DataSize":4,"KeyName":"","ValueName":"Size","CapturedDataSize":2,"CapturedData":"beef","PreviousDataType":0,"PreviousDataSize":0,"PreviousDataCapturedSize":0,"PreviousData":""}'
}

@test "Kernel-Memory: swaps, ACG, physical allocations and nodes" {
	decodes 'Kernel-Memory 5 u32:200 u32:0 u32:70' 'WorkingSetOutSwap/Stop 200 {"ProcessID":200,"Status":"0x0","PagesProcessed":70}'
	decodes 'Kernel-Memory 5 v=1 u32:200 u32:0 ptr:70 ptr:1 ptr:2 ptr:3' \
		'WorkingSetOutSwap/Stop 200 {"ProcessID":200,"Status":"0x0","PagesProcessed":70,"WriteCombinePagesProcessed":1,"UncachedPagesProcessed":2,"CleanPagesProcessed":3}'
	decodes 'Kernel-Memory 8 u32:1' 'Acg 100 {"AcgFlag":1}'
	decodes 'Kernel-Memory 10 u64:12 u64:8192 u64:0 u64:0xffff u64:0 ptr:0xd0 u32:1 u32:4' \
		'MdlAllocation 100 {"DurationInMicroseconds":12,"TotalBytes":8192,"LowAddress":"0x0","HighAddress":"0xffff","SkipBytes":0,"MemoryDescriptorList":"0xd0","IdealNode":1,"Flags":"0x4"}'
	decodes 'Kernel-Memory 11 u64:12 u64:8192 u64:0 u64:0xffff u64:0 u64:0x2000 ptr:0xd0 u32:1 u32:4 u32:0' \
		'ContAllocation 100 {"DurationInMicroseconds":12,"TotalBytes":8192,"LowAddress":"0x0","HighAddress":"0xffff","Boundary":"0x0","PhysicalAddress":"0x2000","MappedAddress":"0xd0","AllocatedFromPool":true,"ProtectionMask":4,"PreferredNode":0}'
	decodes 'Kernel-Memory 12 u32:0 u32:1 u32:3 u64:900 u64:1 u64:2 u64:3 u64:4 u64:5 u64:6 u64:7 u64:8' \
		'MemInfoNode 100 {"PartitionId":0,"Count":1,"MemoryNodeInfo":[{"NodeNumber":3,"TotalPageCount":900,"SmallFreePageCount":1,"SmallZeroPageCount":2,"MediumFreePageCount":3,"MediumZeroPageCount":4,"LargeFreePageCount":5,"LargeZeroPageCount":6,"HugeFreePageCount":7,"HugeZeroPageCount":8}]}'
}

@test "TCPIP: addresses are text, and a process id counts only where Windows fills it" {
	ends='sock:10.0.0.1:50000 u32:28 u16:23 port:443 u32:0 hex:20010db8000000000000000000000001 u32:0'
	text='"LocalAddressLength":16,"LocalAddress":"10.0.0.1:50000","RemoteAddressLength":28,"RemoteAddress":"[2001:db8::1]:443"'
	decodes "TCPIP 1187 ptr:0xe0 $ends u32:4 u32:2" "TcpDataTransferRestransmit 100 {\"Tcb\":\"0xe0\",$text,\"NewState\":4,\"RexmitCount\":2}"
	decodes "TCPIP 1033 v=1 $ends u32:0 u32:200 u32:1 ptr:0xe0 u64:5" \
		"TcpConnectTcbComplete 200 {$text,\"Status\":\"0x0\",\"ProcessId\":200,\"Compartment\":1,\"Tcb\":\"0xe0\",\"ProcessStartKey\":\"0x5\"}"
	decodes "TCPIP 1034 $ends u32:0xc0000236 u32:0 u32:1 ptr:0xe0" \
		"TcpConnectTcbFailure 100 {$text,\"Status\":\"0xc0000236\",\"ProcessId\":0,\"Compartment\":1,\"Tcb\":\"0xe0\"}"
}

@test "DNS-Client, Services, Svchost and RPC" {
	decodes 'DNS-Client 3008 wstr:example.test u32:1 u64:0x40 u32:9003 wstr:' \
		'Query/Stop 100 {"QueryName":"example.test","QueryType":1,"QueryOptions":"0x40","QueryStatus":9003,"QueryResults":""}'
	decodes 'DNS-Client 1015 v=1 wstr:example.test sock:10.0.0.53:53 u32:200' \
		'DnsServerTimeout 100 {"QueryName":"example.test","AddressLength":16,"Address":"10.0.0.53:53","ClientPID":200}'
	decodes 'Services 105 u32:1 u32:4 u32:2 u32:200 wstr:Spooler wstr:spoolsv.exe' \
		'ServiceStatusChange/StatusChange 200 {"ExecutionPhase":1,"CurrentState":4,"StartType":2,"PID":200,"ServiceName":"Spooler","ImageName":"spoolsv.exe"}'
	decodes 'Services 101' 'Autostart/Start 100 {}'
	decodes 'Services-Svchost 102 wstr:Dhcp' 'ServiceMain/Stop 100 {"ServiceName":"Dhcp"}'
	decodes 'RPC 5 v=1 guid:12345678-1234-abcd-ef00-0123456789ab u32:7 u32:3 wstr: wstr:epmapper wstr: u32:6 u32:20 u32:0' \
		'RpcClientCall/Start 100 {"InterfaceUuid":"12345678-1234-abcd-ef00-0123456789ab","ProcNum":7,"Protocol":3,"NetworkAddress":"","Endpoint":"epmapper","Options":"","AuthenticationLevel":6,"AuthenticationService":20,"ImpersonationLevel":0}'
}

@test "sleep, batteries and the energy engine" {
	decodes 'Kernel-Power 105 v=1 u32:0 u32:41000 u32:50000' 'AcDcStateChange 100 {"AcOnline":false,"RemainingCapacity":41000,"FullChargeCapacity":50000}'
	decodes 'Kernel-Power 42 u32:4 u32:4' 'PreSleepNotification 100 {"TargetState":4,"EffectiveState":4}'
	decodes 'Kernel-Power 507 u32:30 u64:1 u64:2 u64:3 u64:4 u64:5 u32:6 u8:90 u32:0 u32:31 u64:0 u64:7 u32:1' \
		'CsExitReason 100 {"EnergyDrain":30,"ActiveResidencyInUs":1,"NonDripsTimeActivatedInUs":2,"FirstDripsEntryInUs":3,"DripsResidencyInUs":4,"DurationInUs":5,"DripsTransitions":6,"FullChargeCapacityRatio":90,"AudioPlaying":false,"Reason":31,"AudioPlaybackInUs":0,"NonActivatedCpuInUs":7,"PowerStateAc":true}'
	decodes 'Battery 8 ptr:0xf0 u32:1 u32:7250 u32:41000 u32:11400' \
		'BstUpdated 100 {"Handle":"0xf0","State":1,"PresentRate":7250,"RemainingCapacity":41000,"PresentVoltage":11400}'
	decodes 'Battery 13 u32:81 u32:-1 u32:1 u32:60000' 'BatteryPercentRemaining 100 {"RemainingPercentage":81,"PercentageChange":-1,"AcDc":1,"ElapsedTimeMs":60000}'
	decodes 'Energy-Estimation-Engine 37 wstr:app u16:1 u64:1 u64:2 u64:3 u64:4 u64:5 u64:6 u64:7 u64:8 u64:9 u64:10 u32:1000 u32:2 u32:0 u32:3 u32:1' \
		'QueryStats/EnergyEstimate 100 {"AppName":"app","UserId":1,"CpuEnergy":1,"SocEnergy":2,"DisplayEnergy":3,"DiskEnergy":4,"NetworkEnergy":5,"MbbEnergy":6,"LossEnergy":7,"OtherEnergy":8,"EmiEnergy":9,"ForInternalUse":10,"TimeInMSec":1000,"RecordFlags":"0x2","RecordMeasured":"0x0","InteractivityState":3,"Committed":1}'
	decodes 'Multi-Main 109 astr:Discharging f32:81.5 "astr:-7.250 watts"' \
		'BatteryStatus/Information 100 {"Power state":"Discharging","Battery percentage":81.5,"Rate":"-7.250 watts"}'
}

@test "a payload that is cut short inside a field is shown as hex" {
	decodes 'DNS-Client 1015 wstr:a u32:16 u16:2' 'DnsServerTimeout 100 {"hex":"61000000100000000200"}'
}

@test "real traces: every event of Kernel-Network, HttpService and DNS-Client fits its layout" {
	need_samples
	etw-dump --provider '*Kernel-Network' "$ETW_SAMPLES/partial/KernelNetwork.etl" >network
	etw-dump --provider '*HttpService' "$ETW_SAMPLES/etl/HTTP_Server.etl" >http
	etw-dump --provider '*DNS-Client' "$ETW_SAMPLES/etl/net.4.5.x86.etl" >dns
	same "$(cat network http dns | pick event 'select(.fields | has("hex") or has("more_hex")) | .name')" ''
	same "$(jq -sc 'map(select(.type == "event")) | [length, (("Send", "Recv") as $way | map(select(.name | contains($way)) | .fields.size) | add)]' network)" '[8923,71563,15333960]'
	same "$(pick event 'select(.name | endswith("/Parse")) | .fields.Url[:7]' <http | uniq -c | xargs)" '291 http://'
	same "$(pick event 'select(.name | endswith("/FastResp")) | .fields.Verb' <http | uniq -c | xargs)" '289 GET'
}

@test "real traces: every event of Kernel-Process fits its layout" {
	need_samples
	etw-dump --provider '*Kernel-Process' "$ETW_SAMPLES/partial/Process.etl" >stream
	same "$(jq -sc 'map(select(.type == "event")) | [length, (map(select(.fields | has("hex") or has("more_hex"))) | length)]' stream)" '[10343,0]'
	same "$(pick event 'select(.name == "ProcessStart/Start") | .fields.ImageName[-4:]' <stream | xargs)" '.exe .EXE .exe .exe'
}
