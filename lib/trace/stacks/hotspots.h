/* Weights by function, module or thread, as tables and as records. */
#ifndef TRACE_STACKS_HOTSPOTS_H
#define TRACE_STACKS_HOTSPOTS_H

#include "trace/stacks/call_tree.h"

enum hotspot_unit { BY_FUNCTION, BY_MODULE, BY_THREAD };

struct hotspot_options {
	enum hotspot_unit by; /* a comparison by function shows modules too */
	bool by_inclusive;    /* the order; in a comparison, by the size of the change */
	size_t top;	      /* 0 for all */
};

void hotspots_add_table(struct strbuf *out, const struct call_tree *tree,
			const struct hotspot_options *options);
/* Adds one `hotspot` record for each row. */
void hotspots_list_records(struct strlist *lines, const struct call_tree *tree,
			   const struct hotspot_options *options);

/* Says how many events lack a function name, and gives the costliest modules a line each. Adds
 * nothing if all have one. */
void hotspots_list_unnamed(struct strlist *lines, const struct profile *profile,
			   size_t max_modules);

#endif
