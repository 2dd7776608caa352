#include "trace/diagnose/exam.h"

#include <inttypes.h>
#include <math.h>

#include "base/os.h"
#include "stream/record/write.h"

const struct track *exam_track(const struct exam *exam, const char *metric, const char *entity)
{
	return track_list_find(&exam->timeline->tracks, metric, entity);
}

const struct track *exam_next_entity(const struct exam *exam, const char *metric,
				     const struct track *last)
{
	const struct track_list *tracks = &exam->timeline->tracks;

	for (size_t i = last ? (size_t)(last - tracks->all.v) + 1 : 0; i < tracks->all.n; i++) {
		const struct track *track = &tracks->all.v[i];

		if (track->entity && !strcmp(track->metric, metric) &&
		    !config_is_recorder(exam->cfg, metric, track->entity))
			return track;
	}
	return NULL;
}

bool exam_has(const struct exam *exam, const char *metric)
{
	return strlist_find(&exam->timeline->recorded, metric) >= 0;
}

double exam_length_ms(const struct exam *exam)
{
	return exam->timeline->end_ms - exam->timeline->start_ms;
}

bool exam_span_counts(const struct exam *exam, const struct timeline_span *span, const char *kind,
		      double least_ms)
{
	/* The difference of two times can fall short of a whole length by rounding. */
	return !strcmp(span->kind, kind) && exam_span_ms(span) >= least_ms - 1e-6 &&
	       !(span->process && strlist_matches(&exam->cfg->recorder_processes, span->process));
}

const char *exam_span_bound(const struct exam *exam, const char *kind, double least_ms)
{
	bool lacks_some = false;

	for (size_t i = 0; i < exam->timeline->spans.n; i++) {
		const struct timeline_span *span = &exam->timeline->spans.v[i];

		if (strcmp(span->kind, kind) != 0)
			continue;
		if (!(exam_span_ms(span) >= least_ms))
			return "";
		lacks_some |= span->kind_count > 0;
	}
	return lacks_some ? "at least " : "";
}

struct diagnosis *exam_add(struct exam *exam, const struct track *of, double start_ms,
			   double end_ms)
{
	struct diagnosis *diagnosis = VEC_PUSH(exam->found->all);

	*diagnosis = (struct diagnosis){
		.pattern = exam->pattern,
		.entity = of ? of->entity : NULL,
		.pid = of ? of->pid : -1,
		.tid = -1,
		.start_ms = start_ms,
		.end_ms = end_ms,
		.evidence = mem_check(json_object()),
		.serial = exam->serial++,
	};
	return diagnosis;
}

struct diagnosis *exam_add_for_span(struct exam *exam, const struct timeline_span *span)
{
	struct diagnosis *diagnosis = exam_add(exam, NULL, span->start_ms, span->end_ms);

	diagnosis->entity = span->process && *span->process ? span->process : NULL;
	diagnosis->pid = span->pid;
	return diagnosis;
}

void diagnosis_put_figure(struct diagnosis *diagnosis, const char *key, double value)
{
	bool is_whole = fabs(value) < 1e15 && value == floor(value);

	json_object_set_new(diagnosis->evidence, key,
			    is_whole ? json_integer((json_int_t)value)
				     : json_figure(round(value * 1000) / 1000));
}

void diagnosis_put_text(struct diagnosis *diagnosis, const char *key, const char *text)
{
	json_object_set_new(diagnosis->evidence, key, text ? json_text(text) : json_null());
}

void diagnosis_say_entity(struct diagnosis *diagnosis)
{
	if (diagnosis->entity)
		diagnosis_say(diagnosis, "%s", diagnosis->entity);
	else if (diagnosis->pid >= 0)
		diagnosis_say(diagnosis, "PID %" PRId64, diagnosis->pid);
	else
		diagnosis_say(diagnosis, "the machine");
}

/* cmd and PowerShell both take double quotes, but PowerShell expands $ and ` in them and ends them
 * at a typographic quote, and cmd expands %. Such a word gets PowerShell's single quotes, in which
 * a quote of any shape is doubled. */
static void add_windows_word(struct strbuf *command, const char *word)
{
	if (!strpbrk(word, "\"$`%!\xe2")) {
		strbuf_addf(command, " \"%s\"", word);
		return;
	}
	strbuf_adds(command, " '");
	for (; *word; word++) {
		if (*word == '\'')
			strbuf_addc(command, '\'');
		if (str_starts(word, "\xe2\x80") && word[2] && strchr("\x98\x99\x9a\x9b", word[2]))
			strbuf_add(command, word, 3);
		strbuf_addc(command, *word);
	}
	strbuf_addc(command, '\'');
}

static void add_word(struct strbuf *command, const char *word)
{
	static const char plain[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-./:";

	if (*word && !word[strspn(word, plain)]) {
		strbuf_addf(command, " %s", word);
	} else if (os_is_windows) {
		add_windows_word(command, word);
	} else {
		strbuf_adds(command, " '");
		for (; *word; word++)
			strbuf_add(command, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
		strbuf_addc(command, '\'');
	}
}

void diagnosis_next(struct diagnosis *diagnosis, const char *fmt, ...)
{
	STRBUF_ADD_VARARGS(&diagnosis->next, fmt);
}

void diagnosis_next_text(struct diagnosis *diagnosis, const char *option, const char *text)
{
	diagnosis_next(diagnosis, " %s", option);
	add_word(&diagnosis->next, text);
}

void diagnosis_next_pid(struct diagnosis *diagnosis)
{
	if (diagnosis->pid >= 0)
		diagnosis_next(diagnosis, " --pid %" PRId64, diagnosis->pid);
}

void diagnosis_next_end(struct diagnosis *diagnosis, const struct exam *exam, double start_ms,
			double end_ms)
{
	const struct strlist *files = exam->files;
	bool has_dash = false;

	/* A hang can begin before the trace does. */
	start_ms = fmax(0, floor(start_ms));
	diagnosis_next(diagnosis, " --range %.0fms %.0fms%s", start_ms,
		       fmax(ceil(end_ms), start_ms + 1), files->n > 1 ? " --merge" : "");
	for (size_t i = 0; i < files->n; i++)
		has_dash |= files->v[i][0] == '-';
	if (has_dash)
		diagnosis_next(diagnosis, " --");
	for (size_t i = 0; i < files->n; i++)
		add_word(&diagnosis->next, files->v[i]);
	if (!files->n)
		strbuf_release(&diagnosis->next);
}

struct words exam_words_fixed(double value, int decimals)
{
	double scale = pow(10, decimals), scaled = round(fabs(value) * scale);
	const char *sign = value < 0 && scaled > 0 ? "-" : "";
	struct words whole = words_figure(floor(scaled / scale));

	return decimals ? words_format("%s%s.%0*.0f", sign, whole.text, decimals,
				       fmod(scaled, scale))
			: words_format("%s%s", sign, whole.text);
}

struct words exam_words_length(double ms)
{
	static const struct {
		double from_ms, ms;
		const char *name;
	} units[] = { { 7200e3, 3600e3, "h" }, { 600e3, 60e3, "min" }, { 1e3, 1e3, "s" } };
	size_t u = 0;

	while (u < COUNT_OF(units) && ms < units[u].from_ms)
		u++;

	double value = u < COUNT_OF(units) ? ms / units[u].ms : ms;
	double scale = value < 10 ? 100 : value < 100 ? 10 : 1;

	return words_format("%s %s", words_figure(round(value * scale) / scale).text,
			    u < COUNT_OF(units) ? units[u].name : "ms");
}

struct words exam_words_times(double start_ms, double end_ms)
{
	bool in_ms = end_ms < 100e3;
	int decimals = !in_ms && end_ms - start_ms < 10e3;
	double unit = in_ms ? 1 : 1000;

	return words_format("from %s to %s %s", exam_words_fixed(start_ms / unit, decimals).text,
			    exam_words_fixed(end_ms / unit, decimals).text, in_ms ? "ms" : "s");
}
