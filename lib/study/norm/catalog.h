/* The blocks of a config, ready to be held against any number of tables. */
#ifndef STUDY_NORM_CATALOG_H
#define STUDY_NORM_CATALOG_H

#include "study/norm/sheet.h"
#include "study/norm/unit_conversion.h"

/* One metric as one table has it. */
struct measure {
	const struct metric *metric;
	bool by_name; /* the file belongs to the block by its name */
	/* Columns, or COLUMN_NONE. Without a value, each row counts 1. */
	size_t value, entity, only, time;
	struct conversion conversion; /* if that is impossible, the column cannot be used */
	bool is_share;		      /* of all entities together */
};

/* Is it a peak whose PIDs add up, and which a table of snapshots can therefore tell best? */
bool metric_sums_peaks(const struct metric *metric);

/* As in "Size beside Process or Path Name", for messages. The caller frees it. */
char *metric_columns_text(const struct metric *metric);

/* All zero is empty. */
struct binding {
	VEC(struct measure) measures;
	VEC(const struct metric *) missing; /* of blocks that claim the file by name */
	bool claimed;			    /* by some block's name */
};

struct catalog;

/* Borrows the config and the blocks, which need not be its own. */
struct catalog *catalog_new(const struct config *cfg, struct block *const *blocks, size_t count);
void catalog_free(struct catalog *catalog);
const struct map *catalog_headers(const struct catalog *catalog); /* for sheet_find_header() */

void catalog_bind(const struct catalog *catalog, const struct sheet *sheet, const char *path,
		  struct binding *binding);
void binding_release(struct binding *binding);

/* A file's stem as blocks compare it: in lower case, without punctuation. The caller frees it. */
char *catalog_stem(const char *path);

#endif
