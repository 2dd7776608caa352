/* An open trace and its buffers. Private to format/etl. */
#ifndef FORMAT_ETL_CONTAINER_H
#define FORMAT_ETL_CONTAINER_H

#include <stdatomic.h>

#include "base/file.h"
#include "format/etl/header.h"
#include "format/etl/model_index.h"
#include "format/etl/type_index.h"
#include "format/zip/zip.h"

/* What a reader takes or passes by as a whole. Large plain buffers have several: fewer bytes are
 * then read for a short time or a rare type, and those of all processors fit in a cache. */
struct buffer_part {
	int64_t first_time, last_time;
	struct type_set types;
	uint32_t start, size; /* among its buffer's records */
};

/* A buffer holds records of one processor. Its sizes leave out the header. */
struct etl_buffer {
	int64_t offset;
	int64_t first_time, last_time;
	size_t first_part, end_part; /* in the trace */
	const uint8_t *kept;	     /* its records, if they stay in memory; else NULL */
	uint32_t stored_size;	     /* to read from the file */
	uint32_t size;		     /* once expanded */
	uint32_t good_size;	     /* up to the first damage */
	uint16_t cpu;
	uint8_t file; /* its number in the trace */
	bool is_compressed;
};

/* Ticks, both of which belong to it. */
struct etl_stretch {
	int64_t first, last;
};

#define ETL_NEVER ((struct etl_stretch){ INT64_MAX, INT64_MIN })

static inline bool etl_stretch_has(struct etl_stretch stretch, int64_t time)
{
	return time >= stretch.first && time <= stretch.last;
}

/* One .etl file of a trace. */
struct etl_file {
	char *name;
	struct etl_file_header header;
	struct byte_source source;
	int64_t packed_size; /* of the file or archive that it comes from */
	struct strbuf unzipped;
	struct tempfile spool;	       /* in its place, if it is large */
	bool has_activity, has_kernel; /* the second: activity of the kernel logger */
	bool is_out_of_order;
	uint64_t repeated; /* records that are left out */
	uint64_t buffers;  /* so far */
	/* By type: when the files before it have such events, so that its own are left out. */
	VEC(struct etl_stretch) taken;
};

/* What was opened: a file, or an archive of some. */
struct etl_input {
	struct byte_source source;
	struct zip archive; /* its source is NULL for a bare .etl */
};

/* Memory that grows to the largest size asked of it, plus the expanders' slack. */
struct etl_room {
	uint8_t *p;
	size_t size;
};

/* The rooms of readers that have closed, since fresh pages cost more than a read. */
struct etl_spare_rooms {
	atomic_flag is_busy; /* a thread that finds it so does without */
	VEC(struct etl_room) all;
};

struct etl_trace {
	struct etl_spare_rooms *spares;
	struct etl_room kept; /* for expanded buffers, as many as fit */
	atomic_size_t kept_used;
	struct etl_info info;
	struct etl_model model;
	struct etl_lookup lookup; /* the model's */
	struct type_index types;
	VEC(struct etl_input *) inputs;
	VEC(struct etl_file) files;	/* by their start */
	VEC(struct etl_buffer) buffers; /* by processor, then file, then time */
	VEC(struct buffer_part) parts;
};

static inline bool etl_file_repeats(const struct etl_file *file, uint32_t type, int64_t time)
{
	return type < file->taken.n && etl_stretch_has(file->taken.v[type], time);
}

void etl_room_reserve(const struct etl_trace *trace, struct etl_room *room, size_t size);
void etl_room_release(const struct etl_trace *trace, struct etl_room *room);
/* A room that lasts as long as the trace, and must not be released; or one at NULL. */
struct etl_room etl_room_keep(struct etl_trace *trace, size_t size);
/* Puts a buffer's records into records, and returns how many bytes of them there are, or -1. */
int64_t etl_buffer_load(const struct etl_trace *trace, const struct etl_buffer *buffer,
			struct etl_room *records, struct etl_room *scratch, struct err *err);

/* The text gives the offset. file is NULL for a fault of the archive. */
void etl_add_damage(struct etl_trace *trace, const struct etl_file *file, bool cut_off,
		    const char *fmt, ...) PRINTF_LIKE(4, 5);

/* The steps of opening. A file gets its header and its source from the caller. */
struct etl_file *etl_file_add(struct etl_trace *trace, const char *name,
			      const struct etl_input *input, struct err *err);
/* Each fails unless the files are one recording, as far as their headers or the scan can tell. */
int etl_files_check_headers(const struct etl_file *files, size_t count, struct err *err);
int etl_files_check_events(const struct etl_trace *trace, struct err *err);
int etl_unzip(struct etl_trace *trace, struct etl_input *input, struct err *err);
int etl_scan(struct etl_trace *trace, enum etl_images images, struct err *err);
int etl_order_buffers(struct etl_trace *trace, struct err *err); /* a part of etl_scan() */

#endif
