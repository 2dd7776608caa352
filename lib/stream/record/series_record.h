/* One series: its summaries, and its `stat` or `total` record. series.h declares the public part.
 */
#ifndef STREAM_RECORD_SERIES_RECORD_H
#define STREAM_RECORD_SERIES_RECORD_H

#include "stream/record/series.h"

/* The set gets its texts and lists, but not the series. An error continues "a stat ...". */
int series_read(struct series_set *set, struct series *s, struct stage *st, struct record *rec,
		struct err *err);

#endif
