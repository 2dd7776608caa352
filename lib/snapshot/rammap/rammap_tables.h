/* A snapshot as RAMMap's tables. */
#ifndef SNAPSHOT_RAMMAP_RAMMAP_TABLES_H
#define SNAPSHOT_RAMMAP_RAMMAP_TABLES_H

#include "format/rmp/rmp.h"

enum rammap_table {
	RAMMAP_USECOUNTS,
	RAMMAP_SYSTEMLIST,
	RAMMAP_PROCESSES,
	RAMMAP_FILES, /* needs RMP_WITH_FILES */
	RAMMAP_PRIORITIES,
};

/* CSV gives each figure in KB and in pages; aligned text, for a terminal, in KB only. */
enum rammap_form { RAMMAP_CSV, RAMMAP_ALIGNED };

extern const char *const rammap_table_names[]; /* ends in NULL */

/* Appends the table, unless the snapshot lacks a section that it needs. */
int rammap_table_render(const struct rmp_snapshot *snapshot, enum rammap_table table,
			enum rammap_form form, struct strbuf *out, struct err *err);

#endif
