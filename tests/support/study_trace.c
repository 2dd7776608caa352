/* A run as a trace: the model's sums, spread over time as events. */
#include <stdlib.h>

#include "base/map.h"
#include "support/etl_writer.h"
#include "support/rng.h"
#include "support/study_model.h"

#define TICKS(us) ((int64_t)(us)*10)
#define AT(cpu, us) ETLW_AT(cpu, TICKS(us))
#define MARGIN_US 50000	 /* nothing happens this close to a start or an end */
#define IDLE_US 10000000 /* Post Boot ends after so much idle time */
#define IMAGE_SIZE UINT64_C(0x1000000)
#define USER_BASE UINT64_C(0x7FF600000000)
#define KERNEL_DRIVER 1 /* ntoskrnl.exe, in study_drivers */
#define MAX_FRAMES 12
#define DPC_SLOT_US 20000

enum module { MODULE_PROGRAM, MODULE_NTDLL, MODULE_KERNEL32, MODULE_FIRST_LIBRARY, MODULES = 6 };

static const char *const libraries[MODULES] = {
	NULL, "ntdll.dll", "kernel32.dll", "KernelBase.dll", "combase.dll", "rpcrt4.dll",
};

struct tracer {
	const struct study_run *run;
	struct etlw *w;
	struct rng rng;
	struct map files;
	int64_t busy_until_us;
};

/* Some work of a process that wants to start at a time, and waits for its turn. */
struct turn {
	int64_t wanted_us;
	const struct study_process *process;
	int64_t part;
};

struct turns {
	VEC(struct turn) all;
};

static int turn_compare(const void *left, const void *right)
{
	const struct turn *a = left, *b = right;
	if (a->wanted_us != b->wanted_us)
		return a->wanted_us < b->wanted_us ? -1 : 1;
	if (a->process != b->process)
		return a->process < b->process ? -1 : 1;
	return (a->part > b->part) - (a->part < b->part);
}

/* A moment in one of some equal parts of a process's busy time. */
static int64_t moment(struct tracer *t, const struct study_process *p, int64_t part, int64_t parts)
{
	int64_t first_us = p->start_us + MARGIN_US;
	double span_us = (double)(t->busy_until_us - first_us);
	return first_us + (int64_t)(span_us * (part + rng_unit(&t->rng)) / parts);
}

static void turns_add(struct turns *turns, struct tracer *t, const struct study_process *p,
		      int64_t parts)
{
	for (int64_t part = 0; part < parts; part++)
		*VEC_PUSH(turns->all) = (struct turn){ moment(t, p, part, parts), p, part };
}

static char *device_path(const char *path)
{
	return str_format("\\Device\\HarddiskVolume3%s", path + strlen("C:"));
}

static uint64_t file_key(struct tracer *t, const char *path)
{
	size_t known = t->files.n, number = map_add(&t->files, span_of(path));
	uint64_t key = ETLW_KERNEL_BASE + IMAGE_SIZE * STUDY_DRIVERS + 0x100 * number;
	if (number == known) {
		char *name = device_path(path);
		etlw_file(t->w, key, name, ETLW_AFTER);
		free(name);
	}
	return key;
}

static void put_image(struct tracer *t, uint32_t pid, uint64_t base, const char *name,
		      int64_t start)
{
	char *dos_path =
		str_format("%s%s", str_starts(name, "C:") ? "" : "C:\\Windows\\System32\\", name);
	char *path = device_path(dos_path);
	etlw_image(t->w, &(struct etlw_image){ .pid = pid,
					       .base = base,
					       .size = IMAGE_SIZE,
					       .path = path,
					       .start = start,
					       .end = ETLW_AFTER });
	free(path);
	free(dos_path);
}

static bool has_user_mode(const struct study_process *p)
{
	return p->program->phase != PHASE_PRE_SESSION;
}

static void put_process(struct tracer *t, const struct study_process *p)
{
	int64_t start = p->start_us ? TICKS(p->start_us) : ETLW_BEFORE;
	struct strlist services = { 0 };

	etlw_process(t->w, &(struct etlw_process){ p->pid, p->parent_pid, p->name, p->command_line,
						   start, ETLW_AFTER });
	for (size_t i = 0; i < STUDY_CPUS; i++)
		etlw_thread(t->w, p->pid, p->threads[i].tid, start, ETLW_AFTER);
	for (size_t m = 0; m < MODULES && has_user_mode(p); m++)
		put_image(t, p->pid, USER_BASE + m * IMAGE_SIZE, m ? libraries[m] : p->path, start);
	strlist_split(&services, p->services, ",");
	for (size_t i = 0; i < services.n; i++)
		etlw_service(t->w, p->pid, services.v[i]);
	strlist_release(&services);
}

/* A walk down a call tree that is the same in every run of a program. Returns where in frames the
 * stack begins. */
static size_t draw_stack(struct tracer *t, const struct study_process *p, uint64_t *frames)
{
	struct rng tree = { hash_bytes(p->program->name, strlen(p->program->name), 0) };
	size_t top = MAX_FRAMES;
	bool in_kernel = !has_user_mode(p);

	if (!in_kernel) {
		frames[--top] = USER_BASE + MODULE_NTDLL * IMAGE_SIZE + 0x5AF38;
		frames[--top] = USER_BASE + MODULE_KERNEL32 * IMAGE_SIZE + 0x1259D;
	}
	for (size_t depth = 0; top && (depth < 2 || rng_below(&t->rng, 5)); depth++) {
		tree.state += rng_below(&t->rng, 4) ? 0 : 1 + rng_below(&t->rng, 2);
		uint64_t offset = 0x1000 + 16 * rng_below(&tree, 0x4000);
		uint64_t module =
			depth < 2 ? MODULE_PROGRAM : MODULE_FIRST_LIBRARY + rng_below(&tree, 3);
		in_kernel |= depth > 2 && !rng_below(&tree, 3);
		frames[--top] = offset + (in_kernel ? ETLW_KERNEL_BASE + KERNEL_DRIVER * IMAGE_SIZE
						    : USER_BASE + module * IMAGE_SIZE);
	}
	return top;
}

/* One of a thread's equal shares of its time and its samples. Returns when it ends. */
static int64_t put_burst(struct tracer *t, unsigned cpu, const struct turn *turn, int64_t ready_us)
{
	const struct study_thread *thread = &turn->process->threads[cpu];
	int64_t n = thread->switches, part = turn->part, all_samples = study_samples(thread);
	int64_t length_us = thread->cpu_us * (part + 1) / n - thread->cpu_us * part / n;
	int64_t samples = all_samples * (part + 1) / n - all_samples * part / n;
	int64_t start_us = ready_us + thread->ready_us;

	etlw_ready(t->w, AT(cpu, ready_us), thread->tid);
	etlw_switch(t->w, AT(cpu, start_us), 0, thread->tid, ETLW_PREEMPTED);
	for (int64_t i = 1; i <= samples; i++) {
		uint64_t frames[MAX_FRAMES];
		size_t top = draw_stack(t, turn->process, frames);
		etlw_sample(t->w, AT(cpu, start_us + length_us * i / (samples + 1)),
			    turn->process->pid, thread->tid, frames + top, MAX_FRAMES - top);
	}
	etlw_switch(t->w, AT(cpu, start_us + length_us), thread->tid, 0, ETLW_WAITING);
	return start_us + length_us;
}

static void put_processor(struct tracer *t, unsigned cpu)
{
	const struct study_run *run = t->run;
	struct turns turns = { 0 };
	int64_t free_us = 0;

	for (size_t i = 0; i < run->processes.n; i++)
		turns_add(&turns, t, &run->processes.v[i],
			  run->processes.v[i].threads[cpu].switches);
	VEC_SORT(turns.all, turn_compare);
	etlw_switch(t->w, AT(cpu, 0), 0, 0, ETLW_PREEMPTED);
	for (const struct turn *turn = turns.all.v; turn < turns.all.v + turns.all.n; turn++)
		free_us = 1 + put_burst(t, cpu, turn,
					turn->wanted_us > free_us ? turn->wanted_us : free_us);
	etlw_switch(t->w, AT(cpu, run->duration_us), 0, 0, ETLW_PREEMPTED);
	free(turns.all.v);
}

static void put_disk(struct tracer *t)
{
	struct turns turns = { 0 };
	int64_t now_us = 0;

	for (size_t i = 0; i < t->run->processes.n; i++)
		turns_add(&turns, t, &t->run->processes.v[i], COUNT_OF(t->run->processes.v[i].io));
	VEC_SORT(turns.all, turn_compare);
	for (const struct turn *turn = turns.all.v; turn < turns.all.v + turns.all.n; turn++) {
		const struct study_io *io = &turn->process->io[turn->part];
		now_us = turn->wanted_us > now_us ? turn->wanted_us : now_us + 1;
		for (int64_t n = 0; n < io->count; n++) {
			now_us += io->service_us;
			etlw_disk(
				t->w, AT(0, now_us),
				&(struct etlw_io){
					.tid = turn->process->threads[0].tid,
					.bytes = io->bytes,
					.file_key = file_key(t, io->path),
					.duration = TICKS(io->service_us + (n ? io->queue_us : 0)),
					.is_write = io->write,
				});
		}
	}
	free(turns.all.v);
}

static void put_process_events(struct tracer *t, const struct study_process *p)
{
	uint32_t tid = p->threads[0].tid;

	for (int64_t n = 0; n < p->hard_faults; n++) {
		struct etlw_io fault = { tid,	     0,	   STUDY_PAGE, file_key(t, p->io[0].path),
					 TICKS(150), false };
		etlw_hard_fault(t->w, AT(1, moment(t, p, n, p->hard_faults)), &fault);
	}
	if (p->received) {
		etlw_send(t->w, AT(2, moment(t, p, 0, 2)), p->pid, p->sent);
		etlw_receive(t->w, AT(2, moment(t, p, 1, 2)), p->pid, p->received);
	}
	if (p->hang_ms)
		etlw_ui_delay(t->w, AT(3, moment(t, p, 1, 2)), p->pid, tid, p->hang_ms);
	for (int64_t n = 0; n < p->gc_count; n++)
		etlw_gc(t->w, AT(3, moment(t, p, 2 * n, 2 * p->gc_count)), p->pid, 0,
			TICKS(p->gc_pause_us / p->gc_count));
}

static void put_dpcs(struct tracer *t)
{
	int64_t slot = 0;
	for (size_t i = 0; i < STUDY_DRIVERS; i++)
		for (int64_t n = 0; n < t->run->dpcs[i].count; n++, slot++)
			etlw_dpc(t->w, AT(slot % STUDY_CPUS, MARGIN_US + slot * DPC_SLOT_US),
				 ETLW_KERNEL_BASE + i * IMAGE_SIZE + 0x2000,
				 TICKS(t->run->dpcs[i].each_us));
}

static void put_memory(struct tracer *t, int64_t time_us, int percent)
{
	const struct study_run *run = t->run;
	struct etlw_working_set *sets = mem_alloc(run->processes.n, sizeof *sets);

	for (size_t i = 0; i < run->processes.n; i++) {
		const struct study_process *p = &run->processes.v[i];
		sets[i] = (struct etlw_working_set){ p->pid, p->working_set_pages * percent / 100,
						     p->commit_pages * percent / 100 };
	}
	etlw_working_sets(t->w, AT(0, time_us), sets, run->processes.n);
	etlw_memory(
		t->w, AT(0, time_us),
		&(struct etlw_memory){ .paged_pool = run->paged_pool_pages * percent / 100,
				       .nonpaged_pool = run->nonpaged_pool_pages * percent / 100,
				       .commit = run->commit_pages * percent / 100 });
	free(sets);
}

static void put_events(struct tracer *t)
{
	const struct study_run *run = t->run;

	etlw_sample_interval(t->w, 0, STUDY_SAMPLE_US / 1e3);
	for (size_t i = 0; i < STUDY_DRIVERS; i++)
		put_image(t, 0, ETLW_KERNEL_BASE + i * IMAGE_SIZE, study_drivers[i].name,
			  ETLW_BEFORE);
	for (size_t i = 0; i < run->processes.n; i++) {
		put_process(t, &run->processes.v[i]);
		put_process_events(t, &run->processes.v[i]);
	}
	for (unsigned cpu = 0; cpu < STUDY_CPUS; cpu++)
		put_processor(t, cpu);
	put_disk(t);
	if (run->is_boot) {
		etlw_desktop_ready(t->w, AT(0, study_phase_start_us(run, PHASE_POST_BOOT)),
				   study_find_pid(run, "explorer.exe"));
		return;
	}
	put_dpcs(t);
	for (size_t i = 0; i < STUDY_READINGS; i++)
		put_memory(t, study_readings[i].time_us, study_readings[i].percent);
}

void study_write_trace(const struct study_run *run, const char *path)
{
	struct etlw_options options = {
		.duration = TICKS(run->duration_us),
		.cpus = STUDY_CPUS,
		.memory_mib = STUDY_MEMORY_MIB,
		.enabled = ETLW_DISK | ETLW_HARD_FAULTS | (run->is_boot ? 0 : ETLW_NETWORK),
	};
	struct tracer t = { .run = run, .w = etlw_open(path, &options), .rng = { ~run->seed } };

	t.busy_until_us = run->is_boot
				  ? study_phase_start_us(run, STUDY_PHASES) - IDLE_US - MARGIN_US
				  : run->duration_us - 1000000;
	put_events(&t);
	etlw_close(t.w);
	map_release(&t.files);
}
