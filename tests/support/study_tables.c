/* A run as the CSV tables that wpaexporter would write on an American Windows. */
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "support/study_model.h"

#define KB_PER_PAGE 4

/* Every cell ends in a comma, and row_end() takes the last one back. */
static void cell(struct strbuf *csv, const char *text)
{
	if (!strpbrk(text, ",\"\n")) {
		strbuf_addf(csv, "%s,", text);
		return;
	}
	strbuf_addc(csv, '"');
	for (; *text; text++) {
		if (*text == '"')
			strbuf_addc(csv, '"');
		strbuf_addc(csv, *text);
	}
	strbuf_adds(csv, "\",");
}

static void row_end(struct strbuf *csv)
{
	strbuf_truncate(csv, csv->len - 1);
	strbuf_adds(csv, "\r\n");
}

static void cell_count(struct strbuf *csv, int64_t count)
{
	strbuf_addf(csv, "%.0f,", (double)count);
}

static void cell_grouped(struct strbuf *csv, double value, int decimals)
{
	char plain[48], grouped[64];
	size_t len = 0;
	snprintf(plain, sizeof plain, "%.*f", decimals, value);
	size_t digits = strcspn(plain, ".");
	for (size_t i = 0; plain[i]; i++) {
		if (i && i < digits && (digits - i) % 3 == 0)
			grouped[len++] = ',';
		grouped[len++] = plain[i];
	}
	grouped[len] = 0;
	cell(csv, grouped);
}

static void cell_us(struct strbuf *csv, int64_t us)
{
	cell_grouped(csv, us, 3);
}

static void cell_ms(struct strbuf *csv, int64_t us)
{
	cell_grouped(csv, us / 1e3, 6);
}

static void cell_s(struct strbuf *csv, int64_t us)
{
	cell_grouped(csv, us / 1e6, 9);
}

static void cell_bytes(struct strbuf *csv, int64_t bytes)
{
	cell_grouped(csv, bytes, 0);
}

static void cell_process(struct strbuf *csv, const struct study_process *p)
{
	char *text = str_format("%s (%u)", p->name, (unsigned)p->pid);
	cell(csv, text);
	free(text);
}

/* Rows of one process */

static void process_rows(struct strbuf *csv, const struct study_process *p)
{
	cell_process(csv, p);
	cell_count(csv, p->parent_pid);
	cell(csv, p->command_line);
	cell(csv, p->services);
	cell_s(csv, p->start_us);
	row_end(csv);
}

static void precise_rows(struct strbuf *csv, const struct study_process *p)
{
	for (const struct study_thread *t = p->threads; t < p->threads + STUDY_CPUS; t++) {
		cell_process(csv, p);
		cell_count(csv, t->tid);
		cell_count(csv, t->switches);
		cell_us(csv, t->ready_us * t->switches);
		cell_us(csv, t->ready_us); /* the longest, under the same header */
		cell_ms(csv, t->cpu_us);
		row_end(csv);
	}
}

static void sampled_rows(struct strbuf *csv, const struct study_process *p)
{
	int64_t samples = 0;
	for (size_t i = 0; i < STUDY_CPUS; i++)
		samples += study_samples(&p->threads[i]);
	if (!samples)
		return;
	cell_process(csv, p);
	cell_count(csv, samples);
	cell_ms(csv, samples * STUDY_SAMPLE_US);
	row_end(csv);
}

static void disk_rows(struct strbuf *csv, const struct study_process *p)
{
	for (const struct study_io *io = p->io; io < p->io + COUNT_OF(p->io); io++)
		for (int64_t n = 0; n < io->count; n++) {
			cell_count(csv, 0);
			cell_process(csv, p);
			cell_count(csv, p->threads[0].tid);
			cell(csv, io->path);
			cell(csv, io->write ? "Write" : "Read");
			cell_us(csv, io->service_us);
			cell_us(csv, io->service_us + (n ? io->queue_us : 0));
			cell_bytes(csv, io->bytes);
			row_end(csv);
		}
}

static void count_row(struct strbuf *csv, const struct study_process *p, int64_t count)
{
	if (!count)
		return;
	cell_process(csv, p);
	cell_count(csv, count);
	row_end(csv);
}

static void fault_rows(struct strbuf *csv, const struct study_process *p)
{
	count_row(csv, p, p->hard_faults);
}

static void start_rows(struct strbuf *csv, const struct study_process *p)
{
	count_row(csv, p, p->start_us > 0);
}

static void delay_rows(struct strbuf *csv, const struct study_process *p)
{
	static const char *const types[] = { "MsgCheck Delay", "Input Delay" };
	for (size_t i = 0; i < COUNT_OF(types) && p->hang_ms; i++) {
		cell_process(csv, p);
		cell_count(csv, p->threads[0].tid);
		cell(csv, types[i]);
		cell_ms(csv, p->hang_ms * (i ? 900 : 1000));
		row_end(csv);
	}
}

static void energy_rows(struct strbuf *csv, const struct study_process *p)
{
	cell(csv, p->name);
	cell_grouped(csv, p->energy_mj, 0);
	row_end(csv);
}

static void memory_rows(struct strbuf *csv, const struct study_process *p)
{
	for (size_t i = 0; i < STUDY_READINGS; i++) {
		int percent = study_readings[i].percent;
		cell_process(csv, p);
		cell_s(csv, study_readings[i].time_us);
		cell_bytes(csv, p->working_set_pages * percent / 100 * STUDY_PAGE);
		cell_bytes(csv, p->commit_pages * percent / 100 * STUDY_PAGE);
		row_end(csv);
	}
}

static void network_rows(struct strbuf *csv, const struct study_process *p)
{
	if (!p->received)
		return;
	cell_process(csv, p);
	cell_bytes(csv, p->sent);
	cell_bytes(csv, p->received);
	row_end(csv);
}

static void gc_rows(struct strbuf *csv, const struct study_process *p)
{
	if (!p->gc_count)
		return;
	cell_process(csv, p);
	cell_count(csv, p->gc_count);
	cell_ms(csv, p->gc_pause_us);
	row_end(csv);
}

static void private_rows(struct strbuf *csv, const struct study_process *p)
{
	count_row(csv, p, p->private_pages[LIST_ACTIVE] * KB_PER_PAGE);
}

/* Rows of the whole run */

static void idle_rows(struct strbuf *csv, const struct study_run *run)
{
	int64_t idle_us = STUDY_CPUS * run->duration_us;
	for (size_t cpu = 0; cpu < STUDY_CPUS; cpu++)
		idle_us -= study_busy_us(run, cpu);
	strbuf_adds(csv, "Idle (0),0,2500,0.000,0.000,");
	cell_ms(csv, idle_us);
	row_end(csv);
}

static void processor_rows(struct strbuf *csv, const struct study_run *run)
{
	for (size_t cpu = 0; cpu < STUDY_CPUS; cpu++) {
		cell_count(csv, cpu);
		cell_grouped(csv, 100.0 * study_busy_us(run, cpu) / run->duration_us, 6);
		row_end(csv);
	}
}

static void dpc_rows(struct strbuf *csv, const struct study_run *run)
{
	for (size_t i = 0; i < STUDY_DRIVERS; i++) {
		cell(csv, study_drivers[i].name);
		cell_count(csv, run->dpcs[i].count);
		cell_ms(csv, run->dpcs[i].count * run->dpcs[i].each_us);
		row_end(csv);
	}
}

static void longest_dpc_rows(struct strbuf *csv, const struct study_run *run)
{
	for (size_t i = 0; i < STUDY_DRIVERS; i++) {
		cell(csv, study_drivers[i].name);
		cell_ms(csv, run->dpcs[i].count ? run->dpcs[i].each_us : 0);
		row_end(csv);
	}
}

static void phase_rows(struct strbuf *csv, const struct study_run *run)
{
	int64_t start_us = 0;
	for (size_t i = 0; i < STUDY_PHASES; i++) {
		cell(csv, study_phases[i].name);
		cell_s(csv, start_us);
		start_us += run->phase_us[i];
		cell_s(csv, start_us);
		cell_s(csv, run->phase_us[i]);
		row_end(csv);
	}
}

static void service_rows(struct strbuf *csv, const struct study_run *run)
{
	for (size_t i = 0; i < run->services.n; i++) {
		cell(csv, run->services.v[i].name);
		cell_s(csv, run->services.v[i].init_us);
		row_end(csv);
	}
}

static void meter_rows(struct strbuf *csv, const struct study_run *run)
{
	cell(csv, "EMI_RAPL_Package0_PKG");
	cell_grouped(csv, run->duration_us / 200.0, 0);
	row_end(csv);
}

static void system_memory_rows(struct strbuf *csv, const struct study_run *run)
{
	cell_bytes(csv, run->commit_pages * STUDY_PAGE);
	cell_bytes(csv, run->paged_pool_pages * STUDY_PAGE);
	cell_bytes(csv, run->nonpaged_pool_pages * STUDY_PAGE);
	row_end(csv);
}

static void list_rows(struct strbuf *csv, const struct study_run *run)
{
	for (size_t list = 0; list < RMPW_LISTS; list++) {
		cell(csv, study_list_names[list]);
		cell_count(csv, study_list_pages(run, list) * KB_PER_PAGE);
		row_end(csv);
	}
	cell(csv, "TOTAL");
	cell_count(csv, STUDY_MEMORY_MIB * 1024);
	row_end(csv);
}

static void use_rows(struct strbuf *csv, const struct study_run *run)
{
	for (size_t use = 0; use < STUDY_USES; use++) {
		cell(csv, study_uses[use].name);
		cell_count(csv, run->pages[use][LIST_ACTIVE] * KB_PER_PAGE);
		cell_count(csv, run->pages[use][LIST_STANDBY] * KB_PER_PAGE);
		row_end(csv);
	}
}

enum { BOOT = 1, GENERAL = 2, BOTH = BOOT | GENERAL };

static const struct table {
	unsigned trace_types;
	const char *name, *header;
	void (*run_rows)(struct strbuf *csv, const struct study_run *run);
	void (*process_rows)(struct strbuf *csv, const struct study_process *p);
} tables[] = {
	{ BOTH, "Processes_Lifetime_By_Process.csv",
	  "Process,Parent ID,Command Line,Hosted Services,Start Time (s)", NULL, process_rows },
	{ BOTH, "CPU_Usage_(Precise)_Utilization_by_Process,_Thread.csv",
	  "New Process,New Thread Id,Count,Ready (µs),Ready (µs),CPU Usage (in view) (ms)",
	  idle_rows, precise_rows },
	{ BOTH, "CPU_Busy_by_Processor.csv", "CPU,Utilization (%)", processor_rows, NULL },
	{ BOTH, "CPU_Usage_(Sampled)_Utilization_by_Process.csv",
	  "Process,Count,Weight (in view) (ms)", NULL, sampled_rows },
	{ BOTH, "Disk_Usage_Utilization_by_Disk.csv",
	  "Disk,Process,Thread ID,Path Name,IO Type,Disk Service Time (µs),IO Time (µs),Size (B)",
	  NULL, disk_rows },
	{ BOTH, "Hard_Faults_Summary_Table_Count.csv", "Process,Count", NULL, fault_rows },
	{ BOTH, "Process_Starts.csv", "Process,Starts", NULL, start_rows },
	{ BOOT, "Boot_Phases_Timeline.csv", "Phase Name,Start Time (s),End Time (s),Duration (s)",
	  phase_rows, NULL },
	{ BOOT, "Services_Timeline.csv", "Service,Service Init Time (s)", service_rows, NULL },
	{ GENERAL, "DPC_ISR_Duration_by_Module.csv",
	  "Module,Count (DPCs/ISRs),Duration (Fragmented) (ms)", dpc_rows, NULL },
	{ GENERAL, "Longest_DPC_ISR_by_Module.csv", "Module,Longest (ms)", longest_dpc_rows, NULL },
	{ GENERAL, "UI_Delays_Delays_By_Process,_Type.csv",
	  "Process,Thread Id,Delay Type,Duration (ms)", NULL, delay_rows },
	{ GENERAL, "Energy_Estimation_Engine_Summary_Table_(by_Process)_Energy.csv",
	  "App Name,TotalEnergy (mJ)", meter_rows, energy_rows },
	{ GENERAL, "Virtual_Memory_Snapshots_Default.csv",
	  "Process,Snap Time (s),Working Set (B),Commit (B)", NULL, memory_rows },
	{ GENERAL, "System_Memory.csv", "System Commit (B),Paged Pool (B),Nonpaged Pool (B)",
	  system_memory_rows, NULL },
	{ GENERAL, "Network_by_Process.csv", "Process,Sent (B),Received (B)", NULL, network_rows },
	{ GENERAL, "DotNET_GC_by_Process.csv", "Process,GC Count,GC Pause (ms)", NULL, gc_rows },
	{ GENERAL, "rammap/Memory_rammap_systemlist.csv", "List,Size (KB)", list_rows, NULL },
	{ GENERAL, "rammap/Memory_rammap_usecounts.csv", "Usage,Active (KB),Standby (KB)", use_rows,
	  NULL },
	{ GENERAL, "rammap/Memory_rammap_processes.csv", "Process,Private (KB)", NULL,
	  private_rows },
};

static int write_table(const struct table *table, const struct study_run *run, const char *dir,
		       struct err *err)
{
	struct strbuf csv = { 0 };
	strbuf_addf(&csv, "%s\r\n", table->header);
	if (table->run_rows)
		table->run_rows(&csv, run);
	for (size_t i = 0; table->process_rows && i < run->processes.n; i++)
		table->process_rows(&csv, &run->processes.v[i]);
	char *path = path_join(dir, table->name);
	int result = file_write(path, strbuf_span(&csv), err);
	free(path);
	strbuf_release(&csv);
	return result;
}

int study_write_tables(const struct study_run *run, const char *dir, struct err *err)
{
	for (size_t i = 0; i < COUNT_OF(tables); i++)
		if (tables[i].trace_types & (run->is_boot ? BOOT : GENERAL) &&
		    write_table(&tables[i], run, dir, err) < 0)
			return -1;
	return 0;
}
