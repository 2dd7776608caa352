/* Values and record headers, as bytes. */
#include <stdlib.h>

#include "base/utf.h"
#include "support/etl_writer_state.h"

#define FIRST_STAMP UINT64_C(5000000000)

uint64_t etlw_stamp(const struct etlw *w, int64_t time)
{
	return FIRST_STAMP + (uint64_t)w->options.frequency + (uint64_t)time;
}

void etlw_put(struct strbuf *sb, uint64_t value, size_t bytes)
{
	if (!sb->p || bytes >= sb->cap - sb->len)
		strbuf_reserve(sb, bytes);
	for (char *at = sb->p + sb->len, *end = at + bytes; at < end; value >>= 8)
		*at++ = (char)(value & 0xFF);
	sb->len += bytes;
	sb->p[sb->len] = 0;
}

void etlw_put_wide(struct strbuf *sb, const char *text)
{
	for (struct span rest = span_of(text); rest.len;) {
		uint32_t code = utf_next(&rest);

		if (code > 0xFFFF) {
			etlw_put(sb, 0xD800 + ((code - 0x10000) >> 10), 2);
			code = 0xDC00 + (code & 0x3FF);
		}
		etlw_put(sb, code, 2);
	}
	etlw_put(sb, 0, 2);
}

void etlw_put_narrow(struct strbuf *sb, const char *text)
{
	strbuf_add(sb, text, strlen(text) + 1);
}

void etlw_put_guid(struct strbuf *sb, const char *text)
{
	static const uint8_t digits_at[] = { 6,	 4,  2,	 0,  11, 9,  16, 14,
					     19, 21, 24, 26, 28, 30, 32, 34 };

	for (size_t i = 0; i < sizeof(digits_at); i++) {
		const char pair[] = { text[digits_at[i]], text[digits_at[i] + 1], 0 };
		etlw_put(sb, strtoul(pair, NULL, 16), 1);
	}
}

static void put_marker(const struct etlw *w, enum etlw_header header, struct strbuf *out)
{
	static const uint8_t types[][2] = {
		[ETLW_PERFINFO] = { 16, 17 }, [ETLW_SYSTEM] = { 1, 2 },
		[ETLW_COMPACT] = { 3, 4 },    [ETLW_FULL] = { 10, 20 },
		[ETLW_INSTANCE] = { 11, 21 }, [ETLW_EVENT] = { 18, 19 },
	};

	etlw_put(out, 0xC000 | types[header][w->options.ptr_size == 8], 2);
}

static void put_ids(const struct etlw_record *record, struct strbuf *out)
{
	etlw_put(out, record->tid, 4);
	etlw_put(out, record->pid, 4);
}

static void put_kernel_header(const struct etlw *w, uint64_t stamp,
			      const struct etlw_record *record, struct strbuf *out)
{
	etlw_put(out, record->version | record->counters << 8, 2);
	put_marker(w, record->header, out);
	etlw_put(out, 0, 2);
	etlw_put(out, record->hook, 2);
	if (record->header != ETLW_PERFINFO)
		put_ids(record, out);
	etlw_put(out, stamp, record->header == ETLW_SYSTEM ? 16 : 8);
	for (unsigned i = 0; i < record->counters; i++)
		etlw_put(out, UINT64_MAX, 8);
}

static void put_items(const struct etlw_record *record, struct strbuf *out)
{
	for (size_t i = 0; i < COUNT_OF(record->items) && record->items[i].type; i++) {
		struct span data = record->items[i].data;
		size_t padding = -data.len % 8;

		etlw_put(out, 8 + data.len + padding, 2);
		etlw_put(out, record->items[i].type, 2);
		etlw_put(out, i + 1 < COUNT_OF(record->items) && record->items[i + 1].type, 2);
		etlw_put(out, data.len, 2);
		strbuf_add(out, data.p, data.len);
		etlw_put(out, 0, padding);
	}
}

static void put_provider_header(const struct etlw *w, uint64_t stamp,
				const struct etlw_record *record, struct strbuf *out)
{
	enum { LEVEL_INFO = 4 };

	etlw_put(out, 0, 2);
	put_marker(w, record->header, out);
	if (record->header == ETLW_EVENT)
		etlw_put(out, (record->items[0].type != 0) | record->is_text << 2, 4);
	else
		etlw_put(out, record->opcode | LEVEL_INFO << 8 | (uint32_t)record->version << 16,
			 4);
	put_ids(record, out);
	etlw_put(out, stamp, 8);
	etlw_put_guid(out, record->provider);
	if (record->header != ETLW_EVENT) {
		etlw_put(out, 0, record->header == ETLW_FULL ? 8 : 32);
		return;
	}
	etlw_put(out, record->id, 2);
	etlw_put(out, record->version & 0xFF, 2);
	etlw_put(out, LEVEL_INFO, 1);
	etlw_put(out, record->opcode, 3);
	etlw_put(out, record->keywords, record->activity ? 16 : 32);
	if (record->activity)
		etlw_put_guid(out, record->activity);
	put_items(record, out);
}

static void put_message_header(const struct etlw *w, uint64_t stamp,
			       const struct etlw_record *record, struct strbuf *out)
{
	enum { WITH_GUID_TIME_AND_IDS = 0x2A };

	etlw_put(out, 0x90000000, 4);
	etlw_put(out, record->id, 2);
	etlw_put(out, WITH_GUID_TIME_AND_IDS | (w->options.ptr_size == 8 ? 0x80 : 0x40), 2);
	etlw_put_guid(out, record->provider);
	etlw_put(out, stamp, 8);
	put_ids(record, out);
}

/* Into an empty out, with its padding. */
void etlw_record_encode(const struct etlw *w, int64_t time, const struct etlw_record *record,
			struct strbuf *out)
{
	bool is_kernel = record->header <= ETLW_COMPACT;
	size_t size_at = is_kernel ? 4 : 0;

	if (is_kernel)
		put_kernel_header(w, etlw_stamp(w, time), record, out);
	else if (record->header == ETLW_MESSAGE)
		put_message_header(w, etlw_stamp(w, time), record, out);
	else
		put_provider_header(w, etlw_stamp(w, time), record, out);
	strbuf_add(out, record->payload.p, record->payload.len);
	out->p[size_at] = (char)(out->len & 0xFF);
	out->p[size_at + 1] = (char)(out->len >> 8);
	etlw_put(out, 0, -out->len % 8);
}
