#include "view/report/diagnoses.h"

#include <math.h>
#include <stdlib.h>

#include "base/search.h"
#include "base/words.h"
#include "view/report/findings.h"

static const struct pattern_words {
	const char *pattern, *title, *in_list;
	const char *of_entity, *of_machine; /* the first follows the entity's name */
} all_words[] = {
	{ "hang", "Hang", "hangs", " stopped responding.", "A window stopped responding." },
	{ "contention", "Lock contention", "lock contention", " kept waiting for locks.",
	  "Threads kept waiting for locks." },
	{ "paging", "Paging", "paging", " was paging while memory was short.",
	  "The machine was paging while memory was short." },
	{ "periodic_cpu", "Periodic CPU spikes", "periodic CPU spikes",
	  " had CPU spikes at regular times.", "The CPU had spikes at regular times." },
	{ "memory_growth", "Memory growth", "memory growth", " grew steadily in memory.",
	  "The use of memory grew steadily." },
	{ "slow_lookup", "Slow name lookups", "slow name lookups", " waited for slow name lookups.",
	  "Name lookups were slow." },
	{ "packet_loss", "Packet loss", "packet loss", " lost network packets.",
	  "Network packets were lost." },
	{ "driver_latency", "Driver latency", "driver latency", " held up a processor.",
	  "A driver held up a processor." },
	{ "gc_pressure", "GC pressure", "GC pressure", " lost time to garbage collection.",
	  "Time was lost to garbage collection." },
};

/* The count of all for one that is unknown. */
static size_t pattern_place(const char *pattern)
{
	size_t place = 0;

	while (place < COUNT_OF(all_words) && !str_equal(all_words[place].pattern, pattern))
		place++;
	return place;
}

static struct pattern_words words_of(const char *pattern)
{
	size_t place = pattern_place(pattern);

	return place < COUNT_OF(all_words)
		       ? all_words[place]
		       : (struct pattern_words){ pattern, pattern, pattern, " has a diagnosis.",
						 "The trace has a diagnosis." };
}

const char *pattern_title(const char *pattern)
{
	return words_of(pattern).title;
}

bool pattern_is_unverified(const struct report_diagnoses *diagnoses, const char *pattern)
{
	for (size_t i = 0; i < diagnoses->all.n; i++)
		if (diagnoses->all.v[i].is_unverified &&
		    str_equal(diagnoses->all.v[i].pattern, pattern))
			return true;
	return false;
}

char *diagnosis_sentence(const struct report_diagnosis *diagnosis)
{
	struct pattern_words words = words_of(diagnosis->pattern);

	if (diagnosis->entity && str_equal(diagnosis->pattern, "memory_growth") &&
	    str_ends_nocase(diagnosis->entity, "paged pool"))
		return str_format("The %s grew steadily.", diagnosis->entity);
	return diagnosis->entity ? str_format("%s%s", diagnosis->entity, words.of_entity)
				 : mem_strdup(words.of_machine);
}

char *patterns_listed(const struct strlist *patterns)
{
	struct strbuf text = { 0 };

	for (size_t i = 0; i < patterns->n; i++) {
		if (i)
			strbuf_adds(&text, i + 1 < patterns->n ? ", " : " or ");
		strbuf_adds(&text, words_of(patterns->v[i]).in_list);
	}
	return strbuf_detach(&text);
}

const struct report_diagnosis *diagnoses_leader(const struct findings *findings)
{
	return findings_are_of_one_run(findings) && findings->diagnoses.all.n
		       ? findings->diagnoses.all.v
		       : NULL;
}

static void take_diagnosis(struct findings *findings, struct stage *st, struct record *rec)
{
	struct report_diagnosis diagnosis = {
		.where = findings_where(findings, rec),
		.pattern = findings_text(findings, rec, "pattern"),
		.message = findings_text(findings, rec, "message"),
		.entity = findings_text(findings, rec, "entity"),
		.next = findings_text(findings, rec, "next"),
		.start_ms = record_num(rec, "start_ms"),
		.end_ms = record_num(rec, "end_ms"),
		.rank = fmax(0, record_num(rec, "rank")),
		.is_inferred = record_flag(rec, "inferred"),
		.is_unverified = record_flag(rec, "unverified"),
	};

	if (!diagnosis.pattern || !diagnosis.message) {
		stage_bad_record(st, "a diagnosis needs pattern and message");
		return;
	}
	diagnosis.record = record_json(rec);
	*VEC_PUSH(findings->diagnoses.all) = diagnosis;
}

static void take_count(struct findings *findings, struct stage *st, struct record *rec)
{
	struct pattern_count count = { findings_where(findings, rec),
				       .pattern = findings_text(findings, rec, "pattern") };
	double found = record_num(rec, "found"), checked = record_num(rec, "checked");

	if (!count.pattern || !(found >= 0 && found <= checked && checked <= UINT32_MAX)) {
		stage_bad_record(st,
				 "a diagnosis_count needs pattern, checked, and found up to that");
		return;
	}
	count.found = (size_t)found;
	count.checked = (size_t)checked;
	*VEC_PUSH(findings->diagnoses.counts) = count;
}

void diagnoses_take(struct findings *findings, struct stage *st, struct record *rec)
{
	if (record_is(rec, "diagnosis"))
		take_diagnosis(findings, st, rec);
	else if (record_is(rec, "diagnosis_count"))
		take_count(findings, st, rec);
}

static int pattern_compare(const char *a, const char *b)
{
	int order = ORDER_OF(pattern_place(a), pattern_place(b));

	return order ? order : strcmp(a, b);
}

static int diagnosis_compare(const void *left, const void *right)
{
	const struct report_diagnosis *a = left, *b = right;
	int order = ORDER_OF(a->scenario_place, b->scenario_place);

	order = order ? order : where_compare(&a->where, &b->where);
	order = order ? order : ORDER_OF(a->rank, b->rank);
	return order ? order : strcmp(a->message, b->message);
}

static int count_compare(const void *left, const void *right)
{
	const struct pattern_count *a = left, *b = right;
	int order = ORDER_OF(a->scenario_place, b->scenario_place);

	order = order ? order : where_compare(&a->where, &b->where);
	return order ? order : pattern_compare(a->pattern, b->pattern);
}

static void patterns_sort_out(struct report_diagnoses *d)
{
	for (size_t i = 0; i < d->all.n; i++)
		strlist_add_once(&d->found, d->all.v[i].pattern);
	for (size_t i = 0; i < d->counts.n; i++)
		if (d->counts.v[i].found)
			strlist_add_once(&d->found, d->counts.v[i].pattern);
	for (size_t i = 0; i < d->counts.n; i++)
		if (d->counts.v[i].checked && strlist_find(&d->found, d->counts.v[i].pattern) < 0)
			strlist_add_once(&d->absent, d->counts.v[i].pattern);
	for (size_t i = 0; i < d->counts.n; i++)
		if (strlist_find(&d->found, d->counts.v[i].pattern) < 0 &&
		    strlist_find(&d->absent, d->counts.v[i].pattern) < 0)
			strlist_add_once(&d->unchecked, d->counts.v[i].pattern);
	strlist_sort(&d->found, pattern_compare);
	strlist_sort(&d->absent, pattern_compare);
	strlist_sort(&d->unchecked, pattern_compare);
}

void diagnoses_arrange(struct findings *findings)
{
	struct report_diagnoses *d = &findings->diagnoses;

	for (size_t i = 0; i < d->all.n; i++)
		d->all.v[i].scenario_place = findings_scenario_place(findings, &d->all.v[i].where);
	for (size_t i = 0; i < d->counts.n; i++)
		d->counts.v[i].scenario_place =
			findings_scenario_place(findings, &d->counts.v[i].where);
	VEC_SORT(d->all, diagnosis_compare);
	VEC_SORT(d->counts, count_compare);
	patterns_sort_out(d);
}

void report_diagnoses_release(struct report_diagnoses *diagnoses)
{
	for (size_t i = 0; i < diagnoses->all.n; i++)
		json_decref(diagnoses->all.v[i].record);
	free(diagnoses->all.v);
	free(diagnoses->counts.v);
	strlist_release(&diagnoses->found);
	strlist_release(&diagnoses->absent);
	strlist_release(&diagnoses->unchecked);
}
