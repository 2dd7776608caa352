#include "trace/export/run_record.h"

#include "stream/record/write.h"

static void put_count(json_t *record, const char *key, uint64_t count)
{
	json_object_set_new(record, key, json_integer((json_int_t)count));
}

json_t *run_record(const char *engine, const struct etl_info *info, const struct etl_window *window)
{
	json_t *record = mem_check(json_pack("{s:s, s:s}", "type", "run", "engine", engine));

	if (!info)
		return record;
	json_object_set_new(record, "duration_s", json_figure(etl_window_seconds(info, *window)));
	put_count(record, "os_build", info->os_build);
	put_count(record, "cpus", info->cpus);
	if (info->memory_mib)
		put_count(record, "memory_mib", info->memory_mib);
	put_count(record, "events", info->events);
	put_count(record, "events_lost", info->events_lost);
	put_count(record, "buffers_lost", info->buffers_lost);
	return record;
}
