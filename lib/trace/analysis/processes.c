/* The processes that lived in the window, and those that started in it. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "format/providers/kernel_process.h"
#include "format/providers/nt_process.h"
#include "trace/analysis/analysis.h"

static void time_add(struct strbuf *csv, const struct etl_info *info, int64_t time)
{
	if (time != ETL_BEFORE && time != ETL_AFTER)
		strbuf_addf(csv, "%.9f", etl_time_ms(info, time) / 1000);
	strbuf_addc(csv, ',');
}

static void services_add(struct strbuf *csv, const struct etl_process *process)
{
	char *names = strlist_join(&process->services, ", ");

	strbuf_addc(csv, ',');
	escape_csv(csv, names);
	free(names);
}

static void lifetimes_write(struct pass *pass)
{
	struct strbuf *csv = pass_add_table(pass, "Processes_Lifetime_By_Process.csv");
	bool has_services = pass->model->lists_services;

	strbuf_addf(csv, "Process,Parent Process ID,Start Time (s),End Time (s),Command Line%s\n",
		    has_services ? ",Hosted Services" : "");
	for (size_t i = 0; i < pass->model->processes.n; i++) {
		const struct etl_process *process = &pass->model->processes.v[i];

		if (process->start > pass->window.end || process->end < pass->window.start)
			continue;
		pass_add_owner_cell(pass, i, csv);
		strbuf_addc(csv, ',');
		if (process->ppid != ETL_NO_ID)
			strbuf_addf(csv, "%" PRIu32, process->ppid);
		strbuf_addc(csv, ',');
		time_add(csv, pass->info, process->start);
		time_add(csv, pass->info, process->end);
		escape_csv(csv, process->command_line);
		if (has_services)
			services_add(csv, process);
		strbuf_addc(csv, '\n');
	}
}

static void finish(struct subject *s)
{
	const struct etl_model *model = s->pass->model;

	if (!model->processes.n)
		return;
	lifetimes_write(s->pass);
	for (size_t i = 0; i < model->processes.n; i++)
		sum_table_add(s->tables, i, 0, model->processes.v[i].start, 1);
	sum_table_finish(s->tables);
}

static ETL_SUBSCRIPTION(kernel_starts, ETL_IDS(nt_process, 1));

/* Windows 10 has moved the fields of Kernel-Process's starts. */
static bool has_only_new_starts(const struct pass *pass)
{
	enum { LAST_CHECKED_VERSION = 1 };
	const struct etl_info *info = pass->info;
	bool has_new = false;

	for (size_t i = 0; i < info->type_count; i++)
		has_new |= info->types[i].count &&
			   info->types[i].key.version > LAST_CHECKED_VERSION &&
			   etl_subscribes_to(etl_provided_process_events, &info->types[i]);
	return has_new && !etl_count(info, kernel_starts);
}

const struct analysis processes_analysis = {
	.name = "processes",
	.revision = 3,
	.finish = finish,
	.tables[0] = {
		.name = "Process_Starts.csv",
		.key_headers = "Process",
		.columns = { { "Starts", SUM_WHOLE } },
		.metrics = { "process_starts", "process events", BY_GENERAL,
			     "Kernel-Process's events of Windows 10 and later",
			     .is_unverified = has_only_new_starts },
		.recorded_by = { .events = etl_any_process_events },
	},
};
