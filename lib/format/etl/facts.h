/* What the first pass gathers for the model. It comes in file order, so it can only be put together
 * at the end. Private to format/etl. */
#ifndef FORMAT_ETL_FACTS_H
#define FORMAT_ETL_FACTS_H

#include "base/map.h"
#include "base/search.h"
#include "format/etl/kernel.h"
#include "format/etl/model.h"

#define ETL_FACT_KINDS                                                                             \
	(ETL_WANT(ETL_PROCESS) | ETL_WANT(ETL_THREAD) | ETL_WANT(ETL_THREAD_NAME) |                \
	 ETL_WANT(ETL_IMAGE) | ETL_WANT(ETL_IMAGE_ID) | ETL_WANT(ETL_FILE_NAME) |                  \
	 ETL_WANT(ETL_CONFIG) | ETL_WANT(ETL_SYSTEM_PATH) | ETL_WANT(ETL_MARK) |                   \
	 ETL_WANT(ETL_SAMPLE_INTERVAL))

/* The first member of each kind of fact. */
struct fact {
	uint64_t id;
	int64_t time;
	uint32_t serial; /* orders equal times */
	enum etl_moment moment;
};

struct process_fact {
	struct fact is;
	uint64_t key;
	uint32_t ppid;
	const char *name, *command_line;
};

struct thread_fact {
	struct fact is;
	uint32_t pid;
	const char *name;
};

/* Its id is the base address. */
struct image_fact {
	struct fact is;
	uint64_t owner; /* see etl_image_owner(); set once the processes are known */
	uint64_t size;
	uint32_t pid;
	uint32_t number; /* in the facts' paths, or in their pdbs */
	bool is_pdb;
};

struct file_fact {
	struct fact is;
	uint32_t path;
};

struct interval_fact {
	struct fact is;
	double before_ms, after_ms;
};

struct volume {
	const char *nt_prefix, *dos_prefix;
};

struct etl_facts {
	VEC(struct process_fact) processes;
	VEC(struct thread_fact) threads, thread_names;
	VEC(struct image_fact) images;
	VEC(struct file_fact) files;
	VEC(struct interval_fact) intervals;
	VEC(struct etl_service) services;
	VEC(struct etl_mark) marks;
	VEC(struct volume) volumes;
	struct map paths; /* UTF-16LE */
	struct map pdbs;  /* GUID, age and name, as stored */
	struct map texts; /* holds the other strings */
	struct strbuf scratch;
	uint32_t count;
	bool drivers_only;
};

void etl_facts_add(struct etl_facts *facts, const struct etl_event *event);
void etl_facts_release(struct etl_facts *facts);
const char *etl_facts_narrow(struct etl_facts *facts, struct span text); /* kept, as UTF-8 */
int etl_fact_compare(const void *left, const void *right);		 /* by id, then time */

/* Takes over from the facts what it needs. */
void etl_model_build(struct etl_model *model, struct etl_facts *facts);
void etl_model_release(struct etl_model *model);

#endif
