/* The stacks that the report's flame graphs are drawn from, gathered in the export's pass and kept
 * with its tables. They only save reading the trace again, and give the same pictures as it does.
 * So whatever goes wrong with them is no error: the trace then serves, and tells of its own faults.
 */
#ifndef TRACE_STACKS_KEPT_STACKS_H
#define TRACE_STACKS_KEPT_STACKS_H

#include "format/zip/zip.h"
#include "stream/cache/cache.h"
#include "trace/analysis/cpu_code.h"
#include "trace/stacks/located.h"
#include "trace/stacks/process_filter.h"

#define KEPT_STACKS_FILE "Stacks.bin"
#define KEPT_STACKS_MAX_BYTES ((size_t)1 << 30)
#define KEPT_STACKS_MAX_RUNS 3u /* of a scenario */

enum flame_subject { FLAME_OF_CPU, FLAME_OF_ALLOCATIONS, FLAME_SUBJECTS };

extern const struct stack_source *const flame_sources[FLAME_SUBJECTS];

/* Whether the trace may have stacks of that. Its counts tell, without reading it again. */
bool flame_subject_is_in(enum flame_subject subject, const struct etl_info *info);

/* Joins the pass that gets the request. The trace must have all its images. NULL if the limits
 * choose no window. */
struct stack_keeper *stack_keeper_start(const struct etl_trace *trace,
					const struct etl_limits *limits, struct code_request *code);
/* After the pass, adds the file to the entry. It fails only if that cannot be written. */
int stack_keeper_cache(struct stack_keeper *keeper, const char *staging, struct cache_entry *entry,
		       struct err *err);
void stack_keeper_free(struct stack_keeper *keeper); /* NULL is harmless */

/* All zero is empty. */
struct kept_stacks {
	bool has[FLAME_SUBJECTS];
	struct located_stacks of[FLAME_SUBJECTS]; /* of every process but Idle */
	bool is_in_archive;
	struct byte_source file;
	struct zip archive; /* it has no source unless the trace is in one */
};

/* trace gives the source and its parts, and dir is the folder of its tables. False unless stacks
 * are kept there of those files as they are, and for those limits. Release them either way. */
bool kept_stacks_load(struct kept_stacks *kept, const struct cache_request *trace, const char *dir,
		      const struct etl_limits *limits);
/* The same from the file's bytes, without opening the archive. */
bool kept_stacks_parse(struct kept_stacks *kept, struct span bytes,
		       const struct etl_limits *limits);
/* Leaves out the processes that the filter does not take. False if it takes one that was not kept.
 */
bool kept_stacks_choose(struct located_stacks *located, struct process_filter *filter);
void kept_stacks_release(struct kept_stacks *kept);

#endif
