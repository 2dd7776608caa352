#include "study/compare/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "base/mem.h"
#include "base/search.h"

enum { MAX_FRACTION_TERMS = 20000, MAX_NEWTON_STEPS = 200 };
#define TINY 1e-300

static double log_beta(double a, double b)
{
	return lgamma(a) + lgamma(b) - lgamma(a + b);
}

/* The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method. */
static double beta_fraction(double a, double b, double x)
{
	double value = 1, c = 1, d = 0;

	for (int k = 1; k < MAX_FRACTION_TERMS; k++) {
		int half = k / 2;
		double m = half, at = a + 2 * m;
		double term = k % 2 ? -(a + m) * (a + b + m) * x / (at * (at + 1))
				    : m * (b - m) * x / ((at - 1) * at);

		d = 1 + term * d;
		c = 1 + term / c;
		d = 1 / (fabs(d) < TINY ? TINY : d);
		c = fabs(c) < TINY ? TINY : c;
		value *= c * d;
		if (fabs(c * d - 1) < 1e-15)
			break;
	}
	return 1 / value;
}

/* The regularised incomplete beta function. y is 1 - x, worked out without cancellation. */
static double incomplete_beta(double a, double b, double x, double y)
{
	double front = exp(a * log(x) + b * log(y) - log_beta(a, b));

	if (x < (a + 1) / (a + b + 2))
		return front * beta_fraction(a, b, x) / a;
	return 1 - front * beta_fraction(b, a, y) / b;
}

static double student_two_sided(double t, double degrees)
{
	double square = t * t;

	if (square == 0 || isinf(square))
		return square == 0;
	return incomplete_beta(degrees / 2, 0.5, degrees / (degrees + square),
			       square / (degrees + square));
}

static double student_density(double t, double degrees)
{
	return exp(-(degrees + 1) / 2 * log1p(t * t / degrees) - log_beta(degrees / 2, 0.5)) /
	       sqrt(degrees);
}

/* The tail is convex, so Newton's steps from 0 rise to the root and never pass it. */
static double student_critical(double two_sided, double degrees)
{
	double t = 0;

	for (int i = 0; i < MAX_NEWTON_STEPS; i++) {
		double step = (student_two_sided(t, degrees) - two_sided) /
			      (2 * student_density(t, degrees));
		t += step;
		if (step < 1e-12 * t)
			break;
	}
	return t;
}

struct welch welch_test(double difference, struct spread a, struct spread b)
{
	double va = a.stddev * a.stddev / (double)a.n, vb = b.stddev * b.stddev / (double)b.n;

	if (va + vb == 0)
		return (struct welch){ 0, difference == 0 };

	double share_a = va / (va + vb), share_b = vb / (va + vb), error = sqrt(va + vb);
	double degrees =
		1 / (share_a * share_a / (double)(a.n - 1) + share_b * share_b / (double)(b.n - 1));
	return (struct welch){ student_critical(SIGNIFICANCE, degrees) * error,
			       student_two_sided(difference / error, degrees) };
}

static double half_width_with(struct spread a, struct spread b, size_t n)
{
	a.n = b.n = n;
	return welch_test(0, a, b).half_width;
}

size_t welch_runs_needed(struct spread a, struct spread b, double goal, size_t least, size_t most)
{
	/* With the normal distribution's 1.96 in place of the larger t, it takes this many. */
	double bound = pow(1.959 / goal, 2) * (a.stddev * a.stddev + b.stddev * b.stddev);

	if (!(bound <= (double)most))
		return 0;
	for (size_t n = bound > (double)least ? (size_t)bound : least; n <= most; n++)
		if (half_width_with(a, b, n) < goal)
			return n;
	return 0;
}

struct ranked {
	double value;
	bool in_first;
	size_t score; /* twice the rank from 0, so that a shared one is whole too */
};

static int compare_ranked(const void *left, const void *right)
{
	return ORDER_OF(((const struct ranked *)left)->value,
			((const struct ranked *)right)->value);
}

/* Of all ways to choose k of the values, the part whose scores add up to something at least this
 * far from their mean. */
static double exact_tails(const struct ranked *all, size_t n, size_t k, double distance)
{
	size_t width = 2 * k * n;
	double *ways = mem_alloc((k + 1) * width, sizeof *ways); /* by count, then by sum */
	double mean = (double)(k * (n - 1)), far = 0, total = 0;

	ways[0] = 1;
	for (size_t i = 0; i < n; i++)
		for (size_t count = i < k ? i + 1 : k; count > 0; count--)
			for (size_t sum = all[i].score; sum <= count * all[i].score; sum++)
				ways[count * width + sum] +=
					ways[(count - 1) * width + sum - all[i].score];
	for (size_t sum = 0; sum < width; sum++) {
		total += ways[k * width + sum];
		far += fabs((double)sum - mean) >= distance ? ways[k * width + sum] : 0;
	}
	free(ways);
	return far / total;
}

static double normal_tails(const struct ranked *all, size_t n, size_t k, double distance)
{
	double squares = 0;

	for (size_t i = 0; i < n; i++)
		squares += pow((double)all[i].score - (double)(n - 1), 2);
	double variance = squares * (double)k * (double)(n - k) / ((double)n * (double)(n - 1));

	return distance > 1 ? erfc((distance - 1) / sqrt(2 * variance)) : 1;
}

double rank_test(const double *a, size_t a_count, const double *b, size_t b_count)
{
	size_t n = a_count + b_count, fewer = a_count < b_count ? a_count : b_count;
	struct ranked *all = mem_alloc(n, sizeof *all);
	double excess = 0; /* of the first side's scores over their mean */

	for (size_t i = 0; i < n; i++)
		all[i] = (struct ranked){ i < a_count ? a[i] : b[i - a_count], i < a_count, 0 };
	mem_sort(all, n, sizeof *all, compare_ranked);
	for (size_t start = 0, end; start < n; start = end) {
		for (end = start + 1; end < n && all[end].value == all[start].value;)
			end++;
		for (size_t i = start; i < end; i++) {
			all[i].score = start + end - 1;
			excess += all[i].in_first ? (double)all[i].score - (double)(n - 1) : 0;
		}
	}
	double p = (n <= RANK_TEST_EXACT ? exact_tails : normal_tails)(all, n, fewer, fabs(excess));

	free(all);
	return p;
}

static int compare_pointed_to(const void *left, const void *right)
{
	double a = **(double *const *)left, b = **(double *const *)right;

	return (a > b) - (a < b);
}

/* The members of the family, smallest first. */
static double **sorted_family(double *p, size_t n, size_t *count)
{
	double **family = mem_alloc(n, sizeof *family);

	*count = 0;
	for (size_t i = 0; i < n; i++)
		if (!isnan(p[i]))
			family[(*count)++] = &p[i];
	mem_sort(family, *count, sizeof *family, compare_pointed_to);
	return family;
}

void adjust_benjamini_hochberg(double *p, size_t n)
{
	size_t count;
	double **family = sorted_family(p, n, &count), adjusted = 1;

	for (size_t rank = count; rank > 0; rank--) {
		adjusted = fmin(adjusted, *family[rank - 1] * (double)count / (double)rank);
		*family[rank - 1] = adjusted;
	}
	free(family);
}

void adjust_holm(double *p, size_t n)
{
	size_t count;
	double **family = sorted_family(p, n, &count), adjusted = 0;

	for (size_t i = 0; i < count; i++) {
		adjusted = fmax(adjusted, fmin(1, *family[i] * (double)(count - i)));
		*family[i] = adjusted;
	}
	free(family);
}
