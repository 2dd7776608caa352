#include "support/study_model.h"

#include <stdlib.h>

#include "base/map.h"
#include "support/rng.h"

#define GENERAL_US 60000000
#define BOOT_TAIL_US 2000000 /* recorded after the last phase */
#define REMOVED_FROM 0.5     /* the tuning from which programs are removed */
#define BOOT_CPU_FACTOR 4    /* keeps the machine from idling too early */
#define IDLE_SLOT_US 100000  /* the steps in which idleness is judged */
#define BURST_US 12000
#define IO_BYTES (256 * 1024)
#define SYSTEM_PID 4

const struct study_reading study_readings[STUDY_READINGS] = {
	{ 30000000, 90 },
	{ 40000000, 100 },
	{ 50000000, 95 },
};

struct maker {
	struct study_run *run;
	const struct study_scenario *scenario;
	struct rng rng;
	uint32_t last_id, logon;
	double snapshot_scale;
};

static const char *keep(struct maker *m, char *text)
{
	const char *copy = arena_strdup(&m->run->arena, text);
	free(text);
	return copy;
}

static double vary(struct maker *m, double amount, double noise)
{
	double factor = 1 + noise * rng_normal(&m->rng);
	return amount * (factor < 0.2 ? 0.2 : factor);
}

static double tuned_factor(const struct maker *m, double tuned)
{
	return tuned ? 1 + (tuned - 1) * m->scenario->tuning : 1;
}

static double draw_cost(struct maker *m, const struct study_cost *cost)
{
	return vary(m, cost->amount * tuned_factor(m, cost->tuned), cost->noise);
}

/* Windows takes process and thread ids from one pool of multiples of four. */
static uint32_t next_id(struct maker *m)
{
	return m->last_id += 4 * (1 + rng_below(&m->rng, 12));
}

static bool program_runs(const struct maker *m, const struct study_program *program)
{
	if (program->traits & (m->scenario->merged_hosts ? TRAIT_SPLIT : TRAIT_MERGED))
		return false;
	if (m->run->is_boot && program->traits & TRAIT_APP)
		return false;
	return program->tuned || m->scenario->tuning < REMOVED_FROM;
}

uint32_t study_find_pid(const struct study_run *run, const char *name)
{
	for (size_t i = 0; i < run->processes.n; i++)
		if (str_equal(run->processes.v[i].program->name, name))
			return run->processes.v[i].pid;
	return SYSTEM_PID;
}

static void name_host(struct maker *m, struct study_process *p)
{
	struct strlist services = { 0 };
	strlist_split(&services, p->program->name + 1, ",");
	p->name = "svchost.exe";
	p->path = "C:\\Windows\\System32\\svchost.exe";
	p->entity = keep(m, str_format("svchost (%s)", keep(m, strlist_join(&services, ", "))));
	p->services = p->program->name + 1;
	if (p->program->traits & TRAIT_PER_USER)
		p->services = keep(m, str_format("%s_%x", p->services, (unsigned)m->logon));
	p->command_line =
		keep(m, str_format("%s -k netsvcs -p%s%s", p->path, services.n == 1 ? " -s " : "",
				   services.n == 1 ? services.v[0] : ""));
	p->parent_pid = study_find_pid(m->run, "services.exe");
	for (size_t i = 0; i < services.n && m->run->is_boot; i++) {
		const char *name = arena_strdup(&m->run->arena, services.v[i]);
		double usual_us = 15000 + (double)(hash_bytes(name, strlen(name), 0) % 400000);
		int64_t init_us = (int64_t)vary(m, usual_us, .12);
		*VEC_PUSH(m->run->services) = (struct study_service){ name, init_us };
	}
	strlist_release(&services);
}

static void name_program(struct maker *m, struct study_process *p)
{
	/* Busy enough to be in every chart. */
	static const char *const renamed[STUDY_ODD_NAMES] = {
		"MsMpEng.exe",	"msedgewebview2.exe", "SearchHost.exe",
		"WmiPrvSE.exe", "OneDrive.exe",	      "SearchIndexer.exe",
	};
	const char *const *odd_names = m->run->options->odd_names;
	p->name = p->program->name;
	p->path = keep(m, str_format("C:\\Windows\\System32\\%s", p->name));
	for (size_t i = 0; odd_names && i < STUDY_ODD_NAMES; i++)
		if (str_equal(p->program->name, renamed[i]))
			p->name = keep(m, str_format("%s.exe", odd_names[i]));
	p->entity = p->name;
	p->services = "";
	p->command_line = keep(m, str_format("\"%s\"", p->path));
	if (p->program->phase == PHASE_PRE_SESSION)
		p->command_line = "";
	bool is_late = p->program->phase > PHASE_WINLOGON;
	p->parent_pid = study_find_pid(m->run, is_late ? "explorer.exe" : "smss.exe");
}

/* The first program of a boot phase starts with it, and the others follow at short intervals. */
static int64_t start_time(struct maker *m, const struct study_program *program)
{
	const struct study_run *run = m->run;
	if (!run->is_boot)
		return program->traits & TRAIT_TRANSIENT ? 1000000 + rng_below(&m->rng, 20000000)
							 : 0;
	if (program->phase == PHASE_PRE_SESSION)
		return 0;
	int64_t start_us = study_phase_start_us(run, program->phase);
	for (size_t i = 0; i < run->processes.n; i++)
		if (run->processes.v[i].program->phase == program->phase)
			start_us += 60000;
	return start_us;
}

static void draw_cpu(struct maker *m, struct study_process *p, double cpu_ms)
{
	for (size_t i = 0; i < STUDY_CPUS; i++) {
		struct study_thread *thread = &p->threads[i];
		thread->tid = next_id(m);
		thread->cpu_us = 100 + (int64_t)vary(m, cpu_ms * 1000 / STUDY_CPUS, .02);
		thread->switches = 1 + (int64_t)vary(m, (double)thread->cpu_us / BURST_US, .05);
		thread->ready_us = (int64_t)vary(m, 45, .2);
	}
	p->energy_mj = (int64_t)vary(m, (double)study_cpu_us(p) / 250, .03);
}

static void draw_io(struct maker *m, struct study_io *io, const char *path, double mib)
{
	io->path = path;
	io->count = mib ? 1 + (int64_t)(mib * (1 << 20) / IO_BYTES) : 0;
	if (!io->count)
		return;
	io->bytes = (1 + (int64_t)(mib * STUDY_PAGES_PER_MIB) / io->count) * STUDY_PAGE;
	io->service_us = 80 + (int64_t)vary(m, (double)io->bytes / 500, .04);
	io->queue_us = (int64_t)vary(m, (double)io->service_us / 4, .2);
}

static void draw_memory(struct maker *m, struct study_process *p, double mib)
{
	double pages = mib * STUDY_PAGES_PER_MIB;
	p->commit_pages = (int64_t)(pages * 1.3) + 64;
	p->working_set_pages = (int64_t)vary(m, pages * 1.4 + 1500, .02);
	p->private_pages[LIST_ACTIVE] = 1 + (int64_t)(pages * m->snapshot_scale);
	p->private_pages[LIST_STANDBY] = (int64_t)vary(m, pages * m->snapshot_scale / 16, .2);
	p->private_pages[LIST_MODIFIED] = (int64_t)vary(m, pages * m->snapshot_scale / 24, .2);
}

static void draw_costs(struct maker *m, struct study_process *p)
{
	const struct study_program *program = p->program;
	double noise = program->noise;
	double share = tuned_factor(m, program->tuned) / program->instances;
	/* A regression costs processor time only. */
	double saving = program->tuned > 1 ? 1.0 / program->instances : share;
	double boot_cpu = m->run->is_boot ? BOOT_CPU_FACTOR : 1;
	double disk_mib = m->run->is_boot ? 1.5 * program->disk_mib + 1 : program->disk_mib;

	draw_cpu(m, p, vary(m, program->cpu_ms * share * boot_cpu, noise));
	disk_mib = vary(m, disk_mib * saving, noise);
	draw_io(m, &p->io[0], program->file ? program->file : p->path, disk_mib * .85);
	draw_io(m, &p->io[1], "C:\\$Mft", disk_mib * .15);
	p->io[1].write = true;
	p->hard_faults = (int64_t)vary(m, disk_mib * 3, .1);
	draw_memory(m, p, vary(m, program->private_mib * saving, noise / 3));
	if (m->run->is_boot)
		return;
	p->received = (int64_t)vary(m, program->net_kib * 1024 * saving, 2 * noise);
	p->sent = (int64_t)vary(m, (double)p->received / 7, .1);
	if (program->traits & TRAIT_WINDOW)
		p->hang_ms = 200 + (int64_t)vary(m, program->cpu_ms * saving / 2, .3);
	if (program->traits & TRAIT_DOTNET) {
		p->gc_count = 1 + (int64_t)vary(m, program->cpu_ms / 12, .1);
		p->gc_pause_us = (int64_t)vary(m, 1800, .15) * p->gc_count;
	}
}

static void add_process(struct maker *m, const struct study_program *program)
{
	struct study_process p = { .program = program };
	p.pid = m->run->processes.n ? next_id(m) : SYSTEM_PID;
	p.start_us = start_time(m, program);
	if (program->name[0] == '+')
		name_host(m, &p);
	else
		name_program(m, &p);
	if (p.pid == SYSTEM_PID)
		p.parent_pid = 0;
	draw_costs(m, &p);
	*VEC_PUSH(m->run->processes) = p;
}

static void draw_timing(struct maker *m)
{
	struct study_run *run = m->run;
	run->duration_us = run->is_boot ? BOOT_TAIL_US : GENERAL_US;
	for (size_t i = 0; i < STUDY_PHASES && run->is_boot; i++) {
		run->phase_us[i] = (int64_t)draw_cost(m, &study_phases[i]) * 1000;
		if (i == PHASE_POST_BOOT)
			run->phase_us[i] -= run->phase_us[i] % IDLE_SLOT_US;
		run->duration_us += run->phase_us[i];
	}
	for (size_t i = 0; i < STUDY_DRIVERS && !run->is_boot; i++) {
		run->dpcs[i].each_us = (int64_t)vary(m, 400, .03);
		run->dpcs[i].count =
			(int64_t)(draw_cost(m, &study_drivers[i]) * 1000) / run->dpcs[i].each_us;
	}
}

static void draw_system_memory(struct maker *m)
{
	struct study_run *run = m->run;
	double scale = STUDY_PAGES_PER_MIB * m->snapshot_scale;
	for (size_t use = 0; use < STUDY_USES; use++) {
		double mib = draw_cost(m, &study_uses[use]);
		run->pages[use][LIST_ACTIVE] = (int64_t)(mib * scale);
		if (use == USE_PAGED_POOL)
			run->paged_pool_pages = (int64_t)(mib * STUDY_PAGES_PER_MIB);
		if (use == USE_NONPAGED_POOL)
			run->nonpaged_pool_pages = (int64_t)(mib * STUDY_PAGES_PER_MIB);
	}
	run->commit_pages = 2 * (run->paged_pool_pages + run->nonpaged_pool_pages);
	for (size_t i = 0; i < run->processes.n; i++) {
		run->commit_pages += run->processes.v[i].commit_pages;
		for (size_t list = 0; list < RMPW_LISTS; list++)
			run->pages[USE_PRIVATE][list] += run->processes.v[i].private_pages[list];
	}
	run->pages[USE_MAPPED_FILE][LIST_STANDBY] = (int64_t)vary(m, 820 * scale, .05);
	run->pages[USE_METAFILE][LIST_STANDBY] = (int64_t)vary(m, 60 * scale, .1);
	run->pages[USE_METAFILE][LIST_MODIFIED_NO_WRITE] = 1 + (int64_t)vary(m, 2 * scale, .2);
	run->pages[USE_MAPPED_FILE][LIST_TRANSITION] = 1 + rng_below(&m->rng, 3);

	int64_t unused = (int64_t)(STUDY_MEMORY_MIB * scale);
	for (size_t list = 0; list < RMPW_LISTS; list++)
		unused -= study_list_pages(run, list);
	run->pages[USE_UNUSED][LIST_FREE] = (int64_t)vary(m, (double)unused / 4, .2);
	run->pages[USE_UNUSED][LIST_ZEROED] = unused - run->pages[USE_UNUSED][LIST_FREE];
}

void study_run_make(struct study_run *run, const struct study_options *options, bool is_boot,
		    size_t scenario, size_t number)
{
	struct rng mixer = { (uint64_t)options->seed << 32 | number << 8 | scenario << 1 |
			     is_boot };
	*run = (struct study_run){
		.options = options,
		.is_boot = is_boot,
		.trace_type = is_boot ? "Boot" : "General",
		.scenario = study_scenarios[scenario].name,
		.seed = rng_next(&mixer),
	};
	struct maker m = { run, &study_scenarios[scenario], { run->seed }, SYSTEM_PID, 0, 1 };
	run->name = keep(&m, str_format("Run%u", (unsigned)number + 1));
	m.logon = 0x20000 + rng_below(&m.rng, 0x70000);
	if (options->traces)
		m.snapshot_scale = (double)options->snapshot_mib / STUDY_MEMORY_MIB;

	draw_timing(&m);
	for (size_t i = 0; i < study_program_count; i++)
		for (int n = 0; n < study_programs[i].instances; n++)
			if (program_runs(&m, &study_programs[i]))
				add_process(&m, &study_programs[i]);
	draw_system_memory(&m);
}

void study_run_release(struct study_run *run)
{
	free(run->processes.v);
	free(run->services.v);
	arena_release(&run->arena);
}

int64_t study_phase_start_us(const struct study_run *run, enum study_phase phase)
{
	int64_t sum = 0;
	for (size_t earlier = 0; earlier < phase; earlier++)
		sum += run->phase_us[earlier];
	return sum;
}

int64_t study_cpu_us(const struct study_process *process)
{
	int64_t sum = 0;
	for (size_t i = 0; i < STUDY_CPUS; i++)
		sum += process->threads[i].cpu_us;
	return sum;
}

int64_t study_samples(const struct study_thread *thread)
{
	return (thread->cpu_us + STUDY_SAMPLE_US / 2) / STUDY_SAMPLE_US;
}

int64_t study_busy_us(const struct study_run *run, size_t cpu)
{
	int64_t sum = 0;
	for (size_t i = 0; i < run->processes.n; i++)
		sum += run->processes.v[i].threads[cpu].cpu_us;
	return sum;
}

int64_t study_list_pages(const struct study_run *run, enum rmpw_list list)
{
	int64_t sum = 0;
	for (size_t use = 0; use < STUDY_USES; use++)
		sum += run->pages[use][list];
	return sum;
}
