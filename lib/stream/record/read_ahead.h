/* The lines of a large file, read and indexed on a spare thread while the tool works on earlier
 * ones. It is not for a pipe, on which that thread could wait for ever. */
#ifndef STREAM_RECORD_READ_AHEAD_H
#define STREAM_RECORD_READ_AHEAD_H

#include "base/text.h"
#include "stream/record/record.h"

/* NULL if no thread is spare. Otherwise the text is left to it until it is freed. */
struct read_ahead *read_ahead_start(struct text_reader *text);
/* As text_read_line(). */
int read_ahead_line(struct read_ahead *ahead, struct span *line, struct err *err);
/* Does what record_parse() would, if the text is all of the last line and that was indexed. */
bool read_ahead_record(const struct read_ahead *ahead, struct span text, struct record *rec);
void read_ahead_free(struct read_ahead *ahead); /* NULL is harmless */

#endif
