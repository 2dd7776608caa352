/* Located stacks as bytes, for the cache. */
#ifndef TRACE_STACKS_LOCATED_FILE_H
#define TRACE_STACKS_LOCATED_FILE_H

#include "trace/stacks/located.h"

void located_pack(struct strbuf *out, const struct located_stacks *located);
/* Fills zeroed stacks. False unless the bytes are such, and whole. Release them either way. */
bool located_unpack(struct cursor *in, struct located_stacks *located);

#endif
