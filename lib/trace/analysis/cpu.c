/* CPU time from context switches and from samples, and time spent waiting for a processor. */
#include "trace/analysis/pass.h"

#define IDLE_TID 0
#define RECENT_THREADS 16384

void native_cpu_begin(struct pass *pass)
{
	struct cpu_state *cpu = &pass->cpu;
	size_t count = pass->model->threads.n;

	cpu->processors = mem_alloc(ETL_MAX_CPUS, sizeof(*cpu->processors));
	cpu->threads = mem_alloc(count + 1, sizeof(*cpu->threads));
	cpu->recent = mem_alloc(RECENT_THREADS, sizeof(*cpu->recent));
	cpu->first_sample = NOT_YET;
	cpu->idle_usage = pass_usage_of_pid(pass, 0, pass->info->start);
	for (size_t i = 0; i < count; i++) {
		const struct etl_thread *thread = &pass->model->threads.v[i];
		bool is_reused = i + 1 < count && thread[1].tid == thread->tid;

		cpu->threads[i] = (struct thread_state){
			.tid = thread->tid,
			.usage = (uint32_t)pass_usage_of_thread(pass, thread),
			.reused_at = is_reused ? thread[1].life.from : ETL_AFTER,
			.ready_at = NOT_YET,
			.entered_at = NOT_YET,
		};
	}
}

/* NULL for the idle thread and for one that the trace does not describe. Most events need this, so
 * it remembers the model's answers. Thread ids are multiples of 4. */
static inline struct thread_state *thread_find(struct pass *pass, uint32_t tid, int64_t time)
{
	uint32_t *recent = &pass->cpu.recent[tid / 4 % RECENT_THREADS];
	struct thread_state *state = &pass->cpu.threads[*recent];

	if (tid == IDLE_TID)
		return NULL;
	if (state->tid == tid && time < state->reused_at)
		return state;

	const struct etl_thread *thread = etl_thread_at(pass->model, tid, time);

	if (!thread)
		return NULL;
	*recent = (uint32_t)thread->index;
	return &pass->cpu.threads[*recent];
}

static size_t thread_usage(struct pass *pass, const struct thread_state *thread, uint32_t tid)
{
	if (thread)
		return thread->usage;
	return tid == IDLE_TID ? pass->cpu.idle_usage : pass_usage_of_thread(pass, NULL);
}

/* The time since the processor's last switch belongs to the thread that leaves now. */
static void interval_credit(struct pass *pass, struct processor *processor, int64_t time)
{
	uint64_t ticks = pass_overlap(pass, processor->last_switch, time);

	pass->usages.v[processor->usage].cpu += ticks;
	if (processor->tid == IDLE_TID)
		return;
	processor->busy += ticks;
	if (pass->boot.cpu_busy)
		native_boot_cpu_busy(pass, processor->last_switch, time);
}

/* A thread that was preempted is ready at once. So is one that another processor woke while it was
 * still on its way out. */
static void thread_leave(struct thread_state *thread, unsigned state, int64_t time)
{
	bool is_ready = state == ETL_STATE_READY || state == ETL_STATE_STANDBY ||
			state == ETL_STATE_DEFERRED_READY || thread->ready_at > thread->entered_at;

	thread->ready_at = is_ready ? time : NOT_YET;
}

static void thread_enter(struct pass *pass, struct processor *processor, uint32_t tid, int64_t time)
{
	struct thread_state *thread = thread_find(pass, tid, time);

	processor->tid = tid;
	processor->thread = thread;
	processor->usage = thread_usage(pass, thread, tid);

	struct usage *usage = &pass->usages.v[processor->usage];

	usage->switches += tid != ETL_NO_ID && etl_window_has(&pass->window, time);
	if (!thread)
		return;
	if (thread->ready_at != NOT_YET)
		usage->ready += pass_overlap(pass, thread->ready_at, time);
	thread->ready_at = NOT_YET;
	thread->entered_at = time;
}

void native_on_switch(struct pass *pass, const struct etl_event *event)
{
	struct cpu_state *cpu = &pass->cpu;
	struct processor *processor = &cpu->processors[event->cpu];
	struct thread_state *leaving = processor->thread;
	struct etl_switch change;

	if (!etl_decode_switch(event, &change) || event->time < processor->last_switch ||
	    event->time > pass->info->end || event->cpu >= pass->info->cpus) {
		cpu->misfits++;
		return;
	}
	if (processor->switches && change.old_tid == processor->tid) {
		interval_credit(pass, processor, event->time);
	} else {
		/* After a missing switch, nobody knows who had the time since the last one. */
		cpu->broken_links += processor->switches > 0;
		leaving = thread_find(pass, change.old_tid, event->time);
	}
	if (!processor->switches++) {
		processor->first_switch = event->time;
		processor->first_tid = change.old_tid;
	}
	if (!cpu->switches++)
		cpu->first_switch = event->time;
	cpu->last_switch = processor->last_switch = event->time;
	if (leaving)
		thread_leave(leaving, change.old_state, event->time);
	thread_enter(pass, processor, change.new_tid, event->time);
}

void native_on_ready(struct pass *pass, const struct etl_event *event)
{
	uint32_t tid;
	struct thread_state *thread =
		etl_decode_ready(event, &tid) ? thread_find(pass, tid, event->time) : NULL;

	if (thread)
		thread->ready_at = event->time;
}

void native_on_sample(struct pass *pass, const struct etl_event *event)
{
	struct etl_sample sample;

	if (pass->cpu.first_sample == NOT_YET)
		pass->cpu.first_sample = event->time;
	if (!etl_window_has(&pass->window, event->time) || !etl_decode_sample(event, &sample))
		return;

	size_t index = thread_usage(pass, thread_find(pass, sample.tid, event->time), sample.tid);
	struct usage *usage = &pass->usages.v[index];

	usage->samples++;
	usage->sampled_ms += etl_sample_interval_ms(pass->model, event->time);
}

static void table_precise(struct pass *pass, uint64_t span)
{
	bool has_ready = pass_has(pass, ETL_READY);

	native_table_begin(
		pass, "CPU_Usage_(Precise)_Utilization_by_Process,_Thread.csv",
		has_ready ? "New Process,Count,Ready (µs),CPU Usage (in view) (ms),% CPU Usage"
			  : "New Process,Count,CPU Usage (in view) (ms),% CPU Usage");
	for (size_t i = 0; i < pass->usages.n; i++) {
		const struct usage *usage = &pass->usages.v[i];

		if (!usage->switches && !usage->cpu && !usage->ready)
			continue;
		native_cell_process(pass, i);
		native_cell_count(pass, usage->switches);
		if (has_ready)
			native_cell_us(pass, usage->ready);
		native_cell_ms(pass, usage->cpu);
		native_cell_real(pass, 100 * (double)usage->cpu / (double)span / pass->info->cpus,
				 2);
		native_row_end(pass);
	}
	native_recorded(pass, has_ready ? "cpu_time context_switches cpu_ready"
					: "cpu_time context_switches");
	native_note_unverified(pass, "cpu_ready", "ready-thread events");
}

static void table_processors(struct pass *pass, uint64_t span)
{
	native_table_begin(pass, "CPU_Busy_by_Processor.csv",
			   "Processor,Busy (ms),Utilization (%)");
	for (unsigned i = 0; i < pass->info->cpus; i++) {
		uint64_t busy = pass->cpu.processors[i].busy;

		native_cell_count(pass, i);
		native_cell_ms(pass, busy);
		native_cell_real(pass, 100 * (double)busy / (double)span, 6);
		native_row_end(pass);
	}
	native_recorded(pass, "cpu_util");
}

static void table_sampled(struct pass *pass)
{
	native_table_begin(pass, "CPU_Usage_(Sampled)_Utilization_by_Process,_Stack.csv",
			   "Process,Count,Weight (in view) (ms)");
	for (size_t i = 0; i < pass->usages.n; i++) {
		const struct usage *usage = &pass->usages.v[i];

		if (!usage->samples)
			continue;
		native_cell_process(pass, i);
		native_cell_count(pass, usage->samples);
		native_cell_real(pass, usage->sampled_ms, 6);
		native_row_end(pass);
	}
	native_recorded(pass, "cpu_sampled");
}

static void result_add_cpu(struct pass *pass, bool is_sampled)
{
	struct native_result *result = pass->result;
	size_t count = pass->model->processes.n;

	result->cpu_is_sampled = is_sampled;
	result->process_cpu_ms = arena_alloc(&result->arena, count + 1, sizeof(double));
	for (size_t i = 0; i < count; i++) {
		const struct usage *usage = &pass->usages.v[i];

		result->process_cpu_ms[i] = is_sampled
						    ? usage->sampled_ms
						    : etl_span_ms(pass->info, (double)usage->cpu);
	}
}

void native_cpu_tables(struct pass *pass)
{
	/* Rundowns make a trace longer than the stretch in which switches were recorded. */
	uint64_t span = pass_overlap(pass, pass->cpu.first_switch, pass->cpu.last_switch);

	if (span) {
		table_precise(pass, span);
		table_processors(pass, span);
	}
	if (pass_has(pass, ETL_SWITCH_BATCH))
		native_note_unverified(pass, "cpu_time context_switches cpu_util",
				       "compact context switches");
	if (pass_has(pass, ETL_SAMPLE))
		table_sampled(pass);
	if (span || pass_has(pass, ETL_SAMPLE))
		result_add_cpu(pass, !span);
}
