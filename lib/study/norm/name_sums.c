#include "study/norm/name_sums.h"

#include <stdlib.h>

#include "base/search.h"

int entity_sum_compare(const void *left, const void *right)
{
	const struct entity_sum *a = left;
	const struct entity_sum *b = right;
	int order = a->entity && b->entity ? strcmp(a->entity, b->entity) : 0;

	return order ? order : ORDER_OF(a->pid, b->pid);
}

void entity_sums_merge(struct entity_sums *figures, enum reducer reduce)
{
	size_t kept = 0;

	VEC_SORT(*figures, entity_sum_compare);
	for (size_t i = 0; i < figures->n; i++) {
		const struct entity_sum *figure = &figures->v[i];
		if (!kept || entity_sum_compare(&figures->v[kept - 1], figure) != 0) {
			figures->v[kept++] = *figure;
			continue;
		}
		struct entity_sum *same = &figures->v[kept - 1];
		same->rows += figure->rows;
		fixed_point_reduce(&same->amount, figure->amount, reduce == REDUCE_MAX);
	}
	figures->n = kept;
}

void name_sums_gather(const struct name_sums *sums, const struct name_column *names,
		      struct entity_sums *figures, struct arena *arena)
{
	for (size_t i = 0; i < sums->settled.n; i++) {
		struct entity_sum figure = sums->settled.v[i];

		figure.entity = arena_strdup(arena, figure.entity);
		*VEC_PUSH(*figures) = figure;
	}
	for (size_t i = 0; i < sums->n; i++) {
		if (!sums->v[i].rows)
			continue;
		const struct name_cell *cell = names ? &names->seen.v[i] : NULL;
		*VEC_PUSH(*figures) = (struct entity_sum){
			.entity = cell ? arena_strdup(arena, cell->name) : NULL,
			.pid = cell ? cell->pid : NAME_NO_PID,
			.amount = sums->v[i].amount,
			.rows = sums->v[i].rows,
		};
	}
}

void name_sums_settle(struct name_sums *sums, const struct name_column *names, enum reducer reduce)
{
	struct name_sums next = { 0 };

	name_sums_gather(sums, names, &next.settled, &next.arena);
	name_sums_release(sums);
	entity_sums_merge(&next.settled, reduce);
	*sums = next;
}

void name_sums_release(struct name_sums *sums)
{
	free(sums->v);
	free(sums->settled.v);
	arena_release(&sums->arena);
	*sums = (struct name_sums){ 0 };
}
