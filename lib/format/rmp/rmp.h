/* RAMMap snapshots (.rmp): XML whose tables are memory images in hex.
 *
 * The format is not published and is known only from other programs that read it, so every
 * snapshot is put through ten self-checks. rmp2csv(1) lists them. */
#ifndef FORMAT_RMP_RMP_H
#define FORMAT_RMP_RMP_H

#include "format/rmp/snapshot.h"

enum rmp_flag {
	RMP_WITH_FILES = 1,
	RMP_EXPAT_ONLY = 2, /* the slow way, which tests compare the fast one with */
};

/* Both fill a zeroed snapshot, and fail if it is damaged or one of the first four checks fails.
 * Errors hold no name or path, the snapshot's included. Release it also after a failure. */
int rmp_read(const char *path, unsigned flags, struct rmp_snapshot *snapshot, struct err *err);
int rmp_parse(struct span bytes, unsigned flags, struct rmp_snapshot *snapshot, struct err *err);

#endif
