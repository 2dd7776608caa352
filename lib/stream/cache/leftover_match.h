/* Telling whether cached tables were made from a file that is present. For this folder only. */
#ifndef STREAM_CACHE_LEFTOVER_MATCH_H
#define STREAM_CACHE_LEFTOVER_MATCH_H

#include "stream/cache/leftover.h"

const char *leftovers_keep(struct leftovers *all, char *text); /* takes the string */
void leftovers_prepare_matching(struct leftovers *all);
/* The source that has the path of the slot's own, whatever it holds, or NULL. */
struct leftover_source *leftover_at_path(const struct leftovers *all, const struct leftover *slot);
bool leftover_matches(struct leftovers *all, const struct leftover *slot,
		      struct leftover_source *source);
/* A source with the slot's recording, one in the study for choice, or NULL. */
const struct leftover_source *leftover_find(struct leftovers *all, const struct leftover *slot);
/* No file at its source's path holds its recording, among the inputs or not. */
bool leftover_is_orphan(struct leftovers *all, const struct leftover *slot);

#endif
