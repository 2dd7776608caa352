#include "stream/record/track.h"

#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "stream/record/series.h"
#include "stream/record/write.h"

static const char *const reduce_names[] = { "sum", "max", "min", NULL };

struct track *track_list_add(struct track_list *list, const struct track *track)
{
	struct track copy = *track;

	copy.metric = arena_strdup(&list->arena, track->metric);
	copy.unit = arena_strdup(&list->arena, track->unit);
	copy.entity = arena_strdup(&list->arena, track->entity);
	copy.values = arena_alloc(&list->arena, track->n, sizeof(*copy.values));
	*VEC_PUSH(list->all) = copy;
	return &list->all.v[list->all.n - 1];
}

static bool is_figure(double value)
{
	return fabs(value) <= SERIES_MAX_VALUE;
}

/* Stores them unless values is NULL. Gives their number, or 0 if one is no figure and not null. */
static size_t values_read(struct span rest, double *values)
{
	size_t count = 0;

	if (!rest.len || rest.p[0] != '[')
		return 0;
	for (struct span item; record_next_item(&rest, &item); count++) {
		double value = NAN;

		if (!span_is(item, "null") && !(num_parse(item, &value) && is_figure(value)))
			return 0;
		if (values)
			values[count] = value;
	}
	return count;
}

int track_list_read(struct track_list *list, struct record *rec, struct err *err)
{
	const char *reduce = record_str(rec, "reduce"), *unit = record_str(rec, "unit");
	int how = reduce ? name_index(reduce_names, reduce) : TRACK_REDUCE_SUM;
	struct track track = {
		.metric = record_str(rec, "metric"),
		.unit = unit ? unit : "",
		.entity = record_str(rec, "entity"),
		.pid = record_int(rec, "pid", -1),
		.reduce = (enum track_reduce)how,
		.start_ms = record_num(rec, "start_ms"),
		.step_ms = record_num(rec, "step_ms"),
		.end_ms = record_num(rec, "end_ms"),
		.n = values_read(record_raw(rec, "values"), NULL),
	};
	double last_ms = track.start_ms + (double)track.n * track.step_ms;

	if (!track.metric || !is_figure(track.start_ms) || !is_figure(track.step_ms) ||
	    track.step_ms <= 0)
		return err_set(err, "a track needs a metric, a start_ms and a step_ms above 0");
	if (!track.n || track.n > TRACK_MAX_STEPS)
		return err_set(err, "a track needs from 1 to %d values, each a number or null",
			       TRACK_MAX_STEPS);
	if (how < 0)
		return err_set(err, "a track's reduce must be sum, max or min");
	if (!(track.end_ms >= track.start_ms && track.end_ms < last_ms))
		track.end_ms = last_ms;
	values_read(record_raw(rec, "values"), track_list_add(list, &track)->values);
	return 0;
}

const struct track *track_list_find(const struct track_list *list, const char *metric,
				    const char *entity)
{
	for (size_t i = 0; i < list->all.n; i++) {
		const struct track *track = &list->all.v[i];

		if (!strcmp(track->metric, metric) &&
		    (track->entity && entity ? !str_compare_nocase(track->entity, entity)
					     : track->entity == entity))
			return track;
	}
	return NULL;
}

void track_list_release(struct track_list *list)
{
	free(list->all.v);
	arena_release(&list->arena);
	*list = (struct track_list){ 0 };
}

void track_format(struct strbuf *line, const struct track *track, const struct where *where)
{
	record_begin(line, "track");
	if (where)
		record_put_where(line, where);
	record_put_str(line, "metric", track->metric);
	record_put_str(line, "entity", track->entity);
	if (track->pid >= 0)
		record_put_int(line, "pid", track->pid);
	record_put_str(line, "unit", track->unit);
	record_put_str(line, "reduce", reduce_names[track->reduce]);
	record_put_num(line, "start_ms", track->start_ms);
	record_put_num(line, "end_ms", track->end_ms);
	record_put_num(line, "step_ms", track->step_ms);
	record_put_key(line, "values");
	strbuf_addc(line, '[');
	for (size_t i = 0; i < track->n; i++) {
		/* Most are zero. */
		if (track->values[i] == 0) {
			strbuf_adds(line, "0,");
		} else if (isnan(track->values[i])) {
			strbuf_adds(line, "null,");
		} else {
			num_add(line, track->values[i]);
			strbuf_addc(line, ',');
		}
	}
	line->p[line->len - 1] = ']';
	record_end(line);
}

double track_reduce(const struct track *track, size_t first, size_t count)
{
	double all = NAN;

	for (size_t i = first; i < track->n && i - first < count; i++) {
		double value = track->values[i];

		if (track->reduce == TRACK_REDUCE_MAX)
			all = fmax(all, value);
		else if (track->reduce == TRACK_REDUCE_MIN)
			all = fmin(all, value);
		else if (!isnan(value))
			all = isnan(all) ? value : all + value;
	}
	return all;
}

void track_coarsen(struct track *track, size_t factor)
{
	size_t count = (track->n + factor - 1) / factor;

	/* Sums of decimals have digits that are only the error of adding them. */
	for (size_t i = 0; i < count; i++)
		track->values[i] = round(track_reduce(track, i * factor, factor) * 1e6) / 1e6;
	track->n = count;
	track->step_ms = num_rounded(track->step_ms * (double)factor);
}

double track_round_step(double least)
{
	double power = pow(10, floor(log10(least)));
	double digit = least / power * (1 - 1e-12);

	return num_rounded(power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10));
}
