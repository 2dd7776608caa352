#include "stream/record/run_index.h"

#include <stdlib.h>

size_t run_index_add(struct run_index *index, const struct where *where)
{
	struct where kept = { map_intern(&index->names, where->trace_type),
			      map_intern(&index->names, where->scenario),
			      map_intern(&index->names, where->run) };
	size_t number = map_add(&index->numbers, (struct span){ (const char *)&kept, sizeof kept });

	if (number == index->all.n)
		*VEC_PUSH(index->all) = kept;
	return number;
}

size_t run_index_of(struct run_index *index, struct record *rec)
{
	const struct span parts[] = { record_raw(rec, "trace_type"), record_raw(rec, "scenario"),
				      record_raw(rec, "run") };
	struct strbuf key = index->key;

	strbuf_truncate(&key, 0);
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		strbuf_add(&key, parts[i].p, parts[i].len);
		strbuf_addc(&key, ',');
	}
	if (key.len != index->last_key.len || memcmp(key.p, index->last_key.p, key.len) != 0) {
		struct where where = record_where(rec);
		index->last = run_index_add(index, &where);
	}
	index->key = index->last_key;
	index->last_key = key;
	return index->last;
}

void run_index_release(struct run_index *index)
{
	free(index->all.v);
	map_release(&index->numbers);
	map_release(&index->names);
	strbuf_release(&index->key);
	strbuf_release(&index->last_key);
}

int where_compare(const struct where *a, const struct where *b)
{
	int order = str_compare_natural(a->trace_type, b->trace_type);

	if (!order)
		order = str_compare_natural(a->scenario, b->scenario);
	return order ? order : str_compare_natural(a->run ? a->run : "", b->run ? b->run : "");
}
