/* An open trace and its buffers. Private to format/etl. */
#ifndef FORMAT_ETL_CONTAINER_H
#define FORMAT_ETL_CONTAINER_H

#include "base/file.h"
#include "format/etl/expand.h"
#include "format/etl/model_index.h"
#include "format/etl/type_index.h"
#include "format/zip/zip.h"

#define BUFFER_HEADER_SIZE 72u

/* A buffer holds records of one processor. Its sizes leave out the header. */
struct etl_buffer {
	int64_t offset;
	int64_t first_time, last_time;
	struct type_set types;
	uint32_t stored_size; /* to read from the file */
	uint32_t size;	      /* once expanded */
	uint32_t good_size;   /* up to the first damage */
	uint16_t cpu;
	bool is_compressed;
};

/* What the file says of its own buffers. */
struct etl_file_header {
	uint32_t buffer_size;
	uint32_t buffers_written; /* 0 if that does not tell how many to expect */
	unsigned algorithm;
	bool is_compressed, is_circular;
};

struct etl_trace {
	struct etl_info info;
	struct etl_file_header file_header;
	struct etl_model model;
	struct etl_lookup lookup; /* the model's */
	struct type_index types;
	struct byte_source file;   /* what was opened */
	struct byte_source source; /* the .etl in it */
	struct zip archive;	   /* its source is NULL for a bare .etl */
	struct strbuf unzipped;
	struct tempfile spool;		/* in its place, if it is large */
	expand_fn *expand;		/* NULL if the file names no known algorithm */
	VEC(struct etl_buffer) buffers; /* by processor, then time */
};

/* Memory that grows to the largest size asked of it, plus the expanders' slack. */
struct etl_room {
	uint8_t *p;
	size_t size;
};

void etl_room_reserve(struct etl_room *room, size_t size);
/* Puts a buffer's records into records, and returns how many bytes of them there are, or -1. */
int64_t etl_buffer_load(const struct etl_trace *trace, const struct etl_buffer *buffer,
			struct etl_room *records, struct etl_room *scratch, struct err *err);

/* The text gives the offset. */
void etl_add_damage(struct etl_trace *trace, bool cut_off, const char *fmt, ...) PRINTF_LIKE(3, 4);

/* The steps of opening. */
int etl_unzip(struct etl_trace *trace, struct err *err);
int etl_read_header(struct etl_trace *trace, struct err *err);
int etl_scan(struct etl_trace *trace, bool drivers_only, struct err *err);

#endif
