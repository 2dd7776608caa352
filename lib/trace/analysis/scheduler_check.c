/* Each trace's check of its own context switches, whose layout a later Windows could change. */
#include <inttypes.h>
#include <math.h>

#include "trace/analysis/pass.h"

#define TOLERANCE 0.10
#define SAMPLING_SIGMAS 3
#define MAX_STARTUP_S 2 /* wpr starts the kernel's session a moment after the others */

static void check_chain(struct pass *pass)
{
	const struct cpu_state *cpu = &pass->cpu;

	if (cpu->broken_links)
		native_warn(
			pass->result, "self_check", -1,
			"%" PRIu64 " of %" PRIu64
			" context switches do not follow from the one before; the time before each is left out, so CPU time is too low",
			cpu->broken_links, cpu->switches);
	if (cpu->misfits)
		native_warn(
			pass->result, "self_check", -1,
			"%" PRIu64
			" context switches do not fit the trace's time or processors, and are left out; CPU time may be wrong",
			cpu->misfits);
}

/* A processor's time before its first switch and after its last is not counted. That is right if it
 * was idle, unless the trace was a ring in memory, whose beginning is overwritten. */
static uint64_t processor_gap(const struct pass *pass, const struct processor *processor)
{
	uint64_t gap = 0;

	if (processor->first_tid || !pass->model->has_opening_rundown)
		gap += pass_overlap(pass, pass->cpu.first_switch, processor->first_switch);
	if (processor->tid && processor->tid != ETL_NO_ID)
		gap += pass_overlap(pass, processor->last_switch, pass->cpu.last_switch);
	return gap;
}

static void check_coverage(struct pass *pass, uint64_t span)
{
	uint64_t worst_gap = 0;
	unsigned worst = 0;

	for (unsigned i = 0; i < pass->info->cpus; i++) {
		uint64_t gap = processor_gap(pass, &pass->cpu.processors[i]);

		if (gap > worst_gap) {
			worst_gap = gap;
			worst = i;
		}
	}
	if ((double)worst_gap > TOLERANCE * (double)span)
		native_warn(
			pass->result, "self_check", -1,
			"context switches miss %.0f%% of processor %u's time, so CPU time is too low; record with wpr -filemode, or choose a later --range",
			100 * (double)worst_gap / (double)span, worst);
}

/* Each session has a ring of its own. The kernel's fills in seconds, while a quiet provider's keeps
 * the whole recording, and so makes the trace look whole. */
static void check_ring(struct pass *pass)
{
	const struct etl_info *info = pass->info;
	int64_t first = pass->cpu.switches ? pass->cpu.first_switch : pass->cpu.first_sample;
	double missed = (double)pass_overlap(pass, info->start, first);
	double length = (double)(pass->window.end - pass->window.start);

	if (!pass->model->has_opening_rundown && missed > TOLERANCE * length &&
	    first - info->start > MAX_STARTUP_S * info->frequency)
		native_warn(
			pass->result, "self_check", -1,
			"the kernel's events before %.3f s were overwritten, so figures miss %.0f%% of the time; record with wpr -filemode, or choose a later --range",
			etl_time_ms(info, first) / 1000, 100 * missed / length);
}

static void check_against_samples(struct pass *pass)
{
	double precise_ms = 0, sampled_ms = 0, samples = 0;

	for (size_t i = 0; i < pass->usages.n; i++) {
		const struct usage *usage = &pass->usages.v[i];

		if (i == pass->cpu.idle_usage)
			continue;
		precise_ms += etl_span_ms(pass->info, (double)usage->cpu);
		sampled_ms += usage->sampled_ms;
		samples += (double)usage->samples;
	}

	/* A few samples differ by more than the tolerance through chance alone. */
	double chance_ms = SAMPLING_SIGMAS * sqrt(samples + 1) *
			   etl_sample_interval_ms(pass->model, pass->window.start);

	if (fabs(precise_ms - sampled_ms) > fmax(TOLERANCE * sampled_ms, chance_ms))
		native_warn(
			pass->result, "self_check", -1,
			"CPU time is %.0f ms by context switches but %.0f ms by samples; they should agree within 10%%, so one of them is wrong",
			precise_ms, sampled_ms);
}

void native_cpu_check(struct pass *pass)
{
	uint64_t span = pass_overlap(pass, pass->cpu.first_switch, pass->cpu.last_switch);

	check_chain(pass);
	check_ring(pass);
	if (!span)
		return;
	check_coverage(pass, span);
	if (pass_has(pass, ETL_SAMPLE))
		check_against_samples(pass);
}
