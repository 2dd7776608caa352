/* A census's paths as stacks: a root at the top, and each type below the one that holds it. */
#include <math.h>
#include <stdlib.h>

#include "base/path.h"
#include "snapshot/heap/show.h"
#include "trace/stacks/output.h"

static const struct stack_source heap_source = {
	.title = "heap",
	.quantity = "bytes",
	.unit = "bytes",
	.counted = "objects",
	.folded_scale = 1,
};

/* Roots are grey, as threads are. A type's shade follows its namespace. */
static uint32_t frame_of(struct profile *profile, const struct census_type *type, bool is_root)
{
	struct profile_frame frame = { .name = type->name, .kind = FRAME_THREAD };

	if (!is_root) {
		char *space = mem_strndup(type->name, strcspn(type->name, "."));

		frame.kind = FRAME_FUNCTION;
		frame.origin = ORIGIN_TYPE;
		frame.module = profile_module(profile, space);
		free(space);
	}
	return profile_frame(profile, frame);
}

static void profile_fill(struct profile *profile, const struct heap_answer *answer)
{
	const struct census *census = answer->query.census;
	uint32_t *node_of = mem_alloc(census->paths.n, sizeof *node_of);
	bool *is_drawn = mem_alloc(census->paths.n, sizeof *is_drawn);

	for (size_t i = 0; i < answer->paths.n; i++)
		for (uint32_t p = answer->paths.v[i].path; p != CENSUS_TOP && !is_drawn[p];
		     p = census->paths.v[p].parent)
			is_drawn[p] = true;
	for (size_t p = 1; p < census->paths.n; p++) {
		const struct census_path *path = &census->paths.v[p];
		const struct census_type *type = &census->types.v[path->type];

		if (!is_drawn[p])
			continue;
		if (census->compares)
			type = &census->types.v[type->unsized];
		node_of[p] = profile_child(profile, node_of[path->parent],
					   frame_of(profile, type, path->type == path->root));
	}
	for (size_t i = 0; i < answer->paths.n; i++) {
		uint32_t p = answer->paths.v[i].path;

		for (int side = 0; side < HEAP_SIDES; side++) {
			struct heap_amount own = census->paths.v[p].own[side];

			profile_charge(
				profile, node_of[p], side == HEAP_NOW ? SIDE_MAIN : SIDE_BASE,
				(struct weight){ (uint64_t)round(own.objects), round(own.bytes) });
		}
	}
	free(node_of);
	free(is_drawn);
}

void heap_show_flames(struct stage *st, const struct heap_answer *answer, bool as_svg)
{
	const struct census *census = answer->query.census;
	struct strbuf title = { 0 };
	struct profile profile;

	strbuf_addf(&title, "What holds %s in %s",
		    answer->query.glob ? answer->query.glob : "the heap",
		    path_name(answer->files[HEAP_NOW]));
	if (census->compares)
		strbuf_addf(&title, ", against %s", path_name(answer->files[HEAP_BASE]));
	if (heap_is_sampled(census))
		strbuf_adds(&title, " (sampled, so estimates)");
	profile_init(&profile, &heap_source);
	profile.sides[SIDE_MAIN].traces = 1;
	profile.sides[SIDE_BASE].traces = census->compares;
	profile_fill(&profile, answer);
	stacks_output_write(st, &profile,
			    &(struct stacks_output){ .format = as_svg ? FORMAT_SVG : FORMAT_FOLDED,
						     .title = title.p });
	profile_release(&profile);
	strbuf_release(&title);
}
