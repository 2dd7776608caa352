/* What each column of a table is good for, judged by the config's three thresholds. */
#ifndef STUDY_NORM_COLUMN_SURVEY_H
#define STUDY_NORM_COLUMN_SURVEY_H

#include "stream/config/config.h"
#include "study/norm/sheet.h"

enum { SURVEY_MAX_ROWS = 20000, SURVEY_MAX_CELLS = 1000000 };

enum column_use {
	USE_VALUE,
	USE_ENTITY,
	USE_IDENTIFIER,
	USE_TIMESTAMP,
	USE_SPARSE, /* too few usable rows */
	USE_REPEAT, /* of an earlier header, or without one */
};

struct column_survey {
	enum column_use use;
	size_t filled, numbers; /* cells */
	bool has_fraction;
	struct intmap distinct; /* whole numbers, while the survey lasts */
};

/* All zero is empty. */
struct table_survey {
	struct column_survey *columns;
	size_t rows; /* that were looked at */
	bool has_more;
};

/* Errors name the line, but not the file. Free survey->columns also after a failure. */
int survey_columns(struct table_survey *survey, const struct sheet *sheet, const struct config *cfg,
		   struct err *err);

#endif
