/* What a schema in a trace can make the decoder do. */
#include "format/etl/decoder.h"
#include "support/check.h"
#include "support/etl_writer.h"

#define BYTES(literal) ((struct span){ literal, sizeof(literal) - 1 })
#define AS_HEX "{\"hex\":\"07\"}"

static void trace_write(struct strbuf *file, struct span fields)
{
	struct etlw *w = etlw_open_memory(file, &(struct etlw_options){ .duration = 100 });
	struct strbuf schema = { 0 };

	etlw_put(&schema, fields.len + 5, 3); /* the size, and no tags */
	etlw_put_narrow(&schema, "E");
	strbuf_add(&schema, fields.p, fields.len);
	etlw_record(
		w, ETLW_AT(0, 50),
		&(struct etlw_record){ .header = ETLW_EVENT,
				       .provider = "11111111-0000-0000-0000-000000000001",
				       .items = { { ETL_ITEM_TRACELOGGING, strbuf_span(&schema) } },
				       .payload = BYTES("\x07") });
	etlw_close(w);
	strbuf_release(&schema);
}

/* Decodes a TraceLogging event of one byte, whose schema is a field many times and then a byte. */
static void check_fields(struct span field, size_t times, bool as_hex)
{
	struct strbuf fields = { 0 }, file = { 0 }, json = { 0 };
	struct err err;

	while (times-- > 0)
		strbuf_add(&fields, field.p, field.len);
	strbuf_add(&fields, "n\0\x04", 3);
	trace_write(&file, strbuf_span(&fields));

	struct etl_trace *trace = etl_open_memory(strbuf_span(&file), &err);
	struct etl_decoder *decoder = etl_decoder_new(trace, &err);
	struct etl_reader *reader = etl_reader_open(trace, NULL);
	for (const struct etl_event *event; (event = etl_next(reader));) {
		struct etl_identity identity = etl_decoder_identify(decoder, event);
		if (!strcmp(identity.name, "E"))
			etl_decoder_add_fields(decoder, &identity, event, &json);
	}
	CHECK(strstr(strbuf_str(&json), as_hex ? AS_HEX : "\"n\":7"));
	CHECK_INT(etl_reader_close(reader, &err), 0);
	etl_decoder_free(decoder);
	etl_close(trace);
	strbuf_release(&json);
	strbuf_release(&file);
	strbuf_release(&fields);
}

static void nesting(void)
{
	check_fields(BYTES("s\0\x98\x01"), ETL_MAX_NESTING, false);
	check_fields(BYTES("s\0\x98\x01"), ETL_MAX_NESTING + 1, true);
}

static void number_of_fields(void)
{
	check_fields(BYTES("s\0\x98\x00"), ETL_MAX_FIELDS - 1, false);
	check_fields(BYTES("s\0\x98\x00"), ETL_MAX_FIELDS, true);
}

/* 65,535 times 65,535 empty structures take no payload at all. */
static void size_of_the_text(void)
{
	check_fields(BYTES("a\0\xB8\x01\xFF\xFF"
			   "b\0\xB8\x00\xFF\xFF"),
		     1, true);
}

int main(void)
{
	RUN(nesting);
	RUN(number_of_fields);
	RUN(size_of_the_text);
	return check_end();
}
