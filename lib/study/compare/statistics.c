#include "study/compare/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/mem.h"
#include "base/search.h"

enum { MAX_FRACTION_TERMS = 20000, MAX_NEWTON_STEPS = 200, REMEMBERED_DEGREES = 1024 };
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
static double incomplete_beta(double a, double b, double log_of_beta, double x, double y)
{
	double front = exp(a * log(x) + b * log(y) - log_of_beta);

	if (x < (a + 1) / (a + b + 2))
		return front * beta_fraction(a, b, x) / a;
	return 1 - front * beta_fraction(b, a, y) / b;
}

/* Student's t distribution. */
struct student {
	double degrees, log_beta;
};

static struct student student_of(struct variance_sum sum)
{
	double degrees = 1 / sum.share_squares;

	return (struct student){ degrees, log_beta(degrees / 2, 0.5) };
}

static double student_two_sided(struct student student, double t)
{
	double square = t * t, degrees = student.degrees;

	if (square == 0 || isinf(square))
		return square == 0;
	return incomplete_beta(degrees / 2, 0.5, student.log_beta, degrees / (degrees + square),
			       square / (degrees + square));
}

static double student_density(struct student student, double t)
{
	double degrees = student.degrees;

	return exp(-(degrees + 1) / 2 * log1p(t * t / degrees) - student.log_beta) / sqrt(degrees);
}

/* The tail is convex, so Newton's steps from 0 rise to the root and never pass it. */
static double student_critical(struct student student, double two_sided)
{
	double t = 0;

	for (int i = 0; i < MAX_NEWTON_STEPS; i++) {
		double step = (student_two_sided(student, t) - two_sided) /
			      (2 * student_density(student, t));
		t += step;
		if (step < 1e-12 * t)
			break;
	}
	return t;
}

/* Where one side does not vary, as when it lacks the entity, the degrees are the same each time. */
static double significant_t(struct student student)
{
	static _Thread_local struct {
		double degrees, t;
	} known[REMEMBERED_DEGREES];
	size_t at = hash_bytes(&student.degrees, sizeof student.degrees, 0) % REMEMBERED_DEGREES;

	if (known[at].degrees != student.degrees || known[at].t == 0) {
		known[at].degrees = student.degrees;
		known[at].t = student_critical(student, SIGNIFICANCE);
	}
	return known[at].t;
}

static struct variance_sum variance_of(struct spread a, struct spread b)
{
	double va = a.stddev * a.stddev / (double)a.n, vb = b.stddev * b.stddev / (double)b.n;

	if (va + vb == 0)
		return (struct variance_sum){ 0 };

	double share_a = va / (va + vb), share_b = vb / (va + vb);
	return (struct variance_sum){ va + vb, share_a * share_a / (double)(a.n - 1) +
						       share_b * share_b / (double)(b.n - 1) };
}

struct welch welch_test(double difference, struct spread a, struct spread b)
{
	return variance_test(difference, variance_of(a, b));
}

void variance_join(struct variance_sum *sum, struct variance_sum other)
{
	double whole = sum->variance + other.variance;

	if (whole > 0)
		sum->share_squares = sum->share_squares * pow(sum->variance / whole, 2) +
				     other.share_squares * pow(other.variance / whole, 2);
	sum->variance = whole;
}

void variance_add(struct variance_sum *sum, double variance, size_t degrees)
{
	variance_join(sum, (struct variance_sum){ variance, 1 / (double)degrees });
}

struct welch variance_test(double difference, struct variance_sum sum)
{
	if (sum.variance == 0)
		return (struct welch){ 0, difference == 0 };

	struct student student = student_of(sum);
	double error = sqrt(sum.variance);

	return (struct welch){ significant_t(student) * error,
			       student_two_sided(student, difference / error) };
}

/* The interval's half-width is below the goal if a difference of that size is significant. */
static bool is_narrower_with(struct spread a, struct spread b, size_t n, double goal)
{
	a.n = b.n = n;

	struct variance_sum sum = variance_of(a, b);

	return sum.variance == 0 ||
	       student_two_sided(student_of(sum), goal / sqrt(sum.variance)) < SIGNIFICANCE;
}

size_t welch_runs_needed(struct spread a, struct spread b, double goal, size_t least, size_t most)
{
	/* With the normal distribution's 1.96 in place of the larger t, it takes this many. */
	double bound = pow(1.959 / goal, 2) * (a.stddev * a.stddev + b.stddev * b.stddev);

	if (!(bound <= (double)most))
		return 0;
	for (size_t n = bound > (double)least ? (size_t)bound : least; n <= most; n++)
		if (is_narrower_with(a, b, n, goal))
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

/* The sum of the first sides' scores, and how it would fall by chance. */
struct score_sum {
	size_t seen, mean;
	double variance;
	double *ways; /* by sum; NULL if there are too many values to count them */
	size_t width;
};

/* Adds to each sum so far that of every way to choose k of the values. */
static void count_ways(struct score_sum *sum, const struct ranked *all, size_t n, size_t k)
{
	size_t fewer = k < n - k ? k : n - k, width = 2 * fewer * n, whole = n * (n - 1);
	double *ways = mem_alloc((fewer + 1) * width, sizeof *ways); /* by count, then by sum */
	double *joint = mem_alloc(sum->width + whole, sizeof *joint);

	ways[0] = 1;
	for (size_t i = 0; i < n; i++)
		for (size_t count = i < fewer ? i + 1 : fewer; count > 0; count--)
			for (size_t s = all[i].score; s <= count * all[i].score; s++)
				ways[count * width + s] +=
					ways[(count - 1) * width + s - all[i].score];
	for (size_t s = 0; s < width && s <= whole; s++)
		for (size_t before = 0; before < sum->width; before++)
			joint[before + (fewer == k ? s : whole - s)] +=
				sum->ways[before] * ways[fewer * width + s];
	free(ways);
	free(sum->ways);
	sum->ways = joint;
	sum->width += whole;
}

static void add_group(struct score_sum *sum, const struct rank_group *group)
{
	size_t k = group->a_count, n = k + group->b_count;
	struct ranked *all = mem_alloc(n, sizeof *all);
	double squares = 0;

	for (size_t i = 0; i < n; i++)
		all[i] = (struct ranked){ i < k ? group->a[i] : group->b[i - k], i < k, 0 };
	mem_sort(all, n, sizeof *all, compare_ranked);
	for (size_t start = 0, end; start < n; start = end) {
		for (end = start + 1; end < n && all[end].value == all[start].value;)
			end++;
		for (size_t i = start; i < end; i++) {
			all[i].score = start + end - 1;
			sum->seen += all[i].in_first ? all[i].score : 0;
			squares += pow((double)all[i].score - (double)(n - 1), 2);
		}
	}
	sum->mean += k * (n - 1);
	sum->variance += squares * (double)k * (double)(n - k) / ((double)n * (double)(n - 1));
	if (sum->ways)
		count_ways(sum, all, n, k);
	free(all);
}

double rank_test_within(const struct rank_group *groups, size_t count)
{
	struct score_sum sum = { .width = 1 };
	double far = 0, total = 0;
	size_t values = 0;

	for (size_t i = 0; i < count; i++)
		values += groups[i].a_count + groups[i].b_count;
	if (values <= RANK_TEST_EXACT) {
		sum.ways = mem_alloc(1, sizeof *sum.ways);
		sum.ways[0] = 1;
	}
	for (size_t i = 0; i < count; i++)
		add_group(&sum, &groups[i]);

	double distance = fabs((double)sum.seen - (double)sum.mean);
	if (!sum.ways)
		return distance > 1 ? erfc((distance - 1) / sqrt(2 * sum.variance)) : 1;
	for (size_t s = 0; s < sum.width; s++) {
		total += sum.ways[s];
		far += fabs((double)s - (double)sum.mean) >= distance ? sum.ways[s] : 0;
	}
	free(sum.ways);
	return far / total;
}

double rank_test(const double *a, size_t a_count, const double *b, size_t b_count)
{
	return rank_test_within(&(struct rank_group){ a, b, a_count, b_count }, 1);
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
