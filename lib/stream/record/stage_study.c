/* A stage's settings, and the `study` record that carries them down the pipe.
 *
 * Each part of the study comes from the stage's own flags and files, else from the first `study`
 * record that has it. */
#include <stdlib.h>

#include "base/os.h"
#include "base/path.h"
#include "stream/config/style.h"
#include "stream/record/stage_state.h"
#include "stream/record/write.h"

static void keep_warning(void *context, const char *message)
{
	strlist_add(context, message);
}

static int load_style(struct stage *st, const char *path, const struct warning_sink *sink,
		      struct err *err)
{
	struct strbuf yaml = { 0 };

	if (text_load(path, SETTINGS_MAX_BYTES, &yaml, err) == 0)
		st->study.style =
			schema_parse_yaml(style_keys, strbuf_span(&yaml), path, sink, err);
	strbuf_release(&yaml);
	return st->study.style ? 0 : -1;
}

static int load_config(struct stage *st, const char *path, const struct warning_sink *sink,
		       struct err *err)
{
	st->study.config = config_read(path, sink, err);
	st->config = st->study.config ? config_new(st->study.config, err) : NULL;
	if (!st->config)
		return -1;
	st->study.dir = path_absolute(st->config->base_dir, st->config->output_dir);

	char *beside = path_join(st->config->dir, "style.yaml");
	int status =
		!st->flags.style && file_exists(beside) ? load_style(st, beside, sink, err) : 0;
	free(beside);
	return status;
}

void study_load(struct stage *st)
{
	const struct warning_sink sink = { keep_warning, &st->warnings };
	char *from_environment = st->spec->flags & STAGE_NO_CONFIG ? NULL : os_getenv("ETW_CONFIG");
	const char *config = st->flags.config ? st->flags.config : from_environment;
	struct err err;

	if ((config && load_config(st, config, &sink, &err) < 0) ||
	    (st->flags.style && load_style(st, st->flags.style, &sink, &err) < 0))
		stage_fatal(st, STATUS_USAGE, "bad_config", "%s", err.text);
	if (st->flags.dir) {
		free(st->study.dir);
		st->study.dir = path_absolute(NULL, st->flags.dir);
	}
	if (st->flags.baseline)
		st->study.baseline = mem_strdup(st->flags.baseline);
	free(from_environment);
}

static json_t *object_part(const json_t *study, const char *key)
{
	json_t *part = json_object_get(study, key);

	return json_is_object(part) ? part : NULL;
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
static void defer_to_stream(struct stage *st)
{
	if (!st->flags.dir) {
		free(st->study.dir);
		st->study.dir = NULL;
	}
	if (!st->flags.style) {
		json_decref(st->study.style);
		st->study.style = NULL;
		strlist_release(&st->warnings);
	}
}

static void adopt(struct stage *st, const json_t *study)
{
	const char *dir = json_string_value(json_object_get(study, "dir"));
	const char *baseline = json_string_value(json_object_get(study, "baseline"));
	json_t *config = object_part(study, "config"), *style = object_part(study, "style");
	struct err err;

	if (config && dir && !st->out.opened && same_when_written(config, st->study.config))
		defer_to_stream(st);
	if (dir && !st->study.dir)
		st->study.dir = path_absolute(NULL, dir);
	if (baseline && !st->study.baseline)
		st->study.baseline = mem_strdup(baseline);
	if (style && !st->study.style &&
	    !(st->study.style = schema_check_json(style_keys, style, &err)))
		stage_fatal(st, STATUS_USAGE, "bad_config", "%s: line %zu: style: %s", st->in.name,
			    st->in.line, err.text);
	if (config && !st->study.config) {
		st->study.config = json_incref(config);
		*VEC_PUSH(st->retired) = st->config;
		st->config = config_new(config, &err);
		if (!st->config)
			stage_fatal(st, STATUS_USAGE, "bad_config", "%s: line %zu: config: %s",
				    st->in.name, st->in.line, err.text);
	}
}

void study_take(struct stage *st, struct record *rec)
{
	if (record_num(rec, "version") > RECORD_FORMAT_VERSION) {
		stage_fatal(
			st, STATUS_ERROR, "bad_record",
			"%s: line %zu: the records are of format version %s, and this etwpipe reads %d; use a newer one",
			st->in.name, st->in.line, record_str(rec, "version"),
			RECORD_FORMAT_VERSION);
		return;
	}
	json_t *study = record_json(rec);
	adopt(st, study);
	json_decref(study);
	if (st->out.opened)
		stage_pass(st, rec);
	else
		output_open(st, rec);
}

/* Opens the output with the settings; fields of the original that we do not know are kept. */
void study_announce(struct stage *st, const struct record *original)
{
	static const char *const known[] = {
		"version", "dir", "baseline", "config", "style", NULL
	};
	const struct study *study = &st->study;
	struct strbuf line = { 0 };

	if (st->stopped)
		return;
	if (original || study->dir || study->baseline || study->config || study->style) {
		if (original)
			record_begin_copy(&line, original, known);
		else
			record_begin(&line, "study");
		record_put_int(&line, "version", RECORD_FORMAT_VERSION);
		record_put_str(&line, "dir", study->dir);
		record_put_str(&line, "baseline", study->baseline);
		record_put_json(&line, "config", study->config);
		record_put_json(&line, "style", study->style);
		record_end(&line);
		stage_write(st, strbuf_span(&line));
	}
	for (size_t i = 0; i < st->warnings.n; i++)
		stage_warn(st, "unknown_key", "%s", st->warnings.v[i]);
	strbuf_release(&line);
}

const struct config *stage_config(struct stage *st)
{
	struct err err;

	if (!st->config)
		st->config = mem_check(config_new(NULL, &err));
	return st->config;
}

const json_t *stage_style(struct stage *st)
{
	return st->study.style;
}

const char *stage_dir(struct stage *st)
{
	if (st->study.dir)
		return st->study.dir;
	if (!st->default_dir)
		st->default_dir = path_absolute(NULL, "etw-out");
	return st->default_dir;
}

void stage_keep_dir(struct stage *st)
{
	if (!st->study.dir)
		st->study.dir = mem_strdup(stage_dir(st));
	st->flags.dir = st->study.dir;
}

const char *stage_log_dir(struct stage *st)
{
	if (!st->study.config)
		return stage_dir(st);
	if (!st->cwd)
		st->cwd = path_absolute(NULL, ".");
	return st->cwd;
}

const char *stage_baseline(struct stage *st)
{
	return st->study.baseline ? st->study.baseline : stage_config(st)->baseline_scenario;
}

void study_release(struct stage *st)
{
	for (size_t i = 0; i < st->retired.n; i++)
		config_free(st->retired.v[i]);
	free(st->retired.v);
	config_free(st->config);
	json_decref(st->study.config);
	json_decref(st->study.style);
	free(st->study.dir);
	free(st->study.baseline);
	free(st->default_dir);
	free(st->cwd);
	strlist_release(&st->warnings);
}
