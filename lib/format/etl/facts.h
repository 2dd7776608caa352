/* What the first pass gathers for the model. It comes in file order, so it can only be put together
 * at the end. Private to format/etl. */
#ifndef FORMAT_ETL_FACTS_H
#define FORMAT_ETL_FACTS_H

#include "base/map.h"
#include "base/search.h"
#include "format/etl/model.h"
#include "format/etl/trace.h"
#include "format/providers/nt_process.h"

/* The first member of each kind of fact. */
struct etl_fact {
	uint64_t id;
	int64_t time;
	uint32_t serial; /* orders equal times */
	enum etl_moment moment;
};

struct process_fact {
	struct etl_fact is;
	uint64_t key;
	uint32_t ppid;
	const char *name, *command_line;
	bool is_provided; /* by Kernel-Process, whose stops have only the start of a name */
};

struct thread_fact {
	struct etl_fact is;
	uint32_t pid;
	const char *name; /* NULL for a sighting */
};

/* The ids in a stack. Those come by the million, so they do without an adder. */
struct sighting {
	int64_t time;
	uint32_t pid, tid;
};

/* An .exe file that a process, its id, had loaded. */
struct program_fact {
	struct etl_fact is;
	const char *name;
};

/* Its id is the base address. */
struct image_fact {
	struct etl_fact is;
	uint64_t owner; /* see etl_image_owner(); set once the processes are known */
	uint64_t size;
	uint32_t pid;
	uint32_t number; /* in the facts' paths, or in their pdbs */
	bool is_pdb;
};

struct file_fact {
	struct etl_fact is;
	uint32_t path;
};

struct service_fact {
	uint32_t pid; /* 0: not running */
	int64_t time;
	const char *name;
};

struct volume {
	struct span nt_prefix, dos_prefix; /* each is followed by a NUL */
};

struct etl_facts {
	struct etl_info *info; /* these two get at once what needs no putting together */
	struct etl_model *model;
	VEC(struct process_fact) processes;
	VEC(struct thread_fact) threads, thread_names;
	/* These count only where the kernel logger's records say nothing: Kernel-Process's events,
	 * and the ids in stacks, each pair at the first time that it is seen. */
	VEC(struct process_fact) provided_processes;
	VEC(struct thread_fact) provided_threads, sightings;
	struct intmap sighting_numbers;
	VEC(struct program_fact) programs;
	VEC(struct image_fact) images;
	VEC(struct file_fact) files;
	VEC(struct service_fact) services;
	VEC(struct volume) volumes;
	struct map paths; /* UTF-16LE */
	struct map pdb_keys;
	VEC(struct etl_pdb_id) pdbs;
	struct strbuf scratch;
	uint32_t count;
	enum etl_images wanted_images;
};

typedef void fact_adder(struct etl_facts *facts, const struct etl_event *event);

fact_adder *etl_fact_adder(const struct etl_type *type); /* NULL if it holds no fact */
bool etl_has_wanted_fact(const struct etl_type *type, enum etl_images images);
void etl_add_sighting(struct etl_facts *facts, struct sighting seen);
/* Does it describe the machine or the session, whenever it was logged? */
bool etl_is_timeless(const struct etl_type *type);
/* Did something happen then? That is neither timeless, nor a rundown or other description. */
bool etl_is_activity(const struct etl_type *type);
void etl_model_build(struct etl_facts *facts);
void etl_facts_release(struct etl_facts *facts);

#endif
