#include "stream/record/settings.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "stream/config/style.h"
#include "stream/record/write.h"

static int load_style(struct settings *s, const char *path, struct err *err)
{
	struct strbuf yaml = { 0 };

	if (text_load(path, SETTINGS_MAX_BYTES, &yaml, err) == 0)
		s->style =
			schema_parse_yaml(style_keys, strbuf_span(&yaml), path, &s->warnings, err);
	strbuf_release(&yaml);
	return s->style ? 0 : -1;
}

static int load_config(struct settings *s, const char *path, struct err *err)
{
	struct strbuf yaml = { 0 };

	if (text_load(path, SETTINGS_MAX_BYTES, &yaml, err) == 0)
		s->source = config_parse(strbuf_span(&yaml), path, &s->warnings, err);
	strbuf_release(&yaml);
	if (!s->source || !(s->config = config_new(s->source, err)))
		return -1;
	if (!s->dir_given)
		s->dir = path_absolute(s->config->base_dir, s->config->output_dir);

	char *beside = path_join(s->config->dir, "style.yaml");
	int status = !s->style_given && file_exists(beside) ? load_style(s, beside, err) : 0;
	free(beside);
	return status;
}

int settings_load(struct settings *s, const struct command_line *given,
		  const struct stage_spec *spec, struct err *err)
{
	char *from_environment = spec->flags & STAGE_NO_CONFIG ? NULL : os_getenv("ETW_CONFIG");
	const char *config = given->config ? given->config : from_environment;

	s->dir_given = given->dir != NULL;
	s->style_named = s->style_given = given->style != NULL;
	s->dir = given->dir ? path_absolute(NULL, given->dir) : NULL;
	s->baseline = given->baseline ? mem_strdup(given->baseline) : NULL;
	int status = config ? load_config(s, config, err) : 0;
	free(from_environment);
	return status == 0 && given->style ? load_style(s, given->style, err) : status;
}

static bool same_when_written(const json_t *a, const json_t *b)
{
	struct strbuf x = { 0 }, y = { 0 };

	json_add_compact(&x, a);
	json_add_compact(&y, b);
	bool same = !strcmp(x.p, y.p);
	strbuf_release(&x);
	strbuf_release(&y);
	return same;
}

/* Naming the stream's own config again, as ETW_CONFIG does for every stage, changes nothing. */
static void defer_to_stream(struct settings *s, bool keeps_style)
{
	if (!s->dir_given) {
		free(s->dir);
		s->dir = NULL;
	}
	if (!keeps_style) {
		json_decref(s->style);
		s->style = NULL;
		issues_release(&s->warnings);
	}
}

void settings_adopt(struct settings *s, const struct record *study, bool announced,
		    struct issues *faults)
{
	const struct issue fault = { SEVERITY_ERROR, .kind = "bad_config" };
	json_t *parts = record_json(study);
	json_t *config = json_object_get(parts, "config"), *style = json_object_get(parts, "style");
	const char *dir = json_string_value(json_object_get(parts, "dir"));
	const char *baseline = json_string_value(json_object_get(parts, "baseline"));
	bool named = record_flag(study, "style_named");
	bool keeps_style = s->style_given || (s->renews_style && !named);
	struct err err;

	if (json_is_object(config) && dir && !announced && same_when_written(config, s->source))
		defer_to_stream(s, keeps_style);
	if (dir && !s->stream_dir)
		s->stream_dir = path_absolute(NULL, dir);
	if (dir && !s->dir)
		s->dir = path_absolute(NULL, dir);
	if (baseline && !s->baseline)
		s->baseline = mem_strdup(baseline);
	const char *note = json_string_value(json_object_get(parts, "data_note"));
	if (note && !s->data_note)
		s->data_note = mem_strdup(note);
	json_t *order = s->order.n ? NULL : json_object_get(parts, "order");
	for (size_t i = 0; i < json_array_size(order); i++)
		if (json_is_string(json_array_get(order, i)))
			strlist_add(&s->order, json_string_value(json_array_get(order, i)));
	if (json_is_object(style) && !s->style && !keeps_style) {
		s->style_named = named;
		if (!(s->style = schema_check_json(style_keys, style, &err)))
			issues_add(faults, &fault, "style: %s", err.text);
	}
	if (json_is_object(config) && !s->source) {
		s->source = json_incref(config);
		*VEC_PUSH(s->retired) = s->config;
		if (!(s->config = config_new(config, &err)))
			issues_add(faults, &fault, "config: %s", err.text);
	}
	json_decref(parts);
}

bool settings_format(const struct settings *s, const struct record *original, struct strbuf *line)
{
	record_begin(line, "study");
	if (original)
		record_put_unknown(line, original);
	record_put_int(line, "version", RECORD_FORMAT_VERSION);
	record_put_str(line, "dir", s->dir);
	record_put_str(line, "baseline", s->baseline);
	record_put_json(line, "config", s->source);
	record_put_json(line, "style", s->style);
	if (s->style_named)
		record_put_bool(line, "style_named", true);
	if (s->order.n)
		record_put_list(line, "order", &s->order);
	if (s->data_note)
		record_put_str(line, "data_note", s->data_note);
	if (original && record_flag(original, "redacted"))
		record_put_bool(line, "redacted", true);
	record_end(line);
	return original || s->dir || s->baseline || s->source || s->style || s->order.n ||
	       s->data_note;
}

void settings_release(struct settings *s)
{
	for (size_t i = 0; i < s->retired.n; i++)
		config_free(s->retired.v[i]);
	free(s->retired.v);
	config_free(s->config);
	json_decref(s->source);
	json_decref(s->style);
	free(s->dir);
	free(s->stream_dir);
	free(s->baseline);
	free(s->data_note);
	free(s->default_dir);
	free(s->cwd);
	strlist_release(&s->order);
	issues_release(&s->warnings);
}
