/* The model's indexes. Private to format/etl. */
#ifndef FORMAT_ETL_MODEL_INDEX_H
#define FORMAT_ETL_MODEL_INDEX_H

#include "format/etl/facts.h"
#include "format/providers/nt_perf_info.h"

struct id_range {
	size_t first, count;
};

/* Where each id's items are in an array that is sorted by id. */
struct id_index {
	struct intmap numbers;
	VEC(struct id_range) ranges; /* by number */
	uint64_t last_id;
};

/* One name of a file key. */
struct file_name {
	int64_t from;
	const char *path;
};

struct interval_change {
	struct etl_fact is;
	struct etl_sample_interval interval;
};

/* The images that one process had at one address, one after another. */
struct image_place {
	uint64_t base;
	uint64_t reach; /* the highest end of the process's images up to here */
	struct id_range images;
};

struct etl_lookup {
	struct id_index processes, threads, files, image_owners;
	VEC(struct file_name) file_names;
	VEC(struct interval_change) intervals; /* by time */
	VEC(struct image_place) image_places;  /* by owner, then address */
	struct arena paths;
	struct map texts; /* holds the other strings */
};

void etl_model_release(struct etl_model *model);
int etl_fact_compare(const void *left, const void *right); /* by id, then time */
uint64_t etl_fact_id(const void *fact);

/* Quicker than mem_sort(), for a comparison that goes by a number first. */
void etl_sort_in_groups(void *items, size_t count, size_t size, uint64_t (*group_of)(const void *),
			int (*compare)(const void *, const void *));
#define SORT_IN_GROUPS(a, group_of, compare)                                                       \
	etl_sort_in_groups((a).v, (a).n, sizeof(*(a).v), group_of, compare)
#define FACTS_SORT(a) SORT_IN_GROUPS(a, etl_fact_id, etl_fact_compare)

/* Notes that the item at position has that id. Call it for each item in turn. */
void etl_index_add(struct id_index *index, uint64_t id, size_t position);
void etl_index_release(struct id_index *index); /* and leaves it empty */

/* Whose address space a pid means at that time. The kernel's is 0. */
uint64_t etl_image_owner(const struct etl_model *model, uint32_t pid, int64_t time);

/* The parts of etl_model_build(), in order. */
void etl_build_processes(struct etl_model *model, struct etl_facts *facts);
void etl_mend_names(struct etl_model *model, struct etl_facts *facts);
void etl_build_paths(struct etl_model *model, struct etl_facts *facts); /* images and files */

#endif
