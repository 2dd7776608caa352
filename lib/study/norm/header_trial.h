/* Which metrics some tables would give, told from their names and headers alone. */
#ifndef STUDY_NORM_HEADER_TRIAL_H
#define STUDY_NORM_HEADER_TRIAL_H

#include "stream/config/config.h"

/* Keys of metrics. All zero is empty. */
struct header_trial {
	struct strlist meant;	   /* whose block names one of the tables, or names none at all */
	struct strlist by_columns; /* whose block names other tables */
};

/* There is one line of headers for each file name. */
void header_trial_run(struct header_trial *trial, const struct config *cfg,
		      const struct strlist *names, const struct strlist *headers);
void header_trial_release(struct header_trial *trial);

#endif
