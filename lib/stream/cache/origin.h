/* Which recording a slot's tables come from, whatever its file is called, and since when. A
 * manifest keeps this as its `origin`, which those of version 0.1.0 lack:
 *
 *	fingerprint  of the source's bytes
 *	dir          where the tables were written, which shows that a study has been moved
 *	first_ns     when this recording was first exported to the slot
 *	replaced_ns  when its file took the place of another recording's; absent or 0 if it did not
 */
#ifndef STREAM_CACHE_ORIGIN_H
#define STREAM_CACHE_ORIGIN_H

#include "stream/cache/cache.h"

/* Reads at most 1 MiB, spread over the file. NULL if it cannot be read. The caller frees it. */
char *origin_fingerprint(const char *path);
bool origin_is_packed(const char *path); /* an archive, whose bytes tell nothing of its content */

/* For a source that is about to be exported into the folder staging, which was just made. */
json_t *origin_new(const struct cache_request *request, const char *staging);
/* Carries over the history of a slot whose tables were old, and says whether fresh is of the same
 * recording. */
bool origin_inherit(struct cache_entry *fresh, const json_t *key, const struct cache_entry *old,
		    const json_t *old_key, const json_t *old_mark);

#endif
