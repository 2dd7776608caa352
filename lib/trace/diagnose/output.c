#include "trace/diagnose/output.h"

#include <stdlib.h>

#include "base/utf.h"
#include "base/words.h"
#include "stream/record/write.h"

enum { TEXT_WIDTH = 80 };

static void lack_add(struct pattern_runs *count, const char *why)
{
	size_t i = 0;

	while (i < count->lacks.n && strcmp(count->lacks.v[i].why, why) != 0)
		i++;
	if (i == count->lacks.n)
		VEC_PUSH(count->lacks)->why = why;
	count->lacks.v[i].runs++;
}

void pattern_tally_add(struct pattern_tally *tally, const struct diagnoses *found)
{
	tally->runs++;
	for (size_t p = 0; p < PATTERN_COUNT; p++) {
		tally->of[p].found += found->of[p].found > 0;
		tally->of[p].checked += !found->of[p].unchecked;
		tally->of[p].left_out += found->of[p].left_out;
		if (found->of[p].unchecked)
			lack_add(&tally->of[p], found->of[p].unchecked);
	}
}

void pattern_tally_add_lack(struct pattern_tally *tally, const char *why)
{
	tally->runs++;
	lack_add(&tally->of[PATTERN_COUNT], why);
}

void pattern_tally_release(struct pattern_tally *tally)
{
	for (size_t p = 0; p <= PATTERN_COUNT; p++)
		free(tally->of[p].lacks.v);
}

bool diagnose_output_is_text(const struct stage *st)
{
	return !strcmp(stage_format(st), "table");
}

/* Prints the text as a paragraph whose later lines are indented, and empties it. */
static void print_wrapped(struct stage *st, struct strbuf *text)
{
	struct strbuf safe = { 0 }, lines = { 0 };
	size_t column = 0;

	utf_add_printable(&safe, strbuf_span(text));
	for (const char *at = strbuf_str(&safe); *at;) {
		size_t gap = strspn(at, " ");
		struct span word = { at, gap + strcspn(at + gap, " ") };

		at += word.len;
		if (column && column + utf_width(word) > TEXT_WIDTH) {
			strbuf_adds(&lines, "\n   ");
			word = span_trim(word);
			column = 3;
		}
		strbuf_add(&lines, word.p, word.len);
		column += utf_width(word);
	}
	strbuf_addc(&lines, '\n');
	stage_print(st, strbuf_span(&lines));
	strbuf_release(&lines);
	strbuf_release(&safe);
	strbuf_release(text);
}

static void diagnosis_print(const struct diagnosis *d, size_t rank, struct stage *st)
{
	struct strbuf text = { 0 };

	strbuf_addf(&text, "%zu. %s: %s", rank, d->pattern->name, strbuf_str(&d->message));
	if (d->pattern->is_unverified)
		strbuf_adds(&text,
			    " (Unverified: this rule has been tested only on synthetic traces.)");
	print_wrapped(st, &text);
	if (d->next.len) {
		strbuf_adds(&text, "   Look closer: ");
		utf_add_printable(&text, strbuf_span(&d->next));
		strbuf_addc(&text, '\n');
	}
	strbuf_addc(&text, '\n');
	stage_print(st, strbuf_span(&text));
	strbuf_release(&text);
}

static void put_id(struct strbuf *line, const char *key, int64_t id)
{
	if (id < 0)
		record_put_str(line, key, NULL);
	else
		record_put_int(line, key, id);
}

static void diagnosis_write(const struct diagnosis *d, size_t rank, const struct where *where,
			    struct stage *st)
{
	struct strbuf line = { 0 };

	record_begin(&line, "diagnosis");
	record_put_where(&line, where);
	record_put_str(&line, "pattern", d->pattern->name);
	record_put_int(&line, "rank", (int64_t)rank);
	record_put_str(&line, "entity", d->entity);
	put_id(&line, "pid", d->pid);
	put_id(&line, "tid", d->tid);
	record_put_num(&line, "start_ms", d->start_ms);
	record_put_num(&line, "end_ms", d->end_ms);
	record_put_bool(&line, "inferred", d->is_inferred);
	record_put_bool(&line, "unverified", d->pattern->is_unverified);
	record_put_json(&line, "evidence", d->evidence);
	record_put_str(&line, "message", strbuf_str(&d->message));
	record_put_str(&line, "next", d->next.len ? d->next.p : NULL);
	record_end(&line);
	stage_write(st, strbuf_span(&line));
	strbuf_release(&line);
}

void diagnoses_write(const struct diagnoses *found, const struct where *where, struct stage *st)
{
	struct strbuf heading = { 0 };

	if (diagnose_output_is_text(st) && where->run && found->all.n) {
		strbuf_addf(&heading, "%s/%s/%s", where->trace_type, where->scenario, where->run);
		print_wrapped(st, &heading);
	}
	for (size_t i = 0; i < found->all.n; i++) {
		if (diagnose_output_is_text(st))
			diagnosis_print(&found->all.v[i], i + 1, st);
		else
			diagnosis_write(&found->all.v[i], i + 1, where, st);
	}
}

static void counts_print(const struct pattern_tally *tally, struct stage *st)
{
	struct strbuf text = { 0 }, absent = { 0 };

	if (tally->where.scenario) {
		strbuf_addf(&text, "%s/%s, %zu %s", tally->where.trace_type, tally->where.scenario,
			    tally->runs, words_plural(tally->runs, "run", "runs"));
		print_wrapped(st, &text);
	}
	for (size_t p = 0; p < PATTERN_COUNT; p++) {
		const struct pattern_runs *count = &tally->of[p];

		if (count->checked && !count->found)
			strbuf_addf(&absent, "%s%s", absent.len ? ", " : "", patterns[p]->name);
		if (!count->found || !tally->where.scenario)
			continue;
		strbuf_addf(&text, "%s: found in %zu of %zu %s%s", patterns[p]->name, count->found,
			    count->checked, words_plural(count->checked, "run", "runs"),
			    count->checked < tally->runs ? " that could be checked" : "");
		print_wrapped(st, &text);
	}
	if (absent.len) {
		strbuf_addf(&text, "Checked, and not found: %s.", absent.p);
		print_wrapped(st, &text);
	}
	strbuf_release(&absent);
}

static void counts_write(const struct pattern_tally *tally, struct stage *st)
{
	struct strbuf line = { 0 };

	for (size_t p = 0; p < PATTERN_COUNT; p++) {
		record_begin(&line, "diagnosis_count");
		record_put_where(&line, &tally->where);
		record_put_str(&line, "pattern", patterns[p]->name);
		record_put_int(&line, "found", (int64_t)tally->of[p].found);
		record_put_int(&line, "checked", (int64_t)tally->of[p].checked);
		record_put_int(&line, "runs", (int64_t)tally->runs);
		record_end(&line);
		stage_write(st, strbuf_span(&line));
	}
	strbuf_release(&line);
}

/* Empties the text. */
static void remark(struct stage *st, const struct issue *issue, struct strbuf *text)
{
	if (diagnose_output_is_text(st)) {
		print_wrapped(st, text);
	} else {
		stage_issue(st, issue, "%s", text->p);
		strbuf_release(text);
	}
}

static void remarks_write(const struct pattern_tally *tally, size_t p, struct stage *st)
{
	const struct pattern_runs *count = &tally->of[p];
	const char *name = p < PATTERN_COUNT ? patterns[p]->name : NULL;
	struct issue issue = { SEVERITY_INFO, "not_checked", tally->where, .block = name };
	struct strbuf text = { 0 };

	for (size_t i = 0; i < count->lacks.n; i++) {
		strbuf_addf(&text, "%s: not checked", words_or(name, "all patterns"));
		if (count->lacks.v[i].runs < tally->runs)
			strbuf_addf(&text, " in %zu of %zu runs", count->lacks.v[i].runs,
				    tally->runs);
		strbuf_addf(&text, ": %s", count->lacks.v[i].why);
		remark(st, &issue, &text);
	}
	if (count->left_out) {
		issue.kind = "findings_left_out";
		strbuf_addf(&text, "%s: %zu lesser %s left out; diagnose.max_findings shows more",
			    words_or(name, ""), count->left_out,
			    words_plural(count->left_out, "finding is", "findings are"));
		remark(st, &issue, &text);
	}
}

void pattern_tally_write(const struct pattern_tally *tally, struct stage *st)
{
	if (diagnose_output_is_text(st))
		counts_print(tally, st);
	else if (tally->where.scenario)
		counts_write(tally, st);
	for (size_t p = 0; p <= PATTERN_COUNT; p++)
		remarks_write(tally, p, st);
	if (diagnose_output_is_text(st) && tally->where.scenario)
		stage_print(st, span_of("\n"));
}
