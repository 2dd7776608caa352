/* Opening and closing a trace, and what can be said of it without reading events. */
#include <stdlib.h>

#include "format/etl/container.h"

/* Takes over the file, also on failure. */
static struct etl_trace *trace_load(struct byte_source file, enum etl_images images,
				    struct err *err)
{
	struct etl_trace *trace = mem_alloc(1, sizeof(*trace));

	trace->file = trace->source = file;
	trace->model.lookup = &trace->lookup;
	if ((zip_is_archive(&file) && etl_unzip(trace, err) < 0) ||
	    etl_read_header(trace, err) < 0 ||
	    etl_scan(trace, images == ETL_DRIVERS_ONLY, err) < 0) {
		etl_close(trace);
		return NULL;
	}
	return trace;
}

struct etl_trace *etl_open(const char *path, enum etl_images images, struct err *err)
{
	struct byte_source file;
	struct etl_trace *trace = NULL;

	if (byte_source_open(&file, path, "trace", err) < 0 ||
	    !(trace = trace_load(file, images, err)))
		err_format_prefix(err, "%s", path);
	return trace;
}

struct etl_trace *etl_open_memory(struct span bytes, struct err *err)
{
	return trace_load(byte_source_of(bytes), ETL_ALL_IMAGES, err);
}

void etl_close(struct etl_trace *trace)
{
	if (!trace)
		return;
	byte_source_close(&trace->file);
	tempfile_release(&trace->spool);
	strbuf_release(&trace->unzipped);
	zip_release(&trace->archive);
	etl_model_release(&trace->model);
	free(trace->buffers.v);
	type_index_release(&trace->types);
	issues_release(&trace->info.damages);
	free(trace);
}

void etl_set_manifests(struct etl_trace *trace, const struct etl_manifests *manifests)
{
	trace->info.manifests = manifests;
}

const struct etl_info *etl_info(const struct etl_trace *trace)
{
	return &trace->info;
}

const struct etl_model *etl_model(const struct etl_trace *trace)
{
	return &trace->model;
}

const struct zip *etl_archive(const struct etl_trace *trace)
{
	return trace->archive.source ? &trace->archive : NULL;
}

uint64_t etl_count(const struct etl_info *info, const struct etl_subscription *events)
{
	uint64_t count = 0;

	for (size_t i = 0; i < info->type_count; i++)
		count += etl_subscribes_to(events, &info->types[i]) ? info->types[i].count : 0;
	return count;
}

int64_t etl_first_time(const struct etl_info *info, const struct etl_subscription *events)
{
	int64_t first = INT64_MAX;

	for (const struct etl_type *type = info->types; type < info->types + info->type_count;
	     type++)
		if (type->count && type->first_time < first && etl_subscribes_to(events, type))
			first = type->first_time;
	return first;
}

int64_t etl_last_time(const struct etl_info *info, const struct etl_subscription *events)
{
	int64_t last = INT64_MIN;

	for (const struct etl_type *type = info->types; type < info->types + info->type_count;
	     type++)
		if (type->count && type->last_time > last && etl_subscribes_to(events, type))
			last = type->last_time;
	return last;
}
