/* What a header says about its column: a name and a unit. */
#ifndef STUDY_NORM_COLUMN_H
#define STUDY_NORM_COLUMN_H

#include "base/mem.h"
#include "study/norm/number_quick.h"

#define COLUMN_NONE SIZE_MAX

enum unit_kind { UNIT_TIME, UNIT_SIZE, UNIT_ENERGY, UNIT_PERCENT, UNIT_COUNT, UNIT_FREQUENCY };

struct unit {
	const char *name;
	const char *spellings; /* folded, each between bars */
	enum unit_kind kind;
	double size; /* in the smallest unit of its kind, which has no fractions */
};

const struct unit *unit_find(struct span spelling); /* or NULL */
const struct unit *unit_named(const char *folded);  /* by one of its spellings */

struct column {
	const char *header;	 /* as valid UTF-8 */
	const char *name;	 /* folded, without spaces or the unit */
	const struct unit *unit; /* or NULL */
	bool whole;		 /* its unit cannot be divided */
	uint64_t endless;	 /* from here on, a time means "never ended" */
};

/* The strings live in the arena. */
struct column column_parse(struct span header, struct arena *arena);
bool column_is_process(const struct column *column);
bool column_numbers_entities(const struct column *column); /* as CPU and Disk do */
bool column_is_pid_of(const struct column *column, const struct column *process);

/* The cell without the column's unit, if somebody typed that beside the number. */
struct span column_strip_unit(const struct column *column, struct span cell);
enum number_kind column_read_unusual(const struct column *column, struct span cell, char mark,
				     struct number *number);

/* As number_read() for a row_cell(), with what the header adds. A cell such as 4,096 is malformed
 * where the comma is the decimal mark and the unit cannot be divided: it comes from another
 * regional format. */
static inline enum number_kind column_read(const struct column *column, struct span cell, char mark,
					   struct number *number)
{
	if (number_read_quick(cell, mark, number) && number->amount.whole < column->endless &&
	    !(column->whole && number->decimals))
		return NUMBER_OK;
	return column_read_unusual(column, cell, mark, number);
}

/* Appends a cell as valid UTF-8 without NULs, taking it for Windows-1252 if need be. */
void cell_add_text(struct strbuf *sb, struct span cell);
/* A name fit for a metric or a block: "Disk Service Time (µs)" gives disk_service_time. The
 * caller frees it. */
char *column_key(const char *header);

#endif
