/* Microsoft-Windows-Kernel-Disk. Layouts: its manifest, which names no event; the names are
 * those of the kernel logger's. No real trace has checked them. The payloads are the kernel
 * logger's of version 2, so one reader serves both. */
#include "format/providers/nt_disk_io.h"

static const struct etl_layout layouts[] = {
	{ "10=DiskIO/Read 11=DiskIO/Write", 0,
	  "DiskNumber:u32 IrpFlags:x32 TransferSize:u32 Reserved:u32 ByteOffset:u64 "
	  "FileObject:file IORequestPacket:ptr HighResResponseTime:u64" },
	{ "14=DiskIO/FlushBuffers", 0,
	  "DiskNumber:u32 IrpFlags:x32 HighResResponseTime:u64 IORequestPacket:ptr" },
	{ 0 },
};

const struct etl_provider kernel_disk =
	ETL_MANIFEST("Microsoft-Windows-Kernel-Disk", layouts,
		     ETL_GUID(0xc7bde69a, 0xe1e0, 0x4177, 0xb6ef, 0x283ad1525271));
