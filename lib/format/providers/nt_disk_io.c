#include "format/providers/nt_disk_io.h"

static const struct etl_layout layouts[] = {
	{ "10=Read 11=Write", 2,
	  "DiskNumber:u32 IrpFlags:x32 TransferSize:u32 -:u32 ByteOffset:u64 FileKey:file Irp:ptr "
	  "ElapsedTimeMSec:ticks IssuingThreadID:tid" },
	{ "12=ReadInit 13=WriteInit 15=FlushInit", 2, "Irp:ptr IssuingThreadID:tid" },
	{ "14=FlushBuffers", 2,
	  "DiskNumber:u32 IrpFlags:x32 ElapsedTimeMSec:ticks Irp:ptr IssuingThreadID:tid" },
	{ 0 },
};

const struct etl_provider nt_disk_io = NT_KERNEL_GROUP(
	"DiskIO", 0x01, layouts, ETL_GUID(0x3d6fa8d4, 0xfe05, 0x11d0, 0x9dda, 0x00c04fd7ba7c));
ETL_SUBSCRIPTION(etl_disk_events,
		 ETL_IDS(nt_disk_io, ETL_DISK_READ, ETL_DISK_WRITE, ETL_DISK_FLUSH));
ETL_SUBSCRIPTION(etl_any_disk_events,
		 ETL_IDS(nt_disk_io, ETL_DISK_READ, ETL_DISK_WRITE, ETL_DISK_FLUSH),
		 ETL_IDS(kernel_disk, ETL_DISK_READ, ETL_DISK_WRITE, ETL_DISK_FLUSH));

bool etl_decode_disk(const struct etl_event *event, struct etl_disk_io *out)
{
	struct cursor c = etl_payload(event);
	bool is_hook = event->hook != ETL_NO_HOOK;

	*out = (struct etl_disk_io){ .type = (enum etl_disk_type)(is_hook ? event->opcode
									  : event->id) };
	out->disk = cur_u32(&c);
	cur_skip(&c, 4); /* flags */
	if (out->type == ETL_DISK_FLUSH) {
		out->duration = etl_ticks(cur_u64(&c));
		cur_skip(&c, event->ptr_size); /* IRP */
	} else {
		out->bytes = cur_u32(&c);
		cur_skip(&c, 12); /* reserved, offset */
		out->file_key = cur_ptr(&c, event->ptr_size);
		cur_skip(&c, event->ptr_size); /* IRP */
		out->duration = etl_ticks(cur_u64(&c));
	}
	if (is_hook)
		out->tid = event->version >= 3 ? cur_u32(&c) : event->tid;
	else
		out->tid = ETL_NO_ID; /* whom Kernel-Disk's header names is not known */
	return !c.overrun;
}
