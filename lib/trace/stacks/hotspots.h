/* Weights by function and by module, as tables and as records. */
#ifndef TRACE_STACKS_HOTSPOTS_H
#define TRACE_STACKS_HOTSPOTS_H

#include "trace/stacks/call_tree.h"

struct hotspot_options {
	bool by_module;	   /* a comparison otherwise shows both modules and functions */
	bool by_inclusive; /* the order; in a comparison, by the size of the change */
	size_t top;	   /* 0 for all */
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
