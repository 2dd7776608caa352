/* JSON whose numbers jansson would refuse or round. It holds integers of 63 bits and a sign, and
 * our reals are written with 15 digits. */
#ifndef STREAM_RECORD_JSON_NUMBERS_H
#define STREAM_RECORD_JSON_NUMBERS_H

#include <jansson.h>

#include "base/mem.h"
#include "base/str.h"

/* As json_loadb(), but an integer that is too large becomes a real, and it alone. */
json_t *json_load_wide(struct span text, json_error_t *error);

/* The numbers of a text, borrowed from it. All zero is empty; free(all.v) releases it. */
struct json_numbers {
	VEC(struct span) all;
};

/* For a value that is only to be written again. If the text has a long number, every number is set
 * aside, and the value holds its index, until json_numbers_restore() mends what was written. */
json_t *json_load_numbers_aside(struct span text, struct json_numbers *aside, json_error_t *error);
void json_numbers_restore(const struct json_numbers *aside, struct strbuf *written);

#endif
