/* Opening and closing a trace, and loading its buffers. */
#include <stdlib.h>

#include "format/etl/container.h"
#include "format/etl/facts.h"

static int trace_load(struct etl_trace *trace, struct err *err)
{
	struct etl_layout layout;

	trace->source = trace->file;
	if (zip_is_archive(&trace->file) && etl_unzip(trace, err) < 0)
		return -1;
	if (etl_read_header(trace, &layout, err) < 0)
		return -1;
	return etl_scan(trace, &layout, err);
}

static struct etl_trace *trace_open(const char *path, bool is_brief, struct err *err)
{
	struct etl_trace *trace = mem_alloc(1, sizeof(*trace));

	trace->is_brief = is_brief;
	if (byte_source_open(&trace->file, path, "trace", err) < 0 || trace_load(trace, err) < 0) {
		err_format_prefix(err, "%s", path);
		etl_close(trace);
		return NULL;
	}
	return trace;
}

struct etl_trace *etl_open(const char *path, struct err *err)
{
	return trace_open(path, false, err);
}

struct etl_trace *etl_open_brief(const char *path, struct err *err)
{
	return trace_open(path, true, err);
}

struct etl_trace *etl_open_memory(struct span bytes, struct err *err)
{
	struct etl_trace *trace = mem_alloc(1, sizeof(*trace));

	trace->file = byte_source_of(bytes);
	if (trace_load(trace, err) < 0) {
		etl_close(trace);
		return NULL;
	}
	return trace;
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
	free(trace->info.problems.v);
	arena_release(&trace->arena);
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

void etl_add_problem(struct etl_trace *trace, int64_t offset, bool cut_off, const char *fmt, ...)
{
	struct strbuf text = { 0 };
	va_list args;

	if (trace->info.problems.n >= ETL_MAX_PROBLEMS && !cut_off) {
		trace->info.problems_omitted++;
		return;
	}
	va_start(args, fmt);
	strbuf_vaddf(&text, fmt, args);
	va_end(args);
	*VEC_PUSH(trace->info.problems) =
		(struct etl_problem){ offset, cut_off, arena_strdup(&trace->arena, text.p) };
	strbuf_release(&text);
}

void etl_room_reserve(struct etl_room *room, size_t size)
{
	if (room->p && size <= room->size)
		return;
	/* Buffers differ by a few bytes, and fresh pages cost more than a read. */
	size += size / 64;
	free(room->p);
	room->p = mem_alloc(size + EXPAND_SLACK, 1);
	room->size = size;
}

int64_t etl_buffer_load(const struct etl_trace *trace, const struct etl_buffer *buffer,
			struct etl_room *records, struct etl_room *scratch, struct err *err)
{
	struct etl_room *stored = buffer->is_compressed ? scratch : records;

	etl_room_reserve(stored, buffer->stored_size);
	if (byte_source_read(&trace->source, buffer->offset + BUFFER_HEADER_SIZE, stored->p,
			     buffer->stored_size, err) < 0)
		return -1;
	if (!buffer->is_compressed)
		return buffer->stored_size;
	etl_room_reserve(records, buffer->size);
	return (int64_t)trace->expand(stored->p, buffer->stored_size, records->p, buffer->size);
}
