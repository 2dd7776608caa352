#include "trace/stacks/profile.h"

#include <stdlib.h>

#include "base/utf.h"

static void nodes_start(struct profile *profile)
{
	struct profile_frame all = { .name = "all", .kind = FRAME_PROCESS };
	uint32_t frame = profile_frame(profile, all);

	VEC_PUSH(profile->nodes)->frame = frame;
	(void)VEC_PUSH(profile->weights);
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
	intmap_release(&profile->branch_index);
	free(profile->branches.v);
	free(profile->weights.v);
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

static bool module_only_logs(const char *name)
{
	static const char *const globs[] = { "clr",	  "coreclr",  "mscorwks",
					     "*_clr0400", "ntdll",    "kernelbase",
					     "kernel32",  "advapi32", "wow64*" };

	for (size_t i = 0; i < COUNT_OF(globs); i++)
		if (str_glob(globs[i], name))
			return true;
	return false;
}

uint32_t profile_module(struct profile *profile, const char *name)
{
	size_t number = map_add_folded(&profile->module_index, name);

	if (number == profile->modules.n)
		*VEC_PUSH(profile->modules) =
			(struct profile_module){ profile_text(profile, name),
						 .only_logs = module_only_logs(name) };
	return (uint32_t)number;
}

/* As in PerfView: without .dll or .exe, but with .sys. */
static struct span module_stem(const char *file_name)
{
	struct span stem = span_of(file_name);

	if (stem.len > strlen(".dll") &&
	    (str_ends_nocase(file_name, ".dll") || str_ends_nocase(file_name, ".exe")))
		stem.len -= strlen(".dll");
	return stem;
}

/* Windows spells one file in several cases. */
uint32_t profile_module_of_file(struct profile *profile, const char *file_name)
{
	struct strbuf name = { 0 };

	strbuf_add_folded(&name, module_stem(*file_name ? file_name : PROFILE_NO_MODULE));

	uint32_t module = profile_module(profile, strbuf_str(&name));
	strbuf_release(&name);
	return module;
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

/* A new stack adds a row of nodes, each the child of the one before. Only the first of them goes
 * into the index, which so grows with the stacks and not with their frames. */
uint32_t profile_child(struct profile *profile, uint32_t parent, uint32_t frame)
{
	uint32_t next = parent + 1, fresh = (uint32_t)profile->nodes.n;

	if (next < fresh) {
		if (profile->nodes.v[next].parent == parent &&
		    profile->nodes.v[next].frame == frame)
			return next;

		size_t number = intmap_add(&profile->branch_index, (uint64_t)parent << 32 | frame);
		if (number < profile->branches.n)
			return profile->branches.v[number];
		*VEC_PUSH(profile->branches) = fresh;
	}
	*VEC_PUSH(profile->nodes) = (struct profile_node){ .parent = parent, .frame = frame };
	return fresh;
}

void profile_charge(struct profile *profile, uint32_t node, enum profile_side side,
		    struct weight weight)
{
	uint32_t *self = &profile->nodes.v[node].self;

	if (!*self) {
		*self = (uint32_t)profile->weights.n;
		(void)VEC_PUSH(profile->weights);
	}
	weight_add(&profile->weights.v[*self].of[side], weight);
}
