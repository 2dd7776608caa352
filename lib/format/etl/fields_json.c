/* An event's fields as JSON. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/num.h"
#include "base/utf.h"
#include "format/etl/fields.h"
#include "format/etl/model.h"

#define MAX_EXACT_INTEGER (INT64_C(1) << 53) /* in the doubles that JSON's readers use */
#define FILETIME_PER_SECOND 10000000u
#define NS_PER_MS 1e6
#define SECONDS_PER_DAY 86400u
#define DAYS_PER_400_YEARS 146097u

enum { SID_AUTHORITY_SIZE = 6, SYSTEMTIME_PARTS = 8, MIN_GUESSED_TEXT = 4 };
enum { IPV6_SIZE = 16, IPV6_GROUPS = 8 };
enum {
	FAMILY_IPV4 = 2,
	FAMILY_IPV6 = 23,
	SOCKET_PORT_AT = 2,
	SOCKET_IPV4_AT = 4,
	SOCKET_IPV6_AT = 8
};

static unsigned load_big_u16(const uint8_t *bytes)
{
	return (unsigned)bytes[0] << 8 | bytes[1];
}

static void hex_add(struct strbuf *json, const uint8_t *bytes, size_t len)
{
	static const char digits[] = "0123456789abcdef";

	strbuf_addc(json, '"');
	for (size_t i = 0; i < len; i++)
		strbuf_add(json, (char[]){ digits[bytes[i] >> 4], digits[bytes[i] & 0xF] }, 2);
	strbuf_addc(json, '"');
}

static void real_add(struct strbuf *json, double value)
{
	if (isfinite(value))
		num_add(json, value);
	else
		strbuf_adds(json, "null");
}

void etl_add_ms(struct strbuf *json, double ms)
{
	real_add(json, round(ms * NS_PER_MS) / NS_PER_MS);
}

static void text_add(const struct field_printer *to, const struct etl_value *value)
{
	strbuf_truncate(to->scratch, 0);
	etl_value_add_text(value, to->scratch);
	escape_json(to->json, strbuf_span(to->scratch));
}

static void character_add(const struct field_printer *to, struct span bytes)
{
	struct etl_field text = { .type = bytes.len > 1 ? FIELD_WIDE : FIELD_NARROW };

	text_add(to, &(struct etl_value){ &text, .bytes = { bytes.p, bytes.len > 1 ? 2 : 1 } });
}

/* The longest run of two or more zero groups becomes "::". */
static void ipv6_add(struct strbuf *json, const uint8_t *bytes)
{
	size_t gap = IPV6_GROUPS, gap_len = 1, zeros = 0;

	for (size_t i = 0; i < IPV6_GROUPS; i++) {
		zeros = load_u16(bytes + 2 * i) ? 0 : zeros + 1;
		if (zeros > gap_len) {
			gap_len = zeros;
			gap = i + 1 - zeros;
		}
	}
	for (size_t i = 0; i < IPV6_GROUPS; i++) {
		if (i == gap)
			strbuf_adds(json, "::");
		else if (i < gap || i >= gap + gap_len)
			strbuf_addf(json, "%s%x", i && i != gap + gap_len ? ":" : "",
				    load_big_u16(bytes + 2 * i));
	}
}

static void ipv4_add(struct strbuf *json, const uint8_t *bytes)
{
	strbuf_addf(json, "%d.%d.%d.%d", bytes[0], bytes[1], bytes[2], bytes[3]);
}

/* False unless the bytes are an address of the style's kind. */
static bool address_add(struct strbuf *json, enum field_style style, const uint8_t *bytes,
			size_t len)
{
	unsigned family = style == STYLE_SOCKET && len >= SOCKET_IPV6_AT ? load_u16(bytes) : 0;

	if (style == STYLE_IPV6 && len == IPV6_SIZE) {
		strbuf_addc(json, '"');
		ipv6_add(json, bytes);
	} else if (family == FAMILY_IPV4) {
		strbuf_addc(json, '"');
		ipv4_add(json, bytes + SOCKET_IPV4_AT);
	} else if (family == FAMILY_IPV6 && len >= SOCKET_IPV6_AT + IPV6_SIZE) {
		strbuf_adds(json, "\"[");
		ipv6_add(json, bytes + SOCKET_IPV6_AT);
		strbuf_addc(json, ']');
	} else {
		return false;
	}
	if (family)
		strbuf_addf(json, ":%u", load_big_u16(bytes + SOCKET_PORT_AT));
	strbuf_addc(json, '"');
	return true;
}

static unsigned days_in_month(uint64_t year, unsigned month)
{
	static const unsigned days[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };
	bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);

	return days[month] + (month == 1 && leap);
}

void etl_add_date_time(struct strbuf *text, uint64_t filetime)
{
	uint64_t seconds = filetime / FILETIME_PER_SECOND;
	uint64_t day = seconds / SECONDS_PER_DAY;
	uint64_t year = 1601 + day / DAYS_PER_400_YEARS * 400;
	unsigned second = (unsigned)(seconds % SECONDS_PER_DAY);
	unsigned month = 0;

	for (day %= DAYS_PER_400_YEARS; day >= days_in_month(year, month);) {
		day -= days_in_month(year, month);
		month = (month + 1) % 12;
		year += month == 0;
	}
	strbuf_addf(text, "%04u-%02u-%02uT%02u:%02u:%02u", (unsigned)year, month + 1,
		    (unsigned)day + 1, second / 3600, second / 60 % 60, second % 60);
}

static void filetime_add(struct strbuf *json, uint64_t filetime)
{
	strbuf_addc(json, '"');
	etl_add_date_time(json, filetime);
	strbuf_addf(json, ".%07uZ\"", (unsigned)(filetime % FILETIME_PER_SECOND));
}

static void systemtime_add(struct strbuf *json, struct cursor *c)
{
	unsigned part[SYSTEMTIME_PARTS]; /* the third is the day of the week */

	for (size_t i = 0; i < SYSTEMTIME_PARTS; i++)
		part[i] = cur_u16(c);
	strbuf_addf(json, "\"%04u-%02u-%02uT%02u:%02u:%02u.%03u\"", part[0], part[1], part[3],
		    part[4], part[5], part[6], part[7]);
}

static void sid_add(struct strbuf *json, struct cursor *c)
{
	unsigned revision = cur_u8(c);
	unsigned parts = cur_u8(c);
	uint64_t authority = 0;

	for (size_t i = 0; i < SID_AUTHORITY_SIZE; i++)
		authority = authority << 8 | cur_u8(c);
	strbuf_addf(json, "\"S-%u-%" PRIu64, revision, authority);
	while (parts-- > 0)
		strbuf_addf(json, "-%" PRIu32, cur_u32(c));
	strbuf_addc(json, '"');
}

static void guid_add(struct strbuf *json, const uint8_t *guid)
{
	char text[ETL_GUID_TEXT_SIZE];

	etl_guid_text(guid, text);
	escape_json(json, span_of(text));
}

static void float_add(struct strbuf *json, double value)
{
	char text[32];

	snprintf(text, sizeof text, "%.7g", value); /* no digits that it never had */
	real_add(json, strtod(text, NULL));
}

/* False if the map says nothing of the value. Bits without a label follow as a number. */
static bool labels_add(const struct field_printer *to, const struct value_map *map, uint64_t value)
{
	uint64_t left = value;

	strbuf_truncate(to->scratch, 0);
	for (size_t i = 0; map && i < map->labels.n; i++) {
		const struct value_label *label = &map->labels.v[i];
		bool applies = map->is_bits ? label->value && (left & label->value) == label->value
					    : label->value == value && !to->scratch->len;
		if (applies) {
			strbuf_addf(to->scratch, "%s%s", to->scratch->len ? "|" : "", label->text);
			left &= ~label->value;
		}
	}
	if (!to->scratch->len)
		return false;
	if (left)
		strbuf_addf(to->scratch, "|0x%" PRIx64, left);
	escape_json(to->json, strbuf_span(to->scratch));
	return true;
}

static void number_add(struct strbuf *json, uint64_t bits, size_t size, bool is_signed)
{
	uint64_t sign = UINT64_C(1) << (8 * size - 1);
	bool negative = is_signed && (bits & sign);
	uint64_t magnitude = negative ? (sign << 1) - bits : bits;

	if (magnitude <= MAX_EXACT_INTEGER)
		num_add_int(json, negative ? -(int64_t)magnitude : (int64_t)magnitude);
	else
		strbuf_addf(json, "\"%s%" PRIu64 "\"", negative ? "-" : "", magnitude);
}

static enum field_style integer_style(const struct etl_field *field)
{
	if (field->style != STYLE_PLAIN)
		return field->style;
	if (field->type == FIELD_BOOL32)
		return STYLE_BOOLEAN;
	if (field->type == FIELD_POINTER || field->type == FIELD_HEX32 ||
	    field->type == FIELD_HEX64)
		return STYLE_HEX;
	return STYLE_PLAIN;
}

static inline void hex_number_add(struct strbuf *json, uint64_t bits)
{
	strbuf_addc(json, '"');
	num_add_hex(json, bits);
	strbuf_addc(json, '"');
}

static void integer_add(const struct field_printer *to, const struct etl_value *value)
{
	const struct etl_info *info = etl_info(to->trace);
	const struct etl_field *field = value->field;
	const uint8_t *provider = to->event->provider;
	uint64_t bits = value->bits;
	const uint8_t bytes[] = { (uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16),
				  (uint8_t)(bits >> 24) };

	if (field->map && provider &&
	    labels_add(to, catalog_find_map(to->catalog, provider, field->map), bits))
		return;
	switch (integer_style(field)) {
	case STYLE_HEX:
	case STYLE_FILE_KEY:
		hex_number_add(to->json, bits);
		break;
	case STYLE_BOOLEAN:
		strbuf_adds(to->json, bits ? "true" : "false");
		break;
	case STYLE_CHARACTER:
		character_add(to, value->bytes);
		break;
	case STYLE_PORT:
		num_add_int(to->json, load_big_u16(bytes));
		break;
	case STYLE_IPV4:
		strbuf_addc(to->json, '"');
		ipv4_add(to->json, bytes);
		strbuf_addc(to->json, '"');
		break;
	case STYLE_DURATION:
		etl_add_ms(to->json, etl_span_ms(info, (double)etl_ticks(bits)));
		break;
	case STYLE_SINCE:
		etl_add_ms(to->json,
			   etl_span_ms(info, (double)(to->event->time - etl_ticks(bits))));
		break;
	case STYLE_MOMENT:
		etl_add_ms(to->json, etl_time_ms(info, etl_ticks(bits)));
		break;
	default:
		number_add(to->json, bits, value->bytes.len, field_is_signed(field->type));
	}
}

static void scalar_add(const struct field_printer *to, const struct etl_value *value)
{
	struct cursor c = cur_over(value->bytes.p, value->bytes.len);

	switch (value->field->type) {
	case FIELD_WIDE:
	case FIELD_NARROW:
	case FIELD_COUNTED_WIDE:
	case FIELD_COUNTED_NARROW:
		text_add(to, value);
		break;
	case FIELD_BINARY:
	case FIELD_COUNTED_BINARY:
		if (!address_add(to->json, value->field->style, c.p, c.left))
			hex_add(to->json, c.p, c.left);
		break;
	case FIELD_FLOAT:
		float_add(to->json, etl_value_number(value));
		break;
	case FIELD_DOUBLE:
		real_add(to->json, etl_value_number(value));
		break;
	case FIELD_GUID:
		guid_add(to->json, c.p);
		break;
	case FIELD_FILETIME:
		filetime_add(to->json, cur_u64(&c));
		break;
	case FIELD_SYSTEMTIME:
		systemtime_add(to->json, &c);
		break;
	case FIELD_SID:
	case FIELD_USER:
		if (c.left)
			sid_add(to->json, &c);
		else
			strbuf_adds(to->json, "null");
		break;
	default:
		integer_add(to, value);
	}
}

static inline void item_begin(struct strbuf *json)
{
	if (json->p[json->len - 1] != '{' && json->p[json->len - 1] != '[')
		strbuf_addc(json, ',');
}

static void member_begin(struct strbuf *json, const char *name)
{
	item_begin(json);
	escape_json(json, span_of(name));
	strbuf_addc(json, ':');
}

static void file_name_add(const struct field_printer *to, uint64_t key)
{
	const char *file = etl_file_at(etl_model(to->trace), key, to->event->time);

	if (file) {
		member_begin(to->json, "FileName");
		escape_json(to->json, span_of(file));
	}
}

static bool is_address_list(const struct etl_value *value)
{
	const struct etl_field *field = value->field;

	return value->is_array && field->type == FIELD_POINTER && field->style == STYLE_PLAIN &&
	       !field->map;
}

/* A short cut for stacks, which hold most of the values of a sampled trace. */
static void addresses_add(struct strbuf *json, const struct etl_value *array)
{
	strbuf_addc(json, '[');
	for (size_t i = 1; i <= array->held; i++) {
		if (i > 1)
			strbuf_addc(json, ',');
		hex_number_add(json, array[i].bits);
	}
	strbuf_addc(json, ']');
}

/* What a structure or an array holds, until the text is longer than limit. */
static void items_add(const struct field_printer *to, const struct etl_value *parent, size_t limit)
{
	const struct etl_value *item = parent + 1, *end = item + parent->held;

	for (; item < end && to->json->len <= limit; item += 1 + item->held) {
		if (item->field->style == STYLE_HIDDEN)
			continue;
		item_begin(to->json);
		if (!parent->is_array)
			strbuf_add(to->json, item->field->json_key, item->field->json_key_len);
		if (is_address_list(item)) {
			addresses_add(to->json, item);
		} else if (item->is_array || item->field->type == FIELD_STRUCT) {
			strbuf_addc(to->json, item->is_array ? '[' : '{');
			items_add(to, item, limit);
			strbuf_addc(to->json, item->is_array ? ']' : '}');
		} else {
			scalar_add(to, item);
		}
		if (item->field->style == STYLE_FILE_KEY)
			file_name_add(to, item->bits);
	}
}

static bool byte_is_printable(uint8_t byte)
{
	return byte >= ' ' ? byte != 0x7F : byte == '\t' || byte == '\n' || byte == '\r';
}

/* One terminated string and nothing else. Numbers can pass for wide characters, so most of those
 * must be ASCII. */
static bool payload_is_text(struct cursor c, bool is_wide)
{
	size_t width = is_wide ? 2 : 1, size = c.left, ascii = 0;
	struct span text = is_wide ? etl_take_wide(&c) : etl_take_narrow(&c);

	if (text.len + width != size || text.len < MIN_GUESSED_TEXT * width)
		return false;
	for (size_t i = 0; i < text.len; i += width) {
		bool is_small = !is_wide || !text.p[i + 1];

		if (is_small && !byte_is_printable((uint8_t)text.p[i]))
			return false;
		ascii += is_small && (uint8_t)text.p[i] < 0x80;
	}
	return is_wide ? 2 * ascii > text.len / 2 : utf_is_valid(text);
}

static void payload_add_as_text(const struct field_printer *to, bool is_wide)
{
	struct etl_field text = { .type = is_wide ? FIELD_WIDE : FIELD_NARROW };

	member_begin(to->json, "text");
	text_add(to, &(struct etl_value){ &text, .bytes = { (const char *)to->event->payload,
							    to->event->size } });
}

static void rest_add(const struct field_printer *to, struct cursor rest)
{
	bool is_all = rest.left == to->event->size;

	if (is_all && etl_event_is_text(to->event)) {
		payload_add_as_text(to, true);
		return;
	}
	if (is_all && (payload_is_text(rest, true) || payload_is_text(rest, false)))
		payload_add_as_text(to, payload_is_text(rest, true));
	member_begin(to->json, is_all ? "hex" : "more_hex");
	hex_add(to->json, rest.p, rest.left);
}

void etl_fields_add_json(const struct field_printer *to, const struct etl_fields *fields)
{
	struct cursor rest = fields->rest;
	size_t start = to->json->len + 1;

	strbuf_addc(to->json, '{');
	items_add(to, fields->values.v, start + ETL_MAX_EVENT_JSON);
	if (to->json->len > start + ETL_MAX_EVENT_JSON) {
		strbuf_truncate(to->json, start);
		rest = etl_payload(to->event);
	}
	if (rest.left)
		rest_add(to, rest);
	strbuf_addc(to->json, '}');
}
