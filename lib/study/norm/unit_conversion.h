/* From a column's unit to a metric's: `unit`, `transform` and `global_transforms`. */
#ifndef STUDY_NORM_UNIT_CONVERSION_H
#define STUDY_NORM_UNIT_CONVERSION_H

#include "stream/config/config.h"
#include "study/norm/column.h"

struct conversion {
	const char *unit; /* NULL if nobody knows it */
	double times, per;
	bool impossible; /* the metric needs a kind of unit that the header does not name */
};

/* wanted is the metric's own unit if we know that one, and found is the column's. Either may be
 * NULL. */
struct conversion conversion_choose(const struct config *cfg, const struct metric *metric,
				    const struct unit *wanted, const struct unit *found);

#endif
