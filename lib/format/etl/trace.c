/* Opening and closing a trace, and what can be said of it without reading events. */
#include <inttypes.h>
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

void etl_add_warnings(const struct etl_info *info, struct issues *list)
{
	if (info->events_lost || info->buffers_lost)
		issues_warn(
			list, "events_lost",
			"Windows lost %" PRIu32 " events and %" PRIu32
			" buffers while recording, so figures may be too low; record fewer kinds of events, or to a faster disk",
			info->events_lost, info->buffers_lost);
	else if (info->lossy_buffers)
		issues_warn(
			list, "events_lost",
			"%" PRIu64
			" buffers say that Windows lost events while recording, so figures may be too low",
			info->lossy_buffers);
	for (size_t i = 0; i < info->damages.all.n; i++)
		issues_add(list, &info->damages.all.v[i], "%s", info->damages.all.v[i].message);
	if (info->damages_omitted)
		issues_warn(list, "trace_damaged", "it is damaged in %" PRIu64 " more places",
			    info->damages_omitted);
}
