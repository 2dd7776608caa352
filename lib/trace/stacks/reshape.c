/* Changing a finished profile: merging frames, leaving out stacks, and pairing processes. */
#include <stdlib.h>

#include "trace/stacks/profile.h"

#define LEFT_OUT UINT32_MAX

static void samples_drop(struct profile_thread *thread, const bool *stays)
{
	size_t count = thread->samples.n;

	thread->samples.n = 0;
	for (size_t i = 0; i < count; i++)
		if (stays[thread->samples.v[i].node])
			thread->samples.v[thread->samples.n++] = thread->samples.v[i];
}

static void samples_move(struct profile_thread *thread, const uint32_t *moved)
{
	thread->weight = (struct weight){ 0 };
	for (size_t i = 0; i < thread->samples.n; i++) {
		struct profile_sample *sample = &thread->samples.v[i];

		sample->node = moved[sample->node];
		weight_add(&thread->weight, (struct weight){ 1, sample->amount });
	}
}

/* Builds the tree again, over the old nodes, since it never needs more of them. new_frames replaces
 * each frame, or takes it out of its stacks. stays says which nodes remain. Either can be NULL, for
 * no change. */
static void nodes_rebuild(struct profile *profile, const uint32_t *new_frames, const bool *stays)
{
	struct side_weights *old_weights = profile->weights.v;
	size_t count = profile->nodes.n;
	uint32_t *moved = mem_alloc(count, sizeof *moved);

	profile->nodes.n = 1;
	profile->branches.n = 0;
	intmap_release(&profile->branch_index);
	memset(&profile->weights, 0, sizeof profile->weights);
	(void)VEC_PUSH(profile->weights);
	for (size_t i = 1; i < count; i++) {
		struct profile_node old = profile->nodes.v[i];
		uint32_t parent = moved[old.parent];
		uint32_t frame = new_frames ? new_frames[old.frame] : old.frame;

		if (stays && !stays[i])
			continue;

		bool joins_parent =
			frame == LEFT_OUT || (profile->frames.v[frame].kind == FRAME_MERGED &&
					      profile->nodes.v[parent].frame == frame);
		moved[i] = joins_parent ? parent : profile_child(profile, parent, frame);
		for (enum profile_side side = SIDE_MAIN; old.self && side < SIDE_COUNT; side++)
			profile_charge(profile, moved[i], side, old_weights[old.self].of[side]);
	}
	for (size_t i = 0; profile->keeps_samples && i < profile->threads.n; i++)
		samples_move(&profile->threads.v[i], moved);
	free(moved);
	free(old_weights);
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

	if (merge == MERGE_TYPES)
		return frame_is_code(&frame) ? LEFT_OUT : number;
	if (!frame_is_code(&frame) || (merge == MERGE_ADDRESSES && frame.kind != FRAME_ADDRESS) ||
	    (merge == MERGE_INCOMPARABLE && !frame_is_incomparable(profile, &frame)))
		return number;

	char *name = str_format("%s%s", profile->modules.v[frame.module].name,
				merge == MERGE_MODULES ? "" : "!?");
	number = profile_frame(profile, (struct profile_frame){ name, FRAME_MERGED, frame.origin,
								.module = frame.module });
	free(name);
	return number;
}

void profile_merge(struct profile *profile, enum profile_merge merge)
{
	size_t frame_count = profile->frames.n;
	uint32_t *new_frames = mem_alloc(frame_count, sizeof *new_frames);

	for (uint32_t i = 0; i < frame_count; i++)
		new_frames[i] = frame_merged(profile, i, merge);
	nodes_rebuild(profile, new_frames, NULL);
	free(new_frames);
}

void profile_keep_through(struct profile *profile, const bool *frames)
{
	struct profile_node *nodes = profile->nodes.v;
	bool *stays = mem_alloc(profile->nodes.n, sizeof *stays);

	for (size_t i = 1; i < profile->nodes.n; i++) {
		stays[i] = stays[nodes[i].parent] || frames[nodes[i].frame];
		if (!stays[i])
			nodes[i].self = 0;
	}
	/* A node that stays only as a caller gives up the stacks that end in it. */
	for (size_t t = 0; t < profile->threads.n; t++)
		samples_drop(&profile->threads.v[t], stays);
	for (size_t i = profile->nodes.n; i-- > 1;)
		stays[nodes[i].parent] |= stays[i];
	nodes_rebuild(profile, NULL, stays);
	free(stays);
}

/* The module of a side's program, unless it has several programs. */
static uint32_t program_module(struct profile *profile, enum profile_side side)
{
	const char *name = NULL;

	for (size_t i = 0; i < profile->threads.n; i++) {
		const struct profile_thread *thread = &profile->threads.v[i];

		if (thread->side != side)
			continue;
		if (name && str_compare_nocase(name, thread->process_name))
			return LEFT_OUT;
		name = thread->process_name;
	}
	return name ? profile_module_of_file(profile, name) : LEFT_OUT;
}

/* The name of a frame of code begins with that of its module, unless it is a bare address. */
static uint32_t frame_moved(struct profile *profile, struct profile_frame frame, uint32_t module)
{
	const char *old = profile->modules.v[frame.module].name;
	char *name = str_format("%s%s", profile->modules.v[module].name,
				frame.name + (str_starts(frame.name, old) ? strlen(old) : 0));

	frame.name = name;
	frame.module = module;

	uint32_t number = profile_frame(profile, frame);
	free(name);
	return number;
}

static void module_join(struct profile_module *now, const struct profile_module *base)
{
	now->has_pdb[SIDE_BASE] = base->has_pdb[SIDE_BASE];
	now->builds_differ |= base->builds_differ || base->build != now->build;
	if (!now->no_symbols)
		now->no_symbols = base->no_symbols;
}

void profile_pair_processes(struct profile *profile, const char *name)
{
	uint32_t pair = profile_frame(
		profile, (struct profile_frame){ .name = name, .kind = FRAME_PROCESS });
	uint32_t base = program_module(profile, SIDE_BASE),
		 now = program_module(profile, SIDE_MAIN);
	bool renames = base != LEFT_OUT && now != LEFT_OUT && base != now;
	size_t frame_count = profile->frames.n;
	uint32_t *new_frames = mem_alloc(frame_count, sizeof *new_frames);

	if (renames)
		module_join(&profile->modules.v[now], &profile->modules.v[base]);
	for (uint32_t i = 0; i < frame_count; i++) {
		struct profile_frame frame = profile->frames.v[i];

		new_frames[i] = frame.kind == FRAME_PROCESS ? pair : i;
		if (!renames || !frame_is_code(&frame) || frame.module != base)
			continue;
		if (frame.line)
			frame.function = new_frames[frame.function]; /* which came first */
		new_frames[i] = frame_moved(profile, frame, now);
	}
	for (size_t i = 0; i < profile->threads.n; i++)
		profile->threads.v[i].process = pair;
	nodes_rebuild(profile, new_frames, NULL);
	free(new_frames);
}
