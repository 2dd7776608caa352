#include "format/pdb/layout.h"

#include <stdlib.h>

#include "base/search.h"

enum {
	SECTION_HEADER_SIZE = 40,
	SECTION_SIZE_AT = 8,
	SECTION_START_AT = 12,
	SECTION_FLAGS_AT = 36,
	SECTION_EXECUTABLE = 0x20000000,
};

enum {
	SEGMENT_LIST_AT = 4,
	SEGMENT_ENTRY_SIZE = 20,
	SEGMENT_SIZE_AT = 16,
	SEGMENT_EXECUTABLE = 0x4,
	SEGMENT_IS_SECTION = 0x100,
};

enum { PIECE_ENTRY_SIZE = 28, PIECE_OFFSET_AT = 4, PIECE_SIZE_AT = 8 };
#define PIECE_VERSION_WITH_INDEX 0xF13151E4u /* its entries have one more u32 */

enum { MOVE_ENTRY_SIZE = 8, PAGE_SIZE_BYTES = 0x1000, MAX_ALIGNMENT = 0x10000 };

static uint64_t round_up(uint64_t value, uint32_t alignment)
{
	return (value + alignment - 1) / alignment * alignment;
}

static void section_add(struct pdb_layout *layout, uint64_t start, uint32_t size, bool is_code)
{
	struct pdb_section *section = VEC_PUSH(layout->sections);

	if (start + size <= UINT32_MAX)
		*section = (struct pdb_section){ (uint32_t)start, (uint32_t)start + size, is_code };
}

static void sections_parse(struct pdb_layout *layout, struct cursor c)
{
	for (const uint8_t *header; (header = cur_take(&c, SECTION_HEADER_SIZE));)
		section_add(layout, load_u32(header + SECTION_START_AT),
			    load_u32(header + SECTION_SIZE_AT),
			    load_u32(header + SECTION_FLAGS_AT) & SECTION_EXECUTABLE);
}

/* Lays the sections end to end after the image's header, and gives where the last one ends. */
static uint64_t sections_stack_up(struct pdb_layout *layout, struct cursor map, uint32_t alignment)
{
	uint64_t next = round_up(1, alignment);

	layout->sections.n = 0;
	cur_skip(&map, SEGMENT_LIST_AT);
	for (const uint8_t *entry; (entry = cur_take(&map, SEGMENT_ENTRY_SIZE));) {
		uint32_t size = load_u32(entry + SEGMENT_SIZE_AT);

		if (!(load_u16(entry) & SEGMENT_IS_SECTION))
			break;
		section_add(layout, next, size, load_u16(entry) & SEGMENT_EXECUTABLE);
		next = round_up(next + size, alignment);
	}
	return next;
}

/* A wrong alignment would give every address a plausible but wrong name, so the sections have to
 * fill the image exactly. */
static int sections_infer(struct pdb_layout *layout, struct cursor map, uint64_t image_size,
			  struct err *err)
{
	for (uint32_t alignment = PAGE_SIZE_BYTES; alignment <= MAX_ALIGNMENT; alignment *= 2)
		if (sections_stack_up(layout, map, alignment) == image_size)
			return 0;
	return err_set(err, "it has no section addresses, and its sections do not add up to the "
			    "size of the image");
}

static int move_compare(const void *left, const void *right)
{
	const struct pdb_move *a = left, *b = right;

	return a->from != b->from ? ORDER_OF(a->from, b->from) : ORDER_OF(a->to, b->to);
}

static void moves_parse(struct pdb_layout *layout, struct cursor c)
{
	for (const uint8_t *entry; (entry = cur_take(&c, MOVE_ENTRY_SIZE));)
		*VEC_PUSH(layout->moves) =
			(struct pdb_move){ load_u32(entry), load_u32(entry + sizeof(uint32_t)) };
	VEC_SORT(layout->moves, move_compare);
}

static int address_compare(const void *a, const void *b)
{
	return ORDER_OF(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void pieces_parse(struct pdb_layout *layout, struct cursor c)
{
	size_t entry_size = PIECE_ENTRY_SIZE;

	if (cur_u32(&c) == PIECE_VERSION_WITH_INDEX)
		entry_size += sizeof(uint32_t);
	for (const uint8_t *entry; (entry = cur_take(&c, entry_size));) {
		uint32_t offset = load_u32(entry + PIECE_OFFSET_AT);
		uint32_t size = load_u32(entry + PIECE_SIZE_AT);
		const struct pdb_section *section =
			pdb_layout_section(layout, load_u16(entry), offset);

		if (section && section->is_code && size < section->end - section->start - offset)
			*VEC_PUSH(layout->piece_ends) = section->start + offset + size;
	}
	VEC_SORT(layout->piece_ends, address_compare);
}

static int stream_parse(struct pdb_layout *layout, const struct msf *msf, uint16_t stream,
			void (*parse)(struct pdb_layout *, struct cursor), struct err *err)
{
	struct strbuf bytes = { 0 };
	int status = stream == DBI_NO_STREAM ? 0 : msf_read(msf, stream, MSF_WHOLE, &bytes, err);

	if (status == 0)
		parse(layout, cur_over(strbuf_str(&bytes), bytes.len));
	strbuf_release(&bytes);
	return status;
}

int pdb_layout_read(struct pdb_layout *layout, const struct msf *msf, const struct dbi *dbi,
		    uint64_t image_size, struct err *err)
{
	if (stream_parse(layout, msf, dbi->to_original_stream, moves_parse, err) < 0)
		return -1;

	uint16_t stream = layout->moves.n ? dbi->original_section_stream : dbi->section_stream;
	if (stream_parse(layout, msf, stream, sections_parse, err) < 0)
		return -1;
	if (!layout->sections.n && layout->moves.n)
		return err_set(err,
			       "its program was rearranged, and the original layout is missing");
	if (!layout->sections.n && sections_infer(layout, dbi->section_map, image_size, err) < 0)
		return -1;
	pieces_parse(layout, dbi->contributions);
	return 0;
}

void pdb_layout_release(struct pdb_layout *layout)
{
	free(layout->sections.v);
	free(layout->moves.v);
	free(layout->piece_ends.v);
}

const struct pdb_section *pdb_layout_section(const struct pdb_layout *layout, uint16_t section,
					     uint32_t offset)
{
	if (!section || section > layout->sections.n)
		return NULL;

	const struct pdb_section *found = &layout->sections.v[section - 1];
	return offset < found->end - found->start ? found : NULL;
}

static bool address_is_up_to(const void *item, const void *key)
{
	return *(const uint32_t *)item <= *(const uint32_t *)key;
}

uint32_t pdb_layout_piece_end(const struct pdb_layout *layout, const struct pdb_section *section,
			      uint32_t address)
{
	size_t next = VEC_SEARCH(layout->piece_ends, &address, address_is_up_to);

	if (next < layout->piece_ends.n && layout->piece_ends.v[next] < section->end)
		return layout->piece_ends.v[next];
	return section->end;
}

static bool move_is_up_to(const void *item, const void *key)
{
	return ((const struct pdb_move *)item)->from <= *(const uint32_t *)key;
}

bool pdb_layout_original(const struct pdb_layout *layout, uint32_t *offset)
{
	if (!layout->moves.n)
		return true;

	size_t count = VEC_SEARCH(layout->moves, offset, move_is_up_to);
	if (!count || !layout->moves.v[count - 1].to)
		return false;
	*offset = layout->moves.v[count - 1].to + (*offset - layout->moves.v[count - 1].from);
	return true;
}
