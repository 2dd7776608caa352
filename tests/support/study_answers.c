/* The figures that the pipe must arrive at, straight from the model. */
#include <stdlib.h>

#include "base/map.h"
#include "support/study_model.h"

#define MIB 1048576.0

/* Sums by "metric<TAB>entity". */
struct answers {
	struct map keys;
	VEC(double) sums;
};

static void add_escaped(struct strbuf *sb, const char *text)
{
	for (; *text; text++) {
		if (*text == '\n' || *text == '\\')
			strbuf_addc(sb, '\\');
		strbuf_addc(sb, *text == '\n' ? 'n' : *text);
	}
}

/* A figure of zero is left out: an entity that is absent counts the same. */
static void answer(struct answers *a, const char *metric, const char *entity, double value)
{
	if (!value)
		return;
	struct strbuf key = { 0 };
	strbuf_addf(&key, "%s\t", metric);
	add_escaped(&key, entity);
	size_t index = map_add(&a->keys, strbuf_span(&key));
	if (index == a->sums.n)
		*VEC_PUSH(a->sums) = 0;
	a->sums.v[index] += value;
	strbuf_release(&key);
}

static double pages_mib(int64_t pages)
{
	return (double)pages / STUDY_PAGES_PER_MIB;
}

static void answer_process(struct answers *a, const struct study_process *p)
{
	for (size_t i = 0; i < STUDY_CPUS; i++) {
		const struct study_thread *t = &p->threads[i];
		answer(a, "cpu_time", p->entity, t->cpu_us / 1e3);
		answer(a, "context_switches", p->entity, t->switches);
		answer(a, "cpu_ready", p->entity, t->ready_us * t->switches / 1e3);
		answer(a, "cpu_sampled", p->entity, study_samples(t) * STUDY_SAMPLE_US / 1e3);
	}
	for (size_t i = 0; i < COUNT_OF(p->io); i++) {
		const struct study_io *io = &p->io[i];
		int64_t service_us = io->count * io->service_us;
		int64_t queue_us = (io->count - 1) * io->queue_us;
		answer(a, "disk_service_time", p->entity, service_us / 1e3);
		answer(a, "disk_io_time", p->entity, (service_us + queue_us) / 1e3);
		answer(a, "disk_size", p->entity, io->count * io->bytes / MIB);
		answer(a, "disk_size_by_file", io->path, io->count * io->bytes / MIB);
	}
	answer(a, "hard_faults", p->entity, p->hard_faults);
	answer(a, "process_starts", p->entity, p->start_us > 0);
}

static void answer_general_process(struct answers *a, const struct study_process *p)
{
	answer(a, "ui_delay", p->entity, p->hang_ms);
	answer(a, "working_set", p->entity, pages_mib(p->working_set_pages));
	answer(a, "commit", p->entity, pages_mib(p->commit_pages));
	answer(a, "net_sent", p->entity, p->sent / MIB);
	answer(a, "net_received", p->entity, p->received / MIB);
	answer(a, "ram_private", p->entity, pages_mib(p->private_pages[LIST_ACTIVE]));
	answer(a, "gc_count", p->entity, p->gc_count);
	answer(a, "gc_pause", p->entity, p->gc_pause_us / 1e3);
}

static void answer_general(struct answers *a, const struct study_run *run)
{
	for (size_t i = 0; i < STUDY_DRIVERS; i++)
		answer(a, "dpc_isr_time", study_drivers[i].name,
		       run->dpcs[i].count * run->dpcs[i].each_us / 1e3);
	for (size_t i = 0; i < STUDY_DRIVERS; i++)
		answer(a, "dpc_isr_max", study_drivers[i].name,
		       run->dpcs[i].count ? run->dpcs[i].each_us / 1e3 : 0);
	answer(a, "system_commit", "", pages_mib(run->commit_pages));
	answer(a, "paged_pool", "", pages_mib(run->paged_pool_pages));
	answer(a, "nonpaged_pool", "", pages_mib(run->nonpaged_pool_pages));
	for (size_t list = 0; list < RMPW_LISTS; list++)
		answer(a, "ram_list", study_list_names[list],
		       pages_mib(study_list_pages(run, list)));
	for (size_t use = 0; use < STUDY_USES; use++)
		answer(a, "ram_use", study_uses[use].name, pages_mib(run->pages[use][LIST_ACTIVE]));
	for (size_t i = 0; i < run->processes.n && !run->options->traces; i++) {
		const struct study_process *p = &run->processes.v[i];
		/* The energy table has no PIDs to find services by. */
		answer(a, "energy", *p->services ? "svchost (unresolved)" : p->name, p->energy_mj);
	}
}

static void answer_boot(struct answers *a, const struct study_run *run)
{
	for (size_t i = 0; i < STUDY_PHASES; i++)
		answer(a, "boot_phases", study_phases[i].name, run->phase_us[i] / 1e3);
	for (size_t i = 0; i < run->services.n && !run->options->traces; i++)
		answer(a, "service_start", run->services.v[i].name,
		       run->services.v[i].init_us / 1e3);
}

static void answer_run(struct answers *a, const struct study_run *run)
{
	for (size_t i = 0; i < run->processes.n; i++) {
		const struct study_process *p = &run->processes.v[i];
		for (size_t k = 0; k < COUNT_OF(p->io) && run->options->traces; k++)
			answer(a, "disk_size_by_disk", "disk 0",
			       p->io[k].count * p->io[k].bytes / MIB);
		if (str_equal(p->name, "Registry") || str_equal(p->name, "cmd.exe"))
			continue; /* on the default ignore list */
		answer_process(a, p);
		if (!run->is_boot)
			answer_general_process(a, p);
	}
	for (size_t cpu = 0; cpu < STUDY_CPUS; cpu++)
		answer(a, "cpu_util", (char[]){ (char)('0' + cpu), 0 },
		       100.0 * study_busy_us(run, cpu) / run->duration_us);
	if (run->is_boot)
		answer_boot(a, run);
	else
		answer_general(a, run);
}

void study_add_answers(const struct study_run *run, struct strbuf *tsv)
{
	struct answers a = { 0 };
	answer_run(&a, run);
	for (size_t i = 0; i < a.sums.n; i++)
		strbuf_addf(tsv, "%s\t%s\t%s\t%s\t%.12g\n", run->trace_type, run->scenario,
			    run->name, a.keys.keys[i].p, a.sums.v[i]);
	map_release(&a.keys);
	free(a.sums.v);
}
