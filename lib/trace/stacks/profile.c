#include "trace/stacks/profile.h"

#include <stdlib.h>

#include "base/utf.h"

static void nodes_start(struct profile *profile)
{
	struct profile_frame all = { .name = "all", .kind = FRAME_PROCESS };
	uint32_t frame = profile_frame(profile, all);

	VEC_PUSH(profile->nodes)->frame = frame;
}

void profile_init(struct profile *profile, const struct stack_source *source)
{
	*profile = (struct profile){ .source = source, .max_nodes = PROFILE_MAX_NODES };
	nodes_start(profile);
}

void profile_release(struct profile *profile)
{
	for (size_t i = 0; i < profile->threads.n; i++)
		free(profile->threads.v[i].samples.v);
	free(profile->threads.v);
	free(profile->modules.v);
	free(profile->frames.v);
	free(profile->nodes.v);
	map_release(&profile->module_index);
	map_release(&profile->frame_index);
	map_release(&profile->strings);
	intmap_release(&profile->node_index);
}

/* Folded text parts frames at semicolons, and stacks at line ends. */
static void name_add(struct strbuf *sb, const char *text)
{
	struct span name = span_of(text);
	size_t start = sb->len;

	if (name.len > PROFILE_MAX_NAME)
		name.len = PROFILE_MAX_NAME;
	utf_add_printable(sb, name);
	for (size_t i = start; i < sb->len; i++)
		if (sb->p[i] == ';')
			sb->p[i] = ':';
}

const char *profile_text(struct profile *profile, const char *text)
{
	struct strbuf clean = { 0 };

	name_add(&clean, text);
	const char *kept = map_intern(&profile->strings, strbuf_str(&clean));
	strbuf_release(&clean);
	return kept;
}

uint32_t profile_module(struct profile *profile, const char *name)
{
	size_t number = map_add_folded(&profile->module_index, name);

	if (number == profile->modules.n)
		VEC_PUSH(profile->modules)->name = profile_text(profile, name);
	return (uint32_t)number;
}

uint32_t profile_frame(struct profile *profile, struct profile_frame frame)
{
	struct strbuf key = { 0 };

	strbuf_addc(&key, (char)frame.kind);
	if (frame.kind == FRAME_PROCESS)
		strbuf_add_folded(&key, span_of(frame.name));
	else
		name_add(&key, frame.name);

	size_t number = map_add(&profile->frame_index, strbuf_span(&key));
	if (number == profile->frames.n) {
		frame.name = frame.kind == FRAME_PROCESS ? profile_text(profile, frame.name)
							 : profile->frame_index.keys[number].p + 1;
		*VEC_PUSH(profile->frames) = frame;
	}
	strbuf_release(&key);
	return (uint32_t)number;
}

uint32_t profile_child(struct profile *profile, uint32_t parent, uint32_t frame)
{
	size_t number = intmap_add(&profile->node_index, (uint64_t)parent << 32 | frame) + 1;

	if (number == profile->nodes.n)
		*VEC_PUSH(profile->nodes) =
			(struct profile_node){ .parent = parent, .frame = frame };
	return (uint32_t)number;
}

/* An offset means other code in another build, and a function that only one side can name would
 * look new or gone. */
static bool frame_is_incomparable(const struct profile *profile, const struct profile_frame *frame)
{
	const struct profile_module *module = &profile->modules.v[frame->module];

	if (frame->kind == FRAME_ADDRESS && module->builds_differ)
		return true;
	return frame->origin != ORIGIN_DOTNET && module->no_symbols &&
	       module->has_pdb[SIDE_MAIN] != module->has_pdb[SIDE_BASE];
}

static uint32_t frame_merged(struct profile *profile, uint32_t number, enum profile_merge merge)
{
	struct profile_frame frame = profile->frames.v[number];

	if (!frame_is_code(&frame) || (merge == MERGE_ADDRESSES && frame.kind != FRAME_ADDRESS) ||
	    (merge == MERGE_INCOMPARABLE && !frame_is_incomparable(profile, &frame)))
		return number;

	char *name = str_format("%s%s", profile->modules.v[frame.module].name,
				merge == MERGE_MODULES ? "" : "!?");
	frame.name = name;
	frame.kind = FRAME_MERGED;
	number = profile_frame(profile, frame);
	free(name);
	return number;
}

/* Builds the tree again with other frames, and gives each old node's new number. */
static uint32_t *nodes_rebuild(struct profile *profile, const uint32_t *new_frames)
{
	struct profile_node *old = profile->nodes.v;
	size_t count = profile->nodes.n;
	uint32_t *moved = mem_alloc(count, sizeof *moved);

	memset(&profile->nodes, 0, sizeof profile->nodes);
	intmap_release(&profile->node_index);
	nodes_start(profile);
	for (size_t i = 1; i < count; i++) {
		uint32_t parent = moved[old[i].parent], frame = new_frames[old[i].frame];
		bool repeats = profile->frames.v[frame].kind == FRAME_MERGED &&
			       profile->nodes.v[parent].frame == frame;

		moved[i] = repeats ? parent : profile_child(profile, parent, frame);
		for (int side = 0; side < SIDE_COUNT; side++)
			weight_add(&profile->nodes.v[moved[i]].self[side], old[i].self[side]);
	}
	free(old);
	return moved;
}

void profile_merge(struct profile *profile, enum profile_merge merge)
{
	size_t frame_count = profile->frames.n;
	uint32_t *new_frames = mem_alloc(frame_count, sizeof *new_frames);

	for (uint32_t i = 0; i < frame_count; i++)
		new_frames[i] = frame_merged(profile, i, merge);

	uint32_t *moved = nodes_rebuild(profile, new_frames);
	for (size_t i = 0; i < profile->threads.n; i++) {
		struct profile_thread *thread = &profile->threads.v[i];
		for (size_t k = 0; k < thread->samples.n; k++)
			thread->samples.v[k].node = moved[thread->samples.v[k].node];
	}
	free(moved);
	free(new_frames);
}
