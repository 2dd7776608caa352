#include "format/providers/nt_file_io.h"

#define FILE_REQUEST "IrpPtr:ptr FileObject:ptr FileKey:file ThreadID:tid"
#define OLD_FILE_REQUEST "IrpPtr:ptr ThreadID:ptrtid FileObject:ptr FileKey:file"
#define FILE_OPTIONS " CreateOptions:x32 FileAttributes:x32 ShareAccess:x32 FileName:wstr"
#define CLASS_REQUESTS                                                                             \
	"69=SetInfo 70=Delete 71=Rename 74=QueryInfo 75=FSControl 79=DeletePath 80=RenamePath "    \
	"81=SetLinkPath"
#define LISTING " Length:u32 InfoClass:u32 FileIndex:u32 FileName:wstr"

enum { NAME = 0, NAME_CREATED = 32, NAME_DELETED = 35, NAME_RUNDOWN = 36 };
enum { PROVIDER_NAME_CREATED = 10, PROVIDER_NAME_DELETED = 11 };

static const struct etl_layout layouts[] = {
	{ "0=Name 32=FileCreate 35=FileDelete 36=FileRundown", 0, "FileKey:ptr FileName:wstr" },
	{ "64=Create", 2, "IrpPtr:ptr ThreadID:ptrtid FileObject:ptr" FILE_OPTIONS },
	{ "64=Create", 3, "IrpPtr:ptr FileObject:ptr ThreadID:tid" FILE_OPTIONS },
	{ "65=Cleanup 66=Close 73=Flush", 2, OLD_FILE_REQUEST },
	{ "65=Cleanup 66=Close 73=Flush", 3, FILE_REQUEST },
	{ "67=Read 68=Write", 2, "Offset:u64 " OLD_FILE_REQUEST " IoSize:u32 IoFlags:x32" },
	{ "67=Read 68=Write", 3,
	  "Offset:u64 " FILE_REQUEST " IoSize:u32 IoFlags:x32 ExtraFlags:x32" },
	/* Only 79 to 81 go on to the path. */
	{ CLASS_REQUESTS, 2, OLD_FILE_REQUEST " ExtraInfo:ptr InfoClass:u32 FilePath:wstr" },
	{ CLASS_REQUESTS, 3,
	  "IrpPtr:ptr FileObject:ptr FileKey:file ExtraInfo:ptr ThreadID:tid InfoClass:u32 "
	  "FilePath:wstr" },
	{ "72=DirEnum 77=DirNotify", 2,
	  "IrpPtr:ptr ThreadID:ptrtid FileObject:ptr FileKey:ptr" LISTING },
	{ "72=DirEnum 77=DirNotify", 3,
	  "IrpPtr:ptr FileObject:ptr FileKey:ptr ThreadID:tid" LISTING },
	{ "76=OperationEnd", 2, "IrpPtr:ptr ExtraInfo:ptr NtStatus:x32" },
	{ 0 },
};

const struct etl_provider nt_file_io = NT_KERNEL_GROUP(
	"FileIO", 0x04, layouts, ETL_GUID(0x90cbdc39, 0x4a3e, 0x11d1, 0x84f4, 0x0000f80464e3));
ETL_SUBSCRIPTION(etl_file_name_events,
		 ETL_IDS(nt_file_io, NAME, NAME_CREATED, NAME_DELETED, NAME_RUNDOWN),
		 ETL_IDS(kernel_file, PROVIDER_NAME_CREATED, PROVIDER_NAME_DELETED));

bool etl_decode_file_name(const struct etl_event *event, struct etl_file_name *out)
{
	struct cursor c = etl_payload(event);
	unsigned number = event->hook == ETL_NO_HOOK ? event->id : event->opcode;

	out->moment =
		number == NAME_DELETED || number == PROVIDER_NAME_DELETED ? ETL_ENDS : ETL_STARTS;
	if (number == NAME_RUNDOWN)
		out->moment = ETL_EXISTS_AT_CLOSING;
	out->key = cur_ptr(&c, event->ptr_size);
	out->wide_path = etl_take_wide(&c);
	return !c.overrun;
}
