#include "trace/stacks/process_filter.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/num.h"
#include "base/words.h"
#include "study/services/service_name.h"

/* Commas inside brackets belong to a name such as `svchost (A, B)`. */
void process_filter_add_names(struct process_filter *filter, const char *list)
{
	const char *start = list;
	size_t depth = 0;

	for (const char *p = list;; p++) {
		depth += *p == '(';
		depth -= *p == ')' && depth;
		if (*p && (*p != ',' || depth))
			continue;

		struct span name = span_trim((struct span){ start, (size_t)(p - start) });
		if (name.len)
			strlist_take(&filter->names, mem_strndup(name.p, name.len));
		if (!*p)
			return;
		start = p + 1;
	}
}

static struct words pid_label(uint32_t pid)
{
	return words_format("pid %" PRIu32, pid);
}

static struct words tid_label(uint32_t tid)
{
	return words_format("thread %" PRIu32, tid);
}

static bool ids_add(struct strlist *labels, const char *list, struct words (*label)(uint32_t))
{
	struct strlist words = { 0 };
	int64_t id;

	strlist_split(&words, list, ",");
	bool valid = words.n > 0;
	for (size_t i = 0; i < words.n && valid; i++) {
		valid = num_parse_int(span_of(words.v[i]), &id) && id >= 0 && id <= UINT32_MAX;
		if (valid)
			strlist_add(labels, label((uint32_t)id).text);
	}
	strlist_release(&words);
	return valid;
}

int process_filter_add_pids(struct process_filter *filter, const char *list, struct err *err)
{
	return ids_add(&filter->pids, list, pid_label)
		       ? 0
		       : err_set(err, "'%s' is not a list of process ids", list);
}

int process_filter_add_tids(struct process_filter *filter, const char *list, struct err *err)
{
	return ids_add(&filter->tids, list, tid_label)
		       ? 0
		       : err_set(err, "'%s' is not a list of thread ids", list);
}

void process_filter_release(struct process_filter *filter)
{
	strlist_release(&filter->names);
	strlist_release(&filter->found);
	strlist_release(&filter->pids);
	strlist_release(&filter->tids);
}

const char *process_name_of(const struct etl_thread *thread)
{
	return thread && *thread->process->name ? thread->process->name : "Unknown";
}

static bool hosts_services(const struct etl_thread *thread)
{
	return thread && !str_compare_nocase(thread->process->name, SERVICE_HOST);
}

/* A host that ended early is missing from the trace's list of services. */
static void services_list_recorded(struct strlist *services, const struct etl_process *process)
{
	for (size_t i = 0; i < process->services.n && i < PROCESS_MAX_SERVICES; i++)
		strlist_add(services, process->services.v[i]);
	if (!process->services.n)
		service_option_add(services, process->command_line);
}

static void services_list(struct strlist *services, const struct etl_process *process)
{
	struct strlist recorded = { 0 };

	services_list_recorded(&recorded, process);
	for (size_t i = 0; i < recorded.n; i++)
		service_list_add(services, recorded.v[i]);
	strlist_release(&recorded);
}

char *process_entity_of(const struct etl_thread *thread)
{
	struct strlist services = { 0 };

	if (thread && !*thread->process->name)
		return mem_strdup(pid_label(thread->pid).text);
	if (!hosts_services(thread))
		return mem_strdup(process_name_of(thread));
	services_list(&services, thread->process);

	char *group = services.n ? NULL : service_group_of(thread->process->command_line);
	char *entity = group ? service_group_name(group) : service_host_name(&services);
	free(group);
	strlist_release(&services);
	return entity;
}

/* Everything that a user might call the thread's process. */
static void aliases_list(struct strlist *aliases, const struct etl_thread *thread)
{
	const char *name = process_name_of(thread);

	if (hosts_services(thread)) {
		services_list(aliases, thread->process);
		services_list_recorded(aliases, thread->process);
	}
	strlist_take(aliases, process_entity_of(thread));
	strlist_add(aliases, name);
	if (str_ends_nocase(name, ".exe"))
		strlist_take(aliases, mem_strndup(name, strlen(name) - strlen(".exe")));
	else
		strlist_take(aliases, str_format("%s.exe", name));
	if (thread)
		strlist_take(aliases, str_format("%s (%" PRIu32 ")", name, thread->pid));
}

/* Idle has to be named outright: a pattern does not bring it in. */
static bool names_take(struct process_filter *filter, const struct etl_thread *thread, bool exactly)
{
	struct strlist aliases = { 0 };
	bool taken = false;

	aliases_list(&aliases, thread);
	for (size_t i = 0; i < filter->names.n; i++) {
		const char *name = filter->names.v[i];

		for (size_t k = 0; k < aliases.n; k++) {
			if (exactly ? str_compare_nocase(name, aliases.v[k])
				    : !str_glob(name, aliases.v[k]))
				continue;
			strlist_add_once(&filter->found, name);
			taken = true;
		}
	}
	strlist_release(&aliases);
	return taken;
}

static bool pids_take(struct process_filter *filter, uint32_t pid)
{
	long place = strlist_find(&filter->pids, pid_label(pid).text);

	if (place >= 0)
		strlist_add_once(&filter->found, filter->pids.v[place]);
	return place >= 0;
}

bool process_filter_takes(struct process_filter *filter, const struct etl_thread *thread)
{
	bool is_idle = thread && thread->pid == 0;

	if (!filter->names.n && !filter->pids.n)
		return !is_idle || filter->idle;

	bool by_name = names_take(filter, thread, is_idle);
	bool by_pid = thread && pids_take(filter, thread->pid);
	return by_name || by_pid || (is_idle && filter->idle);
}

bool process_filter_has_tid(const struct process_filter *filter, uint32_t tid)
{
	return !filter->tids.n || strlist_find(&filter->tids, tid_label(tid).text) >= 0;
}

bool process_filter_takes_tid(struct process_filter *filter, uint32_t tid)
{
	bool is_taken = process_filter_has_tid(filter, tid);

	if (is_taken && filter->tids.n)
		strlist_add_once(&filter->found, tid_label(tid).text);
	return is_taken;
}

void process_filter_list_unmatched(const struct process_filter *filter, struct strlist *unmatched)
{
	const struct strlist *lists[] = { &filter->names, &filter->pids, &filter->tids };

	for (size_t list = 0; list < COUNT_OF(lists); list++)
		for (size_t i = 0; i < lists[list]->n; i++)
			if (strlist_find(&filter->found, lists[list]->v[i]) < 0)
				strlist_add_once(unmatched, lists[list]->v[i]);
}
