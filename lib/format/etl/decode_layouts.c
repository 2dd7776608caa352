/* Events are named as PerfView names them. The layouts are those of Microsoft's MOF classes and
 * manifests. */
#include "format/etl/decode_layouts.h"

#define PROCESS_EVENTS "1=Start 2=Stop 3=DCStart 4=DCStop 39=Defunct"
#define PROCESS_IDS "UniqueProcessKey:ptr ProcessID:pid ParentID:u32 SessionID:i32 ExitStatus:i32 "
#define PROCESS_NAMES "UserSID:user ImageFileName:astr CommandLine:wstr"
#define IMAGE                                                                                      \
	"ImageBase:ptr ImageSize:size ProcessID:pid ImageChecksum:u32 TimeDateStamp:u32 "          \
	"SignatureLevel:u8 SignatureType:u8 -:u16 DefaultBase:ptr -:bin(16) FileName:wstr"
#define OLD_IMAGE "ImageBase:ptr ImageSize:size ProcessID:pid FileName:wstr"
#define PACKET(ip) "ProcessID:pid size:u32 daddr:" ip " saddr:" ip " dport:port sport:port "
#define SEGMENT "seqnum:u32 connid:ptr"
#define HANDSHAKE                                                                                  \
	"mss:u16 sackopt:u16 tsopt:u16 wsopt:u16 rcvwin:u32 rcvwinscale:i16 sndwinscale:i16 "
#define PAGE_LISTS(priorities)                                                                     \
	"ZeroPageCount:size FreePageCount:size ModifiedPageCount:size "                            \
	"ModifiedNoWritePageCount:size BadPageCount:size StandbyPageCounts:size[" priorities "] "  \
	"RepurposedPageCounts:size[" priorities "] ModifiedPageCountPageFile:size "                \
	"PagedPoolPageCount:size NonPagedPoolPageCount:size MdlPageCount:size CommitPageCount:size"
#define WORKING_SETS(members, id, third)                                                           \
	"Count:u32 Entries:{" members "}(*)[Count] " id ":u32 WorkingSetPageCount:size "           \
	"CommitPageCount:size " third ":size PrivateWorkingSetPageCount:size"
#define OF_PROCESSES(members) WORKING_SETS(members, "ProcessID", "VirtualSizeInPages")
#define OF_SESSIONS(members) WORKING_SETS(members, "SessionID", "PagedPoolPageCount")
#define STORE_COUNTS                                                                               \
	" StoreSizePageCount:size StoredPageCount:size CommitDebtInPages:size "                    \
	"SharedCommitInPages:size"
#define STACK_OWNER "EventTimeMSec:moment ProcessID:pid ThreadID:tid "
#define FILE_REQUEST "IrpPtr:ptr FileObject:ptr FileKey:file ThreadID:tid"
#define OLD_FILE_REQUEST "IrpPtr:ptr ThreadID:ptrtid FileObject:ptr FileKey:file"
#define FILE_OPTIONS " CreateOptions:x32 FileAttributes:x32 ShareAccess:x32 FileName:wstr"
#define INTERRUPT "ElapsedTimeMSec:since Routine:ptr"
#define METHOD                                                                                     \
	"MethodID:x64 ModuleID:x64 MethodStartAddress:x64 MethodSize:u32 MethodToken:x32 "         \
	"MethodFlags:x32 MethodNamespace:wstr MethodName:wstr MethodSignature:wstr "               \
	"ClrInstanceID:u16 ReJITID:u64"
#define INPUT_AGES                                                                                 \
	"TimeSinceInputRemoveMs:u32 TimeSinceOldestInputMs:u32 ClassName:wstr "                    \
	"TopLevelClassName:wstr ImagePath:wstr MessageId:u32 WParam:x64"

static const struct etl_layout session[] = {
	{ "0=Header", 0,
	  "BufferSize:u32 Version:u32 ProviderVersion:u32 NumberOfProcessors:u32 EndTime:time "
	  "TimerResolution:u32 MaxFileSize:u32 LogFileMode:u32 BuffersWritten:u32 StartBuffers:u32 "
	  "PointerSize:u32 EventsLost:u32 CPUSpeed:u32 -:ptr[2] UtcOffsetMinutes:i32 -:bin(172) "
	  "BootTime:time PerfFreq:i64 StartTime:time ReservedFlags:u32 BuffersLost:u32 "
	  "SessionName:wstr LogFileName:wstr" },
	{ "5=Extension 32=EndExtension", 0, "GroupMasks:x32[8] KernelEventVersion:u32" },
	{ "8=RundownComplete 80=PartitionInfo", 0, "" },
	{ 0 },
};

static const struct etl_layout disk[] = {
	{ "10=Read 11=Write", 2,
	  "DiskNumber:u32 IrpFlags:x32 TransferSize:u32 -:u32 ByteOffset:u64 FileKey:file Irp:ptr "
	  "ElapsedTimeMSec:ticks IssuingThreadID:tid" },
	{ "12=ReadInit 13=WriteInit 15=FlushInit", 2, "Irp:ptr IssuingThreadID:tid" },
	{ "14=FlushBuffers", 2,
	  "DiskNumber:u32 IrpFlags:x32 ElapsedTimeMSec:ticks Irp:ptr IssuingThreadID:tid" },
	{ 0 },
};

static const struct etl_layout memory[] = {
	{ "10=TransitionFault 11=DemandZeroFault 12=CopyOnWrite 13=GuardMemory 14=HardPageFault", 0,
	  "VirtualAddress:ptr ProgramCounter:ptr" },
	{ "32=HardFault", 0,
	  "ElapsedTimeMSec:since ReadOffset:u64 VirtualAddress:ptr FileKey:file ThreadID:tid "
	  "ByteCount:u32" },
	{ "98=VirtualAlloc 99=VirtualFree", 0, "BaseAddr:ptr Length:size ProcessID:pid Flags:x32" },
	{ "112=SystemMemInfo", 0, PAGE_LISTS("8") },
	{ "125=ProcessMemInfo", 0, OF_PROCESSES("5") },
	{ "125=ProcessMemInfo", 2, OF_PROCESSES("9") STORE_COUNTS },
	{ "126=SessionMemInfo", 0, OF_SESSIONS("5") },
	{ 0 },
};

static const struct etl_layout process[] = {
	{ PROCESS_EVENTS, 1, PROCESS_IDS PROCESS_NAMES },
	{ PROCESS_EVENTS, 3, PROCESS_IDS "PageDirectoryBase:ptr " PROCESS_NAMES },
	{ PROCESS_EVENTS, 4,
	  PROCESS_IDS "PageDirectoryBase:ptr Flags:x32 " PROCESS_NAMES
		      " PackageFullName:wstr ApplicationID:wstr ExitTime:time" },
	{ "10=Image/Load", 1, OLD_IMAGE },
	{ "10=Image/Load", 2, IMAGE },
	{ "11=Terminate", 0, "ProcessID:pid" },
	{ "32=PerfCtr 33=PerfCtrRundown", 0,
	  "ProcessID:pid PageFaultCount:u32 HandleCount:u32 -:u32 PeakVirtualSize:size "
	  "PeakWorkingSetSize:size PeakPagefileUsage:size QuotaPeakPagedPoolUsage:size "
	  "QuotaPeakNonPagedPoolUsage:size VirtualSize:size WorkingSetSize:size PagefileUsage:size "
	  "QuotaPagedPoolUsage:size QuotaNonPagedPoolUsage:size PrivatePageCount:size" },
	{ 0 },
};

static const struct etl_layout file[] = {
	{ "0=Name 32=FileCreate 35=FileDelete 36=FileRundown", 0, "FileKey:ptr FileName:wstr" },
	{ "64=Create", 2, "IrpPtr:ptr ThreadID:ptrtid FileObject:ptr" FILE_OPTIONS },
	{ "64=Create", 3, "IrpPtr:ptr FileObject:ptr ThreadID:tid" FILE_OPTIONS },
	{ "65=Cleanup 66=Close 73=Flush", 2, OLD_FILE_REQUEST },
	{ "65=Cleanup 66=Close 73=Flush", 3, FILE_REQUEST },
	{ "67=Read 68=Write", 2, "Offset:u64 " OLD_FILE_REQUEST " IoSize:u32 IoFlags:x32" },
	{ "67=Read 68=Write", 3, "Offset:u64 " FILE_REQUEST " IoSize:u32 IoFlags:x32" },
	{ "76=OperationEnd", 2, "IrpPtr:ptr ExtraInfo:ptr NtStatus:x32" },
	{ 0 },
};

static const struct etl_layout thread[] = {
	{ "1=Start 2=Stop 3=DCStart 4=DCStop", 2,
	  "ProcessID:pid ThreadID:tid StackBase:ptr StackLimit:ptr UserStackBase:ptr "
	  "UserStackLimit:ptr Affinity:ptr Win32StartAddr:ptr TebBase:ptr SubProcessTag:u32 "
	  "BasePriority:u8 PagePriority:u8 IoPriority:u8 ThreadFlags:u8 ThreadName:wstr" },
	{ "36=CSwitch", 2,
	  "NewThreadID:tid OldThreadID:u32 NewThreadPriority:i8 OldThreadPriority:i8 "
	  "PreviousCState:u8 -:u8 OldThreadWaitReason:u8 OldThreadWaitMode:u8 OldThreadState:u8 "
	  "OldThreadWaitIdealProcessor:u8 NewThreadWaitTime:u32 OldThreadRemainingQuantum:i32" },
	{ "37=CompactCSwitch", 0, "FirstTimeMSec:moment ThreadIDs:u32[16] BasePriorities:i8[16]" },
	{ "50=ReadyThread", 0,
	  "AwakenedThreadID:tid AdjustReason:u8 AdjustIncrement:i8 Flags:u8 -:u8" },
	{ "72=SetName", 0, "ProcessID:pid ThreadID:tid ThreadName:wstr" },
	{ 0 },
};

static const struct etl_layout tcp[] = {
	{ "10=Send", 2, PACKET("ip4") "startime:u32 endtime:u32 " SEGMENT },
	{ "26=SendIPV6", 2, PACKET("ip6") "startime:u32 endtime:u32 " SEGMENT },
	{ "11=Recv 13=Disconnect 14=Retransmit 16=Reconnect 18=TCPCopy", 2, PACKET("ip4") SEGMENT },
	{ "27=RecvIPV6 29=DisconnectIPV6 30=RetransmitIPV6 32=ReconnectIPV6 34=TCPCopyIPV6", 2,
	  PACKET("ip6") SEGMENT },
	{ "12=Connect 15=Accept", 2, PACKET("ip4") HANDSHAKE SEGMENT },
	{ "28=ConnectIPV6 31=AcceptIPV6", 2, PACKET("ip6") HANDSHAKE SEGMENT },
	{ 0 },
};

static const struct etl_layout udp[] = {
	{ "10=Send 11=Recv", 2, PACKET("ip4") SEGMENT },
	{ "26=SendIPV6 27=RecvIPV6", 2, PACKET("ip6") SEGMENT },
	{ 0 },
};

static const struct etl_layout registry[] = {
	{ "10=Create 11=Open 12=Delete 13=Query 14=SetValue 15=DeleteValue 16=QueryValue "
	  "17=EnumerateKey 18=EnumerateValueKey 21=Flush 22=KCBCreate 23=KCBDelete "
	  "24=KCBRundownBegin 25=KCBRundownEnd 27=Close",
	  2, "InitialTime:i64 Status:x32 Index:u32 KeyHandle:ptr KeyName:wstr" },
	{ 0 },
};

static const struct etl_layout configuration[] = {
	{ "10=CPU", 2,
	  "MHz:u32 NumberOfProcessors:u32 MemSize:u32 PageSize:u32 AllocationGranularity:u32 "
	  "ComputerName:wstr(256) DomainName:wstr(134) HyperThreadingFlag:ptr" },
	{ "11=PhyDisk", 2,
	  "DiskNumber:u32 BytesPerSector:u32 SectorsPerTrack:u32 TracksPerCylinder:u32 Cylinders:u64 "
	  "SCSIPort:u32 SCSIPath:u32 SCSITarget:u32 SCSILun:u32 Manufacturer:wstr(256) "
	  "PartitionCount:u32 WriteCacheEnabled:u8 -:u8 BootDriveLetter:wstr(3) -:bin(4)" },
	{ "12=LogDisk", 2,
	  "StartOffset:u64 PartitionSize:u64 DiskNumber:u32 Size:u32 DriveType:u32 "
	  "DriveLetterString:wstr(4) -:u32 PartitionNumber:u32 SectorsPerCluster:u32 "
	  "BytesPerSector:u32 -:u32 NumberOfFreeClusters:i64 TotalNumberOfClusters:i64 "
	  "FileSystem:wstr(16) VolumeExt:u32" },
	{ "13=NIC", 2,
	  "PhysicalAddr:i64 PhysicalAddrLen:u32 Ipv4Index:u32 Ipv6Index:u32 NICDescription:wstr "
	  "IpAddresses:wstr DnsServerAddresses:wstr" },
	{ "15=Services", 2,
	  "ProcessID:pid ServiceState:u32 SubProcessTag:u32 ServiceName:wstr DisplayName:wstr "
	  "ProcessName:wstr LoadOrderGroup:wstr SvchostGroup:wstr" },
	{ "16=Power", 2, "S1:u8 S2:u8 S3:u8 S4:u8 S5:u8 -:bin(3)" },
	{ "17=Network", 2,
	  "TcbTablePartitions:u32 MaxHashTableSize:i32 MaxUserPort:u32 TcpTimedWaitDelay:u32" },
	{ "25=Platform", 2,
	  "SystemManufacturer:wstr SystemProductName:wstr BiosDate:wstr BiosVersion:wstr" },
	{ "14=Video 21=IRQ 22=PnP 23=IDEChannel 35=Processors", 0, "" },
	{ 0 },
};

static const struct etl_layout performance[] = {
	{ "34=Mark", 0, "Message:astr" },
	{ "46=Sample", 0, "InstructionPointer:ptr ThreadID:tid Count:u16 Flags:u8 Rank:u8" },
	{ "47=PMCSample", 0, "InstructionPointer:ptr ThreadID:tid ProfileSource:u16" },
	{ "50=ISR 67=ISR", 0, INTERRUPT " ReturnValue:u8 Vector:u16 -:u8 MessageNumber:u32" },
	{ "51=SysClEnter", 0, "SysCallAddress:ptr" },
	{ "52=SysClExit", 0, "SysCallNtStatus:x32" },
	{ "66=ThreadedDPC 68=DPC 69=TimerDPC", 0, INTERRUPT },
	{ "72=SetInterval 73=CollectionStart 74=CollectionEnd", 0,
	  "SampleSource:u32 NewInterval:u32 OldInterval:u32 SourceName:wstr" },
	{ 0 },
};

static const struct etl_layout image[] = {
	{ "10=Load 2=Unload 3=DCStart 4=DCStop", 1, OLD_IMAGE },
	{ "10=Load 2=Unload 3=DCStart 4=DCStop", 2, IMAGE },
	{ "33=KernelBase", 0, "ImageBase:ptr" },
	{ 0 },
};

static const struct etl_layout stack[] = {
	{ "32=Stack", 0, STACK_OWNER "Frames:ptr[*]" },
	{ "34=KeyCreate 35=KeyDelete 36=KeyRundown", 0, "StackKey:ptr Frames:ptr[*]" },
	{ "37=StackKeyKernel 38=StackKeyUser", 0, STACK_OWNER "StackKey:ptr" },
	{ 0 },
};

static const struct etl_layout image_identity[] = {
	{ "0=ImageID", 0,
	  "ImageBase:ptr ImageSize:size ProcessID:u32 TimeDateStamp:u32 OriginalFileName:wstr" },
	{ "32=ImageID/None", 0, "ImageBase:ptr ProcessID:u32" },
	{ "36=ImageID/DbgID_RSDS 37=ImageID/DbgID_ILRSDS", 0,
	  "ImageBase:ptr ProcessID:u32 GuidSig:guid Age:u32 PDBFileName:astr" },
	{ "64=ImageID/FileVersion", 0,
	  "ImageSize:u32 TimeDateStamp:u32 OrigFileName:wstr FileDescription:wstr FileVersion:wstr "
	  "BinFileVersion:wstr VerLanguage:wstr ProductName:wstr CompanyName:wstr "
	  "ProductVersion:wstr FileId:wstr ProgramId:wstr" },
	{ 0 },
};

static const struct etl_layout system_paths[] = {
	{ "32=BuildInfo", 0, "InstallDate:time BuildLab:wstr ProductName:wstr" },
	{ "33=SystemPaths", 0, "SystemDirectory:wstr SystemWindowsDirectory:wstr" },
	{ "34=UnknownVolume", 0, "Value:wstr" },
	{ "35=VolumeMapping", 0, "NtPath:wstr DosPath:wstr" },
	{ 0 },
};

static const struct etl_layout schemas[] = {
	{ "32=EventInfo 33=EventMapInfo", 0, "Provider:guid" },
	{ 0 },
};

static const struct etl_layout kernel_memory[] = {
	{ "1=MemInfo", 0, "PriorityLevels:u8 " PAGE_LISTS("PriorityLevels") },
	{ "2=MemInfoWS", 0, OF_PROCESSES("5") },
	{ "2=MemInfoWS", 2, OF_PROCESSES("9") STORE_COUNTS },
	{ "3=MemInfoSessionWS", 0, OF_SESSIONS("5") },
	{ "4=WorkingSetOutSwap/Start 5=WorkingSetOutSwap/Stop 6=WorkingSetInSwap/Start "
	  "7=WorkingSetInSwap/Stop",
	  0, "ProcessID:pid" },
	{ 0 },
};

static const struct etl_layout win32k[] = {
	{ "37=InputProcessDelay", 0, "Flags:u32 " INPUT_AGES },
	{ "38=MessageCheckDelay", 0, "Flags:u32 DelayTimeMs:u32 " INPUT_AGES },
	{ 0 },
};

static const struct etl_layout dotnet[] = {
	{ "1=GC/Start", 1,
	  "Count:u32 Depth:u32 Reason:u32 Type:u32 ClrInstanceID:u16 ClientSequenceNumber:u64" },
	{ "2=GC/Stop", 1, "Count:u32 Depth:u32 ClrInstanceID:u16" },
	{ "3=GC/RestartEEStop", 1, "ClrInstanceID:u16" },
	{ "9=GC/SuspendEEStart", 1, "Reason:u32 Count:u32 ClrInstanceID:u16" },
	{ "143=Method/LoadVerbose 144=Method/UnloadVerbose", 1, METHOD },
	{ 0 },
};

static const struct etl_layout dotnet_rundown[] = {
	{ "143=Method/DCStartVerbose 144=Method/DCStopVerbose", 1, METHOD },
	{ 0 },
};

const struct etl_family etl_families[] = {
	{ ETL_KERNEL_PROVIDER, "EventTrace", 0x00, NULL, session },
	{ ETL_KERNEL_PROVIDER, "DiskIO", 0x01, NULL, disk },
	{ ETL_KERNEL_PROVIDER, "Memory", 0x02, NULL, memory },
	{ ETL_KERNEL_PROVIDER, "Process", 0x03, NULL, process },
	{ ETL_KERNEL_PROVIDER, "FileIO", 0x04, NULL, file },
	{ ETL_KERNEL_PROVIDER, "Thread", 0x05, NULL, thread },
	{ ETL_KERNEL_PROVIDER, "TcpIp", 0x06, NULL, tcp },
	{ ETL_KERNEL_PROVIDER, "UdpIp", 0x08, NULL, udp },
	{ ETL_KERNEL_PROVIDER, "Registry", 0x09, NULL, registry },
	{ ETL_KERNEL_PROVIDER, "SystemConfig", 0x0B, NULL, configuration },
	{ ETL_KERNEL_PROVIDER, "PerfInfo", 0x0F, NULL, performance },
	{ ETL_KERNEL_PROVIDER, "Image", 0x14, NULL, image },
	{ ETL_KERNEL_PROVIDER, "StackWalk", 0x18, NULL, stack },
	{ ETL_KERNEL_PROVIDER, "SysConfig", -1, "9b79ee91-b5fd-41c0-a243-4248e266e9d0",
	  system_paths },
	{ "KernelTraceControl", NULL, -1, "b3e675d7-2554-4f18-830b-2762732560de", image_identity },
	{ "KernelTraceControl", "MetaData", -1, "bbccf6c1-6cd1-48c4-80ff-839482e37671", schemas },
	{ "Microsoft-Windows-Kernel-Memory", NULL, -1, "d1d93ef7-e1f2-4f45-9943-03d245fe6c00",
	  kernel_memory },
	{ "Microsoft-Windows-Win32k", NULL, -1, "8c416c79-d49b-4f01-a467-e56d3aa8234c", win32k },
	{ "Microsoft-Windows-Win32k", NULL, -1, "e7ef96be-969f-414f-97d7-3ddb7b558ccc", win32k },
	{ "Microsoft-Windows-DotNETRuntime", NULL, -1, "e13c0d23-ccbc-4e12-931b-d9cc2eee27e4",
	  dotnet },
	{ "Microsoft-Windows-DotNETRuntimeRundown", NULL, -1,
	  "a669021c-c450-4609-a035-5af59af4df18", dotnet_rundown },
	{ 0 },
};
