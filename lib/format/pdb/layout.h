/* Where things are in the loaded image. Symbols give a section and an offset in it, and an address
 * here is an offset from the base of the image as it was linked. */
#ifndef FORMAT_PDB_LAYOUT_H
#define FORMAT_PDB_LAYOUT_H

#include "format/pdb/dbi.h"

struct pdb_section {
	uint32_t start, end;
	bool is_code;
};

/* The addresses from `from` up to the next entry's were at `to`, or nowhere if that is 0. */
struct pdb_move {
	uint32_t from, to;
};

struct pdb_layout {
	VEC(struct pdb_section) sections;
	VEC(struct pdb_move) moves;
	VEC(uint32_t) piece_ends; /* of what each object file put into a section; ascending */
};

/* Fills a zeroed struct. Release it also after a failure. */
int pdb_layout_read(struct pdb_layout *layout, const struct msf *msf, const struct dbi *dbi,
		    uint64_t image_size, struct err *err);
void pdb_layout_release(struct pdb_layout *layout);

/* Sections count from 1. NULL unless the offset lies in that section. */
const struct pdb_section *pdb_layout_section(const struct pdb_layout *layout, uint16_t section,
					     uint32_t offset);
/* The furthest that a function at this address can reach. */
uint32_t pdb_layout_piece_end(const struct pdb_layout *layout, const struct pdb_section *section,
			      uint32_t address);
/* Turns an offset in the running image into an address. */
bool pdb_layout_original(const struct pdb_layout *layout, uint32_t *offset);

#endif
