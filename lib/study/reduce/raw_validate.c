/* etw-agg --validate: do the tables still give what _raw_all.csv says? */
#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/num.h"
#include "base/path.h"
#include "base/utf.h"
#include "study/reduce/raw_csv.h"

#define TOLERANCE 1e-9
enum side { SAVED, FRESH, SIDES };

/* An entity in one run and metric, or that run and metric as a whole. */
struct figure {
	const char *place, *entity;
	size_t whole;
	struct {
		bool seen;
		double sum;
		const char *unit, *csv_path;
	} on[SIDES];
};

struct comparison {
	enum side side;
	struct map numbers, strings;
	VEC(struct figure) figures;
	struct strbuf key;
};

void raw_note_problem(struct strlist *problems, struct record *issue)
{
	const char *severity = record_str(issue, "severity"),
		   *message = record_str(issue, "message");

	if (severity && message)
		strlist_take(problems, str_format("%s: %s", severity, message));
}

static size_t add_to_figure(struct comparison *c, const char *const *row)
{
	size_t number = map_add(&c->numbers, strbuf_span(&c->key));
	struct figure *figure =
		number < c->figures.n ? &c->figures.v[number] : VEC_PUSH(c->figures);
	double value = 0;

	num_parse(span_of(row[RAW_VALUE]), &value);
	figure->on[c->side].seen = true;
	figure->on[c->side].sum += value;
	figure->on[c->side].unit = map_intern(&c->strings, row[RAW_UNIT]);
	figure->on[c->side].csv_path = map_intern(&c->strings, row[RAW_CSV_PATH]);
	return number;
}

static void take_row(void *context, const char *const *row)
{
	struct comparison *c = context;

	strbuf_truncate(&c->key, 0);
	strbuf_addf(&c->key, "%s/%s/%s %s", row[RAW_TRACE_TYPE], row[RAW_SCENARIO], row[RAW_RUN],
		    row[RAW_METRIC]);
	size_t whole = add_to_figure(c, row);
	strbuf_addc(&c->key, 0);
	strbuf_add_folded(&c->key, span_of(row[RAW_ENTITY]));
	size_t number = add_to_figure(c, row);
	c->figures.v[number].place = c->numbers.keys[whole].p;
	c->figures.v[number].entity = map_intern(&c->strings, row[RAW_ENTITY]);
	c->figures.v[number].whole = whole;
}

static bool nearly_equal(double a, double b)
{
	return fabs(a - b) <= TOLERANCE * fmax(fabs(a), fabs(b));
}

static bool differ_by_a_unit(double a, double b)
{
	static const double factors[] = { 1000, 1e6, 1024, 1048576 };

	for (size_t i = 0; i < COUNT_OF(factors); i++)
		if (nearly_equal(a * factors[i], b) || nearly_equal(a, b * factors[i]))
			return true;
	return false;
}

/* NULL if the two sides agree. */
static const char *likely_cause(const struct figure *f, const struct figure *whole)
{
	bool on_both = f->on[SAVED].seen && f->on[FRESH].seen;

	if (on_both && f->on[SAVED].unit != f->on[FRESH].unit)
		return "the unit or transform has changed";
	if (on_both && nearly_equal(f->on[SAVED].sum, f->on[FRESH].sum))
		return NULL;
	if (!whole->on[SAVED].seen)
		return "this run or metric was added since";
	if (!whole->on[FRESH].seen)
		return "this run or metric is gone, or its table can no longer be read";
	if (on_both && differ_by_a_unit(f->on[SAVED].sum, f->on[FRESH].sum))
		return "a unit, transform or decimal mark is read differently";
	if (whole->on[SAVED].csv_path != whole->on[FRESH].csv_path)
		return "the metric now comes from another table";
	if (str_starts_nocase(f->entity, "svchost") &&
	    nearly_equal(whole->on[SAVED].sum, whole->on[FRESH].sum))
		return "svchost is resolved differently";
	return on_both ? "the table was edited or exported again"
		       : "the ignore list has changed, or the table was edited or exported again";
}

static void add_side(struct strbuf *line, const struct figure *f, enum side side)
{
	if (!f->on[side].seen) {
		strbuf_adds(line, "nothing");
		return;
	}
	num_add(line, f->on[side].sum);
	strbuf_addf(line, "%s%s", *f->on[side].unit ? " " : "", f->on[side].unit);
}

static void add_line(struct strbuf *log, const char *text)
{
	strbuf_adds(log, "  ");
	utf_add_printable(log, span_of(text));
	strbuf_addc(log, '\n');
}

static size_t list_mismatches(const struct comparison *c, struct strbuf *log, size_t *compared)
{
	struct strbuf line = { 0 };
	size_t mismatches = 0;

	for (size_t i = 0; i < c->figures.n; i++) {
		const struct figure *f = &c->figures.v[i];
		const char *cause = f->entity ? likely_cause(f, &c->figures.v[f->whole]) : NULL;

		*compared += f->entity != NULL;
		if (!cause)
			continue;
		mismatches++;
		strbuf_truncate(&line, 0);
		strbuf_addf(&line, "%s %s: saved ", f->place, f->entity);
		add_side(&line, f, SAVED);
		strbuf_adds(&line, ", now ");
		add_side(&line, f, FRESH);
		strbuf_addf(&line, "; likely cause: %s", cause);
		add_line(log, line.p);
	}
	strbuf_release(&line);
	return mismatches;
}

static void write_log(struct stage *st, const struct comparison *c, const char *raw_path,
		      const struct strlist *problems)
{
	char *path = path_join(stage_log_dir(st), "_validate.log");
	struct strbuf lines = { 0 }, log = { 0 };
	size_t compared = 0, mismatches = list_mismatches(c, &lines, &compared);
	struct err err;

	strbuf_addf(&log,
		    "Compared %zu figures with %s\n\nMismatches: %zu\n%s\nParse issues: %zu\n",
		    compared, raw_path, mismatches, strbuf_str(&lines), problems->n);
	for (size_t i = 0; i < problems->n; i++)
		add_line(&log, problems->v[i]);
	if (file_write(path, strbuf_span(&log), &err) < 0)
		stage_error(st, "write_error", "%s", err.text);
	if (mismatches)
		stage_error(st, "validate_mismatch", "%zu of %zu figures differ from %s; see %s",
			    mismatches, compared, raw_path, path);
	else
		stage_note(st, "all %zu figures agree with %s; see %s", compared, raw_path, path);
	strbuf_release(&lines);
	strbuf_release(&log);
	free(path);
}

void raw_validate(struct stage *st, const struct sample_store *store,
		  const struct strlist *problems)
{
	char *path = path_join(stage_dir(st), RAW_FILE);
	struct comparison c = { .side = SAVED };
	struct err err;

	if (!file_exists(path)) {
		stage_error(st, "validate_error",
			    "there is no %s to compare with; a run without --validate writes it",
			    path);
	} else if (raw_visit_file(path, take_row, &c, &err) < 0) {
		stage_error(st, "validate_error", "%s", err.text);
	} else {
		c.side = FRESH;
		raw_visit_store(store, take_row, &c);
		write_log(st, &c, path, problems);
	}
	map_release(&c.numbers);
	map_release(&c.strings);
	free(c.figures.v);
	strbuf_release(&c.key);
	free(path);
}
