/* The processes that lived in the window, and those that started in it. */
#include "trace/analysis/pass.h"

static void cell_time(struct pass *pass, int64_t time)
{
	if (time == ETL_BEFORE || time == ETL_AFTER)
		native_cell_text(pass, "");
	else
		native_cell_real(pass, etl_time_ms(pass->info, time) / 1000, 9);
}

static void cell_services(struct pass *pass, const struct etl_process *process)
{
	struct strbuf names = { 0 };

	for (size_t i = 0; i < process->service_count; i++)
		strbuf_addf(&names, "%s%s", i ? ", " : "", process->services[i]);
	native_cell_text(pass, strbuf_str(&names));
	strbuf_release(&names);
}

static void table_processes(struct pass *pass)
{
	bool has_services = pass->model->services.n > 0;

	native_table_begin(
		pass, "Processes_Lifetime_By_Process.csv",
		has_services
			? "Process,Parent Process ID,Start Time (s),End Time (s),Command Line,Hosted Services"
			: "Process,Parent Process ID,Start Time (s),End Time (s),Command Line");
	for (size_t i = 0; i < pass->model->processes.n; i++) {
		const struct etl_process *process = &pass->model->processes.v[i];

		if (process->start > pass->window.end || process->end < pass->window.start)
			continue;
		native_cell_process(pass, i);
		native_cell_count(pass, process->ppid);
		cell_time(pass, process->start);
		cell_time(pass, process->end);
		native_cell_text(pass, process->command_line);
		if (has_services)
			cell_services(pass, process);
		native_row_end(pass);
	}
}

static void table_starts(struct pass *pass)
{
	native_table_begin(pass, "Process_Starts.csv", "Process,Starts");
	for (size_t i = 0; i < pass->model->processes.n; i++) {
		if (!etl_window_has(&pass->window, pass->model->processes.v[i].start))
			continue;
		native_cell_process(pass, i);
		native_cell_count(pass, 1);
		native_row_end(pass);
	}
	native_recorded(pass, "process_starts");
}

void native_process_tables(struct pass *pass)
{
	if (!pass->model->processes.n)
		return;
	table_processes(pass);
	table_starts(pass);
}
