#include "view/chart/sidecar.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "base/seal.h"
#include "base/text.h"
#include "stream/config/style.h"
#include "stream/record/write.h"

const char *const sidecar_kind_names[] = { "ranked",	"balls_only", "grouped", "merged",
					   "aggregate", "stacked",    NULL };
const char *const sidecar_dot_names[] = { "exact", "regrouped", "absent", "unknown", NULL };
static const char *const plotted_names[] = { "mean_value", "median_value", "peak_value", NULL };

enum field_shape { SHAPE_TEXT, SHAPE_NUMBER, SHAPE_BOOL, SHAPE_OBJECT };

/* What one field may hold. A table of them ends in one without a name. */
struct sidecar_field {
	const char *name;
	enum field_shape shape;
	bool is_list, per_scenario, nullable;
	const char *fallback; /* JSON text for an absent field */
	const char *same_as;  /* or the field that it then copies; with neither it is required */
	const char *const *choices;
	const char *(*check)(const char *text);
	const struct sidecar_field *members;
};

/* clang-format off */
static const struct sidecar_field cell_fields[] = {
	{ "value", .shape = SHAPE_NUMBER },
	{ "runs", .is_list = true, .fallback = "[]" },
	{ "values", .shape = SHAPE_NUMBER, .is_list = true, .fallback = "[]" },
	{ "present", .shape = SHAPE_NUMBER, .fallback = "0" },
	{ 0 },
};

static const struct sidecar_field scenario_fields[] = {
	{ "name", .shape = SHAPE_TEXT },
	{ "label", .same_as = "name" },
	{ "short", .same_as = "label" },
	{ "color", .check = style_check_color },
	{ "dark_color", .check = style_check_color, .same_as = "color" },
	{ "marker", .check = style_check_marker, .fallback = "\"circle\"" },
	{ "slot", .shape = SHAPE_NUMBER, .fallback = "0" },
	{ "baseline", .shape = SHAPE_BOOL, .fallback = "false" },
	{ "hidden", .shape = SHAPE_BOOL, .fallback = "false" },
	{ "measured", .shape = SHAPE_BOOL, .fallback = "true" },
	{ "total", .shape = SHAPE_OBJECT, .members = cell_fields, .nullable = true, .fallback = "null" },
	{ 0 },
};

static const struct sidecar_field entity_fields[] = {
	{ "name", .shape = SHAPE_TEXT },
	{ "short", .same_as = "name" },
	{ "rank", .shape = SHAPE_NUMBER, .fallback = "1" },
	{ "recorder", .shape = SHAPE_BOOL, .fallback = "false" },
	{ "hidden", .shape = SHAPE_BOOL, .fallback = "false" },
	{ "in_total", .shape = SHAPE_BOOL, .fallback = "true" },
	{ "color", .check = style_check_color, .nullable = true, .fallback = "null" },
	{ "dark_color", .check = style_check_color, .nullable = true, .same_as = "color" },
	{ "cells", .shape = SHAPE_OBJECT, .members = cell_fields, .is_list = true,
	  .per_scenario = true, .nullable = true },
	{ 0 },
};

static const struct sidecar_field svchost_fields[] = {
	{ "entity", .shape = SHAPE_TEXT },
	{ "short", .same_as = "entity" },
	{ "services", .is_list = true },
	{ "presence", .choices = sidecar_dot_names, .is_list = true, .per_scenario = true },
	{ 0 },
};

static const struct sidecar_field margin_fields[] = {
	{ "left", .shape = SHAPE_NUMBER, .nullable = true, .fallback = "null" },
	{ "right", .shape = SHAPE_NUMBER, .nullable = true, .fallback = "null" },
	{ "bottom", .shape = SHAPE_NUMBER, .nullable = true, .fallback = "null" },
	{ "legend_y", .shape = SHAPE_NUMBER, .nullable = true, .fallback = "null" },
	{ 0 },
};

static const struct sidecar_field sidecar_fields[] = {
	{ "trace_type", .shape = SHAPE_TEXT },
	{ "metric", .shape = SHAPE_TEXT },
	{ "kind", .choices = sidecar_kind_names },
	{ "title", .same_as = "metric" },
	{ "subtitle", .fallback = "\"\"" },
	{ "axis_label", .fallback = "\"\"" },
	{ "unit", .fallback = "\"\"" },
	{ "data_note", .fallback = "\"\"" },
	{ "notes", .is_list = true, .fallback = "[]" },
	{ "plotted", .choices = plotted_names, .fallback = "\"mean_value\"" },
	{ "entity_label", .fallback = "\"entities\"" },
	{ "entity_count", .shape = SHAPE_NUMBER, .fallback = "0" },
	{ "top", .shape = SHAPE_NUMBER, .nullable = true, .fallback = "null" },
	{ "log", .shape = SHAPE_BOOL, .fallback = "false" },
	{ "scenarios", .shape = SHAPE_OBJECT, .members = scenario_fields, .is_list = true },
	{ "entities", .shape = SHAPE_OBJECT, .members = entity_fields, .is_list = true, .fallback = "[]" },
	{ "svchost", .shape = SHAPE_OBJECT, .members = svchost_fields, .is_list = true, .fallback = "[]" },
	{ "margins", .shape = SHAPE_OBJECT, .members = margin_fields, .fallback = "{}" },
	{ 0 },
};
/* clang-format on */

static int object_check(json_t *object, const struct sidecar_field *fields, size_t scenarios,
			struct err *err);

static int text_check(const json_t *value, const struct sidecar_field *field, struct err *err)
{
	const char *text = json_string_value(value);

	if (!text)
		return err_set(err, "expected a text");
	if (field->choices && name_index(field->choices, text) < 0)
		return err_set(err, "'%s' is not one of the values in etw-style(5)", text);

	const char *expected = field->check ? field->check(text) : NULL;

	return expected ? err_set(err, "expected %s, not '%s'", expected, text) : 0;
}

static int value_check(json_t *value, const struct sidecar_field *field, size_t scenarios,
		       struct err *err)
{
	if (field->nullable && json_is_null(value))
		return 0;
	switch (field->shape) {
	case SHAPE_TEXT:
		return text_check(value, field, err);
	case SHAPE_NUMBER:
		if (!json_is_number(value))
			return err_set(err, "expected a number");
		if (fabs(json_number_value(value)) > SIDECAR_MAX_VALUE)
			return err_set(err, "expected a number of at most %g", SIDECAR_MAX_VALUE);
		return 0;
	case SHAPE_BOOL:
		return json_is_boolean(value) ? 0 : err_set(err, "expected true or false");
	case SHAPE_OBJECT:
		break;
	}
	if (!json_is_object(value))
		return err_set(err, "expected an object");
	return object_check(value, field->members, scenarios, err);
}

static int field_check(json_t *value, const struct sidecar_field *field, size_t scenarios,
		       struct err *err)
{
	if (!field->is_list) {
		if (value_check(value, field, scenarios, err) < 0)
			return err_prefix(err, "%s", field->name);
		return 0;
	}
	if (!json_is_array(value))
		return err_set(err, "%s: expected a list", field->name);
	if (field->per_scenario && json_array_size(value) != scenarios)
		return err_set(err, "%s: expected one for each of the %zu scenarios", field->name,
			       scenarios);
	for (size_t i = 0; i < json_array_size(value); i++)
		if (value_check(json_array_get(value, i), field, scenarios, err) < 0)
			return err_prefix(err, "%s[%zu]", field->name, i);
	return 0;
}

static int object_check(json_t *object, const struct sidecar_field *fields, size_t scenarios,
			struct err *err)
{
	for (const struct sidecar_field *field = fields; field->name; field++) {
		json_t *value = json_object_get(object, field->name);

		if (!value) {
			if (field->fallback)
				value = json_loads(field->fallback, JSON_DECODE_ANY, NULL);
			else if (field->same_as)
				value = json_copy(json_object_get(object, field->same_as));
			else
				return err_set(err, "'%s' is missing", field->name);
			json_object_set_new(object, field->name, mem_check(value));
		}
		if (field_check(value, field, scenarios, err) < 0)
			return -1;
	}
	if (fields == cell_fields && json_array_size(json_object_get(object, "runs")) !=
					     json_array_size(json_object_get(object, "values")))
		return err_set(err, "'runs' and 'values' differ in length");
	return 0;
}

static int style_complete(json_t *sidecar, struct err *err)
{
	const json_t *given = json_object_get(sidecar, "style");
	json_t *checked = given ? schema_check_json(style_keys, given, err) : json_object();

	if (!checked)
		return err_prefix(err, "style");
	json_object_set_new(sidecar, "style", style_resolve(checked));
	json_decref(checked);
	return 0;
}

static int base_style_check(json_t *sidecar, struct err *err)
{
	const json_t *given = json_object_get(sidecar, "base_style");
	json_t *checked = given && !json_is_null(given) ? schema_check_json(style_keys, given, err)
							: json_null();

	if (!checked)
		return err_prefix(err, "base_style");
	json_object_set_new(sidecar, "base_style", checked);
	return 0;
}

static int view_check(const json_t *sidecar, struct err *err)
{
	const json_t *scenario;
	size_t i;

	if (field_number(sidecar, "top") < 1)
		return err_set(err, "top: expected at least 1, or null for all");
	json_array_foreach (json_object_get(sidecar, "scenarios"), i, scenario)
		if (!field_flag(scenario, "hidden"))
			return 0;
	return err_set(err, "scenarios: all are hidden, which leaves nothing to draw");
}

int sidecar_check(json_t *sidecar, struct err *err)
{
	const json_t *version = json_object_get(sidecar, "version");
	size_t scenarios = json_array_size(json_object_get(sidecar, "scenarios"));

	if (!json_is_number(version))
		return err_set(err, "version: expected a number");
	if (json_number_value(version) != SIDECAR_VERSION)
		return err_set(err,
			       "this is a version %g sidecar, and this etwpipe reads version %d",
			       json_number_value(version), SIDECAR_VERSION);
	if (!scenarios)
		return err_set(err, "scenarios: expected a list of at least one");
	if (object_check(sidecar, sidecar_fields, scenarios, err) < 0 ||
	    view_check(sidecar, err) < 0 || style_complete(sidecar, err) < 0)
		return -1;
	return base_style_check(sidecar, err);
}

/* Python writes NaN, which is not JSON, so ETWView's files cannot be told by parsing alone. */
static bool text_is_foreign(struct span text)
{
	const size_t len = strlen(SIDECAR_FORMAT);

	text = span_trim(text);
	if (text.len < 2 || text.p[0] != '{' || text.p[text.len - 1] != '}')
		return false;
	for (size_t i = 0; i + len <= text.len; i++)
		if (!memcmp(text.p + i, SIDECAR_FORMAT, len))
			return false;
	return true;
}

json_t *sidecar_parse(struct span text, bool *foreign, struct err *err)
{
	json_error_t problem;
	json_t *sidecar = json_loadb(text.p, text.len, JSON_REJECT_DUPLICATES, &problem);
	const char *format = json_string_value(json_object_get(sidecar, "format"));

	*foreign = sidecar ? !str_equal(format, SIDECAR_FORMAT) : text_is_foreign(text);
	if (*foreign)
		err_format(err, "not a sidecar of etwpipe; if it is ETWView's, run etw-run on the "
				"exported tables to make a new one");
	else if (!sidecar)
		err_format(err, "line %d: not valid JSON: %s", problem.line, problem.text);
	else if (sidecar_check(sidecar, err) == 0)
		return sidecar;
	json_decref(sidecar);
	return NULL;
}

json_t *sidecar_load(const char *path, bool *foreign, struct err *err)
{
	struct strbuf text = { 0 };
	json_t *sidecar = NULL;

	*foreign = false;
	if (text_load(path, SIDECAR_MAX_BYTES, &text, err) == 0) {
		sidecar = sidecar_parse(strbuf_span(&text), foreign, err);
		if (!sidecar)
			err_format_prefix(err, "%s", path);
	}
	strbuf_release(&text);
	return sidecar;
}

/* One field, scenario or entity a line: short enough to embed, and still fit for an editor. */
static void json_add_lines(struct strbuf *sb, json_t *value, int depth)
{
	bool is_map = json_is_object(value);
	const char *separator = "";
	const char *key;
	json_t *item;
	size_t i;

	if (depth > 1 || !(json_object_size(value) || json_array_size(value))) {
		json_add_compact(sb, value);
		return;
	}
	strbuf_addc(sb, is_map ? '{' : '[');
	json_object_foreach (value, key, item) {
		json_t *name = json_text(key);

		strbuf_addf(sb, "%s\n%*s", separator, 2 * depth + 2, "");
		json_add_compact(sb, name);
		strbuf_adds(sb, ": ");
		json_add_lines(sb, item, depth + 1);
		json_decref(name);
		separator = ",";
	}
	json_array_foreach (value, i, item) {
		strbuf_addf(sb, "%s\n%*s", i ? "," : "", 2 * depth + 2, "");
		json_add_lines(sb, item, depth + 1);
	}
	strbuf_addf(sb, "\n%*s%c", 2 * depth, "", is_map ? '}' : ']');
}

int sidecar_save(const char *path, json_t *sidecar, bool seal, struct err *err)
{
	struct strbuf text = { 0 };
	int result;

	if (seal)
		json_object_del(sidecar, SEAL_KEY);
	json_add_lines(&text, sidecar, 0);
	strbuf_addc(&text, '\n');
	if (seal)
		seal_add(&text);
	if (text.len > SIDECAR_MAX_BYTES)
		result = err_set(err, "%s: the chart would take more than %zu MiB; lower top_n",
				 path, SIDECAR_MAX_BYTES >> 20);
	else
		result = file_write(path, strbuf_span(&text), err);
	strbuf_release(&text);
	return result;
}

bool sidecar_values_equal(const json_t *a, const json_t *b)
{
	const json_t *item;
	const char *key;
	size_t i;

	if (json_is_number(a) && json_is_number(b))
		return json_number_value(a) == json_number_value(b);
	if (!a || !b || json_typeof(a) != json_typeof(b) ||
	    json_array_size(a) != json_array_size(b) || json_object_size(a) != json_object_size(b))
		return false;
	json_array_foreach (a, i, item)
		if (!sidecar_values_equal(item, json_array_get(b, i)))
			return false;
	json_object_foreach ((json_t *)a, key, item)
		if (!sidecar_values_equal(item, json_object_get(b, key)))
			return false;
	return !json_is_string(a) || json_equal(a, b);
}

enum sidecar_kind sidecar_kind(const json_t *sidecar)
{
	return (enum sidecar_kind)name_index(sidecar_kind_names, field_text(sidecar, "kind"));
}

char *sidecar_relative_path(const json_t *sidecar)
{
	char *folder = path_component(field_text(sidecar, "trace_type"));
	char *name = path_component(field_text(sidecar, "metric"));
	char *path = str_format("%s/%s" SIDECAR_SUFFIX, folder, name);

	free(folder);
	free(name);
	return path;
}

static int folder_list(const char *dir, const char *folder, struct strlist *paths, struct err *err)
{
	struct strlist names = { 0 };
	char *path = path_join(dir, folder);
	int result = dir_exists(path) ? dir_list(path, &names, err) : 0;

	for (size_t i = 0; i < names.n; i++)
		if (names.v[i][0] != '.' && str_ends_nocase(names.v[i], SIDECAR_SUFFIX))
			strlist_take(paths, path_join(folder, names.v[i]));
	strlist_release(&names);
	free(path);
	return result;
}

int sidecar_list(const char *dir, struct strlist *paths, struct err *err)
{
	struct strlist folders = { 0 };
	int result = dir_list(dir, &folders, err);

	for (size_t i = 0; result == 0 && i < folders.n; i++)
		if (folders.v[i][0] != '.')
			result = folder_list(dir, folders.v[i], paths, err);
	strlist_release(&folders);
	return result;
}
