/* Clearing an output folder of what earlier runs left there unredacted. */
#ifndef STUDY_REDACT_SWEEP_H
#define STUDY_REDACT_SWEEP_H

#include "base/map.h"

struct sweep {
	const char *dir;
	const struct map *spared; /* absolute paths of files and folders to pass over */
	bool spares_charts;
	bool has_log; /* the coming report replaces the folder's _issues.csv */

	struct strlist strangers; /* the files that are not etwpipe's, relative to dir */
	struct strlist edited;	  /* the removed sidecars that had been edited, likewise */
};

/* Removes charts, flame graphs and logs. The report and its records stay until they are replaced.
 */
int sweep_run(struct sweep *sweep, struct err *err);

#endif
