/* The page database: a header, then one record for each page of physical memory. The records are
 * counted as they stream by, and none is kept. */
#ifndef FORMAT_RMP_PAGES_H
#define FORMAT_RMP_PAGES_H

#include "base/map.h"
#include "format/rmp/snapshot.h"

/* Sizes in bytes. They follow the width of a pointer on the machine. */
struct rmp_layout {
	size_t word, header, record;
};

extern const struct rmp_layout rmp_layout_64, rmp_layout_32;

/* Owners by a number of theirs. The first to be added keeps it. */
struct rmp_index {
	struct intmap keys;
	VEC(struct rmp_owner *) owners;
};

/* What the records in one process's PFNs say about their owner. */
struct rmp_claimant {
	uint64_t payload;
	bool has_claims, has_payload, is_mixed;
};

struct rmp_pages {
	struct rmp_snapshot *snapshot;
	const struct rmp_layout *layout;

	/* From the processes' PFNs */
	uint32_t *claims; /* by record: 1 + the index of its process, or 0 */
	size_t capacity;  /* as many records as the file has room for */
	VEC(struct rmp_claimant) claimants;
	uint64_t claim_count, claims_repeated;

	struct rmp_index by_key, by_pid, by_file_key;

	/* From the records */
	struct rmp_tally {
		bool has_header;
		uint32_t version, flags;
		uint64_t stated_records, records, digits_left;
		uint64_t pages[RMP_USES][RMP_LISTS]; /* free pages count as Unused */
		uint64_t next_frame, frames_falling;
		uint64_t claims_met, claims_not_private;
	} tally;
};

/* Pages on these lists have no use and no owner, whatever their records say. */
static inline bool rmp_list_is_free(size_t list)
{
	return (1u << RMP_ZEROED | 1u << RMP_FREE | 1u << RMP_BAD) >> list & 1;
}

uint64_t rmp_load_word(const struct rmp_layout *layout, const uint8_t *bytes);

void rmp_pages_init(struct rmp_pages *pages, struct rmp_snapshot *snapshot,
		    const struct rmp_layout *layout, int64_t file_size);
void rmp_pages_release(struct rmp_pages *pages);

/* The PFNs of the snapshot's last process. Returns the number of bytes taken. */
size_t rmp_pages_claim(struct rmp_pages *pages, const uint8_t *bytes, size_t len);

/* Starts counting, or starts again. Add no process or file until the database has ended. */
void rmp_pages_begin(struct rmp_pages *pages);
size_t rmp_pages_take(struct rmp_pages *pages, const uint8_t *bytes, size_t len);

#endif
