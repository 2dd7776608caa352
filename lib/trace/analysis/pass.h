/* One pass over a trace's events, and what it adds up. Private to the native engine. */
#ifndef TRACE_ANALYSIS_PASS_H
#define TRACE_ANALYSIS_PASS_H

#include "base/map.h"
#include "format/etl/kernel.h"
#include "format/etl/model.h"
#include "trace/analysis/native.h"

#define NATIVE_MAX_UNKNOWN_PIDS 100000 /* further ones share one row */
#define GC_GENERATIONS 3
#define NOT_YET (-1) /* as a time */
#define ROUTINE_CACHE_SIZE 1024

/* What one process did in the window. Durations are ticks. */
struct usage {
	uint64_t cpu, ready, switches;
	uint64_t samples;
	double sampled_ms;
	uint64_t faults, fault_bytes, fault_time;
	uint64_t sent, received, packets;
	uint64_t ui_delays, ui_delay_ms;
	uint64_t snapshots, working_set, commit;
	uint64_t collections[GC_GENERATIONS], gc_pause;
	int64_t gc_paused_at;
	uint32_t last_collection; /* they are numbered from 1 */
	bool is_gc_paused;
	uint32_t pid; /* only if the model lacks the process */
};

struct thread_state {
	uint32_t tid, usage;
	int64_t reused_at; /* when its id passes on */
	int64_t ready_at, entered_at;
};

struct processor {
	int64_t first_switch, last_switch;
	uint32_t first_tid, tid;     /* who ran before the first switch, and who runs now */
	size_t usage;		     /* of that thread */
	struct thread_state *thread; /* NULL for idle and unknown threads */
	uint64_t switches, busy;
};

struct cpu_state {
	struct processor *processors; /* ETL_MAX_CPUS of them */
	struct thread_state *threads; /* by the model's index */
	uint32_t *recent;	      /* the thread last found, by a hash of its id */
	size_t idle_usage;
	uint64_t switches, broken_links, misfits;
	int64_t first_switch, last_switch, first_sample;
};

struct disk_row {
	size_t usage;
	const char *path;
	enum etl_disk_type type;
	uint64_t count, bytes, io_time, service_time;
};

struct disk_state {
	struct map keys;
	VEC(struct disk_row) rows;
	struct intmap numbers;
	VEC(int64_t) completed_at; /* by disk */
};

struct driver_time {
	uint64_t count[2], time[2]; /* DPC, ISR */
};

struct driver_state {
	struct driver_time *times; /* by image, and then one for unknown code */
	const struct etl_image *recent[ROUTINE_CACHE_SIZE];
};

struct memory_state {
	uint64_t snapshots, commit, paged_pool, nonpaged_pool;
	bool has_processes;
};

enum {
	PHASE_PRE_SESSION,
	PHASE_SESSION,
	PHASE_WINLOGON,
	PHASE_EXPLORER,
	PHASE_POST_BOOT,
	PHASE_COUNT
};

struct boot_state {
	int64_t ends[PHASE_COUNT];
	int64_t slot_ticks, disk_busy_until;
	uint64_t *cpu_busy,
		*disk_busy; /* by slot of time since the desktop was ready; NULL before */
};

struct pass {
	const struct etl_info *info;
	const struct etl_model *model;
	struct etl_window window;
	struct native_result *result;
	VEC(struct usage) usages; /* by the model's index, then for unknown processes */
	struct intmap unknown_pids;
	struct cpu_state cpu;
	struct disk_state disk;
	struct driver_state drivers;
	struct memory_state memory;
	struct boot_state boot;
};

/* Indexes into usages. Each call can move the array. */
size_t pass_usage_of_pid(struct pass *pass, uint32_t pid, int64_t time);
size_t pass_usage_of_thread(struct pass *pass, const struct etl_thread *thread); /* or NULL */

/* How much of a stretch of time lies in the window. */
static inline uint64_t pass_overlap(const struct pass *pass, int64_t start, int64_t end)
{
	if (start < pass->window.start)
		start = pass->window.start;
	if (end > pass->window.end)
		end = pass->window.end;
	return start < end ? (uint64_t)(end - start) : 0;
}

static inline bool pass_has(const struct pass *pass, enum etl_kind kind)
{
	return pass->info->kind_counts[kind] > 0;
}

/* Tables. The cell functions add to the newest one. */

void native_table_begin(struct pass *pass, const char *name, const char *header);
void native_cell_text(struct pass *pass, const char *text);
void native_cell_process(struct pass *pass, size_t usage);
void native_cell_count(struct pass *pass, uint64_t count);
void native_cell_real(struct pass *pass, double value, int decimals);
void native_cell_ms(struct pass *pass, uint64_t ticks);
void native_cell_us(struct pass *pass, uint64_t ticks);
void native_row_end(struct pass *pass);

/* Notes. Lists of metrics are separated by spaces. */

void native_recorded(struct pass *pass, const char *metrics);
void native_note_unverified(struct pass *pass, const char *metrics, const char *what);
void native_note_approximation(struct pass *pass, const char *metrics, const char *message);
void native_note_unrecorded(struct pass *pass); /* every metric that no table holds */
void native_warn(struct native_result *result, const char *kind, int64_t offset, const char *fmt,
		 ...) PRINTF_LIKE(4, 5);

/* Each subject takes its events in time order, and at the end writes its tables. */

void native_cpu_begin(struct pass *pass);
void native_on_switch(struct pass *pass, const struct etl_event *event);
void native_on_ready(struct pass *pass, const struct etl_event *event);
void native_on_sample(struct pass *pass, const struct etl_event *event);
void native_cpu_tables(struct pass *pass);
void native_cpu_check(struct pass *pass);

void native_on_disk(struct pass *pass, const struct etl_event *event);
void native_on_hard_fault(struct pass *pass, const struct etl_event *event);
void native_on_network(struct pass *pass, const struct etl_event *event);
void native_io_tables(struct pass *pass);

void native_on_interrupt(struct pass *pass, const struct etl_event *event);
void native_on_ui(struct pass *pass, const struct etl_event *event);
void native_on_gc(struct pass *pass, const struct etl_event *event);
void native_delay_tables(struct pass *pass);

void native_on_memory(struct pass *pass, const struct etl_event *event);
void native_on_working_sets(struct pass *pass, const struct etl_event *event);
void native_on_counters(struct pass *pass, const struct etl_event *event);
void native_memory_tables(struct pass *pass);

void native_process_tables(struct pass *pass);

void native_boot_begin(struct pass *pass);
void native_on_desktop_ready(struct pass *pass, const struct etl_event *event);
void native_boot_cpu_busy(struct pass *pass, int64_t start, int64_t end);
void native_boot_disk_busy(struct pass *pass, int64_t start, int64_t end);
void native_boot_table(struct pass *pass);

#endif
