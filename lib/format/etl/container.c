/* A trace's files and buffers, and their damage. */
#include "format/etl/container.h"

#include <stdlib.h>

#include "base/path.h"

bool etl_splits_finely;

void etl_room_release(const struct etl_trace *trace, struct etl_room *room)
{
	if (room->p && !atomic_flag_test_and_set(&trace->spares->is_busy)) {
		*VEC_PUSH(trace->spares->all) = *room;
		atomic_flag_clear(&trace->spares->is_busy);
	} else {
		free(room->p);
	}
}

void etl_room_reserve(const struct etl_trace *trace, struct etl_room *room, size_t size)
{
	struct etl_spare_rooms *spares = trace->spares;

	if (!room->p && !atomic_flag_test_and_set(&spares->is_busy)) {
		if (spares->all.n)
			*room = spares->all.v[--spares->all.n];
		atomic_flag_clear(&spares->is_busy);
	}
	if (room->p && size <= room->size)
		return;
	/* Buffers differ by a few bytes. */
	size += size / 64;
	free(room->p);
	room->p = mem_resize(NULL, size + EXPAND_SLACK, 1);
	room->size = size;
}

struct etl_room etl_room_keep(struct etl_trace *trace, size_t size)
{
	size_t needed = (size + 2 * EXPAND_SLACK - 1) / EXPAND_SLACK * EXPAND_SLACK;

	if (trace->kept_used + needed > trace->kept.size)
		return (struct etl_room){ 0 };

	size_t at = atomic_fetch_add(&trace->kept_used, needed);

	return (struct etl_room){ at + needed <= trace->kept.size ? trace->kept.p + at : NULL,
				  size };
}

int64_t etl_buffer_load(const struct etl_trace *trace, const struct etl_buffer *buffer,
			struct etl_room *records, struct etl_room *scratch, struct err *err)
{
	const struct etl_file *file = &trace->files.v[buffer->file];
	struct etl_room *stored = buffer->is_compressed ? scratch : records;

	etl_room_reserve(trace, stored, buffer->stored_size);
	if (byte_source_read(&file->source, buffer->offset + BUFFER_HEADER_SIZE, stored->p,
			     buffer->stored_size, err) < 0)
		return -1;
	if (!buffer->is_compressed)
		return buffer->stored_size;
	etl_room_reserve(trace, records, buffer->size);
	return (int64_t)file->header.expand(stored->p, buffer->stored_size, records->p,
					    buffer->size);
}

void etl_add_damage(struct etl_trace *trace, const struct etl_file *file, bool cut_off,
		    const char *fmt, ...)
{
	struct strbuf text = { 0 };

	if (trace->info.damages.all.n >= ETL_MAX_DAMAGES && !cut_off) {
		trace->info.damages_omitted++;
		return;
	}
	if (file && trace->files.n > 1)
		strbuf_addf(&text, "%s: ", file->name);
	STRBUF_ADD_VARARGS(&text, fmt);
	issues_warn(&trace->info.damages, cut_off ? "trace_cut_off" : "trace_damaged", "%s; %s",
		    text.p,
		    cut_off ? "figures cover only what is there, and names may be missing"
			    : "figures may be wrong");
	strbuf_release(&text);
}

struct etl_file *etl_file_add(struct etl_trace *trace, const char *name,
			      const struct etl_input *input, struct err *err)
{
	if (trace->files.n == ETL_MAX_FILES) {
		err_format(err, "it has over %u .etl files, which is the limit", ETL_MAX_FILES);
		return NULL;
	}
	*VEC_PUSH(trace->files) =
		(struct etl_file){ mem_strdup(path_name(name)), .packed_size = input->source.size };
	return &trace->files.v[trace->files.n - 1];
}
