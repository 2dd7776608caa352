#include "study/norm/levels.h"

#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "base/search.h"
#include "stream/record/write.h"
#include "study/norm/decimal_mark.h"

/* Windows takes two snapshots a second, and one may be logged as several events. */
#define SNAPSHOT_MS 10.0

enum { READINGS_PER_REPEAT = 5 };

struct level_reading {
	double time_ms, value;
	size_t figure;
};

struct level_readings {
	VEC(struct level_reading) all;
	bool lacks_time, is_unsorted;
};

struct level_reader {
	const struct sheet *sheet;
	const struct sums *sums;
	struct level_readings *of_measures;
};

static void take_reading(void *context, size_t measure, const struct entity_sum *figure,
			 const struct row *row)
{
	const struct level_reader *reader = context;
	const struct sum *sum = &reader->sums->v[measure];
	struct level_readings *readings = &reader->of_measures[measure];
	const struct entity_sum *kept = sum_find(sum, figure);
	struct number time;

	if (sum->measure->time == COLUMN_NONE || !kept)
		return;

	const struct column *column = &reader->sheet->columns.v[sum->measure->time];
	if (column_read(column, row_cell(row, sum->measure->time), reader->sheet->mark, &time) !=
	    NUMBER_OK) {
		readings->lacks_time = true;
		return;
	}

	double time_ms = fixed_point_value(time.amount) * column->unit->size / 1e6;
	readings->is_unsorted |=
		readings->all.n && time_ms < readings->all.v[readings->all.n - 1].time_ms;
	*VEC_PUSH(readings->all) = (struct level_reading){ time_ms, sum_value(sum, figure),
							   (size_t)(kept - sum->kept.v) };
}

static int compare_readings(const void *left, const void *right)
{
	const struct level_reading *a = left, *b = right;

	return a->time_ms != b->time_ms ? ORDER_OF(a->time_ms, b->time_ms)
					: ORDER_OF(a->value, b->value);
}

static void course_step(struct level_course *course, double time_ms, double level)
{
	if (!course->steps.n || course->steps.v[course->steps.n - 1].level != level)
		*VEC_PUSH(course->steps) = (struct level_step){ time_ms, level };
	course->peak = fmax(course->peak, level);
}

/* Ends the course's last reading. The snapshots between that and `next` do not list it. */
static void course_advance(struct level_course *course, const double *times, size_t next)
{
	if (course->snapshot)
		course_step(course, times[course->snapshot - 1], course->level);
	if (course->snapshot && course->snapshot + 1 < next)
		course_step(course, times[course->snapshot], 0);
	course->snapshot = next;
	course->level = 0;
}

/* A table that WPA grouped by process has one row for each, with its first or last time, which does
 * not tell who lived beside whom. So this is false if hardly any figure comes twice. */
static bool levels_build(struct levels *levels, const struct sum *sum,
			 struct level_readings *readings)
{
	VEC(double) times = { 0 };
	size_t repeats = 0;

	levels->count = sum->kept.n;
	levels->courses = mem_alloc(levels->count, sizeof *levels->courses);
	if (readings->is_unsorted)
		VEC_SORT(readings->all, compare_readings);
	for (size_t i = 0; i < readings->all.n; i++) {
		const struct level_reading *reading = &readings->all.v[i];
		struct level_course *course = &levels->courses[reading->figure];

		if (!times.n || reading->time_ms - times.v[times.n - 1] > SNAPSHOT_MS)
			*VEC_PUSH(times) = reading->time_ms;
		if (course->snapshot != times.n) {
			repeats += course->snapshot != 0;
			course_advance(course, times.v, times.n);
		}
		/* Without PIDs, rows of one name in one snapshot are several processes. */
		if (sum->kept.v[reading->figure].pid == NAME_NO_PID)
			course->level += reading->value;
		else
			course->level = fmax(course->level, reading->value);
	}
	for (size_t i = 0; times.n && i < levels->count; i++)
		course_advance(&levels->courses[i], times.v, times.n + 1);
	free(times.v);
	return repeats * READINGS_PER_REPEAT >= readings->all.n;
}

int levels_read(struct sum_request request, const struct sums *sums, struct levels *levels,
		struct err *err)
{
	struct sheet *sheet = request.sheet;
	struct sums again = { 0 };
	bool has_times = false;

	for (size_t i = 0; i < sums->n; i++)
		has_times |= sums->v[i].measure->time != COLUMN_NONE;
	if (!has_times)
		return 0;
	if (!sheet->mark && decimal_mark_decide(sheet, NULL, request.given_mark, err) < 0)
		return -1;

	struct level_reader reader = { sheet, sums,
				       mem_alloc(sums->n, sizeof *reader.of_measures) };
	request.on_row = take_reading;
	request.context = &reader;
	int status = sums_read(&request, &again, err);
	for (size_t i = 0; i < sums->n; i++) {
		struct level_readings *readings = &reader.of_measures[i];
		if (!status && readings->all.n && !readings->lacks_time &&
		    !levels_build(&levels[i], &sums->v[i], readings) && !sheet->is_flat)
			levels_release(&levels[i]);
		free(readings->all.v);
	}
	free(reader.of_measures);
	sums_release(&again);
	return status;
}

void levels_put(struct strbuf *line, const struct level_course *course)
{
	for (int is_level = 0; is_level < 2; is_level++) {
		record_put_key(line, is_level ? "levels" : "times_ms");
		strbuf_addc(line, '[');
		for (size_t i = 0; i < course->steps.n; i++) {
			strbuf_adds(line, i ? "," : "");
			num_add(line,
				is_level ? course->steps.v[i].level : course->steps.v[i].time_ms);
		}
		strbuf_addc(line, ']');
	}
}

void levels_release(struct levels *levels)
{
	for (size_t i = 0; i < levels->count; i++)
		free(levels->courses[i].steps.v);
	free(levels->courses);
	*levels = (struct levels){ 0 };
}
