/* A snapshot's self-checks, as text for the user. */
#ifndef SNAPSHOT_RAMMAP_RAMMAP_CHECKS_H
#define SNAPSHOT_RAMMAP_RAMMAP_CHECKS_H

#include "base/issue.h"
#include "format/rmp/rmp.h"

/* Adds what the reader of a snapshot's tables should be warned of. */
void rammap_list_warnings(const struct rmp_snapshot *snapshot, struct issues *warnings);
/* Appends what is known of a snapshot, also of a damaged one, without any name or path. */
void rammap_render_checks(const struct rmp_snapshot *snapshot, struct strbuf *out);

#endif
