/* Shared by the files of the trace writer. */
#ifndef TESTS_ETL_WRITER_STATE_H
#define TESTS_ETL_WRITER_STATE_H

#include "base/file.h"
#include "base/mem.h"
#include "support/etl_writer.h"

#define ETLW_BATCH_THREADS 16

/* A record that waits to be sorted. */
struct etlw_pending {
	struct etlw_at at;
	size_t offset, size; /* in the writer's store */
};

struct etlw_departure {
	struct etlw_at at;
	uint32_t tid;
	unsigned state, reason;
	size_t serial;
};

struct etlw_cpu {
	struct strbuf records; /* of the buffer being filled */
	struct strbuf packets; /* of the batch being filled */
	uint32_t tids[ETLW_BATCH_THREADS];
	unsigned tid_count;
	int64_t batch_start, last_switch;
};

struct etlw {
	struct etlw_options options;
	struct outfile file;
	struct strbuf *memory; /* instead of the file */
	size_t memory_start;
	uint32_t buffers_written;
	struct etlw_cpu *cpus;
	VEC(struct etlw_pending) pending;
	VEC(struct etlw_departure) departures;
	struct strbuf store, record, payload, packed;
	uint32_t serial; /* for keys and numbers that must differ */
};

/* Logs the writer's payload, and empties it. */
void etlw_log(struct etlw *w, struct etlw_at at, struct etlw_record record);
void etlw_log_opening(struct etlw *w);
void etlw_batches_finish(struct etlw *w);
void etlw_record_encode(const struct etlw *w, int64_t time, const struct etlw_record *record,
			struct strbuf *out);

#endif
