/* An event's fields as JSON, for people to read. */
#ifndef FORMAT_ETL_FIELDS_JSON_H
#define FORMAT_ETL_FIELDS_JSON_H

#include "format/etl/fields.h"
#include "format/etl/trace.h"

#define ETL_MAX_EVENT_JSON (4u << 20) /* past it, the payload is shown as hex */

struct field_printer {
	const struct etl_trace *trace;
	const struct etl_event *event;
	const struct schema_catalog *catalog;
	struct strbuf *json, *scratch;
};

/* Appends an object. What the fields do not cover is "hex", or after some of them "more_hex". */
void etl_fields_add_json(const struct field_printer *to, const struct etl_fields *fields);

/* A JSON number, to the nanosecond. */
void etl_add_ms(struct strbuf *json, double ms);

#endif
