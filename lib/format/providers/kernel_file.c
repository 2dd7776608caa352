/* Microsoft-Windows-Kernel-File. Layouts: its manifest. Real Windows 8 traces have checked
 * version 1 of Create, and no other event. */
#include "format/providers/provider.h"

#define OLD_REQUEST "Irp:ptr ThreadId:ptrtid FileObject:ptr "
#define REQUEST "Irp:ptr FileObject:ptr "
#define KEY "FileKey:file "
#define THREAD "IssuingThreadId:tid "
#define OPTIONS "CreateOptions:x32 CreateAttributes:x32 ShareAccess:x32 FileName:wstr"
#define LISTING "Length:u32 InfoClass:u32 FileIndex:u32 FileName:wstr"
#define CREATES "12=Create 30=CreateNewFile"
#define PLAIN_REQUESTS "13=Cleanup 14=Close 21=Flush"
/* Only 26 to 28 go on to the path. */
#define CLASS_REQUESTS                                                                             \
	"17=SetInformation 18=SetDelete 19=Rename 22=QueryInformation 23=FSCTL 26=DeletePath "     \
	"27=RenamePath 28=SetLinkPath 29=Rename 31=SetSecurity 32=QuerySecurity 33=SetEA "         \
	"34=QueryEA"

static const struct etl_layout layouts[] = {
	{ "10=NameCreate 11=NameDelete", 0, "FileKey:ptr FileName:wstr" },
	{ CREATES, 0, OLD_REQUEST OPTIONS },
	{ CREATES, 1, REQUEST THREAD OPTIONS },
	{ PLAIN_REQUESTS, 0, OLD_REQUEST KEY },
	{ PLAIN_REQUESTS, 1, REQUEST KEY THREAD },
	{ "15=Read 16=Write", 0, "ByteOffset:u64 " OLD_REQUEST KEY "IOSize:u32 IOFlags:x32" },
	{ "15=Read 16=Write", 1,
	  "ByteOffset:u64 " REQUEST KEY THREAD "IOSize:u32 IOFlags:x32 ExtraFlags:x32" },
	{ CLASS_REQUESTS, 0, OLD_REQUEST KEY "ExtraInformation:ptr InfoClass:u32 FilePath:wstr" },
	{ CLASS_REQUESTS, 1,
	  REQUEST KEY "ExtraInformation:ptr " THREAD "InfoClass:u32 FilePath:wstr" },
	{ "20=DirEnum 25=DirNotify", 0, OLD_REQUEST "FileKey:ptr " LISTING },
	{ "20=DirEnum 25=DirNotify", 1, REQUEST "FileKey:ptr " THREAD LISTING },
	{ "24=OperationEnd", 0, "Irp:ptr ExtraInformation:ptr Status:x32" },
	{ 0 },
};

const struct etl_provider kernel_file =
	ETL_MANIFEST("Microsoft-Windows-Kernel-File", layouts,
		     ETL_GUID(0xedd08927, 0x9cc4, 0x4e65, 0xb970, 0xc2560fb5c289));
