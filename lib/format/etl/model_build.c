/* From facts to a model: the order of its parts, and the smallest of them. */
#include "format/etl/model_index.h"

static void build_intervals(struct etl_lookup *lookup, struct etl_facts *facts)
{
	VEC_SORT(facts->intervals, etl_fact_compare);
	for (size_t i = 0; i < facts->intervals.n; i++) {
		const struct interval_fact *fact = &facts->intervals.v[i];

		if (!i)
			*VEC_PUSH(lookup->intervals) =
				(struct sample_interval){ { 0, ETL_BEFORE }, fact->before_ms };
		*VEC_PUSH(lookup->intervals) =
			(struct sample_interval){ { 0, fact->is.time }, fact->after_ms };
	}
}

static int mark_compare(const void *left, const void *right)
{
	const struct etl_mark *a = left, *b = right;

	return a->time != b->time ? ORDER_OF(a->time, b->time) : strcmp(a->text, b->text);
}

void etl_model_build(struct etl_model *model, struct etl_facts *facts)
{
	model->lookup = mem_alloc(1, sizeof(*model->lookup));
	etl_build_processes(model, facts);
	etl_build_paths(model, facts);
	build_intervals(model->lookup, facts);
	for (size_t i = 0; i < facts->marks.n; i++)
		*VEC_PUSH(model->marks) = facts->marks.v[i];
	VEC_SORT(model->marks, mark_compare);
	model->lookup->texts = facts->texts;
	facts->texts = (struct map){ 0 };
}
