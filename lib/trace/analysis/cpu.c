/* CPU time from context switches and from samples, and time spent waiting for a processor. */
#include "format/providers/nt_perf_info.h"
#include "format/providers/nt_thread.h"
#include "trace/analysis/analysis.h"
#include "trace/analysis/scheduler_check.h"

enum { OF_SWITCHES, OF_READY, OF_PROCESSORS, OF_SAMPLES };

static const struct metric_info metrics[] = {
	[OF_SWITCHES] = { "cpu_time context_switches", "context switches", .advice = BY_CPU },
	[OF_READY] = { "cpu_ready", "ready-thread events with context switches", BY_CPU,
		       .unverified = "ready-thread events" },
	[OF_PROCESSORS] = { "cpu_util", "context switches", .advice = BY_CPU },
	[OF_SAMPLES] = { "cpu_sampled", "CPU samples", .advice = BY_CPU },
	{ 0 },
};

static const struct metric_info of_compact_switches = { "cpu_time context_switches cpu_util",
							.unverified = "compact context switches" };

enum { SWITCHES, READY, RAN, SHARE };
enum { BUSY, UTILIZATION };
enum { SAMPLES, WEIGHT };

static const struct sum_column precise_columns[] = {
	[SWITCHES] = { "Count", .unit = SUM_WHOLE },
	[READY] = { "Ready (µs)", .unit = SUM_TICKS_AS_US },
	[RAN] = { "CPU Usage (in view) (ms)", .unit = SUM_TICKS_AS_MS },
	[SHARE] = { "% CPU Usage", .unit = SUM_TWO_DECIMALS },
};

static const struct sum_column processor_columns[] = {
	[BUSY] = { "Busy (ms)", .unit = SUM_TICKS_AS_MS },
	[UTILIZATION] = { "Utilization (%)", .unit = SUM_SIX_DECIMALS },
};

static const struct sum_column sampled_columns[] = {
	[SAMPLES] = { "Count", .unit = SUM_WHOLE },
	[WEIGHT] = { "Weight (in view) (ms)", .unit = SUM_SIX_DECIMALS },
};

static void add_processor(void *context, size_t row, struct strbuf *csv)
{
	(void)context;
	strbuf_addf(csv, "%zu", row);
}

static const struct sum_layout precise_layout = {
	"CPU_Usage_(Precise)_Utilization_by_Process,_Thread.csv", "New Process",
	.metrics = &metrics[OF_SWITCHES], SUM_COLUMNS(precise_columns)
};
static const struct sum_layout processor_layout = { "CPU_Busy_by_Processor.csv",
						    "Processor",
						    add_processor,
						    &metrics[OF_PROCESSORS],
						    SUM_COLUMNS(processor_columns),
						    .keeps_zero_rows = true };
static const struct sum_layout sampled_layout = {
	"CPU_Usage_(Sampled)_Utilization_by_Process,_Stack.csv", "Process",
	.metrics = &metrics[OF_SAMPLES], SUM_COLUMNS(sampled_columns)
};

struct cpu {
	struct pass *pass;
	struct sum_table *precise, *processors, *sampled;
	int64_t first_sample;
};

static void *begin(struct pass *pass)
{
	struct cpu *cpu = arena_alloc(&pass->arena, 1, sizeof(*cpu));

	*cpu = (struct cpu){ pass, sum_table_new(pass, &precise_layout, NULL),
			     sum_table_new(pass, &processor_layout, NULL),
			     sum_table_new(pass, &sampled_layout, NULL), NOT_YET };
	return cpu;
}

static void take_run(void *state, const struct run_interval *run)
{
	struct cpu *cpu = state;

	sum_table_add_time(cpu->precise, run->owner, RAN, run->start, run->end);
	if (run->tid != IDLE_TID)
		sum_table_add_time(cpu->processors, run->cpu, BUSY, run->start, run->end);
}

static void take_wait(void *state, const struct wait_interval *wait)
{
	struct cpu *cpu = state;

	sum_table_add(cpu->precise, wait->owner, SWITCHES, wait->end, 1);
	if (wait->ready != NOT_YET)
		sum_table_add_time(cpu->precise, wait->owner, READY, wait->ready, wait->end);
}

static void take_sample(void *state, const struct etl_event *event)
{
	struct cpu *cpu = state;
	struct pass *pass = cpu->pass;
	struct etl_sample sample;

	if (cpu->first_sample == NOT_YET)
		cpu->first_sample = event->time;
	if (!etl_window_has(&pass->window, event->time) || !etl_decode_sample(event, &sample))
		return;

	size_t owner = scheduler_owner_of_tid(pass->scheduler, sample.tid, event->time);

	sum_table_add(cpu->sampled, owner, SAMPLES, event->time, 1);
	sum_table_add(cpu->sampled, owner, WEIGHT, event->time,
		      etl_sample_interval_ms(pass->model, event->time));
}

/* It also gives the result each process's time. */
static struct cpu_totals add_up(struct cpu *cpu, bool has_switches)
{
	struct pass *pass = cpu->pass;
	struct cpu_totals totals = { .first_sample = cpu->first_sample };
	size_t owners = pass->model->processes.n + pass->unknown_pids.n;
	double *process_ms = arena_alloc(&pass->result->arena, owners, sizeof(*process_ms));

	for (size_t owner = 0; owner < owners; owner++) {
		double precise_ms =
			etl_span_ms(pass->info, sum_table_row(cpu->precise, owner)[RAN]);
		const double *sampled = sum_table_row(cpu->sampled, owner);

		process_ms[owner] = has_switches ? precise_ms : sampled[WEIGHT];
		if (owner == pass->scheduler->idle_owner)
			continue;
		totals.precise_ms += precise_ms;
		totals.sampled_ms += sampled[WEIGHT];
		totals.samples += sampled[SAMPLES];
	}
	if (has_switches || cpu->first_sample != NOT_YET) {
		pass->result->process_cpu_ms = process_ms;
		pass->result->cpu_is_sampled = !has_switches;
	}
	return totals;
}

static void switch_tables_finish(struct cpu *cpu, double span)
{
	struct pass *pass = cpu->pass;
	bool has_ready = etl_count(pass->info, etl_ready_events);

	for (size_t owner = 0; owner < cpu->precise->rows; owner++) {
		double *cells = sum_table_row(cpu->precise, owner);
		cells[SHARE] = 100 * cells[RAN] / span / pass->info->cpus;
	}
	for (size_t processor = 0; processor < pass->info->cpus; processor++) {
		double *cells = sum_table_row(cpu->processors, processor);
		cells[UTILIZATION] = 100 * cells[BUSY] / span;
	}
	cpu->precise->left_out = has_ready ? NULL : &precise_columns[READY];
	sum_table_finish(cpu->precise);
	if (has_ready)
		pass_recorded(pass, &metrics[OF_READY]);
	sum_table_finish(cpu->processors);
	if (etl_count(pass->info, etl_compact_switch_events))
		pass_recorded(pass, &of_compact_switches);
}

static void finish(void *state)
{
	struct cpu *cpu = state;
	int64_t span = scheduler_span(cpu->pass->scheduler);
	struct cpu_totals totals = add_up(cpu, span > 0);

	if (span)
		switch_tables_finish(cpu, (double)span);
	if (cpu->first_sample != NOT_YET)
		sum_table_finish(cpu->sampled);
	scheduler_check(cpu->pass->scheduler, &totals);
}

static const struct listener listeners[] = { { etl_sample_events, take_sample }, { 0 } };

const struct analysis cpu_analysis = {
	.name = "cpu",
	.revision = 1,
	.metrics = metrics,
	.listeners = listeners,
	.take_run = take_run,
	.take_wait = take_wait,
	.begin = begin,
	.finish = finish,
};
