/* Where some threads were sampled during hangs, and in which modules. */
#ifndef TRACE_ANALYSIS_HANG_SAMPLES_H
#define TRACE_ANALYSIS_HANG_SAMPLES_H

#include "base/map.h"
#include "format/etl/model.h"
#include "format/etl/trace.h"

struct sampled_page {
	const struct etl_thread *thread;
	uint64_t address;
	int64_t time; /* of its first sample */
	double ms;
	const char *module; /* "unknown" for code outside any image */
};

struct hang_samples {
	/* What is asked: a thread, or with whole_process all of its process. NULL for nothing. */
	const struct etl_thread *thread;
	bool whole_process;
	int64_t start, end;

	VEC(struct sampled_page) pages; /* by thread, then module; free it */
	struct map numbers;		/* empty afterwards */
};

/* The trace must be open with the images of processes, and owns the modules' names. Errors do not
 * name the file. */
int hang_samples_read(const struct etl_trace *trace, struct hang_samples *hangs, size_t count,
		      struct err *err);

#endif
