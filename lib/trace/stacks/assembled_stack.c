/* The stack of one sample, put together from its pieces. */
#include "trace/stacks/assemble.h"

static size_t piece_copy(const struct assembly *assembly, uint32_t piece, uint64_t *addresses)
{
	uint32_t stack = assembly->pieces.v[piece].stack;

	if (!stack)
		return 0;

	struct span bytes = assembly->stacks.keys[stack - 1];
	size_t count = bytes.len / sizeof *addresses;

	for (size_t i = 0; i < count; i++)
		addresses[i] = load_u64((const uint8_t *)bytes.p + i * sizeof *addresses);
	return count;
}

/* A key can come back with another meaning, if the record that ended the first was lost. */
static bool has_stale_piece(const struct assembly *assembly, const struct assembled_sample *sample)
{
	const struct assembled_piece *piece =
		&assembly->pieces
			 .v[sample->kernel_piece ? sample->kernel_piece : sample->user_piece];

	return assembly->has_addresses && piece->is_key && piece->stack &&
	       (sample->kernel_piece || !address_is_kernel(sample->address, assembly->ptr_size)) &&
	       load_u64((const uint8_t *)assembly->stacks.keys[piece->stack - 1].p) !=
		       sample->address;
}

size_t assembly_stack(const struct assembly *assembly, const struct assembled_sample *sample,
		      uint64_t *addresses)
{
	bool is_stale = has_stale_piece(assembly, sample);
	size_t count = is_stale ? 0 : piece_copy(assembly, sample->kernel_piece, addresses);

	if (!is_stale || sample->kernel_piece)
		count += piece_copy(assembly, sample->user_piece, addresses + count);
	if (!assembly->has_addresses || (count && addresses[0] == sample->address))
		return count;
	/* The time belongs to the code that was running, whatever the walk began with. */
	memmove(addresses + 1, addresses, count * sizeof *addresses);
	addresses[0] = sample->address;
	return count + 1;
}

unsigned assembly_traits(const struct assembly *assembly, const struct assembled_sample *sample)
{
	const uint32_t numbers[] = { sample->kernel_piece, sample->user_piece };
	unsigned traits = (unsigned)has_stale_piece(assembly, sample) << STACK_STALE;

	for (size_t i = 0; i < COUNT_OF(numbers); i++) {
		const struct assembled_piece *piece = &assembly->pieces.v[numbers[i]];

		if (numbers[i])
			traits |= 1u << STACK_RECORDED | (unsigned)!piece->stack << STACK_LOST |
				  (unsigned)piece->is_cut << STACK_CUT;
	}
	return traits;
}
