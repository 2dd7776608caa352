#include "trace/export/run_record.h"

#include "stream/record/write.h"

static void put_count(json_t *record, const char *key, uint64_t count)
{
	json_object_set_new(record, key, json_integer((json_int_t)count));
}

json_t *run_record(const struct native_run *run, const char *engine)
{
	json_t *record = mem_check(json_pack("{s:s, s:s}", "type", "run", "engine", engine));

	if (!run)
		return record;
	json_object_set_new(record, "duration_s", json_figure(run->duration_s));
	put_count(record, "os_build", run->os_build);
	put_count(record, "cpus", run->cpus);
	if (run->memory_mib)
		put_count(record, "memory_mib", run->memory_mib);
	put_count(record, "events", run->events);
	put_count(record, "events_lost", run->events_lost);
	put_count(record, "buffers_lost", run->buffers_lost);
	return record;
}
