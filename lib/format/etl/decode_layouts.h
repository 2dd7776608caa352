/* Our descriptions of the events whose schemas no trace stores. For decode_builtin.c.
 *
 * A layout is a list of NAME:TYPE. After the type, (N) is a length and [N] a count, where N is a
 * number, the name of an earlier field, or * for the rest of the payload. {N} as a type is a
 * structure of the next N fields. A field named - is not shown. An event's name follows its
 * family's task, unless it has a slash of its own. */
#ifndef FORMAT_ETL_DECODE_LAYOUTS_H
#define FORMAT_ETL_DECODE_LAYOUTS_H

#include "format/etl/event.h"

struct etl_layout {
	const char *events; /* NUMBER=NAME, with spaces between */
	unsigned since;	    /* the first version; of those that apply, the last is used */
	const char *fields;
};

struct etl_family {
	const char *provider;
	const char *task;		  /* goes before the names of its events; may be NULL */
	int group;			  /* of the kernel's hooks, or -1 */
	const char *guid;		  /* otherwise */
	const struct etl_layout *layouts; /* the last has no events */
};

extern const struct etl_family etl_families[]; /* the last has no provider */

#define ETL_KERNEL_PROVIDER "Windows Kernel"

#endif
