/* --discover: what each kind of table offers, written as a config that reads it. */
#ifndef STUDY_NORM_DISCOVER_H
#define STUDY_NORM_DISCOVER_H

#include "study/norm/run.h"

void discover_run(struct stage *st, const struct run_tables *runs, size_t count);

#endif
