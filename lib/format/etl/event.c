/* The parts that payloads are made of. */
#include "format/etl/event.h"

#include "base/utf.h"

enum { SID_REVISION = 1, SID_FIXED_SIZE = 8, SID_MAX_PARTS = 15 };

void etl_guid_text(const uint8_t *guid, char text[ETL_GUID_TEXT_SIZE])
{
	static const uint8_t order[ETL_GUID_SIZE] = { 3, 2, 1,	0,  5,	4,  7,	6,
						      8, 9, 10, 11, 12, 13, 14, 15 };
	static const char digits[] = "0123456789abcdef";

	for (size_t i = 0; i < ETL_GUID_SIZE; i++) {
		if (i == 4 || i == 6 || i == 8 || i == 10)
			*text++ = '-';
		*text++ = digits[guid[order[i]] >> 4];
		*text++ = digits[guid[order[i]] & 15];
	}
	*text = 0;
}

static struct span take_text(struct cursor *c, size_t len, size_t nul_size)
{
	struct span text = { (const char *)c->p, len };

	cur_skip(c, len + nul_size < c->left ? len + nul_size : c->left);
	return text;
}

struct span etl_take_wide(struct cursor *c)
{
	const uint64_t ones = UINT64_C(0x0001000100010001);
	size_t len = 0;

	/* Four characters at a time: only a zero one borrows from its own top bit. */
	for (; len + 8 <= c->left; len += 8) {
		uint64_t four = load_u64(c->p + len);
		if ((four - ones) & ~four & ones << 15)
			break;
	}
	while (len + 2 <= c->left && load_u16(c->p + len))
		len += 2;
	return take_text(c, len, 2);
}

struct span etl_take_narrow(struct cursor *c)
{
	const uint8_t *nul = c->left ? memchr(c->p, 0, c->left) : NULL;

	return take_text(c, nul ? (size_t)(nul - c->p) : c->left, 1);
}

struct span etl_take_bytes(struct cursor *c, size_t len)
{
	const uint8_t *bytes = cur_take(c, len);

	return bytes ? (struct span){ (const char *)bytes, len } : span_of("");
}

struct span etl_take_sid(struct cursor *c)
{
	return etl_take_bytes(c, SID_FIXED_SIZE + (c->left > 1 ? 4 * (size_t)c->p[1] : 0));
}

struct span etl_take_user(struct cursor *c, unsigned ptr_size)
{
	size_t at = 2 * (size_t)ptr_size;
	bool has_sid = c->left >= at + SID_FIXED_SIZE && c->p[at] == SID_REVISION &&
		       c->p[at + 1] <= SID_MAX_PARTS;

	cur_skip(c, has_sid ? at : 4);
	return has_sid ? etl_take_sid(c) : span_of("");
}

void etl_add_text(struct strbuf *sb, struct span text, bool is_wide)
{
	if (is_wide)
		utf_add_utf16le(sb, text.p, text.len);
	else
		utf_add_utf8_or_cp1252(sb, text);
}
