/* The instrumentation manifests that the user names, for etl_set_manifests(). */
#ifndef FORMAT_ETL_MANIFESTS_H
#define FORMAT_ETL_MANIFESTS_H

#include <stdint.h>

#include "base/str.h"

/* All zero has none. Where two describe one event, the first serves. */
struct etl_manifests {
	struct strlist texts; /* checked, as UTF-8 */
	uint64_t hash;	      /* of them all, for a cache; 0 without any */
};

/* Adds the files. Errors name the file and the line. Release them after a failure too. */
int etl_manifests_load(struct etl_manifests *manifests, const struct strlist *paths,
		       struct err *err);
void etl_manifests_release(struct etl_manifests *manifests);

#endif
