/* The tables of one run: which of them serves which metric. */
#ifndef STUDY_NORM_RUN_H
#define STUDY_NORM_RUN_H

#include "study/norm/samples.h"

struct run_tables {
	const struct norm_job *job;
	VEC(struct table_file) files;
	struct run_output out;
	bool has_nothing_else; /* than metrics that are read on request, which then serve unasked */
	struct strlist headers; /* of each table, for messages */
};

void run_read(struct run_tables *run); /* on any thread; flush its output afterwards */
void run_release(struct run_tables *run);

/* Opens the file and finds its header. Errors do not name the file. */
int table_file_open(const struct norm_job *job, const struct table_file *file, struct sheet *sheet,
		    struct err *err);

#endif
