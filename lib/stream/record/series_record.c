#include "stream/record/series_record.h"

#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/num.h"
#include "base/words.h"
#include "stream/record/write.h"

static const char *const removed_names[] = { "nothing", "entities", "scenario", NULL };

enum { FEW_RUNS = 16 };

/* Works on sorted values, so that the order of the runs cannot change the last digit. The results
 * are rounded as they are written, so that figures that read the same also tie. */
void series_summarise(struct series *s)
{
	size_t n = s->n;
	double few[FEW_RUNS] = { 0 }, sum = 0, squares = 0;
	double *sorted = n <= FEW_RUNS ? few : mem_alloc(n, sizeof *sorted);

	memcpy(sorted, s->values, n * sizeof *sorted);
	num_sort(sorted, n);
	s->min = sorted[0];
	s->peak = sorted[n - 1];
	s->median = num_rounded(sorted[(n - 1) / 2] / 2 + sorted[n / 2] / 2);
	for (size_t i = 0; i < n; i++)
		sum += sorted[i];
	double mean = s->min == s->peak ? s->min : sum / (double)n;
	for (size_t i = 0; i < n; i++)
		squares += (sorted[i] - mean) * (sorted[i] - mean);
	s->mean = num_rounded(mean);
	s->stddev = n > 1 ? sqrt(squares / (double)(n - 1)) : NAN;
	if (sorted != few)
		free(sorted);
}

bool series_has_rigs(const struct series *s)
{
	for (size_t i = 0; s->rigs && i < s->n; i++)
		if (s->rigs[i])
			return true;
	return false;
}

double series_summary(const struct series *s, enum rank_key key)
{
	if (key == RANK_PEAK)
		return s->peak;
	return key == RANK_MEDIAN ? s->median : s->mean;
}

static size_t count_items(struct span array)
{
	struct span item;
	size_t count = 0;

	while (record_next_item(&array, &item))
		count++;
	return count;
}

/* The set's one copy of a value's text, or NULL if it has none. */
static const char *name_of(struct series_set *set, struct record *rec, struct span value)
{
	if (value.p && value.p[0] == '"' && !memchr(value.p, '\\', value.len)) {
		size_t number = map_add(&set->strings, (struct span){ value.p + 1, value.len - 2 });
		return set->strings.keys[number].p;
	}
	return map_intern(&set->strings, record_text(rec, value));
}

static int read_values(struct series_set *set, struct series *s, struct record *rec,
		       struct err *err)
{
	struct span values = record_raw(rec, "values"), item;

	s->n = count_items(values);
	if (!s->n)
		return err_set(err, "needs \"values\", a list of one or more numbers");
	s->values = arena_alloc(&set->arena, s->n, sizeof *s->values);
	for (size_t i = 0; record_next_item(&values, &item); i++)
		if (!num_parse(item, &s->values[i]) || fabs(s->values[i]) > SERIES_MAX_VALUE)
			return err_set(
				err,
				"has %.*s among its \"values\", which must be numbers of at most %g",
				(int)(item.len < 40 ? item.len : 40), item.p, SERIES_MAX_VALUE);
	return 0;
}

static int name_runs(struct series_set *set, struct series *s, struct record *rec, struct err *err)
{
	struct span runs = record_raw(rec, "runs"), item;
	bool named = record_has(rec, "runs");

	s->runs = arena_alloc(&set->arena, s->n, sizeof *s->runs);
	for (size_t i = 0; i < s->n; i++) {
		if (!named)
			s->runs[i] = map_intern(&set->strings, words_format("Run%zu", i + 1).text);
		else if (!record_next_item(&runs, &item) || !(s->runs[i] = name_of(set, rec, item)))
			return err_set(err,
				       "needs one name in \"runs\" for each of its \"values\"");
	}
	if (named && record_next_item(&runs, &item))
		return err_set(err,
			       "has more \"runs\" than \"values\"; edit both, or delete \"runs\"");
	return 0;
}

static int read_runs(struct series_set *set, struct series *s, struct record *rec, struct err *err)
{
	struct span text = record_raw(rec, "runs");
	struct recent_runs *recent = &set->recent[hash_bytes(s->scenario, strlen(s->scenario), 0) %
						  COUNT_OF(set->recent)];

	if (recent->n == s->n && recent->text.len == text.len &&
	    (!text.len || !memcmp(recent->text.p, text.p, text.len))) {
		s->runs = recent->runs;
		return 0;
	}
	if (name_runs(set, s, rec, err) < 0)
		return -1;
	strbuf_truncate(&recent->text, 0);
	strbuf_add(&recent->text, text.p, text.len);
	recent->runs = s->runs;
	recent->n = s->n;
	return 0;
}

static int read_rigs(struct series_set *set, struct series *s, struct record *rec, struct err *err)
{
	struct span rigs = record_raw(rec, "rigs"), item;

	if (!record_has(rec, "rigs"))
		return 0;
	if (count_items(rigs) != s->n)
		return err_set(err, "needs a name or null in \"rigs\" for each of its \"values\"");
	s->rigs = arena_alloc(&set->arena, s->n, sizeof *s->rigs);
	for (size_t i = 0; record_next_item(&rigs, &item); i++)
		if (!(s->rigs[i] = name_of(set, rec, item)) && !span_is(item, "null"))
			return err_set(err, "has something other than a name or null in \"rigs\"");
	return 0;
}

static long whole_field(const struct record *rec, const char *key)
{
	double value = record_num(rec, key);

	return value >= 0 && value <= INT32_MAX ? (long)value : -1;
}

static void read_choice(struct series *s, struct record *rec)
{
	long rank = whole_field(rec, "rank"), position = whole_field(rec, "position");

	if (rank < 1 && position < 1)
		return;

	int plotted = name_index(rank_key_names, record_str(rec, "plotted"));

	s->rank = rank >= 1 ? rank : position;
	s->position = position >= 1 ? position : rank;
	s->plotted = plotted >= 0 && plotted <= RANK_PEAK ? (enum rank_key)plotted : RANK_MEAN;
	s->value = series_summary(s, s->plotted);
}

static void read_fold(struct series *s, const struct record *rec)
{
	long folded = whole_field(rec, "folded");

	if (folded < 1 || !s->entity)
		return;

	long id = whole_field(rec, "fold_id");

	s->folded = (uint32_t)folded;
	s->fold_id = id < 1 ? 1 : (uint32_t)id;
	s->folds_hosts = record_flag(rec, "folds_hosts");
}

int series_read(struct series_set *set, struct series *s, struct stage *st, struct record *rec,
		struct err *err)
{
	struct where where = record_where(rec);
	const char *missing = record_str(rec, "missing");
	struct strbuf extra = { 0 };

	s->is_total = record_is(rec, "total");
	s->trace_type = map_intern(&set->strings, where.trace_type);
	s->scenario = map_intern(&set->strings, where.scenario);
	s->metric = name_of(set, rec, record_raw(rec, "metric"));
	s->unit = name_of(set, rec, record_raw(rec, "unit"));
	s->entity = s->is_total ? NULL : series_set_entity(set, record_str(rec, "entity")).text;
	if (!s->metric)
		return err_set(err, "needs a \"metric\"");
	if (read_values(set, s, rec, err) < 0 || read_runs(set, s, rec, err) < 0 ||
	    read_rigs(set, s, rec, err) < 0)
		return -1;
	s->is_pooled = record_flag(rec, "pooled");
	s->zero_filled = missing ? !strcmp(missing, "zero")
				 : config_metric(stage_config(st), s->metric)->zero_filled;
	long present = whole_field(rec, "present");
	s->present = present >= 0 && (size_t)present < s->n ? (size_t)present : s->n;
	series_summarise(s);
	int removed = name_index(removed_names, record_str(rec, "removed"));
	if (!s->is_total)
		read_choice(s, rec);
	else if (removed > 0)
		s->removed = (enum series_removed)removed;
	read_fold(s, rec);
	record_put_unknown(&extra, rec);
	s->extra = map_intern(&set->strings, extra.p);
	strbuf_release(&extra);
	return 0;
}

static void put_names(struct strbuf *line, const char *key, const char *const *names, size_t n)
{
	record_put_key(line, key);
	for (size_t i = 0; i < n; i++) {
		strbuf_addc(line, i ? ',' : '[');
		if (names[i])
			escape_json(line, span_of(names[i]));
		else
			strbuf_adds(line, "null");
	}
	strbuf_addc(line, ']');
}

static void put_runs(struct strbuf *line, const struct series *s)
{
	put_names(line, "runs", s->runs, s->n);
	if (series_has_rigs(s))
		put_names(line, "rigs", s->rigs, s->n);
	record_put_key(line, "values");
	for (size_t i = 0; i < s->n; i++) {
		strbuf_addc(line, i ? ',' : '[');
		num_add(line, s->values[i]);
	}
	strbuf_addc(line, ']');
}

void series_format(struct strbuf *line, const struct series *s)
{
	record_begin(line, s->is_total ? "total" : "stat");
	record_put_str(line, "trace_type", s->trace_type);
	record_put_str(line, "metric", s->metric);
	if (!s->is_total)
		record_put_str(line, "entity", s->entity);
	record_put_str(line, "scenario", s->scenario);
	record_put_str(line, "unit", s->unit);
	record_put_str(line, "missing", s->zero_filled ? "zero" : "skip");
	put_runs(line, s);
	record_put_int(line, "present", (int64_t)s->present);
	record_put_num(line, "mean", s->mean);
	record_put_num(line, "median", s->median);
	record_put_num(line, "peak", s->peak);
	record_put_num(line, "min", s->min);
	record_put_num(line, "stddev", s->stddev);
	if (s->rank) {
		record_put_int(line, "rank", s->rank);
		record_put_int(line, "position", s->position);
		record_put_num(line, "value", s->value);
		record_put_str(line, "plotted", rank_key_names[s->plotted]);
	}
	if (s->folded) {
		record_put_int(line, "folded", s->folded);
		record_put_int(line, "fold_id", s->fold_id);
	}
	if (s->folds_hosts)
		record_put_bool(line, "folds_hosts", true);
	if (s->is_pooled)
		record_put_bool(line, "pooled", true);
	if (s->removed)
		record_put_str(line, "removed", removed_names[s->removed]);
	strbuf_adds(line, s->extra ? s->extra : "");
	record_end(line);
}
