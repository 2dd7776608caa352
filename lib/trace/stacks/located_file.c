/* Each list is its length and then its items, and every number is a varint. A list comes before
 * those that refer to it, so that each reference is checked as it is read. */
#include "trace/stacks/located_file.h"

#include <math.h>

#include "trace/stacks/varint.h"

enum { SPOT_IS_RETURN = 1, SPOT_IS_KERNEL = 2, SPOT_KIND_SHIFT = 2 };

/* Writing */

static void real_put(struct strbuf *out, double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof bits);
	varint_put(out, bits);
}

static void text_put(struct strbuf *out, const char *text)
{
	strbuf_add(out, text, strlen(text) + 1);
}

static void code_put(struct strbuf *out, const struct located_stacks *located)
{
	varint_put(out, located->images.n);
	for (size_t i = 0; i < located->images.n; i++) {
		const struct etl_image *image = &located->images.v[i];

		text_put(out, image->name);
		varint_put(out, image->size);
		varint_put(out, image->pdb.name != NULL);
		if (image->pdb.name)
			text_put(out, image->pdb.name);
		strbuf_add(out, image->pdb.guid, ETL_GUID_SIZE);
		varint_put(out, image->pdb.age);
	}
	varint_put(out, located->methods.n);
	for (size_t i = 0; i < located->methods.n; i++) {
		text_put(out, located->methods.v[i].module);
		text_put(out, located->methods.v[i].name);
	}
	varint_put(out, located->spots.n);
	for (size_t i = 0; i < located->spots.n; i++) {
		const struct located_spot *spot = &located->spots.v[i];

		varint_put(out, (unsigned)spot->kind << SPOT_KIND_SHIFT |
					(spot->is_return ? SPOT_IS_RETURN : 0u) |
					(spot->is_kernel ? SPOT_IS_KERNEL : 0u));
		varint_put(out, spot->holder);
		varint_put(out, spot->offset);
	}
}

static void stacks_put(struct strbuf *out, const struct located_stacks *located)
{
	varint_put(out, located->frames.n);
	varint_put_all(out, located->frames.v, located->frames.n);
	varint_put(out, located->stack_ends.n);
	for (size_t i = 0; i < located->stack_ends.n; i++)
		varint_put(out, located->stack_ends.v[i] - located_stack_start(located, i));
	varint_put(out, located->types.n);
	for (size_t i = 0; i < located->types.n; i++)
		text_put(out, located->types.v[i]);
}

static void process_put(struct strbuf *out, const struct located_process *process)
{
	varint_put(out, process->is_unknown);
	varint_put(out, process->is_left_out);
	varint_put(out, process->is.pid);
	text_put(out, process->is.name);
	text_put(out, process->is.command_line);
	varint_put(out, process->is.services.n);
	for (size_t i = 0; i < process->is.services.n; i++)
		text_put(out, process->is.services.v[i]);
}

static void thread_put(struct strbuf *out, const struct located_thread *thread)
{
	varint_put(out, thread->tid);
	varint_put(out, thread->process);
	text_put(out, thread->name);
	for (size_t i = 0; i < STACK_TRAITS; i++)
		varint_put(out, thread->with[i]);
	varint_put(out, thread->samples.n);
	varint_put_all(out, thread->samples.v, thread->samples.n);
	varint_put(out, thread->runs.n);
	for (size_t i = 0; i < thread->runs.n; i++) {
		varint_put(out, thread->runs.v[i].count);
		real_put(out, thread->runs.v[i].amount);
		varint_put(out, thread->runs.v[i].type);
	}
}

void located_pack(struct strbuf *out, const struct located_stacks *located)
{
	varint_put(out, located->malformed);
	varint_put(out, located->taken);
	real_put(out, located->start_s);
	real_put(out, located->seconds);
	code_put(out, located);
	stacks_put(out, located);
	varint_put(out, located->processes.n);
	for (size_t i = 0; i < located->processes.n; i++)
		process_put(out, &located->processes.v[i]);
	varint_put(out, located->threads.n);
	for (size_t i = 0; i < located->threads.n; i++)
		thread_put(out, &located->threads.v[i]);
}

/* Reading. Whatever is wrong counts as an overrun, after which all lists are empty. */

static void refuse(struct cursor *in)
{
	cur_skip(in, in->left + 1);
}

static inline size_t number_below(struct cursor *in, size_t limit)
{
	uint64_t number = varint_take(in);

	if (number < limit)
		return (size_t)number;
	refuse(in);
	return 0;
}

/* No item is smaller than a byte. */
#define LIST_TAKE(in, list)                                                                        \
	((list).n = (list).cap = number_below(in, (in)->left + 1),                                 \
	 (list).v = mem_alloc((list).n, sizeof *(list).v))

static void numbers_take(struct cursor *in, uint32_t *numbers, size_t count, size_t limit)
{
	struct cursor c = *in; /* which can stay in registers */

	for (size_t i = 0; i < count; i++)
		numbers[i] = (uint32_t)number_below(&c, limit);
	*in = c;
}

static double real_take(struct cursor *in)
{
	uint64_t bits = varint_take(in);
	double value;

	memcpy(&value, &bits, sizeof value);
	if (!isfinite(value))
		refuse(in);
	return value;
}

static const char *text_take(struct cursor *in, struct located_stacks *located)
{
	struct span text = etl_take_narrow(in);

	return arena_strndup(&located->arena, text.p, text.len);
}

static void spot_take(struct cursor *in, const struct located_stacks *located,
		      struct located_spot *spot)
{
	const size_t holders[SPOT_KINDS] = { [SPOT_IMAGE] = located->images.n,
					     [SPOT_METHOD] = located->methods.n,
					     [SPOT_STRAY] = 1 };
	size_t bits = number_below(in, SPOT_KINDS << SPOT_KIND_SHIFT);

	spot->kind = (uint16_t)(bits >> SPOT_KIND_SHIFT);
	spot->is_return = bits & SPOT_IS_RETURN;
	spot->is_kernel = bits & SPOT_IS_KERNEL;
	spot->holder = (uint32_t)number_below(in, holders[spot->kind]);
	spot->offset = varint_take(in);
}

static void code_take(struct cursor *in, struct located_stacks *located)
{
	LIST_TAKE(in, located->images);
	for (size_t i = 0; i < located->images.n; i++) {
		struct etl_image *image = &located->images.v[i];

		image->name = text_take(in, located);
		image->size = varint_take(in);
		image->pdb.name = varint_take(in) ? text_take(in, located) : NULL;
		for (size_t k = 0; k < ETL_GUID_SIZE; k++)
			image->pdb.guid[k] = cur_u8(in);
		image->pdb.age = (uint32_t)varint_take(in);
	}
	LIST_TAKE(in, located->methods);
	for (size_t i = 0; i < located->methods.n; i++) {
		located->methods.v[i].module = text_take(in, located);
		located->methods.v[i].name = text_take(in, located);
	}
	LIST_TAKE(in, located->spots);
	for (size_t i = 0; i < located->spots.n; i++)
		spot_take(in, located, &located->spots.v[i]);
}

static void stacks_take(struct cursor *in, struct located_stacks *located)
{
	LIST_TAKE(in, located->frames);
	numbers_take(in, located->frames.v, located->frames.n, located->spots.n);
	LIST_TAKE(in, located->stack_ends);
	for (size_t i = 0, end = 0; i < located->stack_ends.n; i++) {
		end += number_below(in, ASSEMBLY_MAX_DEPTH + 1);
		located->stack_ends.v[i] = end;
		if (end > located->frames.n)
			refuse(in);
	}
	LIST_TAKE(in, located->types);
	for (size_t i = 0; i < located->types.n; i++)
		located->types.v[i] = text_take(in, located);
}

static void process_take(struct cursor *in, struct located_stacks *located,
			 struct located_process *process)
{
	process->is_unknown = varint_take(in);
	process->is_left_out = varint_take(in);
	process->is.pid = (uint32_t)varint_take(in);
	process->is.name = text_take(in, located);
	process->is.command_line = text_take(in, located);
	for (size_t count = number_below(in, in->left + 1); count; count--)
		strlist_add(&process->is.services, text_take(in, located));
}

static void thread_take(struct cursor *in, struct located_stacks *located,
			struct located_thread *thread)
{
	thread->tid = (uint32_t)varint_take(in);
	thread->process = (uint32_t)number_below(in, located->processes.n);
	thread->name = text_take(in, located);
	for (size_t i = 0; i < STACK_TRAITS; i++)
		thread->with[i] = varint_take(in);
	LIST_TAKE(in, thread->samples);
	numbers_take(in, thread->samples.v, thread->samples.n, located->stack_ends.n);
	LIST_TAKE(in, thread->runs);

	size_t left = thread->samples.n;

	for (size_t i = 0; i < thread->runs.n; i++) {
		struct assembled_run *run = &thread->runs.v[i];

		run->count = number_below(in, left + 1);
		run->amount = real_take(in);
		run->type = (uint32_t)number_below(in, located->types.n + 1);
		left -= run->count;
	}
	if (left)
		refuse(in);
}

bool located_unpack(struct cursor *in, struct located_stacks *located)
{
	located->malformed = varint_take(in);
	located->taken = varint_take(in);
	located->start_s = real_take(in);
	located->seconds = real_take(in);
	code_take(in, located);
	stacks_take(in, located);
	LIST_TAKE(in, located->processes);
	for (size_t i = 0; i < located->processes.n; i++)
		process_take(in, located, &located->processes.v[i]);
	LIST_TAKE(in, located->threads);
	for (size_t i = 0; i < located->threads.n; i++)
		thread_take(in, located, &located->threads.v[i]);
	return !in->overrun;
}
