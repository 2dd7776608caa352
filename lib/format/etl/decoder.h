/* Names and fields for any event. They come from the layouts in format/providers, from TraceLogging
 * events themselves, from schemas stored in the trace, and from the user's manifests. */
#ifndef FORMAT_ETL_DECODER_H
#define FORMAT_ETL_DECODER_H

#include "format/etl/fields.h"

struct etl_decoder;

/* Reads the trace's schemas. NULL if it can no longer be read. */
struct etl_decoder *etl_decoder_new(const struct etl_trace *trace, struct err *err);
/* Quicker to make. It gives the same names, but may lack fields. */
struct etl_decoder *etl_decoder_for_names(const struct etl_trace *trace, struct err *err);
/* Lets another thread read payloads while the first decoder, which must outlive it, identifies
 * events. It serves only the last two functions below, with the first one's identities. */
struct etl_decoder *etl_decoder_helper(const struct etl_decoder *decoder);
void etl_decoder_free(struct etl_decoder *decoder); /* NULL is harmless */

/* Whether all events of its type and version have one provider, name and schema. */
static inline bool etl_type_names_event(const struct etl_event *event)
{
	return !event->items && event->header != ETL_HEADER_MESSAGE;
}

/* What these give lasts until the next call, and no longer than the event. But an identity's name
 * and schema last as long as the decoder, and so does its provider if the type names the event. */

struct etl_identity {
	const char *provider; /* its name, else its GUID */
	const char *name;
	const struct etl_schema *schema;
};

struct etl_identity etl_decoder_identify(struct etl_decoder *decoder,
					 const struct etl_event *event);
/* The payload as a structure, for etl_member(). It is empty if no schema fits. */
const struct etl_value *etl_decoder_read(struct etl_decoder *decoder,
					 const struct etl_event *event);
struct etl_subject etl_decoder_subject(struct etl_decoder *decoder,
				       const struct etl_identity *identity,
				       const struct etl_event *event);
/* Appends the payload as a JSON object. */
struct etl_subject etl_decoder_add_fields(struct etl_decoder *decoder,
					  const struct etl_identity *identity,
					  const struct etl_event *event, struct strbuf *json);

#endif
