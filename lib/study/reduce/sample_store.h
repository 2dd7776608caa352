/* The samples of a stream, kept compactly, by trace type and metric. */
#ifndef STUDY_REDUCE_SAMPLE_STORE_H
#define STUDY_REDUCE_SAMPLE_STORE_H

#include "stream/record/stage.h"
#include "study/compare/run_rigs.h"
#include "study/reduce/level_sum.h"

#define SAMPLE_NO_PID INT64_MIN
#define SAMPLE_MAX_VALUE 1e40 /* so that any sum of them is a value that a stat may hold */

struct sample {
	uint32_t entity, cell; /* in its table */
	uint32_t rows, block;  /* the block is a number in sample_store.blocks */
	uint32_t levels;       /* a number in its table's levels */
	int64_t pid;
	double value;
};

/* One run's measurement of one metric. */
struct cell {
	size_t run;
	struct where where; /* once the store is sorted */
	const char *csv_path;
	/* A saved total that its samples cannot give, and their plain sum; else NaN. */
	double total, total_of;
	unsigned coverages;
	bool has_plain_svchost;
};

struct sample_table {
	const char *trace_type, *metric;
	const char *unit, *other_unit; /* the second only if the samples disagree */
	bool has_unitless;
	VEC(struct sample) samples;
	VEC(struct cell) cells;
	struct level_store levels;
	VEC(const char *) entities; /* NULL for the samples that have none */
	struct intmap cell_numbers;
	struct map folded_names, spellings;
	VEC(uint32_t) entity_of_spelling;
	size_t last_spelling; /* runs tend to list their entities in one order */
};

struct run_facts {
	bool has_service_records, has_named_hosts;
	double duration_s; /* NaN if not known */
};

/* All zero is empty. */
struct sample_store {
	struct run_index runs;
	struct run_rigs rigs;
	VEC(struct run_facts) facts; /* by run */
	VEC(struct sample_table) tables;
	struct map table_numbers, blocks, totals, strings;
	struct strbuf key;
};

/* Give it every record. True for a sample, which it keeps or reports as bad. */
bool sample_store_take(struct sample_store *store, struct stage *st, struct record *rec);
/* Did the stream come with a total for this trace type, scenario and metric? */
bool sample_store_has_total(struct sample_store *store, struct where where, const char *metric);
/* Puts tables, entities, cells and samples into the order in which they are written, which does not
 * depend on the order of the stream. Nothing can be taken afterwards. */
void sample_store_sort(struct sample_store *store, struct stage *st);
void sample_store_release(struct sample_store *store);

#endif
