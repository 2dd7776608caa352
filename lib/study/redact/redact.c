#include "study/redact/redact.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/words.h"
#include "stream/record/outdir.h"
#include "stream/record/spool.h"
#include "study/redact/redact_files.h"
#include "study/redact/sweep.h"
#include "study/reduce/raw_csv.h"

/* For an input without one: the report must learn that it is redacted. */
#define BARE_STUDY "{\"type\":\"study\",\"redacted\":true}"

enum { MAX_LISTED = 5 };

struct redaction {
	struct stage *st;
	const struct redact_options *options;
	struct redactor redactor;
	struct spool spool;
	struct record rec;
	struct err failure; /* the first; its text is empty until then */

	/* Of the input. */
	bool has_study, was_redacted, has_results, was_not_saved;
	/* Of the results in the output folder, with --update. */
	bool folder_has_results, folder_is_redacted, folder_has_renamed, folder_has_words;
	char *folder_config;

	bool has_renamed; /* a scenario, run or rig of the output has a stand-in */
	struct map spared;
};

static void note_failure(struct redaction *job, int status, const struct err *err)
{
	if (status < 0 && !job->failure.text[0])
		job->failure = *err;
	job->st->input_ended |= status < 0;
}

static bool is_flame(const struct record *rec)
{
	return record_is(rec, "flame") || record_is(rec, "alloc_flame");
}

static bool place_has_stand_in(struct record *rec)
{
	static const char *const keys[] = { "trace_type", "scenario", "run", "rig" };

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (strstr(words_or(record_str(rec, keys[i]), ""), STAND_IN_PREFIX))
			return true;
	return false;
}

/* Learning */

/* Sees all that the stage would write: the `study` and the stage's own issues too. */
static void take_line(void *context, struct span line)
{
	struct redaction *job = context;
	struct record *rec = &job->rec;
	struct err err;

	if (job->failure.text[0] || record_parse(rec, line, &err) < 0)
		return;
	if (record_is(rec, "study")) {
		job->has_study = true;
		job->was_redacted |= record_flag(rec, "redacted");
	} else if (record_is(rec, "issue")) {
		job->was_not_saved |= str_equal(record_str(rec, "kind"), "not_saved");
	} else if (!record_is(rec, "file")) {
		job->has_results = true;
	}
	redactor_take(&job->redactor, rec);
	note_failure(job, spool_add(&job->spool, line, &err), &err);
	note_failure(job, scrubber_check_limits(&job->redactor.scrubber, &err), &err);
}

static void read_input(struct redaction *job)
{
	struct stage *st = job->st;
	enum rendering rendering = st->out.rendering;

	st->out.rendering = RENDER_NOTHING;
	st->observer = take_line;
	st->observer_context = job;
	for (struct record *rec; (rec = stage_read(st));)
		stage_pass(st, rec);
	st->observer = NULL;
	st->out.rendering = rendering;
}

/* Their stand-ins keep their numbers. A file that cannot be read is the report's to complain of. */
static void read_folder_results(struct redaction *job)
{
	struct stream_reader in = { 0 };
	struct record *rec = &in.record;
	struct err err;

	strlist_take(&in.paths, path_join(stage_dir(job->st), OUTDIR_RECORDS));
	while (stream_reader_next(&in, &err) == READ_RECORD) {
		if (!job->folder_has_results && record_flag(rec, "redacted")) {
			struct span config = record_raw(rec, "config");

			job->folder_is_redacted = true;
			job->folder_config = config.p ? mem_strndup(config.p, config.len) : NULL;
		}
		job->folder_has_results = true;
		if (!job->folder_is_redacted)
			break;

		char *line = mem_strndup(rec->line.p, rec->line.len);
		job->folder_has_words |= strstr(line, STAND_IN_PREFIX "word-") != NULL;
		job->folder_has_renamed |= place_has_stand_in(rec);
		redactor_take(&job->redactor, rec);
		free(line);
	}
	stream_reader_release(&in);
}

/* The files beside the stream */

static void redact_raw(struct redaction *job, bool drops_rows)
{
	char *path = path_join(stage_dir(job->st), RAW_FILE);
	struct err err;

	if (file_exists(path))
		note_failure(job, redact_raw_table(&job->redactor, path, drops_rows, &err), &err);
	free(path);
}

/* If the stream says that it was not saved, the file is an older one. */
static void redact_saved(struct redaction *job)
{
	const char *path = job->options->rewrite;
	struct err err;

	if (!path || job->was_not_saved)
		return;
	job->redactor.keeps_dir = false;
	job->redactor.config = NULL;
	note_failure(job, redact_saved_stream(&job->redactor, path, &err), &err);
}

/* Only a file in the output folder is opened, whatever the record names. */
static void redact_flame(struct redaction *job, struct record *original, struct record *redacted)
{
	const char *dir = stage_dir(job->st);
	char *from = path_absolute(dir, words_or(record_str(original, "svg"), ""));
	char *to = path_absolute(dir, words_or(record_str(redacted, "svg"), ""));
	struct err err;

	if (path_below(dir, from) && file_exists(from)) {
		note_failure(job, redact_flame_graph(&job->redactor, from, to, &err), &err);
		map_intern(&job->spared, to);
	}
	free(from);
	free(to);
}

/* The names of these files are for the terminal alone. */
static void warn_of_strangers(struct stage *st, const struct strlist *strangers)
{
	struct strbuf text = { 0 };

	strbuf_adds(&text, "not redacted, since etw-run does not write ");
	strbuf_adds(&text, words_plural(strangers->n, "it: ", "them: "));
	for (size_t i = 0; i < strangers->n && i < MAX_LISTED; i++)
		strbuf_addf(&text, "%s%s", i ? ", " : "", strangers->v[i]);
	if (strangers->n > MAX_LISTED)
		strbuf_addf(&text, " and %zu more", strangers->n - MAX_LISTED);
	strbuf_adds(&text, " in the output folder");
	terminal_say(&st->terminal, SEVERITY_WARNING, strbuf_span(&text));
	strbuf_release(&text);
}

static void warn_of_lost_edits(struct stage *st, const struct strlist *edited)
{
	for (size_t i = 0; i < edited->n; i++) {
		char *text = str_format("%s was not redacted, so it is removed with its edits",
					edited->v[i]);

		terminal_say(&st->terminal, SEVERITY_WARNING, span_of(text));
		free(text);
	}
}

static void spare(struct redaction *job, const char *base, const char *name)
{
	char *path = path_absolute(base, name);

	map_intern(&job->spared, path);
	free(path);
}

static void sweep_folder(struct redaction *job)
{
	struct stage *st = job->st;
	struct sweep sweep = { stage_dir(st), &job->spared,
			       .spares_charts = job->folder_is_redacted,
			       .has_log = !strcmp(stage_dir(st), stage_log_dir(st)) };
	struct err err;

	spare(job, sweep.dir, "export");
	if (job->options->rewrite && !job->was_not_saved)
		spare(job, NULL, job->options->rewrite);
	note_failure(job, sweep_run(&sweep, &err), &err);
	if (sweep.strangers.n)
		warn_of_strangers(st, &sweep.strangers);
	warn_of_lost_edits(st, &sweep.edited);
	strlist_release(&sweep.strangers);
	strlist_release(&sweep.edited);
}

/* Writing */

static void write_record(struct redaction *job, struct record *rec, bool has_folder)
{
	struct record redacted = { 0 };
	struct err err;

	/* A chart that was drawn from private names is no use to the redacted stream. */
	if (record_is(rec, "chart") && (has_folder ? !job->folder_is_redacted : !job->was_redacted))
		return;

	struct span line = redactor_take(&job->redactor, rec);

	note_failure(job, scrubber_check_limits(&job->redactor.scrubber, &err), &err);
	if (job->failure.text[0])
		return;
	stage_write(job->st, line);
	if (has_folder && (is_flame(rec) || record_is(rec, "coverage")) &&
	    record_parse(&redacted, line, &err) == 0) {
		job->has_renamed |= place_has_stand_in(&redacted);
		if (is_flame(rec))
			redact_flame(job, rec, &redacted);
	}
	record_release(&redacted);
}

static void write_redacted(struct redaction *job, bool has_folder)
{
	struct span line;
	struct err err;
	int got = 0;

	while (!job->failure.text[0] && !job->st->out.failed &&
	       (got = spool_next(&job->spool, &line, &err)) > 0)
		if (record_parse(&job->rec, line, &err) == 0)
			write_record(job, &job->rec, has_folder);
	note_failure(job, got, &err);
}

/* But for the config of redacted results, which -c may have replaced with the original. */
static void write_unchanged(struct redaction *job)
{
	struct span line;
	struct err err;
	int got;

	while ((got = spool_next(&job->spool, &line, &err)) > 0) {
		if (job->folder_config && record_parse(&job->rec, line, &err) == 0 &&
		    record_is(&job->rec, "study")) {
			json_t *study = record_json(&job->rec);

			json_object_set_new(study, "config",
					    json_loads(job->folder_config, JSON_DECODE_ANY, NULL));
			stage_write_json(job->st, study);
		} else {
			stage_write(job->st, line);
		}
	}
	note_failure(job, got, &err);
}

/* Nothing keeps what a stand-in stood for, so new records cannot be given the same ones. */
static const char *update_obstacle(const struct redaction *job)
{
	if (!job->options->update || !job->folder_has_results)
		return NULL;
	if (!job->folder_is_redacted)
		return "the results in the output folder are not redacted";
	if (job->folder_has_renamed || job->has_renamed)
		return "names of scenarios, runs or rigs are replaced, and cannot be matched with those in the output folder";
	if (job->folder_has_words && !job->options->also.n)
		return "the results in the output folder were redacted with --also, and this run has none";
	return NULL;
}

static bool refuse_update(struct redaction *job)
{
	const char *obstacle = update_obstacle(job);

	if (!obstacle)
		return false;
	if (job->folder_is_redacted)
		redact_raw(job, true);
	stage_usage(job->st, "%s; make all results again with etw-run --redact", obstacle);
	return true;
}

static void redact_all(struct redaction *job, bool has_folder)
{
	struct stage *st = job->st;
	bool has_files = stage_ok(st) && !st->input_broken;

	if (has_files && has_folder)
		redact_raw(job, false);
	if (has_files)
		redact_saved(job);
	job->redactor.scrubber.is_learning = false;
	if (refuse_update(job))
		return;
	job->redactor.keeps_dir = has_folder;
	job->redactor.config = job->folder_config;
	write_redacted(job, has_files && has_folder);
	if (!has_files || !stage_ok(st) || job->failure.text[0] || refuse_update(job))
		return;
	if (has_folder)
		redact_raw(job, false);
	redact_saved(job);
	if (has_folder && job->has_results && !job->failure.text[0])
		sweep_folder(job);
	if (job->options->rewrite && job->has_renamed)
		stage_warn(
			st, "renamed_runs",
			"the saved stream has stand-ins in the names of scenarios, runs or rigs, so later runs will not match them; keep a history without --redact");
}

void redact_run(struct stage *st, const struct redact_options *options)
{
	struct redaction job = { .st = st, .options = options };
	struct scrubber *scrubber = &job.redactor.scrubber;
	bool has_folder = options->folder || options->update;
	struct err err;

	*scrubber = (struct scrubber){ .is_learning = true, .keep = &options->keep };
	for (size_t i = 0; i < options->also.n; i++)
		scrubber_add_word(scrubber, options->also.v[i]);
	read_input(&job);
	if (stage_ok(st) && (options->update || (options->folder && job.was_redacted)))
		read_folder_results(&job);
	if (options->update && !options->folder && (!job.folder_is_redacted || job.was_redacted)) {
		if (options->keep.n || options->also.n)
			stage_warn(
				st, "no_effect",
				"--keep and --also have no effect, since nothing is redacted anew; add --redact");
		write_unchanged(&job);
	} else {
		if (has_folder && !job.has_study)
			stage_write(st, span_of(BARE_STUDY));
		redact_all(&job, has_folder);
	}
	note_failure(&job, scrubber_check_limits(scrubber, &err), &err);
	if (job.failure.text[0]) {
		terminal_say(&st->terminal, SEVERITY_ERROR, span_of(job.failure.text));
		stage_fatal(st, STATUS_ERROR, "redact_failed", "the redaction is incomplete");
	}
	redactor_release(&job.redactor);
	spool_release(&job.spool);
	record_release(&job.rec);
	map_release(&job.spared);
	free(job.folder_config);
}
