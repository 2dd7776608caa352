/* The names of a series_set's entities, which match in any case. */
#include "stream/record/series.h"

struct entity_name series_set_entity(struct series_set *set, const char *name)
{
	if (!name)
		return (struct entity_name){ 0 };
	if (name == set->last_entity.text || str_equal(name, set->last_entity.text))
		return set->last_entity;
	strbuf_truncate(&set->key, 0);
	strbuf_add_folded(&set->key, span_of(name));

	size_t number =
		map_add_guessed(&set->entities, strbuf_span(&set->key), set->last_entity.number);

	if (number == set->spellings.n)
		*VEC_PUSH(set->spellings) = arena_strdup(&set->arena, name);
	set->last_entity.number = (uint32_t)number + 1;
	set->last_entity.text = strcmp(name, set->spellings.v[number])
					? map_intern(&set->strings, name)
					: set->spellings.v[number];
	return set->last_entity;
}
