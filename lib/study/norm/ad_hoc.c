#include "study/norm/ad_hoc.h"

#include <stdlib.h>

#include "study/norm/column.h"

static struct metric *add_metric(struct block *block, char *key, const char *entity)
{
	struct metric *metric = VEC_PUSH(block->metrics);

	metric->block = block;
	metric->key = key;
	metric->entity_given = true;
	if (entity)
		strlist_add(&metric->entity_columns, entity);
	return metric;
}

struct block *ad_hoc_new(const char *entity, const struct strlist *values)
{
	struct block *block = mem_alloc(1, sizeof(*block));

	block->name = "ad_hoc";
	strlist_add(&block->filename_aliases, "*");
	for (size_t i = 0; i < values->n; i++)
		strlist_add(&add_metric(block, column_key(values->v[i]), entity)->aliases,
			    values->v[i]);
	if (!values->n)
		add_metric(block, mem_strdup("rows"), entity)->count_rows = true;
	return block;
}

void ad_hoc_free(struct block *block)
{
	if (!block)
		return;
	for (size_t i = 0; i < block->metrics.n; i++) {
		free((char *)block->metrics.v[i].key);
		strlist_release(&block->metrics.v[i].aliases);
		strlist_release(&block->metrics.v[i].entity_columns);
	}
	free(block->metrics.v);
	strlist_release(&block->filename_aliases);
	free(block);
}
