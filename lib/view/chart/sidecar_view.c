#include "view/chart/sidecar_view.h"

#include <stdlib.h>

#include "view/chart/sidecar.h"

#define LOG_NOTE "A log scale cannot show values of 0 or less."

static json_t *shallow_copy(const json_t *value)
{
	return json_copy((json_t *)value); /* which only reads it */
}

/* Gives the object a list of its own, with the items of the scenarios that are shown. */
static void scenarios_keep(json_t *object, const char *key, const json_t *scenarios)
{
	json_t *kept = json_array(), *item;
	size_t i;

	json_array_foreach (json_object_get(object, key), i, item)
		if (!field_flag(json_array_get(scenarios, i), "hidden"))
			json_array_append_new(kept, shallow_copy(item));
	json_object_set_new(object, key, kept);
}

/* The same for a list in each of the rows. A row whose rank is above top is left out. */
static void rows_keep(json_t *view, const char *rows_key, const char *key, double top)
{
	json_t *kept = json_array(), *row;
	size_t i;

	json_array_foreach (json_object_get(view, rows_key), i, row) {
		if (field_number(row, "rank") > top)
			continue;
		row = shallow_copy(row);
		scenarios_keep(row, key, json_object_get(view, "scenarios"));
		json_array_append_new(kept, row);
	}
	json_object_set_new(view, rows_key, kept);
}

/* The subtitle counts the entities that the sidecar has. */
static void subtitle_correct(json_t *view, size_t had)
{
	size_t shown = json_array_size(json_object_get(view, "entities"));
	const char *old = field_text(view, "subtitle");
	char *claim = str_format("top %zu ", had);
	const char *at = strstr(old, claim);

	if (shown < had && at)
		json_object_set_new(view, "subtitle",
				    json_sprintf("%.*stop %zu %s", (int)(at - old), old, shown,
						 at + strlen(claim)));
	else if (shown < had)
		json_object_set_new(
			view, "subtitle",
			json_sprintf("%s%stop %zu of %.0f %s", old, *old ? " · " : "", shown,
				     fmax(field_number(view, "entity_count"), (double)had),
				     field_text(view, "entity_label")));
	free(claim);
}

/* Gives each cell on the value axis to visit(), whose result takes its place. */
static void cells_visit(json_t *view, bool by_entity, json_t *(*visit)(json_t *, size_t *),
			size_t *count)
{
	json_t *row, *cell;
	size_t r, c;

	json_array_foreach (json_object_get(view, by_entity ? "entities" : "scenarios"), r, row) {
		json_t *cells = json_object_get(row, "cells");

		if (!by_entity)
			json_object_set(row, "total", visit(json_object_get(row, "total"), count));
		else if (!field_flag(row, "hidden"))
			json_array_foreach (cells, c, cell)
				json_array_set(cells, c, visit(cell, count));
	}
}

static json_t *cell_count_positive(json_t *cell, size_t *count)
{
	*count += field_number(cell, "value") > 0;
	return cell;
}

static json_t *cell_drop_if_not_positive(json_t *cell, size_t *count)
{
	bool dropped = field_number(cell, "value") <= 0;

	*count += dropped;
	return dropped ? json_null() : cell;
}

/* Layers add up only on a linear axis, and without a positive value there is no other. */
static void log_settle(json_t *view, bool by_entity)
{
	size_t positive = 0, dropped = 0;

	if (field_flag(view, "log") && sidecar_kind(view) != KIND_STACKED)
		cells_visit(view, by_entity, cell_count_positive, &positive);
	json_object_set_new(view, "log", json_boolean(positive));
	if (positive)
		cells_visit(view, by_entity, cell_drop_if_not_positive, &dropped);
	if (!dropped)
		return;

	json_t *notes = shallow_copy(json_object_get(view, "notes"));

	json_array_append_new(notes, json_string(LOG_NOTE));
	json_object_set_new(view, "notes", notes);
}

json_t *sidecar_view(const json_t *sidecar)
{
	enum sidecar_kind kind = sidecar_kind(sidecar);
	bool by_entity = kind == KIND_RANKED || kind == KIND_BALLS_ONLY || kind == KIND_GROUPED;
	json_t *view = shallow_copy(sidecar);

	rows_keep(view, "entities", "cells", by_entity ? field_number(sidecar, "top") : NAN);
	rows_keep(view, "svchost", "presence", NAN);
	scenarios_keep(view, "scenarios", json_object_get(sidecar, "scenarios"));
	subtitle_correct(view, json_array_size(json_object_get(sidecar, "entities")));
	log_settle(view, by_entity);
	return view;
}
