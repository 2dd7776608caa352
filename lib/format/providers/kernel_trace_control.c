#include "format/providers/kernel_trace_control.h"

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

const struct etl_provider merged_image_ids =
	ETL_CLASSIC("KernelTraceControl", NULL, image_identity,
		    ETL_GUID(0xb3e675d7, 0x2554, 0x4f18, 0x830b, 0x2762732560de));
const struct etl_provider merged_system_paths =
	ETL_CLASSIC(NT_KERNEL, "SysConfig", system_paths,
		    ETL_GUID(0x9b79ee91, 0xb5fd, 0x41c0, 0xa243, 0x4248e266e9d0));
const struct etl_provider merged_schemas =
	ETL_CLASSIC("KernelTraceControl", "MetaData", schemas,
		    ETL_GUID(0xbbccf6c1, 0x6cd1, 0x48c4, 0x80ff, 0x839482e37671));
ETL_SUBSCRIPTION(etl_pdb_events, ETL_IDS(merged_image_ids, 36));
ETL_SUBSCRIPTION(etl_volume_events, ETL_IDS(merged_system_paths, 35));
ETL_SUBSCRIPTION(etl_system_path_events, { .provider = &merged_system_paths });
ETL_SUBSCRIPTION(etl_schema_events, { .provider = &merged_schemas });

bool etl_decode_pdb(const struct etl_event *event, struct etl_pdb_event *out)
{
	struct cursor c = etl_payload(event);

	out->base = cur_ptr(&c, event->ptr_size);
	out->pid = cur_u32(&c);
	out->guid = cur_take(&c, ETL_GUID_SIZE);
	out->age = cur_u32(&c);
	out->name = etl_take_narrow(&c);
	return !c.overrun;
}

void etl_decode_volume(const struct etl_event *event, struct etl_volume_event *out)
{
	struct cursor c = etl_payload(event);

	out->wide_nt_path = etl_take_wide(&c);
	out->wide_dos_path = etl_take_wide(&c);
}
