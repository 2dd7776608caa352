#include "trace/analysis/pass.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/num.h"
#include "format/etl/loss.h"
#include "study/services/host_id.h"
#include "study/services/service_name.h"

void pass_release(struct pass *pass)
{
	etl_decoder_free(pass->decoder);
	intmap_release(&pass->unknown_numbers);
	free(pass->unknown_pids.v);
	arena_release(&pass->arena);
}

static size_t owner_of_unknown(struct pass *pass, uint32_t pid)
{
	size_t number = intmap_add(&pass->unknown_numbers, pid);

	if (number == pass->unknown_pids.n)
		*VEC_PUSH(pass->unknown_pids) = pid;
	return pass->model->processes.n + number;
}

size_t pass_owner_of_pid(struct pass *pass, uint32_t pid, int64_t time)
{
	const struct etl_process *process = etl_process_at(pass->model, pid, time);

	if (process)
		return process->index;
	return owner_of_unknown(pass,
				pass->unknown_pids.n < PASS_MAX_UNKNOWN_PIDS ? pid : ETL_NO_ID);
}

size_t pass_owner_of_tid(struct pass *pass, uint32_t tid, int64_t time)
{
	return pass_owner_of_thread(pass, etl_thread_at(pass->model, tid, time));
}

size_t pass_owner_of_thread(struct pass *pass, const struct etl_thread *thread)
{
	if (!thread)
		return owner_of_unknown(pass, ETL_NO_ID);
	return thread->process ? thread->process->index : owner_of_unknown(pass, thread->pid);
}

static bool is_earlier_host(const struct etl_model *model, size_t index)
{
	const struct etl_process *all = model->processes.v;

	if (str_compare_nocase(all[index].name, SERVICE_HOST) != 0)
		return false;
	for (size_t i = index + 1; i < model->processes.n && all[i].pid == all[index].pid; i++)
		if (!str_compare_nocase(all[i].name, SERVICE_HOST))
			return true;
	return false;
}

void pass_add_owner_cell(const struct pass *pass, size_t owner, struct strbuf *csv)
{
	size_t known = pass->model->processes.n;
	uint32_t pid = owner < known ? pass->model->processes.v[owner].pid
				     : pass->unknown_pids.v[owner - known];
	const char *name = owner < known ? pass->model->processes.v[owner].name : pid ? "" : "Idle";
	struct strbuf label = { 0 };

	if (*name || pid == ETL_NO_ID)
		strbuf_adds(&label, *name ? name : "Unknown");
	else
		strbuf_addf(&label, "pid %" PRIu32, pid);
	if (owner < known && is_earlier_host(pass->model, owner))
		strbuf_addf(&label, HOLDER_MARK "%zu", owner + 1);
	if (pid != ETL_NO_ID) {
		strbuf_adds(&label, " (");
		num_add_int(&label, pid);
		strbuf_addc(&label, ')');
	}
	escape_csv(csv, label.p);
	strbuf_release(&label);
}

bool pass_kernel_logs(const struct pass *pass, const struct etl_subscription *events)
{
	return etl_sessions_of(pass->info, events) & ETL_KERNEL_SESSION;
}

/* The trace's schemas are read only for an analysis that needs them. */
const struct etl_value *pass_fields(struct pass *pass, const struct etl_event *event)
{
	if (!pass->decoder && !pass->status) {
		pass->decoder = etl_decoder_new(pass->trace, pass->err);
		pass->status = pass->decoder ? 0 : -1;
	}
	return pass->decoder ? etl_decoder_read(pass->decoder, event) : NULL;
}

struct strbuf *pass_add_table(struct pass *pass, const char *name)
{
	struct native_table *table = VEC_PUSH(pass->result->tables);

	table->name = name;
	return &table->csv;
}

void pass_recorded(struct pass *pass, const struct metric_info *metrics)
{
	struct issues *issues = &pass->result->issues;
	struct strlist keys = { 0 };
	bool is_unverified =
		metrics->unverified && (!metrics->is_unverified || metrics->is_unverified(pass));

	strlist_split(&keys, metrics->keys, " ");
	for (size_t i = 0; i < keys.n; i++) {
		strlist_add_once(&pass->result->recorded, keys.v[i]);
		if (is_unverified)
			issues_add(
				issues,
				&(struct issue){ SEVERITY_INFO, "unverified_table",
						 .metric = keys.v[i] },
				"unverified: reading %s has been tested only on synthetic traces",
				metrics->unverified);
	}
	for (size_t i = 0; metrics->approximation && i < keys.n; i++)
		issues_add(issues,
			   &(struct issue){ SEVERITY_INFO, "approximation", .metric = keys.v[i] },
			   "%s", metrics->approximation);
	strlist_release(&keys);
}

void pass_left_out(struct pass *pass, const struct metric_info *metrics, const struct err *cause)
{
	struct issues *issues = &pass->result->issues;
	struct strlist keys = { 0 };

	strlist_split(&keys, metrics->keys, " ");
	for (size_t i = 0; i < keys.n; i++) {
		issues_add(issues,
			   &(struct issue){ SEVERITY_WARNING, "over_limit", .metric = keys.v[i] },
			   "%s is left out: %s", keys.v[i], cause->text);
		issues_add(issues,
			   &(struct issue){ SEVERITY_INFO, "not_recorded", .metric = keys.v[i] },
			   "not measured: the trace is past a limit");
	}
	strlist_release(&keys);
}
