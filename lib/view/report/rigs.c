#include "view/report/rigs.h"

#include <stdlib.h>

/* A rig's item has the figures and the verdict, and the record around it has the rest. */
static bool rig_read(struct findings *findings, struct change *rig, json_t *whole, json_t *item)
{
	json_t *merged = json_copy(whole);
	struct record rec = { 0 };
	struct err err;

	json_object_update(merged, item);
	char *line = json_dumps(merged, JSON_COMPACT);
	bool is_read = line && record_parse(&rec, span_of(line), &err) == 0 &&
		       change_read(rig, &rec, &findings->series);

	if (is_read)
		rig->rig = map_intern(&findings->strings, record_str(&rec, "rig"));
	record_release(&rec);
	free(line);
	json_decref(merged);
	return is_read;
}

void report_rigs_read(struct findings *findings, struct change *change, struct record *rec)
{
	if (change->entity || !record_has(rec, "by_rig"))
		return;
	json_t *whole = record_json(rec), *list = json_incref(json_object_get(whole, "by_rig")),
	       *item;
	struct change *rigs = arena_alloc(&findings->arena, json_array_size(list), sizeof *rigs);
	size_t i;

	json_object_del(whole, "by_rig");
	json_object_del(whole, "rigs_disagree");
	json_array_foreach (list, i, item)
		if (json_is_object(item))
			change->rig_count +=
				rig_read(findings, &rigs[change->rig_count], whole, item);
	change->by_rig = rigs;
	json_decref(list);
	json_decref(whole);
}

size_t report_rigs_count(const struct findings *findings)
{
	struct map rigs = { 0 };

	for (size_t i = 0; i < findings->runs.n; i++)
		map_intern(&rigs,
			   json_string_value(json_object_get(findings->runs.v[i].facts, "rig")));
	size_t count = rigs.n;

	map_release(&rigs);
	return count;
}

const char *report_rigs_figures(const char *disagreement)
{
	return words_without_heading(disagreement, "the rigs disagree");
}

void report_rigs_add_caveat(struct strbuf *text, const struct findings *findings)
{
	size_t count = 0;

	for (size_t i = 0; i < findings->results.n; i++) {
		const struct result *result = findings->results.v[i];

		if (!result->total_change || !result->total_change->rigs_disagree || count++)
			continue;
		strbuf_addf(text, "%sThe rigs disagree on %s", text->len ? " " : "",
			    result->topic->title);
		if (findings->types.n > 1)
			strbuf_addf(text, " in %s", result->topic->type->name);
		if (findings->scenarios.n > 2)
			strbuf_addf(text, " with %s", result->label);
		strbuf_addf(text, " (%s)",
			    report_rigs_figures(result->total_change->rigs_disagree));
	}
	if (count > 1)
		strbuf_addf(text, " and on %zu more %s", count - 1,
			    words_plural(count - 1, "total", "totals"));
	if (count)
		strbuf_addc(text, '.');
}
