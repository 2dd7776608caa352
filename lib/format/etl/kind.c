/* Which hooks and providers make which kind of event. */
#include "base/mem.h"
#include "format/etl/record.h"

const uint8_t etl_hook_kinds[RECORD_GROUPS << 8] = {
	[0x0000] = ETL_SESSION,
	[0x0005] = ETL_SESSION,
	[0x0008] = ETL_SESSION,
	[0x0020] = ETL_SESSION,
	[0x0050] = ETL_SESSION,
	[0x0052] = ETL_SESSION,
	[0x010A] = ETL_DISK,
	[0x010B] = ETL_DISK,
	[0x010E] = ETL_DISK,
	[0x0220] = ETL_HARD_FAULT,
	[0x0270] = ETL_MEMORY,
	[0x027D] = ETL_WORKING_SETS,
	[0x0301] = ETL_PROCESS,
	[0x0302] = ETL_PROCESS,
	[0x0303] = ETL_PROCESS,
	[0x0304] = ETL_PROCESS,
	[0x030A] = ETL_IMAGE,
	[0x0320] = ETL_PROCESS_COUNTERS,
	[0x0321] = ETL_PROCESS_COUNTERS,
	[0x0327] = ETL_PROCESS,
	[0x0400] = ETL_FILE_NAME,
	[0x0420] = ETL_FILE_NAME,
	[0x0423] = ETL_FILE_NAME,
	[0x0424] = ETL_FILE_NAME,
	[0x0501] = ETL_THREAD,
	[0x0502] = ETL_THREAD,
	[0x0503] = ETL_THREAD,
	[0x0504] = ETL_THREAD,
	[0x0524] = ETL_SWITCH,
	[0x0525] = ETL_SWITCH_BATCH,
	[0x0532] = ETL_READY,
	[0x0548] = ETL_THREAD_NAME,
	[0x060A] = ETL_NETWORK,
	[0x060B] = ETL_NETWORK,
	[0x061A] = ETL_NETWORK,
	[0x061B] = ETL_NETWORK,
	[0x080A] = ETL_NETWORK,
	[0x080B] = ETL_NETWORK,
	[0x081A] = ETL_NETWORK,
	[0x081B] = ETL_NETWORK,
	[0x0B0A] = ETL_CONFIG,
	[0x0B0F] = ETL_CONFIG,
	[0x0F22] = ETL_MARK,
	[0x0F2E] = ETL_SAMPLE,
	[0x0F32] = ETL_ISR,
	[0x0F42] = ETL_DPC,
	[0x0F43] = ETL_ISR,
	[0x0F44] = ETL_DPC,
	[0x0F45] = ETL_DPC,
	[0x0F48] = ETL_SAMPLE_INTERVAL,
	[0x0F49] = ETL_SAMPLE_INTERVAL,
	[0x0F4A] = ETL_SAMPLE_INTERVAL,
	[0x1402] = ETL_IMAGE,
	[0x1403] = ETL_IMAGE,
	[0x1404] = ETL_IMAGE,
	[0x140A] = ETL_IMAGE,
	[0x1820] = ETL_STACK,
	[0x1822] = ETL_STACK,
	[0x1823] = ETL_STACK,
	[0x1824] = ETL_STACK,
	[0x1825] = ETL_STACK,
	[0x1826] = ETL_STACK,
};

struct provider {
	uint8_t guid[ETL_GUID_SIZE];
	uint8_t meaning; /* a group of hooks, or a kind */
};

static const struct provider kernel_groups[] = {
	{ ETL_GUID(0x68fdd900, 0x4a3e, 0x11d1, 0x84f4, 0x0000f80464e3), 0x00 },
	{ ETL_GUID(0x3d6fa8d4, 0xfe05, 0x11d0, 0x9dda, 0x00c04fd7ba7c), 0x01 },
	{ ETL_GUID(0x3d6fa8d3, 0xfe05, 0x11d0, 0x9dda, 0x00c04fd7ba7c), 0x02 },
	{ ETL_GUID(0x3d6fa8d0, 0xfe05, 0x11d0, 0x9dda, 0x00c04fd7ba7c), 0x03 },
	{ ETL_GUID(0x90cbdc39, 0x4a3e, 0x11d1, 0x84f4, 0x0000f80464e3), 0x04 },
	{ ETL_GUID(0x3d6fa8d1, 0xfe05, 0x11d0, 0x9dda, 0x00c04fd7ba7c), 0x05 },
	{ ETL_GUID(0x9a280ac0, 0xc8e0, 0x11d1, 0x84e2, 0x00c04fb998a2), 0x06 },
	{ ETL_GUID(0xbf3a50c5, 0xa9c9, 0x4988, 0xa005, 0x2df0b7c80f80), 0x08 },
	{ ETL_GUID(0xae53722e, 0xc863, 0x11d2, 0x8659, 0x00c04fa321a1), 0x09 },
	{ ETL_GUID(0x01853a65, 0x418f, 0x4f36, 0xaefc, 0xdc0f1d2fd235), 0x0B },
	{ ETL_GUID(0xce1dbfb4, 0x137e, 0x4da6, 0x87b0, 0x3f59aa102cbc), 0x0F },
	{ ETL_GUID(0x2cb15d1d, 0x5fc1, 0x11d2, 0xabe1, 0x00a0c911f518), 0x14 },
	{ ETL_GUID(0xdef2fe46, 0x7bd6, 0x4b80, 0xbd94, 0xf57fe20d0ce3), 0x18 },
};

static const struct provider merge_providers[] = {
	{ ETL_GUID(0xb3e675d7, 0x2554, 0x4f18, 0x830b, 0x2762732560de), ETL_IMAGE_ID },
	{ ETL_GUID(0x9b79ee91, 0xb5fd, 0x41c0, 0xa243, 0x4248e266e9d0), ETL_SYSTEM_PATH },
	{ ETL_GUID(0xbbccf6c1, 0x6cd1, 0x48c4, 0x80ff, 0x839482e37671), ETL_SCHEMA },
};

/* Each stands under the kind of its main events. */
static const struct provider manifest_providers[] = {
	/* The .NET runtime, and its rundown */
	{ ETL_GUID(0xe13c0d23, 0xccbc, 0x4e12, 0x931b, 0xd9cc2eee27e4), ETL_DOTNET_GC },
	{ ETL_GUID(0xa669021c, 0xc450, 0x4609, 0xa035, 0x5af59af4df18), ETL_DOTNET },
	/* Win32k, and Win32k on Windows 7 */
	{ ETL_GUID(0x8c416c79, 0xd49b, 0x4f01, 0xa467, 0xe56d3aa8234c), ETL_UI },
	{ ETL_GUID(0xe7ef96be, 0x969f, 0x414f, 0x97d7, 0x3ddb7b558ccc), ETL_UI },
	/* Kernel-Memory */
	{ ETL_GUID(0xd1d93ef7, 0xe1f2, 0x4f45, 0x9943, 0x03d245fe6c00), ETL_MEMORY },
	/* Shell-Core */
	{ ETL_GUID(0x30336ed4, 0xe327, 0x447c, 0x9de0, 0x51b652c86108), ETL_DESKTOP_READY },
};

enum {
	WIN32K_UI_KEYWORD = 0x40000,
	MEMORY_SYSTEM = 1,
	MEMORY_WORKING_SETS = 2,
	SHELL_START_MENU_READY = 9602,
	SHELL_DESKTOP_READY = 27231,
};

static const struct provider *provider_find(const struct provider *list, size_t count,
					    const uint8_t *guid)
{
	for (size_t i = 0; i < count; i++) {
		if (!memcmp(list[i].guid, guid, ETL_GUID_SIZE))
			return &list[i];
	}
	return NULL;
}

uint16_t etl_classic_hook(const uint8_t *provider, uint8_t opcode)
{
	const struct provider *group =
		provider_find(kernel_groups, COUNT_OF(kernel_groups), provider);

	return (uint16_t)(group ? (unsigned)group->meaning << 8 | opcode : ETL_NO_HOOK);
}

enum etl_kind etl_classic_kind(const uint8_t *provider, uint8_t opcode)
{
	const struct provider *added =
		provider_find(merge_providers, COUNT_OF(merge_providers), provider);

	if (added)
		return (enum etl_kind)added->meaning;
	return etl_hook_kind(etl_classic_hook(provider, opcode));
}

enum etl_kind etl_manifest_kind(const uint8_t *provider, uint16_t id, uint64_t keywords)
{
	const struct provider *known =
		provider_find(manifest_providers, COUNT_OF(manifest_providers), provider);

	switch (known ? known->meaning : ETL_OTHER) {
	case ETL_DOTNET_GC:
		if (id == ETL_GC_START || id == ETL_GC_RESTART_END || id == ETL_GC_SUSPEND_BEGIN)
			return ETL_DOTNET_GC;
		return ETL_DOTNET;
	case ETL_DOTNET:
		return ETL_DOTNET;
	case ETL_UI:
		return keywords & WIN32K_UI_KEYWORD ? ETL_UI : ETL_OTHER;
	case ETL_MEMORY:
		if (id == MEMORY_SYSTEM)
			return ETL_MEMORY;
		return id == MEMORY_WORKING_SETS ? ETL_WORKING_SETS : ETL_OTHER;
	case ETL_DESKTOP_READY:
		if (id == SHELL_START_MENU_READY || id == SHELL_DESKTOP_READY)
			return ETL_DESKTOP_READY;
		return ETL_OTHER;
	default:
		return ETL_OTHER;
	}
}
