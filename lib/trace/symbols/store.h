/* Where a PDB file lies in a folder, which can be a symbol store as symstore.exe makes them. */
#ifndef TRACE_SYMBOLS_STORE_H
#define TRACE_SYMBOLS_STORE_H

#include "base/map.h"

#define STORE_MAX_POINTER_SIZE 65536 /* of a file.ptr */

/* At most one is set, and the caller frees it. */
struct store_answer {
	char *path;    /* of a file that exists */
	char *refusal; /* the folder has something of that name, but this is why it is of no use */
};

/* The folders that have been listed, so that each is listed once. All zero is empty. */
struct store_listings {
	struct map dirs;
	VEC(struct store_listing) all;
};

void store_listings_release(struct store_listings *seen);

/* Unless the user has named the folder, a file.ptr in it may not lead to another machine. */
struct store_answer store_find(struct store_listings *seen, const char *dir, const char *name,
			       const char *key, bool is_named);
bool store_has_two_tiers(struct store_listings *seen, const char *dir);

#endif
