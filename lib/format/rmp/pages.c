#include "format/rmp/pages.h"

#include <stdlib.h>

#include "base/cursor.h"

/* The header is the kernel's PF_PFN_PRIO_REQUEST: two 32-bit fields, then words. */
#define HEADER_WORDS_AT 8
#define WORD_RECORDS 0
#define WORD_STANDBY 6
#define WORD_REPURPOSED 14

/* A record is its MMPFN_IDENTITY: 64 bits of fields, the frame number, and a file's key. */
#define USE_OF(fields) ((size_t)((fields)&15))
#define LIST_OF(fields) ((size_t)((fields) >> 4 & 7))
#define PAYLOAD_MASK ((UINT64_C(1) << 48) - 1)
#define PAYLOAD_OF(fields) ((fields) >> 9 & PAYLOAD_MASK)
#define FRAME_AT 8
#define FILE_KEY_FLAGS UINT64_C(3)

const struct rmp_layout rmp_layout_64 = { 8, 192, 24 };
const struct rmp_layout rmp_layout_32 = { 4, 104, 16 };

uint64_t rmp_load_word(const struct rmp_layout *layout, const uint8_t *bytes)
{
	return layout->word == 8 ? load_u64(bytes) : load_u32(bytes);
}

static void index_add(struct rmp_index *index, uint64_t key, struct rmp_owner *owner)
{
	if (key && intmap_add(&index->keys, key) == index->owners.n)
		*VEC_PUSH(index->owners) = owner;
}

static struct rmp_owner *index_find(const struct rmp_index *index, uint64_t key)
{
	size_t found = intmap_find(&index->keys, key);
	return found == MAP_NONE ? NULL : index->owners.v[found];
}

static void index_release(struct rmp_index *index)
{
	intmap_release(&index->keys);
	free(index->owners.v);
	*index = (struct rmp_index){ 0 };
}

static void pages_release_indexes(struct rmp_pages *pages)
{
	index_release(&pages->by_key);
	index_release(&pages->by_pid);
	index_release(&pages->by_file_key);
}

void rmp_pages_init(struct rmp_pages *pages, struct rmp_snapshot *snapshot,
		    const struct rmp_layout *layout, int64_t file_size)
{
	uint64_t room = (uint64_t)file_size / (2 * layout->record);
	pages->snapshot = snapshot;
	pages->layout = layout;
	pages->capacity = room < RMP_MAX_PAGES ? (size_t)room : RMP_MAX_PAGES;
	pages->claims = mem_alloc(pages->capacity + 1, sizeof *pages->claims);
}

void rmp_pages_release(struct rmp_pages *pages)
{
	free(pages->claims);
	free(pages->claimants.v);
	pages_release_indexes(pages);
}

static void pages_add_claimants(struct rmp_pages *pages)
{
	while (pages->claimants.n < pages->snapshot->processes.listed.n)
		(void)VEC_PUSH(pages->claimants);
}

size_t rmp_pages_claim(struct rmp_pages *pages, const uint8_t *bytes, size_t len)
{
	size_t count = len / sizeof(uint32_t);
	pages_add_claimants(pages);
	uint32_t claim = (uint32_t)pages->claimants.n;
	pages->claimants.v[claim - 1].has_claims |= count > 0;
	pages->claim_count += count;
	for (size_t i = 0; i < count; i++) {
		uint32_t record = load_u32(bytes + i * sizeof(uint32_t));
		if (record >= pages->capacity)
			continue;
		if (pages->claims[record])
			pages->claims_repeated++;
		else
			pages->claims[record] = claim;
	}
	return count * sizeof(uint32_t);
}

/* Keys are written as signed numbers, so a 32-bit one arrives with its sign extended. */
static uint64_t pages_address(const struct rmp_pages *pages, uint64_t key)
{
	return pages->layout->word == 8 ? key : (uint32_t)key;
}

static uint64_t pages_file_key(const struct rmp_pages *pages, uint64_t key)
{
	return pages_address(pages, key) & ~FILE_KEY_FLAGS;
}

static void owners_clear_pages(struct rmp_owners *owners)
{
	owners->unknown = (struct rmp_owner){ .pid = RMP_NO_NUMBER, .session = RMP_NO_NUMBER };
	for (size_t i = 0; i < owners->listed.n; i++)
		memset(owners->listed.v[i].pages, 0, sizeof owners->listed.v[i].pages);
}

static void pages_index_processes(struct rmp_pages *pages, bool with_claims)
{
	for (size_t i = 0; i < pages->claimants.n; i++) {
		struct rmp_owner *process = &pages->snapshot->processes.listed.v[i];
		if (pages->claimants.v[i].has_claims != with_claims)
			continue;
		pages->claimants.v[i] = (struct rmp_claimant){ .has_claims = with_claims };
		index_add(&pages->by_key, pages_address(pages, process->key) & PAYLOAD_MASK,
			  process);
		if (process->pid != RMP_NO_NUMBER)
			index_add(&pages->by_pid, process->pid, process);
	}
}

void rmp_pages_begin(struct rmp_pages *pages)
{
	struct rmp_owners *files = &pages->snapshot->files;
	pages->tally = (struct rmp_tally){ 0 };
	owners_clear_pages(&pages->snapshot->processes);
	owners_clear_pages(files);
	pages_add_claimants(pages);
	pages_release_indexes(pages);
	/* A living process goes before one that exited with the same PID. */
	pages_index_processes(pages, true);
	pages_index_processes(pages, false);
	for (size_t i = 0; i < files->listed.n; i++) {
		struct rmp_owner *file = &files->listed.v[i];
		index_add(&pages->by_file_key, pages_file_key(pages, file->key), file);
	}
}

static void pages_take_header(struct rmp_pages *pages, const uint8_t *header)
{
	const struct rmp_layout *layout = pages->layout;
	const uint8_t *words = header + HEADER_WORDS_AT;
	pages->tally.has_header = true;
	pages->tally.version = load_u32(header);
	pages->tally.flags = load_u32(header + 4);
	pages->tally.stated_records = rmp_load_word(layout, words + WORD_RECORDS * layout->word);
	for (size_t i = 0; i < RMP_PRIORITIES; i++) {
		pages->snapshot->standby[i] =
			rmp_load_word(layout, words + (WORD_STANDBY + i) * layout->word);
		pages->snapshot->repurposed[i] =
			rmp_load_word(layout, words + (WORD_REPURPOSED + i) * layout->word);
	}
}

/* The payload is the owner's kernel address on older Windows, and its PID on newer. */
static struct rmp_owner *pages_find_process(struct rmp_pages *pages, uint32_t claim,
					    uint64_t payload)
{
	struct rmp_owners *processes = &pages->snapshot->processes;
	if (claim) {
		struct rmp_claimant *claimant = &pages->claimants.v[claim - 1];
		claimant->is_mixed |= claimant->has_payload && claimant->payload != payload;
		claimant->has_payload = true;
		claimant->payload = payload;
		return &processes->listed.v[claim - 1];
	}
	struct rmp_owner *process = index_find(&pages->by_key, payload);
	if (!process)
		process = index_find(&pages->by_pid, payload);
	return process ? process : &processes->unknown;
}

static void pages_count_file(struct rmp_pages *pages, const uint8_t *record, size_t use,
			     size_t list)
{
	uint64_t key = rmp_load_word(pages->layout, record + FRAME_AT + pages->layout->word);
	struct rmp_owner *file = index_find(&pages->by_file_key, pages_file_key(pages, key));
	if (file)
		file->pages[list]++;
	else if (use == RMP_USE_FILE)
		pages->snapshot->files.unknown.pages[list]++;
}

static void pages_count(struct rmp_pages *pages, const uint8_t *records, size_t count)
{
	const struct rmp_layout layout = *pages->layout;
	struct rmp_tally *tally = &pages->tally;
	const uint32_t *claims = pages->claims + tally->records;
	bool with_files = pages->snapshot->has[RMP_FILE_LIST];
	uint64_t next_frame = tally->next_frame, falling = 0, claimed = 0, claimed_private = 0;

	for (size_t i = 0; i < count; i++) {
		const uint8_t *record = records + i * layout.record;
		uint64_t fields = load_u64(record);
		uint64_t frame = rmp_load_word(&layout, record + FRAME_AT);
		size_t list = LIST_OF(fields);
		size_t use = rmp_list_is_free(list) ? RMP_USE_UNUSED : USE_OF(fields);
		tally->pages[use][list]++;
		falling += frame < next_frame;
		next_frame = frame + 1;
		claimed += claims[i] != 0;
		if (use == RMP_USE_PRIVATE) {
			claimed_private += claims[i] != 0;
			pages_find_process(pages, claims[i], PAYLOAD_OF(fields))->pages[list]++;
		} else if (with_files && (use == RMP_USE_FILE || use == RMP_USE_METAFILE)) {
			pages_count_file(pages, record, use, list);
		}
	}
	tally->next_frame = next_frame;
	tally->frames_falling += falling;
	tally->claims_met += claimed;
	tally->claims_not_private += claimed - claimed_private;
}

size_t rmp_pages_take(struct rmp_pages *pages, const uint8_t *bytes, size_t len)
{
	size_t taken = 0;
	if (!pages->tally.has_header) {
		if (len < pages->layout->header)
			return 0;
		pages_take_header(pages, bytes);
		taken = pages->layout->header;
	}
	size_t count = (len - taken) / pages->layout->record;
	/* Only a database past RMP_MAX_PAGES outgrows the claims, and that is refused later. */
	if (pages->tally.records + count <= pages->capacity)
		pages_count(pages, bytes + taken, count);
	pages->tally.records += count;
	return taken + count * pages->layout->record;
}
