#include "view/chart/captions.h"

#include <stdlib.h>

#include "stream/record/write.h"
#include "view/chart/sidecar.h"

#define SEPARATOR " · "

/* Over all the cells that are drawn. */
struct cell_survey {
	size_t fewest_runs, most_runs;
	bool has_gap;
};

static void survey_cell(struct cell_survey *survey, const json_t *cell, const json_t *scenario)
{
	size_t runs = json_array_size(json_object_get(cell, "values"));

	if (!runs) {
		survey->has_gap |= field_flag(scenario, "measured");
		return;
	}
	if (!survey->fewest_runs || runs < survey->fewest_runs)
		survey->fewest_runs = runs;
	if (runs > survey->most_runs)
		survey->most_runs = runs;
}

static struct cell_survey survey_make(const json_t *sidecar)
{
	const json_t *entities = json_object_get(sidecar, "entities"), *scenario, *entity;
	struct cell_survey survey = { 0 };
	size_t s, e;

	json_array_foreach (json_object_get(sidecar, "scenarios"), s, scenario) {
		if (!json_array_size(entities))
			survey_cell(&survey, json_object_get(scenario, "total"), scenario);
		json_array_foreach (entities, e, entity)
			survey_cell(&survey, json_array_get(json_object_get(entity, "cells"), s),
				    scenario);
	}
	return survey;
}

static json_t *axis_label_make(const json_t *sidecar, const struct cell_survey *survey)
{
	static const char *const summaries[] = {
		[RANK_MEAN] = "Mean", [RANK_MEDIAN] = "Median", [RANK_PEAK] = "Highest"
	};
	const char *summary = summaries[name_index(rank_key_names, field_text(sidecar, "plotted"))];

	if (survey->most_runs <= 1)
		return json_string("One run");
	if (survey->fewest_runs == survey->most_runs)
		return json_sprintf("%s of %zu runs", summary, survey->most_runs);
	return json_sprintf("%s of %zu to %zu runs", summary, survey->fewest_runs,
			    survey->most_runs);
}

/* The names of the entities in which a flag has that value. The caller frees them. */
static char *names_with(const json_t *sidecar, const char *flag, bool value)
{
	struct strbuf names = { 0 };
	const json_t *entity;
	size_t i;

	json_array_foreach (json_object_get(sidecar, "entities"), i, entity)
		if (field_flag(entity, flag) == value)
			strbuf_addf(&names, "%s%s", names.len ? ", " : "",
				    field_text(entity, "short"));
	return strbuf_detach(&names);
}

static json_t *subtitle_make(const json_t *sidecar, const struct metric *metric, size_t shown,
			     const struct cell_survey *survey)
{
	static const char *const merges[] = {
		[REDUCE_SUM] = "sum", [REDUCE_MAX] = "highest", [REDUCE_MEAN] = "mean"
	};
	const char *plural = field_text(sidecar, "entity_label");
	size_t all = (size_t)field_number(sidecar, "entity_count");
	bool merged = shown && sidecar_kind(sidecar) == KIND_MERGED;
	struct strbuf text = { 0 };

	if (metric->block->subtitle_text)
		return json_text(metric->block->subtitle_text);
	strbuf_adds(&text, field_text(sidecar, "trace_type"));
	if (merged && metric->total == TOTAL_NONE)
		strbuf_addf(&text, SEPARATOR "%s of %zu %s", merges[metric->combine], all, plural);
	else if (merged)
		strbuf_addf(&text, SEPARATOR "%s of the %s", merges[metric->combine], plural);
	else if (shown < all)
		strbuf_addf(&text, SEPARATOR "top %zu of %zu %s", shown, all, plural);
	else if (shown &&
		 (long)shown == metric->block->top_n) /* the others may have been removed */
		strbuf_addf(&text, SEPARATOR "top %zu %s", shown, plural);
	if (survey->most_runs > 1)
		strbuf_adds(&text, SEPARATOR "whiskers span the lowest and highest run");

	json_t *subtitle = json_text(text.p);

	strbuf_release(&text);
	return subtitle;
}

/* Adds nothing if names is empty. Frees them. */
static void note_add(json_t *notes, const char *before, char *names)
{
	char *note = str_format("%s%s.", before, names);

	if (*names)
		json_array_append_new(notes, json_text(note));
	free(note);
	free(names);
}

static void notes_add(json_t *sidecar, const struct strlist *left_out,
		      const struct cell_survey *survey)
{
	json_t *notes = json_object_get(sidecar, "notes");
	enum sidecar_kind kind = sidecar_kind(sidecar);

	if (kind == KIND_STACKED)
		note_add(notes, "The line and the bold figure mark the total, which leaves out ",
			 names_with(sidecar, "in_total", false));
	note_add(notes, "Hidden, which changes no total: ", names_with(sidecar, "hidden", true));
	note_add(notes, "† The cost of recording: ", names_with(sidecar, "recorder", true));
	note_add(notes, "Not drawn, since none of their figures was chosen: ",
		 strlist_join(left_out, ", "));
	if (survey->has_gap && kind != KIND_STACKED)
		json_array_append_new(
			notes, json_string(kind == KIND_MERGED
						   ? "A gap means that no run has a total."
						   : "A gap means never seen in that scenario."));
}

void captions_set(json_t *sidecar, const struct metric *metric, size_t chosen,
		  const struct strlist *left_out)
{
	struct cell_survey survey = survey_make(sidecar);

	json_object_set_new(sidecar, "subtitle", subtitle_make(sidecar, metric, chosen, &survey));
	json_object_set_new(sidecar, "axis_label", axis_label_make(sidecar, &survey));
	notes_add(sidecar, left_out, &survey);
}
