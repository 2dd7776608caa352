/* From the addresses of one trace to the frames of a profile. */
#ifndef TRACE_STACKS_SYMBOLIZER_H
#define TRACE_STACKS_SYMBOLIZER_H

#include "trace/stacks/profile.h"
#include "trace/symbols/dotnet_methods.h"
#include "trace/symbols/symbols.h"

struct symbolizer {
	struct profile *profile;
	enum profile_side side;
	const struct etl_trace *trace;
	struct symbols *symbols; /* NULL: PDB files are switched off */

	const struct etl_model *model;
	unsigned ptr_size;
	struct dotnet_methods *methods;
	size_t method_count;
	struct named_image *images; /* by the model's index */
	struct intmap builds;
	uint32_t *method_frames; /* 0 until it is named */
	struct intmap offsets, strays;
	VEC(uint32_t) offset_frames, stray_frames;
	struct strbuf text;
};

/* Set the first four members of a zeroed symbolizer. Release it also after a failure. */
int symbolizer_start(struct symbolizer *symbolizer, struct err *err);
void symbolizer_release(struct symbolizer *symbolizer);

struct code_address {
	const struct etl_thread *thread; /* or NULL */
	int64_t time;
	uint64_t address;
	bool is_return; /* so the code that ran is just before it */
};

uint32_t symbolizer_frame(struct symbolizer *symbolizer, const struct code_address *at);

#endif
