/* Many records, formatted on every core and written in their order. */
#ifndef STREAM_RECORD_WRITE_MANY_H
#define STREAM_RECORD_WRITE_MANY_H

#include "stream/record/stage.h"

/* Is called on any thread. It makes the line that record, or leaves it empty to write none. */
typedef void record_formatter(const void *context, size_t number, struct strbuf *line);

void stage_write_many(struct stage *st, size_t count, record_formatter *format,
		      const void *context);

#endif
