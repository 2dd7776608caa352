/* Putting a trace's events into time order, a batch at a time. Private to format/etl. */
#ifndef FORMAT_ETL_MERGE_H
#define FORMAT_ETL_MERGE_H

#include "format/etl/container.h"

/* The records that are wanted. All zero is none. */
struct type_choice {
	bool *has; /* by type */
	struct type_set set;
	int64_t start, end;
};

/* In a batch, this stands before each record, which is padded as in a buffer. */
struct batch_entry {
	int64_t time;
	uint32_t type;
	uint16_t size, cpu;
};

enum { BATCH_PREFETCH = 4096 }; /* so many bytes ahead; a batch has room for that */

/* Copies of records, in time order. They lie side by side, since that is the quickest way from one
 * processor's cache to another's. All zero is empty; free(bytes) releases it. */
struct event_batch {
	uint8_t *bytes;
	size_t size;
	uint64_t loaded;	   /* bytes of etl_merge_size(), up to its end */
	const struct err *failure; /* why no events follow, or NULL */
};

/* Takes over both choices. The compact switches among the second come as ordinary ones. */
struct etl_merge *etl_merge_new(const struct etl_trace *trace, struct type_choice wanted,
				struct type_choice compact_switches);
uint64_t etl_merge_size(const struct etl_merge *merge); /* the bytes of records to go through */
/* With at least so many bytes, the same at each call, unless the events end. Says whether more
 * follow. */
bool etl_merge_fill(struct etl_merge *merge, struct event_batch *batch, size_t size);
void etl_merge_free(struct etl_merge *merge);

#endif
