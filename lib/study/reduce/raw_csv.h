/* _raw_all.csv: every sample, as a table. */
#ifndef STUDY_REDUCE_RAW_CSV_H
#define STUDY_REDUCE_RAW_CSV_H

#include "study/reduce/sample_store.h"

#define RAW_FILE "_raw_all.csv"

enum raw_column {
	RAW_TRACE_TYPE,
	RAW_SCENARIO,
	RAW_RUN,
	RAW_BLOCK,
	RAW_METRIC,
	RAW_ENTITY,
	RAW_PID,
	RAW_VALUE,
	RAW_UNIT,
	RAW_CSV_PATH,
	RAW_COLUMNS
};

/* Gets RAW_COLUMNS cells, none NULL. The value is a number. */
typedef void raw_visitor(void *context, const char *const *row);

void raw_visit_store(const struct sample_store *store, raw_visitor *visit, void *context);
int raw_visit_file(const char *path, raw_visitor *visit, void *context, struct err *err);
/* Rewrites the file. edit may point a row's cells elsewhere, and is false to drop the row. */
int raw_edit_file(const char *path, bool (*edit)(void *context, const char **row), void *context,
		  struct err *err);

/* Starts to write the file aside, on a spare thread if there is one, so the samples must not change
 * until raw_finish(). With update, the rows of the metrics that the store lacks are kept. */
struct raw_job *raw_start(struct stage *st, const struct sample_store *store, bool update);
/* Puts the file in place, unless the stage has stopped meanwhile, and frees the job. */
void raw_finish(struct raw_job *job, struct stage *st);

/* Compares the store with the file and writes _validate.log, which also lists the problems. */
void raw_validate(struct stage *st, const struct sample_store *store,
		  const struct issues *problems);

#endif
