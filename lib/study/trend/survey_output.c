/* The `shift` and `trend` records, and the same in words for a terminal. */
#include <math.h>

#include "base/num.h"
#include "base/utf.h"
#include "stream/record/write.h"
#include "study/trend/survey.h"

static const char *name_of(const struct trend *t, size_t build)
{
	return t->history->builds.v[build].name;
}

/* A fitted level has no more than a few true digits. The sentences start from these too, so that
 * they round as a reader of the records does. */
static double rounded(double value)
{
	double scale = pow(10, 6 - ceil(log10(fabs(value))));

	return isfinite(scale) && scale > 0 ? round(value * scale) / scale : value;
}

static void begin_record(struct strbuf *line, const char *type, const struct trend *t)
{
	record_begin(line, type);
	record_put_str(line, "trace_type", t->trace_type);
	record_put_str(line, "metric", t->metric);
	record_put_str(line, "entity", t->entity);
	record_put_str(line, "unit", t->unit);
}

static void put_list(struct strbuf *line, const char *key, json_t *list)
{
	record_put_json(line, key, list);
	json_decref(list);
}

static void format_shift(struct strbuf *line, const struct trend *t, const struct shift *s)
{
	json_t *movers = json_array();

	begin_record(line, "shift", t);
	record_put_str(line, "kind", s->is_drift ? "drift" : "step");
	record_put_str(line, "scenario", name_of(t, s->is_drift ? s->from : s->to));
	record_put_str(line, "previous", s->is_drift ? NULL : name_of(t, s->from));
	record_put_str(line, "last", name_of(t, s->last));
	record_put_num(line, "before", rounded(s->before));
	record_put_num(line, "after", rounded(s->after));
	record_put_num(line, "delta", rounded(s->after - s->before));
	record_put_num(line, "delta_pct", rounded(shift_percent(s)));
	record_put_str(line, "verdict", shift_verdict(s));
	record_put_bool(line, "lasts", s->lasts);
	for (const struct mover *m = s->movers; m < s->movers + s->mover_count; m++)
		json_array_append_new(movers,
				      json_pack("{sosososo}", "entity", json_text(m->entity),
						"before", json_figure(rounded(m->before)), "after",
						json_figure(rounded(m->after)), "delta",
						json_figure(rounded(m->after - m->before))));
	put_list(line, "movers", movers);
	if (s->obstacle)
		record_put_str(line, "reason", s->obstacle);
	if (s->rigs_disagree)
		record_put_str(line, "rigs_disagree", s->rigs_disagree);
	record_end(line);
}

static void format_trend(struct strbuf *line, const struct trend *t)
{
	json_t *names = json_array(), *times = json_array(), *values = json_array();
	json_t *fit = json_array(), *strays = json_array();

	for (size_t i = 0; i < t->history->builds.n; i++) {
		const struct build *b = &t->history->builds.v[i];

		json_array_append_new(names, json_text(b->name));
		json_array_append_new(times, b->time ? json_text(b->time) : json_null());
		json_array_append_new(values, json_figure(rounded(t->figures.values[i])));
		json_array_append_new(fit,
				      json_figure(t->course.n ? rounded(t->course.fit[i]) : NAN));
		if (t->course.n && t->course.is_stray[i])
			json_array_append_new(strays, json_text(b->name));
	}
	begin_record(line, "trend", t);
	record_put_str(line, "order", t->history->by_time ? "time" : "name");
	put_list(line, "scenarios", names);
	put_list(line, "times", times);
	put_list(line, "values", values);
	put_list(line, "fit", fit);
	put_list(line, "stray", strays);
	record_end(line);
}

void survey_write_records(const struct survey *all)
{
	struct strbuf line = { 0 };

	for (const struct trend *t = all->trends.v; t < all->trends.v + all->trends.n; t++) {
		format_trend(&line, t);
		stage_write(all->st, strbuf_span(&line));
		for (size_t i = 0; i < t->shifts.n; i++) {
			format_shift(&line, t, &t->shifts.v[i]);
			stage_write(all->st, strbuf_span(&line));
		}
	}
	for (size_t i = 0; i < all->gates.n; i++) {
		gate_format(&line, &all->gates.v[i]);
		stage_write(all->st, strbuf_span(&line));
	}
	strbuf_release(&line);
}

static void add_figures(struct strbuf *text, const struct trend *t, double before, double after)
{
	strbuf_addf(text, "%s to %s%s%s", words_figure(rounded(before)).text,
		    words_figure(rounded(after)).text, t->unit && *t->unit ? " " : "",
		    words_or(t->unit, ""));
}

void shift_describe(struct strbuf *text, const struct trend *t, const struct shift *s)
{
	strbuf_adds(text, s->is_drift ? "a drift " : "a step ");
	if (s->before != 0)
		strbuf_addf(text, "of %s ",
			    words_percent(rounded(shift_percent(s)), WORDS_HYPHEN).text);
	if (s->is_drift)
		strbuf_addf(text, "from %s to %s (", name_of(t, s->from), name_of(t, s->to));
	else
		strbuf_addf(text, "at %s (", name_of(t, s->to));
	add_figures(text, t, s->before, s->after);
	strbuf_addc(text, ')');
}

/* Prints the text as one line, and empties it. */
static void print_line(struct stage *st, struct strbuf *text)
{
	struct strbuf line = { 0 };

	utf_add_printable(&line, strbuf_span(text));
	strbuf_addc(&line, '\n');
	stage_print(st, strbuf_span(&line));
	strbuf_release(&line);
	strbuf_truncate(text, 0);
}

static void print_shift(struct stage *st, struct strbuf *text, const struct trend *t,
			const struct shift *s)
{
	strbuf_addf(text, "%s/%s%s%s: ", t->trace_type, t->metric, t->entity ? ", " : "",
		    words_or(t->entity, ""));
	shift_describe(text, t, s);
	strbuf_addf(text, ", %s, %s", words_or(shift_verdict(s), "no verdict"),
		    s->lasts ? "and it lasts" : "since undone");
	print_line(st, text);
	for (const struct mover *m = s->movers; m < s->movers + s->mover_count; m++) {
		strbuf_addf(text, "    %s: ", m->entity);
		add_figures(text, t, m->before, m->after);
		print_line(st, text);
	}
	for (int i = 0; i < 2; i++) {
		const char *remark = i ? s->rigs_disagree : s->obstacle;

		if (!remark)
			continue;
		strbuf_addf(text, "    %s", remark);
		print_line(st, text);
	}
}

void survey_print(const struct survey *all)
{
	struct strbuf text = { 0 };
	size_t steady = 0, shifted = 0;

	for (const struct trend *t = all->trends.v; t < all->trends.v + all->trends.n; t++) {
		steady += !t->entity && t->course.n && !t->shifts.n;
		shifted += !t->entity && t->shifts.n;
		for (size_t i = 0; i < t->shifts.n; i++)
			print_shift(all->st, &text, t, &t->shifts.v[i]);
	}
	if (steady) {
		strbuf_addf(&text, "No step or drift in %zu of %zu %s.", steady, steady + shifted,
			    words_plural(steady + shifted, "total", "totals"));
		print_line(all->st, &text);
	}
	for (const struct gate *g = all->gates.v; g < all->gates.v + all->gates.n; g++) {
		strbuf_addf(&text, "%s %s%s%s: %s",
			    g->state == GATE_PASSED   ? "PASS"
			    : g->state == GATE_FAILED ? "FAIL"
						      : "OPEN",
			    g->spec, g->trace_type ? " in " : "", words_or(g->trace_type, ""),
			    g->reason);
		print_line(all->st, &text);
	}
	strbuf_release(&text);
}
