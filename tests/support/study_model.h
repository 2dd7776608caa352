/* One run of the synthetic study, in whole microseconds, bytes and pages, so that tables, traces
 * and snapshots can all hold it exactly. */
#ifndef TESTS_STUDY_MODEL_H
#define TESTS_STUDY_MODEL_H

#include <stdint.h>

#include "base/mem.h"
#include "base/str.h"
#include "support/study_catalog.h"

#define STUDY_CPUS 4
#define STUDY_MEMORY_MIB 4096
#define STUDY_SAMPLE_US 4000
#define STUDY_PAGE 4096
#define STUDY_PAGES_PER_MIB 256

/* When a General run reads the sizes of memory, and how near to their peaks they then are. */
#define STUDY_READINGS 3
extern const struct study_reading {
	int64_t time_us;
	int percent;
} study_readings[STUDY_READINGS];

struct study_options {
	long scenarios, runs, seed;
	const char *const *odd_names; /* STUDY_ODD_NAMES of them, or NULL */
	bool traces;
	long snapshot_mib; /* snapshots show the machine scaled down to this much memory */
};

/* Thread number i of a process runs on processor i. */
struct study_thread {
	uint32_t tid;
	int64_t cpu_us, switches;
	int64_t ready_us; /* before each switch */
};

/* A series of equal requests to one file. All but the first also wait in the queue. */
struct study_io {
	const char *path;
	bool write;
	int64_t count, bytes, service_us, queue_us;
};

struct study_process {
	const struct study_program *program;
	const char *name, *path, *command_line;
	const char *entity;   /* its name in the results */
	const char *services; /* as recorded, separated by commas; "" for none */
	uint32_t pid, parent_pid;
	int64_t start_us; /* 0 if it ran before the trace began */
	struct study_thread threads[STUDY_CPUS];
	struct study_io io[2];
	int64_t hard_faults, sent, received, hang_ms, gc_count, gc_pause_us, energy_mj;
	int64_t working_set_pages, commit_pages;
	int64_t private_pages[RMPW_LISTS];
};

struct study_service {
	const char *name;
	int64_t init_us;
};

struct study_run {
	const struct study_options *options;
	bool is_boot;
	const char *trace_type, *scenario, *name;
	uint64_t seed;
	int64_t duration_us;
	VEC(struct study_process) processes;
	VEC(struct study_service) services;
	struct {
		int64_t count, each_us;
	} dpcs[STUDY_DRIVERS];
	int64_t phase_us[STUDY_PHASES];
	int64_t commit_pages, paged_pool_pages, nonpaged_pool_pages;
	int64_t pages[STUDY_USES][RMPW_LISTS];
	struct arena arena;
};

/* scenario and number count from 0. The same arguments give the same run on every machine. */
void study_run_make(struct study_run *run, const struct study_options *options, bool is_boot,
		    size_t scenario, size_t number);
void study_run_release(struct study_run *run);

uint32_t study_find_pid(const struct study_run *run, const char *name); /* else System's */
int64_t study_phase_start_us(const struct study_run *run, enum study_phase phase);
int64_t study_cpu_us(const struct study_process *process);
int64_t study_samples(const struct study_thread *thread);
int64_t study_busy_us(const struct study_run *run, size_t cpu);
int64_t study_list_pages(const struct study_run *run, enum rmpw_list list);

/* The writers. Each returns -1 with an err if it cannot write. */
int study_write_tables(const struct study_run *run, const char *dir, struct err *err);
int study_write_snapshot(const struct study_run *run, const char *path, struct err *err);
void study_write_trace(const struct study_run *run, const char *path); /* exits instead */
/* Lines of trace_type, scenario, run, metric, entity and value, escaped like jq's @tsv. */
void study_add_answers(const struct study_run *run, struct strbuf *tsv);

#endif
