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

#define OPENS ETL_IDS(nt_file_io, 64), ETL_IDS(kernel_file, 12)
#define READS ETL_IDS(nt_file_io, 67), ETL_IDS(kernel_file, 15)
#define WRITES ETL_IDS(nt_file_io, 68), ETL_IDS(kernel_file, 16)
#define OTHERS                                                                                     \
	ETL_IDS(nt_file_io, 65, 66, 69, 70, 71, 72, 73, 74, 75, 77),                               \
		ETL_IDS(kernel_file, 13, 14, 17, 18, 19, 20, 21, 22, 23, 25, 29, 31, 32, 33, 34)
#define NEW_NOTICES ETL_IDS(kernel_file, 30)
#define PATH_NOTICES ETL_IDS(nt_file_io, 79, 80, 81), ETL_IDS(kernel_file, 26, 27, 28)

ETL_SUBSCRIPTION(etl_file_operation_events, OPENS, READS, WRITES, OTHERS, NEW_NOTICES,
		 PATH_NOTICES);
ETL_SUBSCRIPTION(etl_file_open_events, OPENS);
ETL_SUBSCRIPTION(etl_file_read_events, READS);
ETL_SUBSCRIPTION(etl_file_write_events, WRITES);
ETL_SUBSCRIPTION(etl_file_other_events, OTHERS);
ETL_SUBSCRIPTION(etl_file_new_notice_events, NEW_NOTICES);
ETL_SUBSCRIPTION(etl_file_path_notice_events, PATH_NOTICES);
ETL_SUBSCRIPTION(etl_file_end_events, ETL_IDS(nt_file_io, 76), ETL_IDS(kernel_file, 24));

/* How many pointers stand between the IRP and the thread, in the newer layout of Kernel-File's
 * event with that id. */
static size_t pointers_before_thread(int id)
{
	if (id == 12 || id == 30)
		return 1;
	return id <= 16 || id == 20 || id == 21 || id == 25 ? 2 : 3;
}

bool etl_decode_file_operation(const struct etl_event *event, struct etl_file_operation *out)
{
	enum { OPCODE_TO_ID = 52, PATH_OPCODES = 79, ID_READ = 15, ID_WRITE = 16 };
	struct cursor c = etl_payload(event);
	bool is_hook = event->hook != ETL_NO_HOOK;
	unsigned width = event->ptr_size;
	int id = is_hook ? event->opcode - OPCODE_TO_ID - (event->opcode >= PATH_OPCODES)
			 : event->id;

	*out = (struct etl_file_operation){ .type = id == ID_READ    ? ETL_FILE_READ
						    : id == ID_WRITE ? ETL_FILE_WRITE
								     : ETL_FILE_OTHER };
	cur_skip(&c, out->type ? 8 : 0); /* offset */
	out->irp = cur_ptr(&c, width);
	if (event->version < (is_hook ? 3 : 1)) {
		out->tid = (uint32_t)cur_ptr(&c, width);
		cur_skip(&c, out->type ? 2 * (size_t)width : 0); /* object, key */
	} else {
		cur_skip(&c, pointers_before_thread(id) * width);
		out->tid = cur_u32(&c);
	}
	if (out->type) {
		out->bytes = cur_u32(&c);
		out->flags = cur_u32(&c);
	}
	return !c.overrun;
}

bool etl_decode_file_end(const struct etl_event *event, struct etl_file_end *out)
{
	struct cursor c = etl_payload(event);

	out->irp = cur_ptr(&c, event->ptr_size);
	out->result = cur_ptr(&c, event->ptr_size);
	out->status = cur_u32(&c);
	return !c.overrun;
}
