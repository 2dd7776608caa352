/* Compact context switches: many switches of one processor in one record. Private to format/etl. */
#ifndef FORMAT_ETL_BATCH_H
#define FORMAT_ETL_BATCH_H

#include "format/etl/event.h"

/* All zero is used up. */
struct etl_batch {
	struct cursor packets;
	const uint8_t *tids;
	int64_t time;
	unsigned wait_reasons;
};

/* A packet names only the thread that leaves. */
struct etl_departure {
	int64_t time;
	uint32_t tid;
	uint8_t state;
};

void etl_batch_open(struct etl_batch *batch, const struct etl_event *event, unsigned os_build);
bool etl_batch_next(struct etl_batch *batch, struct etl_departure *departure);

#endif
