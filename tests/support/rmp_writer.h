/* Writes synthetic RAMMap snapshots. It shares no code with the reader. */
#ifndef TESTS_RMP_WRITER_H
#define TESTS_RMP_WRITER_H

#include <stdint.h>

#include "base/mem.h"
#include "base/str.h"

enum rmpw_list {
	LIST_ZEROED,
	LIST_FREE,
	LIST_STANDBY,
	LIST_MODIFIED,
	LIST_MODIFIED_NO_WRITE,
	LIST_BAD,
	LIST_ACTIVE,
	LIST_TRANSITION,
	RMPW_LISTS
};

enum {
	USE_PRIVATE = 0,
	USE_MAPPED_FILE = 1,
	USE_PAGED_POOL = 4,
	USE_NONPAGED_POOL = 5,
	USE_METAFILE = 8,
	USE_UNUSED = 12,
	RMPW_USES = 16
};

#define RMPW_PRIORITIES 8
#define RMPW_NOBODY UINT32_MAX

struct rmpw_process {
	const char *name;
	uint32_t pid, session;
	VEC(uint32_t) indexes; /* the writer's */
};

/* Neighbouring pages that are alike. */
struct rmpw_pages {
	uint8_t use, list, priority;
	uint32_t count;
	uint32_t owner; /* the index of a process or of a file, or RMPW_NOBODY */
};

/* All zero is an empty 64-bit snapshot as RAMMap is believed to write it. */
struct rmpw {
	VEC(struct rmpw_process) processes;
	VEC(const char *) files;
	VEC(struct rmpw_pages) pages;
	uint64_t repurposed[RMPW_PRIORITIES];

	/* Of the sections: (p)rocesses, (f)iles, (l)ists, (u)ses, (r)anges and (d)atabase. */
	const char *order;
	unsigned unlisted; /* a bit for each list whose pages PFNs leaves out */
	bool address_owners, x86, lower_case;
	size_t wrap; /* bytes to a line of hex, or 0 */
};

int rmpw_write(struct rmpw *w, const char *path, struct err *err); /* and releases it */

#endif
