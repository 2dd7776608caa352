/* A build costs its squared distance from the fit, in deviations, but no more than a stray does.
 * Each step and the ramp cost a penalty, and the course with the lowest sum wins. */
#include "study/trend/course.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/num.h"

#define STRAY_COST 9.0	    /* three deviations */
#define STEP_PENALTY 3.5    /* times the logarithm of the number of builds */
#define RAMP_SHARE 0.7	    /* of a step's penalty */
#define BEND_SHARE 0.5	    /* for each end of the ramp that lies inside the history */
#define LEVEL_SPACING 0.125 /* in deviations */
/* The upper quartile of the distance between two standard normal values. */
#define QUARTILE_OF_DIFFERENCES 1.6268

enum { SHORTEST_RAMP = 8, BEND_PLACES = 8, BEND_REFINEMENTS = 3 };

/* The values on the scale of the fit, in deviations. */
struct fitting {
	double *y, *flat, *scratch;
	size_t n;
	double penalty;
};

struct attempt {
	size_t from, to;
	double slope, cost;
	VEC(size_t) steps;
};

static size_t sort_known(double *values, size_t n)
{
	size_t known = 0;

	for (size_t i = 0; i < n; i++)
		if (!isnan(values[i]))
			values[known++] = values[i];
	num_sort(values, known);
	return known;
}

double sorted_quantile(double *values, size_t n, double share)
{
	size_t known = sort_known(values, n);

	if (!known)
		return NAN;

	double place = share * (double)(known - 1), below = values[(size_t)place];
	return below + (place - floor(place)) * (values[(size_t)ceil(place)] - below);
}

double course_noise(const double *values, size_t n)
{
	double *distances = mem_alloc(n, sizeof *distances), last = NAN;

	for (size_t i = 0; i < n; i++) {
		distances[i] = fabs(values[i] - last);
		last = isnan(values[i]) ? last : values[i];
	}
	double noise = sorted_quantile(distances, n, 0.75) / QUARTILE_OF_DIFFERENCES;
	free(distances);
	return noise;
}

static double along_ramp(size_t from, size_t to, size_t build)
{
	return build <= from ? 0 : (double)((build < to ? build : to) - from);
}

static void take_ramp_away(struct fitting *f, const struct attempt *a)
{
	for (size_t i = 0; i < f->n; i++)
		f->flat[i] = f->y[i] - a->slope * along_ramp(a->from, a->to, i);
}

static double median_of_flat(struct fitting *f, size_t start, size_t end)
{
	memcpy(f->scratch, f->flat + start, (end - start) * sizeof *f->flat);
	return sorted_quantile(f->scratch, end - start, 0.5);
}

/* The levels to try are the values themselves, thinned out. They are left in the scratch. */
static size_t choose_levels(struct fitting *f)
{
	size_t known = sort_known(memcpy(f->scratch, f->flat, f->n * sizeof *f->flat), f->n);
	size_t count = 1;

	for (size_t i = 1; i < known; i++)
		if (f->scratch[i] - f->scratch[count - 1] >= LEVEL_SPACING)
			f->scratch[count++] = f->scratch[i];
	return count;
}

/* Finds the best steps for the attempt's ramp. For each level it keeps the cheapest way to arrive
 * there, which is to stay on it, or to step from the cheapest of all. */
static void place_steps(struct fitting *f, struct attempt *a)
{
	take_ramp_away(f, a);

	size_t levels = choose_levels(f), cheapest = 0;
	double *cost = mem_alloc(levels, sizeof *cost);
	size_t *since = mem_alloc(levels, sizeof *since), *start = mem_alloc(f->n, sizeof *start);

	for (size_t i = 0; i < f->n; i++) {
		double stepping = cost[cheapest] + f->penalty, value = f->flat[i], least = INFINITY;

		for (size_t l = 0; !isnan(value) && l < levels; l++) {
			double off = value - f->scratch[l], square = off * off, sum = cost[l];

			/* In a tie the later step wins, so that it does not begin with a stray. */
			if (stepping <= sum + 1e-9) {
				sum = stepping;
				since[l] = i;
			}
			cost[l] = sum += square < STRAY_COST ? square : STRAY_COST;
			cheapest = sum < least ? l : cheapest;
			least = sum < least ? sum : least;
		}
		start[i] = since[cheapest];
	}
	a->cost = cost[cheapest];
	a->steps.n = 0;
	for (size_t i = start[f->n - 1]; i; i = start[i - 1])
		(void)VEC_PUSH(a->steps);
	for (size_t i = start[f->n - 1], k = a->steps.n; i; i = start[i - 1])
		a->steps.v[--k] = i;
	free(cost);
	free(since);
	free(start);
}

static size_t end_of_level(const struct attempt *a, size_t level, size_t n)
{
	return level < a->steps.n ? a->steps.v[level] : n;
}

/* Least squares within the levels, without the strays. */
static void improve_slope(struct fitting *f, struct attempt *a)
{
	double xx = 0, xy = 0;

	for (size_t level = 0, start = 0; level <= a->steps.n; level++) {
		size_t end = end_of_level(a, level, f->n);
		double median = median_of_flat(f, start, end), count = 0, xs = 0, ys = 0;

		for (; start < end; start++) {
			double x = along_ramp(a->from, a->to, start), y = f->flat[start] - median;

			if (!(y * y < STRAY_COST))
				continue;
			count++;
			xs += x;
			ys += y;
			xx += x * x;
			xy += x * y;
		}
		xx -= count > 0 ? xs * xs / count : 0;
		xy -= count > 0 ? xs * ys / count : 0;
	}
	if (xx > 0.5)
		a->slope += xy / xx;
}

static double slope_over(struct fitting *f, size_t from, size_t to, size_t distance)
{
	size_t count = 0;

	for (size_t i = from; i + distance <= to; i++)
		f->scratch[count++] = (f->y[i + distance] - f->y[i]) / (double)distance;
	return sorted_quantile(f->scratch, count, 0.5);
}

/* The first guess at the slope compares builds that are a part of the ramp apart. */
static void try_ramp(struct fitting *f, struct attempt *best, size_t from, size_t to, size_t parts)
{
	struct attempt a = { from, to, .slope = slope_over(f, from, to, (to - from) / parts + 1) };

	if (isnan(a.slope))
		return;
	place_steps(f, &a);
	improve_slope(f, &a);
	place_steps(f, &a);
	a.cost += f->penalty * (RAMP_SHARE + BEND_SHARE * ((from > 0) + (to + 1 < f->n)));
	if (a.cost < best->cost) {
		free(best->steps.v);
		*best = a;
	} else {
		free(a.steps.v);
	}
}

static void try_bends(struct fitting *f, struct attempt *best, size_t from, size_t to)
{
	if (from < f->n && to < f->n && from + SHORTEST_RAMP <= to)
		try_ramp(f, best, from, to, 4);
}

/* A drift that begins or ends inside the history: first on a coarse grid, then more finely. */
static void search_bends(struct fitting *f, struct attempt *best)
{
	size_t last = f->n - 1, gap = last / BEND_PLACES;

	for (size_t a = 0; a < BEND_PLACES; a++)
		for (size_t b = a + 1; b <= BEND_PLACES; b++)
			try_bends(f, best, last * a / BEND_PLACES, last * b / BEND_PLACES);
	for (size_t length = gap / 2; length >= SHORTEST_RAMP; length /= 2)
		try_bends(f, best, last - length, last);
	for (int round = 0; round < BEND_REFINEMENTS && best->from < best->to && (gap /= 2);
	     round++) {
		size_t from = best->from, to = best->to;

		try_bends(f, best, from - gap, to);
		try_bends(f, best, from + gap, to);
		try_bends(f, best, best->from, to - gap);
		try_bends(f, best, best->from, to + gap);
	}
}

static void fill_course(struct course *course, struct fitting *f, const struct attempt *a,
			double noise)
{
	course->fit = mem_alloc(f->n, sizeof *course->fit);
	course->is_stray = mem_alloc(f->n, sizeof *course->is_stray);
	course->from = a->from;
	course->to = a->to;
	course->slope = a->slope * noise;
	take_ramp_away(f, a);
	for (size_t level = 0, i = 0; level <= a->steps.n; level++) {
		size_t end = end_of_level(a, level, f->n);
		double median = median_of_flat(f, i, end);

		if (level)
			*VEC_PUSH(course->steps) = i;
		for (; i < end; i++) {
			double off = f->flat[i] - median, fit = (f->y[i] - off) * noise;

			course->fit[i] = course->is_relative ? exp(fit) : fit;
			course->is_stray[i] = off * off > STRAY_COST;
		}
	}
}

static double noise_on_scale(struct fitting *f, const double *values, bool is_relative,
			     const struct course_rules *rules)
{
	double largest = 0;

	for (size_t i = 0; i < f->n; i++) {
		f->scratch[i] = fabs(values[i]);
		largest = fmax(largest, f->scratch[i]);
	}

	double level = sorted_quantile(f->scratch, f->n, 0.5);
	double least = fmax(rules->least_noise, rules->least_noise_share * level);
	/* A figure that never varies still needs a scale. */
	least = fmax(least, largest > 0 ? 1e-9 * largest : 1);
	return fmax(course_noise(f->y, f->n), is_relative ? least / level : least);
}

static void fit_on_scale(struct course *course, const double *values, double penalty,
			 const struct course_rules *rules)
{
	size_t n = course->n;
	double *room = mem_alloc(3 * n, sizeof *room);
	struct fitting f = { room, room + n, room + 2 * n, n, penalty };
	struct attempt best = { 0 };

	for (size_t i = 0; i < n; i++)
		f.y[i] = course->is_relative ? log(values[i]) : values[i];

	double noise = noise_on_scale(&f, values, course->is_relative, rules);
	for (size_t i = 0; i < n; i++)
		f.y[i] /= noise;
	place_steps(&f, &best);
	if (n > SHORTEST_RAMP)
		try_ramp(&f, &best, 0, n - 1, 2);
	if (n > SHORTEST_RAMP && (best.steps.n || best.to)) {
		/* Near builds give the better guess where there is a step too. */
		try_ramp(&f, &best, 0, n - 1, 8);
		search_bends(&f, &best);
	}
	fill_course(course, &f, &best, noise);
	free(best.steps.v);
	free(room);
}

bool course_fit(struct course *course, const double *values, size_t n,
		const struct course_rules *rules)
{
	size_t known = 0, positive = 0;

	for (size_t i = 0; i < n; i++) {
		known += isnan(values[i]) ? 0 : 1;
		positive += values[i] > 0;
	}
	*course = (struct course){ 0 };
	if (known < COURSE_MIN_BUILDS)
		return false;

	/* A step costs more than a stray, so that no single build is a level. */
	double penalty = fmax(STEP_PENALTY * log((double)known), STRAY_COST + 1) +
			 2 * log((double)rules->searched);
	*course = (struct course){ n, .is_relative = positive == known };
	fit_on_scale(course, values, penalty, rules);

	/* A steady leak is straight only on the plain scale. */
	if (course->is_relative && course->to && course->steps.n) {
		struct course plain = { .n = n };

		fit_on_scale(&plain, values, penalty, rules);
		if (plain.steps.n < course->steps.n) {
			course_release(course);
			*course = plain;
		} else {
			course_release(&plain);
		}
	}
	return true;
}

double course_carry(const struct course *c, size_t build, size_t to_build)
{
	double rise = c->slope *
		      (along_ramp(c->from, c->to, to_build) - along_ramp(c->from, c->to, build));

	return c->is_relative ? c->fit[build] * exp(rise) : c->fit[build] + rise;
}

void course_release(struct course *course)
{
	free(course->fit);
	free(course->is_stray);
	free(course->steps.v);
	*course = (struct course){ 0 };
}
