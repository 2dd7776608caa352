/* From facts to processes, their threads and their services. */
#include <stdlib.h>

#include "format/etl/model_index.h"

/* Records about one moment, from two sessions or two parts of the kernel, lie within this. */
#define SLACK_MS 10

static int64_t slack_of(const struct etl_facts *facts)
{
	return facts->info->frequency * SLACK_MS / 1000;
}

/* An id passes to a new holder when that starts or, if its start was missed, after the last
 * record of the holder before. */
static int64_t holder_from(const struct etl_facts *facts, const struct etl_fact *fact,
			   const struct etl_fact *previous)
{
	if (!previous || previous->id != fact->id)
		return fact->moment == ETL_STARTS ? fact->time - slack_of(facts) : ETL_BEFORE;
	return fact->moment != ETL_STARTS && previous->time < fact->time ? previous->time + 1
									 : fact->time;
}

/* A rundown can list something just before its start is logged, or just after its end. */
static bool fact_continues(const struct etl_fact *fact, int64_t start, int64_t end)
{
	if (fact->moment == ETL_STARTS)
		return start == ETL_BEFORE && end == ETL_AFTER;
	return fact->moment != ETL_ENDS || end == ETL_AFTER;
}

static void fact_apply(const struct etl_fact *fact, int64_t *start, int64_t *end)
{
	if (fact->moment == ETL_STARTS)
		*start = fact->time;
	if (fact->moment == ETL_ENDS)
		*end = fact->time;
}

static bool process_continues(const struct etl_process *process, const struct process_fact *fact,
			      const struct process_fact *previous)
{
	return previous->is.id == fact->is.id && previous->key == fact->key &&
	       (previous->name == fact->name || fact->is_provided) &&
	       fact_continues(&fact->is, process->start, process->end);
}

/* Rundowns list processes from the oldest on, which orders those whose start was not seen. A
 * process that no rundown lists comes last, as does the younger of equals. */
static bool is_older(const struct etl_process *a, const struct etl_process *b,
		     const struct etl_fact *first_facts)
{
	const struct etl_fact *of_a = &first_facts[a->index], *of_b = &first_facts[b->index];

	if (a->start != b->start)
		return a->start < b->start;
	if ((of_a->moment == ETL_ENDS) != (of_b->moment == ETL_ENDS))
		return of_b->moment == ETL_ENDS;
	if (of_a->time != of_b->time)
		return of_a->time < of_b->time;
	return of_a->serial < of_b->serial;
}

static void parents_find(struct etl_model *model, const struct etl_fact *first_facts)
{
	for (size_t i = 0; i < model->processes.n; i++) {
		struct etl_process *child = &model->processes.v[i];
		const struct etl_process *parent = etl_process_at(model, child->ppid, child->start);

		if (parent && parent->end >= child->start && is_older(parent, child, first_facts))
			child->parent = parent;
	}
}

static void build_processes(struct etl_model *model, struct etl_facts *facts)
{
	struct etl_fact *first_facts = mem_alloc(facts->processes.n, sizeof(*first_facts));
	struct etl_process *process = NULL;

	model->processes.n = 0;
	etl_index_release(&model->lookup->processes);
	FACTS_SORT(facts->processes);
	for (size_t i = 0; i < facts->processes.n; i++) {
		const struct process_fact *fact = &facts->processes.v[i];

		if (!process || !process_continues(process, fact, fact - 1)) {
			process = VEC_PUSH(model->processes);
			*process = (struct etl_process){
				.from = holder_from(facts, &fact->is, i ? &fact[-1].is : NULL),
				.index = model->processes.n - 1,
				.pid = (uint32_t)fact->is.id,
				.ppid = fact->ppid,
				.start = ETL_BEFORE,
				.end = ETL_AFTER,
				.name = fact->name,
				.command_line = "",
			};
			first_facts[process->index] = fact->is;
			etl_index_add(&model->lookup->processes, process->pid, process->index);
		}
		fact_apply(&fact->is, &process->start, &process->end);
		if (!*process->command_line)
			process->command_line = fact->command_line;
		model->has_opening_rundown |=
			fact->is.moment == ETL_EXISTS_AT_OPENING && !fact->is_provided;
	}
	parents_find(model, first_facts);
	free(first_facts);
}

static void build_threads(struct etl_model *model, struct etl_facts *facts)
{
	struct etl_thread *thread = NULL;

	model->threads.n = 0;
	etl_index_release(&model->lookup->threads);
	FACTS_SORT(facts->threads);
	for (size_t i = 0; i < facts->threads.n; i++) {
		const struct thread_fact *fact = &facts->threads.v[i];

		if (!thread || thread->tid != fact->is.id || thread->pid != fact->pid ||
		    !fact_continues(&fact->is, thread->start, thread->end)) {
			thread = VEC_PUSH(model->threads);
			*thread = (struct etl_thread){
				.from = holder_from(facts, &fact->is, i ? &fact[-1].is : NULL),
				.index = model->threads.n - 1,
				.tid = (uint32_t)fact->is.id,
				.pid = fact->pid,
				.process = etl_process_at(model, fact->pid, fact->is.time),
				.start = ETL_BEFORE,
				.end = ETL_AFTER,
				.name = "",
				.is_inferred = true,
			};
			/* Whatever had its id before its process started was another thread. */
			if (thread->process && thread->from < thread->process->from)
				thread->from = thread->process->from;
			etl_index_add(&model->lookup->threads, thread->tid, thread->index);
		}
		fact_apply(&fact->is, &thread->start, &thread->end);
		thread->is_inferred &= !fact->name;
		if (fact->name && *fact->name)
			thread->name = fact->name;
	}
}

/* The kernel logger and Kernel-Process log the same start a microsecond apart. */
static bool knows_process(const struct etl_model *model, const struct etl_facts *facts,
			  const struct etl_fact *fact)
{
	const struct etl_process *process =
		etl_process_at(model, (uint32_t)fact->id, fact->time + slack_of(facts));

	return process && process->end >= fact->time - slack_of(facts);
}

static void provided_processes_add(struct etl_model *model, struct etl_facts *facts)
{
	size_t before = facts->processes.n;

	for (size_t i = 0; i < facts->provided_processes.n; i++)
		if (!knows_process(model, facts, &facts->provided_processes.v[i].is))
			*VEC_PUSH(facts->processes) = facts->provided_processes.v[i];
	if (facts->processes.n > before)
		build_processes(model, facts);
}

/* A process that has threads but no record gets a place, without a name. */
static void nameless_processes_add(struct etl_model *model, struct etl_facts *facts)
{
	struct intmap pids = { 0 };
	const struct etl_process *holder = NULL; /* mostly that of the fact before */

	for (size_t i = 0; i < facts->threads.n; i++) {
		const struct thread_fact *thread = &facts->threads.v[i];
		size_t known = pids.n;

		if (!holder || holder->pid != thread->pid || holder->from > thread->is.time)
			holder = etl_process_at(model, thread->pid, thread->is.time);
		if (!holder && intmap_add(&pids, thread->pid) == known)
			*VEC_PUSH(facts->processes) =
				(struct process_fact){ { thread->pid, ETL_BEFORE, 0,
							 ETL_EXISTS_AT_CLOSING },
						       .ppid = ETL_NO_ID,
						       .name = thread->pid ? "" : "Idle",
						       .command_line = "" };
	}
	if (pids.n)
		build_processes(model, facts);
	intmap_release(&pids);
}

/* Says whether some thread that has no record was seen in a stack. */
static bool sighted_threads_add(const struct etl_model *model, struct etl_facts *facts)
{
	size_t before = facts->threads.n;

	for (size_t i = 0; i < facts->sightings.n; i++) {
		const struct thread_fact *seen = &facts->sightings.v[i];
		const struct etl_thread *thread =
			etl_thread_at(model, (uint32_t)seen->is.id, seen->is.time);

		if (seen->pid != ETL_NO_ID && seen->is.id != ETL_NO_ID &&
		    (!thread || (thread->pid != seen->pid && thread->end < seen->is.time)))
			*VEC_PUSH(facts->threads) = *seen;
	}
	return facts->threads.n > before;
}

static void threads_rename(struct etl_model *model, struct etl_facts *facts)
{
	FACTS_SORT(facts->thread_names);
	for (size_t i = 0; i < facts->thread_names.n; i++) {
		const struct thread_fact *fact = &facts->thread_names.v[i];
		const struct etl_thread *thread =
			etl_thread_at(model, (uint32_t)fact->is.id, fact->is.time);

		if (thread && thread->pid == fact->pid && *fact->name)
			model->threads.v[thread->index].name = fact->name;
	}
}

static int service_compare(const void *left, const void *right)
{
	const struct service_fact *a = left, *b = right;

	if (a->pid != b->pid)
		return ORDER_OF(a->pid, b->pid);
	if (a->name != b->name)
		return strcmp(a->name, b->name);
	return ORDER_OF(a->time, b->time);
}

static void build_services(struct etl_model *model, struct etl_facts *facts)
{
	VEC_SORT(facts->services, service_compare);
	for (size_t i = 0; i < facts->services.n; i++) {
		const struct service_fact *fact = &facts->services.v[i];
		const struct etl_process *host = etl_process_at(model, fact->pid, fact->time);

		if (!fact->pid || !host)
			continue;

		struct strlist *names = &model->processes.v[host->index].services;

		if (!names->n || strcmp(names->v[names->n - 1], fact->name) != 0)
			strlist_add(names, fact->name);
	}
	model->lists_services = facts->services.n > 0;
}

void etl_build_processes(struct etl_model *model, struct etl_facts *facts)
{
	build_processes(model, facts);
	provided_processes_add(model, facts);
	for (size_t i = 0, logged = facts->threads.n; !logged && i < facts->provided_threads.n; i++)
		*VEC_PUSH(facts->threads) = facts->provided_threads.v[i];
	nameless_processes_add(model, facts);
	build_threads(model, facts);
	if (sighted_threads_add(model, facts)) {
		nameless_processes_add(model, facts);
		build_threads(model, facts);
	}
	threads_rename(model, facts);
	build_services(model, facts);
}
