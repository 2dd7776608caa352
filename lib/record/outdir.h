/* The mark by which etw-find knows an output folder, and leaves it out of a study. */
#ifndef RECORD_OUTDIR_H
#define RECORD_OUTDIR_H

#include <stdbool.h>

#include "base/err.h"

#define OUTDIR_MARK ".etwpipe-output"

int outdir_mark(const char *dir, struct err *err); /* makes the folder too */
bool outdir_is_marked(const char *dir);

#endif
