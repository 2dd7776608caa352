/* From the spots of one trace to the frames of a profile. */
#ifndef TRACE_STACKS_SYMBOLIZER_H
#define TRACE_STACKS_SYMBOLIZER_H

#include "trace/stacks/located.h"
#include "trace/stacks/profile.h"
#include "trace/symbols/symbols.h"

struct symbolizer {
	struct profile *profile;
	enum profile_side side;
	const struct located_stacks *located;
	struct symbols *symbols; /* NULL: PDB files are switched off */

	struct named_image *images;
	uint32_t *frames; /* by spot; 0 until it is named */
	struct strbuf text;
};

/* Set the first four members of a zeroed symbolizer. */
void symbolizer_start(struct symbolizer *symbolizer);
void symbolizer_release(struct symbolizer *symbolizer);

/* An image's PDB file is sought once one of its spots is asked for. */
uint32_t symbolizer_name(struct symbolizer *symbolizer, uint32_t spot);

static inline uint32_t symbolizer_frame(struct symbolizer *symbolizer, uint32_t spot)
{
	if (!symbolizer->frames[spot])
		symbolizer->frames[spot] = symbolizer_name(symbolizer, spot);
	return symbolizer->frames[spot];
}

#endif
