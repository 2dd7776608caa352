/* The output folder: its saved stream, and the mark by which etw-find leaves it out of a study. */
#ifndef STREAM_RECORD_OUTDIR_H
#define STREAM_RECORD_OUTDIR_H

#include <stdbool.h>

#include "base/err.h"

#define OUTDIR_DEFAULT "etw-out"
#define OUTDIR_MARK ".etwpipe-output"
#define OUTDIR_RECORDS "_records.ndjson"

int outdir_mark(const char *dir, struct err *err); /* makes the folder too */
bool outdir_is_marked(const char *dir);

#endif
