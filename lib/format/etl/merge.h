/* Putting a trace's events into time order, a batch at a time. Private to format/etl. */
#ifndef FORMAT_ETL_MERGE_H
#define FORMAT_ETL_MERGE_H

#include "format/etl/container.h"
#include "format/providers/nt_thread.h"

/* The records that are wanted. All zero is none. */
struct type_choice {
	bool *has; /* by type */
	struct type_set set;
	int64_t start, end;
};

/* All zero is empty. Its events point into the rooms of the merge, of this batch or of a later one,
 * so batches must be filled again in the order in which they were filled. */
struct event_batch {
	struct etl_event *events;
	size_t count;
	uint8_t (*switch_payloads)[ETL_SWITCH_SIZE]; /* by event */
	VEC(struct etl_room) spent;		     /* those of the buffers that ended in it */
	uint64_t loaded;			     /* bytes of etl_merge_size(), up to its end */
	const struct err *failure;		     /* why no events follow, or NULL */
};

/* A batch ends with so many events, or once its rooms have more than so many bytes. */
struct batch_size {
	size_t events, spent;
};

/* Takes over both choices. The compact switches among the second come as ordinary ones. */
struct etl_merge *etl_merge_new(const struct etl_trace *trace, struct type_choice wanted,
				struct type_choice compact_switches);
uint64_t etl_merge_size(const struct etl_merge *merge); /* the bytes of records to go through */
/* Says whether more events follow. Every call must give the same size. */
bool etl_merge_fill(struct etl_merge *merge, struct event_batch *batch, struct batch_size most);
void etl_merge_free(struct etl_merge *merge);
void etl_batch_release(const struct etl_trace *trace, struct event_batch *batch);

#endif
