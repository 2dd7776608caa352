/* Numbers in seven bits a byte, the lowest first, as protocol buffers have them. */
#ifndef TRACE_STACKS_VARINT_H
#define TRACE_STACKS_VARINT_H

#include "base/cursor.h"
#include "base/str.h"

enum { VARINT_MAX_BYTES = 10 };

/* Gives the place after it. */
static inline char *varint_store(char *at, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		*at++ = (char)(value | 0x80);
	*at++ = (char)value;
	return at;
}

static inline void varint_put(struct strbuf *out, uint64_t value)
{
	char bytes[VARINT_MAX_BYTES];

	strbuf_add(out, bytes, (size_t)(varint_store(bytes, value) - bytes));
}

static inline void varint_put_all(struct strbuf *out, const uint32_t *values, size_t count)
{
	char bytes[4096], *at = bytes;

	for (size_t i = 0; i < count; i++) {
		at = varint_store(at, values[i]);
		if (i + 1 == count || at > bytes + sizeof bytes - VARINT_MAX_BYTES) {
			strbuf_add(out, bytes, (size_t)(at - bytes));
			at = bytes;
		}
	}
}

static inline uint64_t varint_take(struct cursor *c)
{
	uint64_t value = 0;

	for (unsigned shift = 0; shift < 64; shift += 7) {
		uint8_t byte = cur_u8(c);

		value |= (uint64_t)(byte & 0x7F) << shift;
		if (byte < 0x80)
			break;
	}
	return value;
}

#endif
