/* Which entities get a track. Beside the largest, those stay that a diagnosis could be about: one
 * that is busy now and then, and one whose level climbs. */
#include <math.h>
#include <stdlib.h>

#include "base/search.h"
#include "trace/analysis/track_cells.h"

enum { LARGEST = 10, LARGEST_REQUESTED = 100, STANDING_OUT = 50, SPIKES = 3 };

#define MIB 1048576.0
#define LEAST_CLIMB_MIB 1
#define LEAST_SPIKE_MS 5
#define LEAST_SPIKE_SHARE 0.01 /* of a step */
#define LEAST_BURST_SHARE 0.1  /* of the machine's highest step, for amounts that are no time */

struct candidate {
	const struct track_entity *entity;
	double size;	 /* its sum, or its peak */
	double standing; /* above 0 if it stands out */
};

static double in_unit(const struct track_feed *feed, double amount)
{
	if (feed->layout->unit == TRACK_TICKS)
		return etl_span_ms(feed->pass->info, amount);
	return feed->layout->unit == TRACK_BYTES ? amount / MIB : amount;
}

/* The highest steps, the highest first. Gives the sum of all. */
static double highest_find(const struct track_entity *entity, double highest[SPIKES])
{
	double sum = 0;

	memset(highest, 0, SPIKES * sizeof(*highest));
	for (size_t i = 0; i < entity->cells.n; i++) {
		double amount = entity->cells.v[i].amount;
		size_t place = SPIKES;

		sum += amount;
		for (; place && amount > highest[place - 1]; place--)
			if (place < SPIKES)
				highest[place] = highest[place - 1];
		if (place < SPIKES)
			highest[place] = amount;
	}
	return sum;
}

/* From the first quarter of its readings to the last, on average. */
static double climb_of(const struct track_entity *entity)
{
	size_t count = entity->cells.n, quarter = (count + 3) / 4;
	double climb = 0;

	for (size_t i = 0; i < quarter; i++)
		climb += entity->cells.v[count - 1 - i].amount - entity->cells.v[i].amount;
	return climb / (double)quarter;
}

/* How far above its mean an entity must come, several times over, to stand out. */
static double least_spike(const struct track_feed *feed)
{
	double step_ms = feed->pass->steps.ms, highest[SPIKES];

	if (feed->layout->unit == TRACK_TICKS || feed->layout->unit == TRACK_MS)
		return fmax(LEAST_SPIKE_SHARE * step_ms, fmin(LEAST_SPIKE_MS, step_ms / 2));
	highest_find(&feed->machine, highest);
	return LEAST_BURST_SHARE * in_unit(feed, highest[0]);
}

static struct candidate candidate_of(const struct track_feed *feed,
				     const struct track_entity *entity, double least)
{
	double highest[SPIKES], sum = highest_find(entity, highest);
	double spike = highest[SPIKES - 1] - sum / (double)feed->pass->steps.count;

	if (feed->layout->kind == TRACK_SUM)
		return (struct candidate){ entity, sum, in_unit(feed, spike) - least };
	if (feed->layout->kind == TRACK_LEVEL)
		return (struct candidate){ entity, highest[0],
					   in_unit(feed, climb_of(entity)) - LEAST_CLIMB_MIB };
	return (struct candidate){ entity, highest[0], 0 };
}

static int compare_sizes(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return a->size != b->size ? ORDER_OF(b->size, a->size)
				  : strcmp(a->entity->name, b->entity->name);
}

static int compare_standing(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return a->standing != b->standing ? ORDER_OF(b->standing, a->standing)
					  : compare_sizes(a, b);
}

/* Moves the chosen to the front, the largest first, and gives their number. */
static size_t choose(struct candidate *all, size_t count, size_t largest)
{
	size_t chosen = largest;

	mem_sort(all, count, sizeof(*all), compare_sizes);
	if (count <= largest)
		return count;
	mem_sort(all + largest, count - largest, sizeof(*all), compare_standing);
	while (chosen < count && chosen < largest + STANDING_OUT && all[chosen].standing > 0)
		chosen++;
	mem_sort(all, chosen, sizeof(*all), compare_sizes);
	return chosen;
}

static double to_six_places(double value)
{
	return rint(value * 1e6) / 1e6;
}

/* A sum carries what rounding took from one step to the next, so that the steps add up. */
static void values_fill(const struct track_feed *feed, const struct track_entity *entity,
			struct track *track)
{
	bool is_sum = feed->layout->kind == TRACK_SUM;
	double carried = 0;

	for (size_t i = 0; i < (is_sum ? entity->known_from : track->n); i++)
		track->values[i] = NAN;
	for (size_t i = 0; i < entity->cells.n; i++) {
		const struct track_cell *cell = &entity->cells.v[i];
		double exact = in_unit(feed, cell->amount) + carried;

		if (cell->step < entity->known_from)
			continue;
		track->values[cell->step] = to_six_places(exact);
		carried = is_sum ? exact - track->values[cell->step] : 0;
	}
}

static void track_add(const struct track_feed *feed, const struct track_entity *entity)
{
	static const char *const units[] = { [TRACK_COUNT] = "count",
					     [TRACK_TICKS] = "ms",
					     [TRACK_MS] = "ms",
					     [TRACK_BYTES] = "MiB" };
	const struct track_layout *layout = feed->layout;
	const struct pass *pass = feed->pass;
	uint32_t pid = entity->name && !layout->name_of ? track_owner_pid(pass, entity->largest_key)
							: ETL_NO_ID;
	struct track track = {
		.metric = layout->metric,
		.unit = units[layout->unit],
		.entity = entity->name,
		.pid = pid == ETL_NO_ID ? -1 : (int64_t)pid,
		.reduce = layout->kind == TRACK_SUM   ? TRACK_REDUCE_SUM
			  : layout->kind == TRACK_LOW ? TRACK_REDUCE_MIN
						      : TRACK_REDUCE_MAX,
		.start_ms = to_six_places(etl_time_ms(pass->info, pass->window.start)),
		.step_ms = pass->steps.ms,
		.end_ms = to_six_places(etl_time_ms(pass->info, pass->window.end)),
		.n = pass->steps.count,
	};

	values_fill(feed, entity, track_list_add(&pass->result->tracks, &track));
}

void track_feed_finish(struct track_feed *feed)
{
	const struct track_request *request = feed->pass->result->track_request;
	struct candidate *all = mem_alloc(feed->entities.n, sizeof(*all));
	double least = least_spike(feed);
	size_t count = 0;

	for (size_t i = 0; i < feed->entities.n; i++) {
		if (!feed->entities.v[i].is_wanted || !feed->entities.v[i].cells.n)
			continue;
		all[count] = candidate_of(feed, &feed->entities.v[i], least);
		count += all[count].size > 0;
	}
	count = choose(all, count, request && request->processes ? LARGEST_REQUESTED : LARGEST);
	track_add(feed, &feed->machine);
	for (size_t i = 0; i < count; i++)
		track_add(feed, all[i].entity);
	free(all);
}
