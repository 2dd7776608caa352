/* The list of providers. */
#include "format/providers/provider.h"

#include "base/mem.h"

extern const struct etl_provider nt_event_trace, nt_disk_io, nt_memory, nt_process, nt_file_io,
	nt_thread, nt_tcp, nt_udp, nt_registry, nt_system_config, nt_perf_info, nt_image,
	nt_stack_walk, merged_image_ids, merged_system_paths, merged_schemas, kernel_memory, win32k,
	win32k_of_windows_7, shell_core, dotnet_runtime, dotnet_rundown;

static const struct etl_provider *const providers[] = {
	&nt_event_trace, &nt_disk_io,	 &nt_memory,	 &nt_process,	       &nt_file_io,
	&nt_thread,	 &nt_tcp,	 &nt_udp,	 &nt_registry,	       &nt_system_config,
	&nt_perf_info,	 &nt_image,	 &nt_stack_walk, &merged_image_ids,    &merged_system_paths,
	&merged_schemas, &kernel_memory, &win32k,	 &win32k_of_windows_7, &shell_core,
	&dotnet_runtime, &dotnet_rundown
};

const struct etl_provider *etl_provider_of_guid(const uint8_t *guid)
{
	for (size_t i = 0; i < COUNT_OF(providers); i++)
		if (!memcmp(providers[i]->guid, guid, ETL_GUID_SIZE))
			return providers[i];
	return NULL;
}

const struct etl_provider *etl_provider_of_hook(unsigned hook)
{
	for (size_t i = 0; i < COUNT_OF(providers); i++)
		if (providers[i]->form == ETL_FORM_HOOK && providers[i]->group == hook >> 8)
			return providers[i];
	return NULL;
}
