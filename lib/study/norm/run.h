/* The tables of one run, and what they yield. A run is read on any thread, so it collects its
 * records and problems for the stage to write later. */
#ifndef STUDY_NORM_RUN_H
#define STUDY_NORM_RUN_H

#include "study/norm/catalog.h"
#include "study/norm/norm.h"

/* What a `file` record says. */
struct table_file {
	const char *path;
	const char *engine; /* NULL for the user's own */
	bool recorded, services_only;
};

struct norm_job {
	const struct norm_options *options;
	const struct config *cfg;
	const struct catalog *catalog;
	bool ad_hoc;	 /* by --entity and --value */
	char given_mark; /* or 0 */
};

struct problem {
	struct issue issue;
	char *message;
};

struct run {
	const struct norm_job *job;
	struct where where; /* without a run for ETWView's shared svchost/ folder */
	VEC(struct table_file) files;

	struct stage *direct;  /* if set, records go there at once */
	struct strbuf records; /* lines */
	struct strbuf line;
	VEC(struct problem) problems;
	VEC(const char *) yielded; /* keys of metrics */
	struct strlist headers;	   /* of each table, for messages */
};

/* A table while its run is being read. */
struct run_table {
	const struct table_file *file;
	struct sheet sheet;
	int64_t size; /* when its header was read */
	struct binding binding;
	VEC(const struct measure *) chosen;
};

void run_read(struct run *run);
void run_write(struct run *run, struct stage *st); /* its records and problems, once */
void run_release(struct run *run);

/* For run.c and yield.c */

/* Opens the file and finds its header. Errors do not name the file. */
int run_open_sheet(const struct norm_job *job, const struct table_file *file, struct sheet *sheet,
		   struct err *err);
void run_begin_record(struct run *run, const char *type); /* in run->line, with where */
void run_end_record(struct run *run);
/* The message follows the table's path. metric may be NULL. */
void run_problem(struct run *run, const struct run_table *table, const struct metric *metric,
		 enum severity severity, const char *kind, const char *fmt, ...) PRINTF_LIKE(6, 7);
/* Reads the chosen measures of a table that is open. */
void run_yield(struct run *run, struct run_table *table);

#endif
