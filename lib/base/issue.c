#include "base/issue.h"

#include <stdlib.h>

const char *const severity_names[] = { "info", "warning", "error", NULL };

void issues_add(struct issues *list, const struct issue *issue, const char *fmt, ...)
{
	struct issue copy = *issue;
	const char **texts[] = { &copy.kind,	       &copy.where.trace_type,
				 &copy.where.scenario, &copy.where.run,
				 &copy.block,	       &copy.metric,
				 &copy.csv_path,       &copy.message };
	struct strbuf message = { 0 };

	STRBUF_ADD_VARARGS(&message, fmt);
	copy.message = strbuf_str(&message);
	for (size_t i = 0; i < COUNT_OF(texts); i++)
		*texts[i] = arena_strdup(&list->arena, *texts[i]);
	*VEC_PUSH(list->all) = copy;
	strbuf_release(&message);
}

void issues_release(struct issues *list)
{
	free(list->all.v);
	arena_release(&list->arena);
	*list = (struct issues){ 0 };
}
