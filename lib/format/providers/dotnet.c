#include "format/providers/dotnet.h"

#include "base/mem.h"

#define METHOD                                                                                     \
	"MethodID:x64 ModuleID:x64 MethodStartAddress:x64 MethodSize:u32 MethodToken:x32 "         \
	"MethodFlags:x32 MethodNamespace:wstr MethodName:wstr MethodSignature:wstr "               \
	"ClrInstanceID:u16 ReJITID:u64"

enum { METHOD_LOAD = 143, METHOD_UNLOAD = 144 };
enum { HEAP_STATS = 4, HEAP_HISTORY = 204, PRIVATE_HEAP_HISTORY = 4 };
enum { SUSPEND_FOR_GC = 1, SUSPEND_FOR_GC_PREPARATION = 6 };

static const struct etl_layout runtime[] = {
	{ "1=GC/Start", 1,
	  "Count:u32 Depth:u32 Reason:u32 Type:u32 ClrInstanceID:u16 ClientSequenceNumber:u64" },
	{ "2=GC/Stop", 1, "Count:u32 Depth:u32 ClrInstanceID:u16" },
	{ "3=GC/RestartEEStop", 1, "ClrInstanceID:u16" },
	{ "9=GC/SuspendEEStart", 1, "Reason:u32 Count:u32 ClrInstanceID:u16" },
	{ "143=Method/LoadVerbose 144=Method/UnloadVerbose", 1, METHOD },
	{ "4=GC/HeapStats 5=GC/CreateSegment 6=GC/FreeSegment 7=GC/RestartEEStart "
	  "8=GC/SuspendEEStop 10=GC/AllocationTick 11=GC/CreateConcurrentThread "
	  "12=GC/TerminateConcurrentThread 13=GC/FinalizersStop 14=GC/FinalizersStart "
	  "15=Type/BulkType 21=GC/BulkSurvivingObjectRanges 22=GC/BulkMovedObjectRanges "
	  "23=GC/GenerationRange 25=GC/MarkStackRoots 26=GC/MarkFinalizeQueueRoots "
	  "27=GC/MarkHandles 28=GC/MarkCards 29=GC/FinalizeObject 33=GC/PinObjectAtGCTime "
	  "35=GC/Triggered 50=ThreadPoolWorkerThread/Start 51=ThreadPoolWorkerThread/Stop "
	  "80=Exception/Start 81=Contention/Start 82=ClrStack/Walk 91=Contention/Stop "
	  "145=Method/JittingStarted 151=Loader/DomainModuleLoad 152=Loader/ModuleLoad "
	  "153=Loader/ModuleUnload 154=Loader/AssemblyLoad 155=Loader/AssemblyUnload "
	  "156=Loader/AppDomainLoad 157=Loader/AppDomainUnload 187=Runtime/Start "
	  "190=Method/ILToNativeMap 202=GC/MarkWithType 204=GC/PerHeapHistory "
	  "205=GC/GlobalHeapHistory 208=GC/LOHCompact 209=GC/FitBucketInfo",
	  0, NULL },
	{ 0 },
};

static const struct etl_layout rundown[] = {
	{ "143=Method/DCStartVerbose 144=Method/DCStopVerbose", 1, METHOD },
	{ "10=GC/SettingsRundown 146=Method/DCStopComplete 148=Method/DCStopInit "
	  "150=Method/ILToNativeMapDCStop 152=Loader/DomainModuleDCStop 154=Loader/ModuleDCStop "
	  "156=Loader/AssemblyDCStop 158=Loader/AppDomainDCStop 187=Runtime/Start "
	  "280=TieredCompilationRundown/SettingsDCStart",
	  0, NULL },
	{ 0 },
};

const struct etl_provider dotnet_runtime =
	ETL_MANIFEST("Microsoft-Windows-DotNETRuntime", runtime,
		     ETL_GUID(0xe13c0d23, 0xccbc, 0x4e12, 0x931b, 0xd9cc2eee27e4));
const struct etl_provider dotnet_rundown =
	ETL_MANIFEST("Microsoft-Windows-DotNETRuntimeRundown", rundown,
		     ETL_GUID(0xa669021c, 0xc450, 0x4609, 0xa035, 0x5af59af4df18));
static const struct etl_provider dotnet_private =
	ETL_MANIFEST(NULL, NULL, ETL_GUID(0x763fd754, 0x7086, 0x4dfe, 0x95eb, 0xc01a46faf4ca));
ETL_SUBSCRIPTION(etl_gc_start_events, ETL_IDS(dotnet_runtime, ETL_GC_START));
ETL_SUBSCRIPTION(etl_gc_end_events, ETL_IDS(dotnet_runtime, ETL_GC_END));
ETL_SUBSCRIPTION(etl_suspension_events, ETL_IDS(dotnet_runtime, ETL_GC_SUSPEND_BEGIN,
						ETL_GC_SUSPENDED, ETL_GC_RESTART_END));
ETL_SUBSCRIPTION(etl_heap_size_events, ETL_IDS(dotnet_runtime, HEAP_STATS, HEAP_HISTORY),
		 ETL_IDS(dotnet_private, PRIVATE_HEAP_HISTORY));
ETL_SUBSCRIPTION(etl_gc_events,
		 ETL_IDS(dotnet_runtime, ETL_GC_START, ETL_GC_RESTART_END, ETL_GC_SUSPEND_BEGIN));
ETL_SUBSCRIPTION(etl_dotnet_rundown_events, { .provider = &dotnet_rundown });
ETL_SUBSCRIPTION(etl_method_events, ETL_IDS(dotnet_runtime, METHOD_LOAD, METHOD_UNLOAD),
		 ETL_IDS(dotnet_rundown, METHOD_LOAD, METHOD_UNLOAD));
ETL_SUBSCRIPTION(etl_module_events, ETL_IDS(dotnet_runtime, 152, 153),
		 ETL_IDS(dotnet_rundown, 153, 154));

bool etl_decode_gc_start(const struct etl_event *event, struct etl_gc_start *out)
{
	struct cursor c = etl_payload(event);

	out->number = cur_u32(&c);
	out->generation = cur_u32(&c);

	struct cursor rest = event->id == ETL_GC_START ? c : cur_over(NULL, 0);

	out->reason = cur_u32(&rest);
	out->kind = cur_u32(&rest);
	return !c.overrun;
}

const char *etl_gc_reason_name(uint32_t reason)
{
	static const char *const names[] = {
		"AllocSmall",	     "Induced",
		"LowMemory",	     "Empty",
		"AllocLarge",	     "OutOfSpaceSOH",
		"OutOfSpaceLOH",     "InducedNotForced",
		"Internal",	     "InducedLowMemory",
		"InducedCompacting", "LowMemoryHost",
		"PMFullGC",	     "LowMemoryHostBlocking",
	};

	return reason < COUNT_OF(names) ? names[reason] : NULL;
}

/* Adds up the first number of each of some entries, which are that many numbers long. */
static double entries_sum(struct cursor *c, size_t count, size_t numbers, unsigned width)
{
	double sum = 0;

	for (; count && !c->overrun; count--) {
		sum += (double)cur_ptr(c, width);
		cur_skip(c, (numbers - 1) * width);
	}
	return sum;
}

/* The heaps are generations 0 to 2, the large objects and, in newer runtimes, the pinned ones. */
bool etl_decode_heap_size(const struct etl_event *event, struct etl_heap_size *out)
{
	enum { HEAPS = 4, HISTORY_NUMBERS = 10 };
	struct cursor c = etl_payload(event);
	unsigned width = event->ptr_size;

	if (!memcmp(event->provider, dotnet_private.guid, ETL_GUID_SIZE)) {
		/* Its fifth entry is no heap. */
		out->source = ETL_HEAP_BEFORE_PRIVATELY;
		out->bytes = entries_sum(&c, HEAPS, HISTORY_NUMBERS, width);
		return event->version == 2 && !c.overrun;
	}
	if (event->id == HEAP_HISTORY) {
		cur_skip(&c, 26 + 7 * (size_t)width); /* how it was collected, and why */

		uint32_t count = cur_u32(&c);

		out->source = ETL_HEAP_BEFORE;
		out->bytes = entries_sum(&c, count, HISTORY_NUMBERS, width);
		return event->version >= 3 && !c.overrun;
	}
	out->source = ETL_HEAP_AFTER;
	out->bytes = entries_sum(&c, HEAPS, 2, 8);
	if (event->version >= 2) {
		cur_skip(&c, 30); /* finalization, pins, handles */
		out->bytes += entries_sum(&c, 1, 2, 8);
	}
	return event->version >= 1 && !c.overrun;
}

bool etl_suspension_is_for_gc(const struct etl_event *event)
{
	struct cursor c = etl_payload(event);
	unsigned reason = cur_u16(&c); /* all that the first version has */

	return reason == SUSPEND_FOR_GC || reason == SUSPEND_FOR_GC_PREPARATION;
}

bool etl_suspension_is_later_pause(const struct etl_event *event)
{
	struct cursor c = etl_payload(event);

	return cur_u16(&c) == SUSPEND_FOR_GC_PREPARATION;
}

bool etl_decode_method(const struct etl_event *event, struct etl_method_event *out)
{
	struct cursor c = etl_payload(event);

	out->moment = event->id == METHOD_LOAD ? ETL_STARTS : ETL_ENDS;
	if (!memcmp(event->provider, dotnet_rundown.guid, ETL_GUID_SIZE))
		out->moment =
			event->id == METHOD_LOAD ? ETL_EXISTS_AT_OPENING : ETL_EXISTS_AT_CLOSING;
	cur_skip(&c, 8); /* its id */
	out->module_id = cur_u64(&c);
	out->start = cur_u64(&c);
	out->size = cur_u32(&c);
	cur_skip(&c, 8); /* token, flags */
	out->wide_namespace = etl_take_wide(&c);
	out->wide_name = etl_take_wide(&c);
	out->wide_signature = etl_take_wide(&c);
	return !c.overrun;
}

bool etl_decode_module(const struct etl_event *event, struct etl_module_event *out)
{
	struct cursor c = etl_payload(event);

	out->id = cur_u64(&c);
	cur_skip(&c, 16); /* assembly, flags, reserved */
	out->wide_path = etl_take_wide(&c);
	return !c.overrun;
}
