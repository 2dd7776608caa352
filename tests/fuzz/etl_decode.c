/* Whatever a trace says of its events, their fields must be valid JSON. */
#include <jansson.h>
#include <stdlib.h>

#include "format/etl/decoder.h"

enum { MAX_EVENTS = 2000 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void events_decode(const struct etl_trace *trace, struct etl_decoder *decoder)
{
	struct etl_reader *reader = etl_reader_open(trace, NULL);
	struct strbuf fields = { 0 };
	const struct etl_event *event;
	struct err err;

	for (int i = 0; i < MAX_EVENTS && (event = etl_next(reader)); i++) {
		struct etl_identity identity = etl_decoder_identify(decoder, event);
		strbuf_truncate(&fields, 0);
		etl_decoder_add_fields(decoder, &identity, event, &fields);

		json_t *parsed = json_loadb(fields.p, fields.len, 0, NULL);
		if (!json_is_object(parsed) || !identity.provider || !identity.name)
			abort();
		json_decref(parsed);
	}
	(void)etl_reader_close(reader, &err);
	strbuf_release(&fields);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct err err;
	struct etl_trace *trace = etl_open_memory((struct span){ (const char *)data, size }, &err);
	struct etl_decoder *decoder = trace ? etl_decoder_new(trace, &err) : NULL;

	if (decoder) {
		events_decode(trace, decoder);
		etl_decoder_free(decoder);
	}
	etl_close(trace);
	return 0;
}
