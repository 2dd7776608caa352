/* What existed during a trace. Windows reuses ids and addresses, so every lookup takes a time.
 * All of it lasts until etl_close(). Text is valid UTF-8, and never NULL unless it says so. */
#ifndef FORMAT_ETL_MODEL_H
#define FORMAT_ETL_MODEL_H

#include "base/mem.h"
#include "format/etl/event.h"

#define ETL_BEFORE INT64_MIN /* a start that the trace did not see */
#define ETL_AFTER INT64_MAX  /* an end that it did not see */

/* The times from one on, and before the other. */
struct etl_period {
	int64_t from, until;
};

#define ETL_ALWAYS ((struct etl_period){ ETL_BEFORE, ETL_AFTER })

/* Something changes at edge. Keeps the side of it that holds the time. */
static inline void etl_period_cut(struct etl_period *period, int64_t time, int64_t edge)
{
	if (edge <= time && edge > period->from)
		period->from = edge;
	else if (edge > time && edge < period->until)
		period->until = edge;
}

/* Lookups rely on the first member of a process, a thread and an image. From that time on, the id
 * or the address means this holder, until the next one's time. */

struct etl_process {
	int64_t from;
	size_t index;	    /* in the model's processes */
	uint32_t pid, ppid; /* the second is ETL_NO_ID if the trace does not say */
	/* NULL if it is gone or its id has a new holder. Following parents always ends. */
	const struct etl_process *parent;
	int64_t start, end;
	const char *name, *command_line; /* empty if only its threads tell of it */
	struct strlist services;	 /* short names, in byte order */
};

struct etl_thread {
	int64_t from;
	size_t index; /* in the model's threads */
	uint32_t tid, pid;
	const struct etl_process *process;
	int64_t start, end;
	const char *name; /* often empty */
	bool is_inferred; /* it has no record, and only stacks tell its process */
};

struct etl_pdb_id {
	const char *name; /* as recorded, often a whole path; NULL if the trace has none */
	uint8_t guid[ETL_GUID_SIZE];
	uint32_t age;
};

struct etl_image {
	int64_t start, end;
	size_t index; /* in the model's images */
	uint32_t pid; /* 0 for the kernel and drivers */
	uint64_t base, size;
	const char *path; /* with a drive letter, where the trace gives one */
	const char *name; /* the path's last part */
	struct etl_pdb_id pdb;
};

struct etl_mark {
	int64_t time;
	const char *text;
};

struct etl_model {
	VEC(struct etl_process) processes; /* by pid, then time; without defunct ones */
	VEC(struct etl_thread) threads;	   /* by tid, then time */
	VEC(struct etl_image) images;
	VEC(struct etl_mark) marks; /* by time */
	bool has_opening_rundown;   /* a trace that was kept in memory has none */
	bool lists_services;	    /* running or not */
	struct etl_lookup *lookup;
};

/* Each is NULL if the trace does not know. An id has no meaning before its first holder starts,
 * and keeps one until it is reused, as events can follow an end record. */
const struct etl_process *etl_process_at(const struct etl_model *model, uint32_t pid, int64_t time);
const struct etl_thread *etl_thread_at(const struct etl_model *model, uint32_t tid, int64_t time);
/* Among the images of that process, then the kernel's. With pid 0, only the kernel's. */
const struct etl_image *etl_image_at(const struct etl_model *model, uint32_t pid, uint64_t address,
				     int64_t time);
/* The same, for a caller that remembers answers. It narrows same, which holds the time, to a
 * period in which the answer stays. */
const struct etl_image *etl_image_during(const struct etl_model *model, uint32_t pid,
					 uint64_t address, int64_t time, struct etl_period *same);
const char *etl_file_at(const struct etl_model *model, uint64_t file_key, int64_t time);

/* The time that one CPU sample stands for; Windows' default of 1 ms if the trace does not say. */
double etl_sample_interval_ms(const struct etl_model *model, int64_t time);

#endif
