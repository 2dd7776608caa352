/* Most samples repeat a stack, and most other stacks repeat addresses. So the latest answers for
 * both are remembered, each with the period in which no image or method that decides it changes. */
#include "trace/stacks/located.h"

#include <stdlib.h>

#include "trace/stacks/process_filter.h"

enum { MIN_RECENT_BITS = 8, MAX_ADDRESS_BITS = 16, MAX_STACK_BITS = 18 };

#define SPREAD UINT64_C(0x9E3779B97F4A7C15)

struct recent_address {
	uint64_t address;
	struct etl_period same;
	uint32_t user; /* twice the process's number, plus 1 for a return address */
	uint32_t spot;
};

struct recent_stack {
	uint64_t address;
	uint32_t kernel_piece, user_piece;
	struct etl_period same;
	uint32_t process, stack;
	unsigned traits;
};

struct locator {
	struct located_stacks *out;
	const struct assembly *assembly;
	const struct etl_model *model;
	const struct dotnet_methods *methods;
	struct intmap processes;  /* by their address */
	struct map builds, spots; /* parallel to the images and the spots */
	uint32_t *image_numbers;  /* by the model's index: plus 1, or 0 */
	struct intmap method_numbers;
	struct intmap stack_hashes;
	VEC(uint32_t) hashed_stacks;
	struct recent_address *addresses;
	struct recent_stack *stacks;
	unsigned address_bits, stack_bits;

	/* Whose samples are being located. */
	const struct etl_thread *thread;
	uint32_t process;
};

static const char *text_keep(struct locator *l, const char *text)
{
	return arena_strdup(&l->out->arena, text);
}

static uint32_t process_number(struct locator *l, const struct assembled_thread *from)
{
	const struct etl_process *process = from->thread ? from->thread->process : NULL;
	size_t number = intmap_add(&l->processes, (uintptr_t)process);

	if (number == l->out->processes.n) {
		struct located_process *made = VEC_PUSH(l->out->processes);

		made->is_unknown = !process;
		made->is_left_out = true;
		made->is.pid = process ? from->thread->pid : 0;
		made->is.name = text_keep(l, process ? process->name : "");
		made->is.command_line = text_keep(l, process ? process->command_line : "");
		for (size_t i = 0; process && i < process->services.n && i < PROCESS_MAX_SERVICES;
		     i++)
			strlist_add(&made->is.services, process->services.v[i]);
	}
	l->out->processes.v[number].is_left_out &= !from->wanted;
	return (uint32_t)number;
}

/* The processes that load the same file share its number. */
static uint32_t image_number(struct locator *l, const struct etl_image *image)
{
	uint32_t *known = &l->image_numbers[image->index];
	struct strbuf key = { 0 };

	if (*known)
		return *known - 1;
	strbuf_add(&key, &image->size, sizeof image->size);
	strbuf_add(&key, &image->pdb.age, sizeof image->pdb.age);
	strbuf_add(&key, image->pdb.guid, ETL_GUID_SIZE);
	strbuf_adds(&key, image->name);
	if (image->pdb.name)
		strbuf_addf(&key, "%c%s", 0, image->pdb.name);

	size_t number = map_add(&l->builds, strbuf_span(&key));
	if (number == l->out->images.n) {
		struct etl_image build = { .size = image->size, .pdb = image->pdb };

		build.name = text_keep(l, image->name);
		build.pdb.name = text_keep(l, image->pdb.name);
		*VEC_PUSH(l->out->images) = build;
	}
	strbuf_release(&key);
	*known = (uint32_t)number + 1;
	return (uint32_t)number;
}

static uint32_t method_number(struct locator *l, const struct dotnet_method *method)
{
	size_t number = intmap_add(&l->method_numbers, method->index);

	if (number == l->out->methods.n)
		*VEC_PUSH(l->out->methods) =
			(struct dotnet_method){ number, text_keep(l, method->module),
						text_keep(l, method->name) };
	return (uint32_t)number;
}

static const struct dotnet_method *method_find(const struct locator *l, uint64_t address,
					       int64_t time, struct etl_period *same)
{
	const struct etl_process *process = l->thread ? l->thread->process : NULL;

	if (!process || !dotnet_method_count(l->methods))
		return NULL;
	return process->index == STAND_IN_INDEX
		       ? dotnet_method_of_pid(l->methods, process->pid, address, time, same)
		       : dotnet_method_at(l->methods, process, address, time, same);
}

static struct located_spot spot_find(struct locator *l, uint64_t address, bool is_return,
				     int64_t time, struct etl_period *same)
{
	const struct dotnet_method *method = method_find(l, address, time, same);
	bool is_kernel = address_is_kernel(address, l->assembly->ptr_size);

	if (method)
		return (struct located_spot){ .holder = method_number(l, method),
					      .kind = SPOT_METHOD };

	const struct etl_image *image =
		etl_image_during(l->model, l->thread ? l->thread->pid : 0, address, time, same);

	if (!image || address - image->base > UINT32_MAX)
		return (struct located_spot){ address, .kind = SPOT_STRAY, .is_kernel = is_kernel };
	return (struct located_spot){ address - image->base, image_number(l, image), SPOT_IMAGE,
				      is_return, is_kernel };
}

static const struct recent_address *address_locate(struct locator *l, uint64_t address,
						   bool is_return, int64_t time)
{
	uint32_t user = 2 * l->process + is_return;
	struct recent_address *recent =
		&l->addresses[(address ^ (uint64_t)user << 44) * SPREAD >> (64 - l->address_bits)];

	if (recent->address == address && recent->user == user && period_has(recent->same, time))
		return recent;
	*recent = (struct recent_address){ address, ETL_ALWAYS, .user = user };

	struct located_spot spot = spot_find(l, address, is_return, time, &recent->same);

	recent->spot =
		(uint32_t)map_add(&l->spots, (struct span){ (const char *)&spot, sizeof spot });
	if (recent->spot == l->out->spots.n)
		*VEC_PUSH(l->out->spots) = spot;
	return recent;
}

/* Of the stack that lies behind the frames, which takes it in unless it is known. A stack whose
 * hash is that of another is only stored again. */
static uint32_t stack_number(struct locator *l, size_t depth)
{
	struct located_stacks *out = l->out;
	const uint32_t *spots = out->frames.v + out->frames.n;
	size_t number = intmap_add(&l->stack_hashes, hash_bytes(spots, depth * sizeof *spots, 0));
	uint32_t fresh = (uint32_t)out->stack_ends.n;

	if (number == l->hashed_stacks.n) {
		*VEC_PUSH(l->hashed_stacks) = fresh;
	} else {
		uint32_t known = l->hashed_stacks.v[number];
		size_t start = located_stack_start(out, known);

		if (out->stack_ends.v[known] - start == depth &&
		    !memcmp(out->frames.v + start, spots, depth * sizeof *spots))
			return known;
	}
	out->frames.n += depth;
	*VEC_PUSH(out->stack_ends) = out->frames.n;
	return fresh;
}

static void stack_locate(struct locator *l, const struct assembled_sample *sample,
			 struct recent_stack *recent)
{
	struct located_stacks *out = l->out;
	uint64_t addresses[ASSEMBLY_MAX_DEPTH];
	size_t depth = assembly_stack(l->assembly, sample, addresses);
	struct etl_period same = ETL_ALWAYS;

	if (out->frames.cap - out->frames.n <= depth) {
		out->frames.cap += out->frames.cap / 2 + ASSEMBLY_MAX_DEPTH;
		out->frames.v = mem_resize(out->frames.v, out->frames.cap, sizeof *out->frames.v);
	}

	uint32_t *spots = out->frames.v + out->frames.n;

	for (size_t i = depth; i-- > 0;) {
		/* Only a sample that was taken at an address starts with code that was running. */
		const struct recent_address *at = address_locate(
			l, addresses[i], i > 0 || !l->assembly->has_addresses, sample->time);

		*spots++ = at->spot;
		same.from = at->same.from > same.from ? at->same.from : same.from;
		same.until = at->same.until < same.until ? at->same.until : same.until;
	}
	*recent = (struct recent_stack){ sample->address,
					 sample->kernel_piece,
					 sample->user_piece,
					 same,
					 l->process,
					 stack_number(l, depth),
					 assembly_traits(l->assembly, sample) };
}

/* Pieces are numbered in a row, so those of one process seldom share a place. */
static struct recent_stack *stack_place(const struct locator *l,
					const struct assembled_sample *sample)
{
	uint64_t rest = (uint64_t)l->process << 32 | sample->kernel_piece;

	if (!sample->user_piece)
		rest ^= sample->address;
	return &l->stacks[(sample->user_piece + (rest * SPREAD >> 40)) &
			  (((size_t)1 << l->stack_bits) - 1)];
}

static void thread_locate(struct locator *l, struct assembled_thread *from)
{
	enum { AHEAD = 8 };
	struct located_thread *thread = VEC_PUSH(l->out->threads);
	size_t count = from->samples.n;

	*thread = (struct located_thread){
		from->tid, l->process, text_keep(l, from->thread ? from->thread->name : ""),
		.samples = { mem_resize(NULL, count, sizeof(uint32_t)), count, count },
		.runs = from->runs
	};
	for (size_t i = 0; i < count; i++) {
		const struct assembled_sample *sample = &from->samples.v[i];
		struct recent_stack *recent = stack_place(l, sample);

		if (i + AHEAD < count)
			PREFETCH(stack_place(l, sample + AHEAD));
		if (recent->address != sample->address || recent->process != l->process ||
		    recent->kernel_piece != sample->kernel_piece ||
		    recent->user_piece != sample->user_piece ||
		    !period_has(recent->same, sample->time))
			stack_locate(l, sample, recent);
		thread->samples.v[i] = recent->stack;
		for (unsigned trait = 0; trait < STACK_TRAITS; trait++)
			thread->with[trait] += recent->traits >> trait & 1;
	}
	free(from->samples.v);
	*from = (struct assembled_thread){ 0 };
}

static unsigned bits_for(size_t count, unsigned most)
{
	unsigned bits = MIN_RECENT_BITS;

	while (bits < most && count >> bits)
		bits++;
	return bits;
}

static void locator_release(struct locator *l)
{
	intmap_release(&l->processes);
	map_release(&l->builds);
	map_release(&l->spots);
	free(l->image_numbers);
	intmap_release(&l->method_numbers);
	intmap_release(&l->stack_hashes);
	free(l->hashed_stacks.v);
	free(l->addresses);
	free(l->stacks);
}

void located_fill(struct located_stacks *located, struct assembly *assembly,
		  const struct assembly_request *request, const struct dotnet_methods *methods)
{
	const struct etl_info *info = etl_info(request->trace);
	struct locator l = { located, assembly, etl_model(request->trace), .methods = methods };

	l.image_numbers = mem_alloc(l.model->images.n, sizeof *l.image_numbers);
	l.address_bits = bits_for(2 * assembly->stacks.n, MAX_ADDRESS_BITS);
	l.addresses = mem_alloc((size_t)1 << l.address_bits, sizeof *l.addresses);
	l.stack_bits = bits_for(assembly->pieces.n, MAX_STACK_BITS);
	l.stacks = mem_alloc((size_t)1 << l.stack_bits, sizeof *l.stacks);
	for (size_t i = 0; i < assembly->threads.n; i++) {
		l.thread = assembly->threads.v[i].thread;
		l.process = process_number(&l, &assembly->threads.v[i]);
		if (assembly->threads.v[i].samples.n)
			thread_locate(&l, &assembly->threads.v[i]);
	}
	for (size_t i = 0; i < assembly->types.n; i++)
		*VEC_PUSH(located->types) = text_keep(&l, assembly->types.keys[i].p);
	located->malformed = assembly->malformed;
	located->taken = assembly->taken;
	located->start_s = etl_time_ms(info, request->window.start) / 1000;
	located->seconds =
		(double)(request->window.end - request->window.start) / (double)info->frequency;
	locator_release(&l);
}

void located_release(struct located_stacks *located)
{
	for (size_t i = 0; i < located->processes.n; i++)
		strlist_release(&located->processes.v[i].is.services);
	for (size_t i = 0; i < located->threads.n; i++) {
		free(located->threads.v[i].samples.v);
		free(located->threads.v[i].runs.v);
	}
	free(located->processes.v);
	free(located->threads.v);
	free(located->frames.v);
	free(located->stack_ends.v);
	free(located->spots.v);
	free(located->images.v);
	free(located->methods.v);
	free(located->types.v);
	arena_release(&located->arena);
	*located = (struct located_stacks){ 0 };
}
