/* The runs that a stream speaks of, numbered in order of arrival. */
#ifndef STREAM_RECORD_RUN_INDEX_H
#define STREAM_RECORD_RUN_INDEX_H

#include "base/map.h"
#include "stream/record/record.h"

/* All zero is empty. */
struct run_index {
	VEC(struct where) all; /* equal names are equal pointers */
	struct map numbers, names;
	struct strbuf key, last_key;
	size_t last;
};

size_t run_index_add(struct run_index *index, const struct where *where);
/* The same for a record, and quick while the records of one run follow each other. */
size_t run_index_of(struct run_index *index, struct record *rec);
void run_index_release(struct run_index *index);

int where_compare(const struct where *a, const struct where *b); /* natural order */

#endif
