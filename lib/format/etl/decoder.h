/* Names and fields for any event, for people to read. They come from our own descriptions of the
 * kernel's events, from TraceLogging events themselves, and from schemas stored in the trace. */
#ifndef FORMAT_ETL_DECODER_H
#define FORMAT_ETL_DECODER_H

#include "format/etl/trace.h"

struct etl_decoder;

/* Reads the trace once, for its schemas. NULL if it can no longer be read. */
struct etl_decoder *etl_decoder_new(const struct etl_trace *trace, struct err *err);
void etl_decoder_free(struct etl_decoder *decoder);

/* Its pointers last until the next event is identified. */
struct etl_identity {
	const char *provider; /* its name, else its GUID */
	const char *name;
	const struct etl_schema *schema;
};

struct etl_identity etl_decoder_identify(struct etl_decoder *decoder,
					 const struct etl_event *event);

/* Whom an event is about, which for the kernel is often not who logged it. Either can be ETL_NO_ID.
 */
struct etl_subject {
	uint32_t pid, tid;
};

/* Appends a JSON object. A payload that has no schema, or does not fit it, is {"hex":...}. */
struct etl_subject etl_decoder_add_fields(struct etl_decoder *decoder,
					  const struct etl_identity *identity,
					  const struct etl_event *event, struct strbuf *json);

/* A JSON number, to the nanosecond. */
void etl_add_ms(struct strbuf *json, double ms);

#endif
