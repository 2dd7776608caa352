#include "trace/stacks/source.h"

static const struct stack_source *const sources[] = {
	&cpu_stack_source,
	NULL,
};

const struct stack_source *stack_source_find(const char *name)
{
	const struct stack_source *const *source = sources;

	while (*source && !str_equal((*source)->name, name))
		source++;
	return *source;
}
