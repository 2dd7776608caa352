#include "trace/analysis/scheduler_check.h"

#include <inttypes.h>
#include <math.h>

#define TOLERANCE 0.10
#define SAMPLING_SIGMAS 3
#define MAX_STARTUP_S 2 /* wpr starts the kernel's session a moment after the others */

static void check_chain(struct pass *pass, const struct scheduler *scheduler)
{
	if (scheduler->broken_links)
		issues_warn(
			&pass->result->issues, "self_check",
			"%" PRIu64 " of %" PRIu64
			" context switches do not follow from the one before; the time before each is left out, so CPU time is too low",
			scheduler->broken_links, scheduler->switches);
	if (scheduler->misfits)
		issues_warn(
			&pass->result->issues, "self_check",
			"%" PRIu64
			" context switches do not fit the trace's time or processors, and are left out; CPU time may be wrong",
			scheduler->misfits);
}

/* A processor's time before its first switch and after its last is not counted. That is right if it
 * was idle, unless the trace was a ring in memory, whose beginning is overwritten. */
static int64_t processor_gap(const struct pass *pass, const struct processor *processor)
{
	int64_t gap = 0;

	if (processor->first_tid || !pass->model->has_opening_rundown)
		gap += window_overlap(pass->window, pass->scheduler->first_switch,
				      processor->first_switch);
	if (processor->run.tid && processor->run.tid != ETL_NO_ID)
		gap += window_overlap(pass->window, processor->run.start,
				      pass->scheduler->last_switch);
	return gap;
}

static void check_coverage(struct pass *pass, int64_t span)
{
	int64_t worst_gap = 0;
	unsigned worst = 0;

	for (unsigned i = 0; i < pass->info->cpus; i++) {
		int64_t gap = processor_gap(pass, &pass->scheduler->processors[i]);

		if (gap > worst_gap) {
			worst_gap = gap;
			worst = i;
		}
	}
	if ((double)worst_gap > TOLERANCE * (double)span)
		issues_warn(
			&pass->result->issues, "self_check",
			"context switches miss %.0f%% of processor %u's time, so CPU time is too low; record with wpr -filemode, or choose a later --range",
			100 * (double)worst_gap / (double)span, worst);
}

/* Each session has a ring of its own. The kernel's fills in seconds, while a quiet provider's keeps
 * the whole recording, and so makes the trace look whole. */
static void check_ring(struct pass *pass, int64_t first_sample)
{
	const struct etl_info *info = pass->info;
	int64_t first = pass->scheduler->switches ? pass->scheduler->first_switch : first_sample;
	double missed = (double)window_overlap(pass->window, info->start, first);
	double length = (double)(pass->window.end - pass->window.start);

	if (!pass->model->has_opening_rundown && missed > TOLERANCE * length &&
	    first - info->start > MAX_STARTUP_S * info->frequency)
		issues_warn(
			&pass->result->issues, "self_check",
			"the kernel's events before %.3f s were overwritten, so figures miss %.0f%% of the time; record with wpr -filemode, or choose a later --range",
			etl_time_ms(info, first) / 1000, 100 * missed / length);
}

static void check_against_samples(struct pass *pass, const struct cpu_totals *totals)
{
	double precise_ms = totals->precise_ms, sampled_ms = totals->sampled_ms;
	/* A few samples differ by more than the tolerance through chance alone. */
	double chance_ms = SAMPLING_SIGMAS * sqrt(totals->samples + 1) *
			   etl_sample_interval_ms(pass->model, pass->window.start);

	if (fabs(precise_ms - sampled_ms) > fmax(TOLERANCE * sampled_ms, chance_ms))
		issues_warn(
			&pass->result->issues, "self_check",
			"CPU time is %.0f ms by context switches but %.0f ms by samples; they should agree within 10%%, so one of them is wrong",
			precise_ms, sampled_ms);
}

void scheduler_check(const struct scheduler *scheduler, const struct cpu_totals *totals)
{
	struct pass *pass = scheduler->pass;
	int64_t span = scheduler_span(scheduler);

	check_chain(pass, scheduler);
	check_ring(pass, totals->first_sample);
	if (!span)
		return;
	check_coverage(pass, span);
	if (totals->has_samples)
		check_against_samples(pass, totals);
}
