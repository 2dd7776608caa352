/* Checked little-endian reading of untrusted bytes. */
#ifndef BASE_CURSOR_H
#define BASE_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Unchecked loads, for bytes whose length the caller has tested. */
static inline uint16_t load_u16(const uint8_t *p)
{
	return (uint16_t)(p[0] | p[1] << 8);
}

static inline uint32_t load_u32(const uint8_t *p)
{
	return (uint32_t)p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

static inline uint64_t load_u64(const uint8_t *p)
{
	return load_u32(p) | (uint64_t)load_u32(p + 4) << 32;
}

/* A read past the end gives zero and sets overrun, which stays set. */
struct cursor {
	const uint8_t *p;
	size_t left;
	bool overrun;
};

static inline struct cursor cur_over(const void *bytes, size_t len)
{
	return (struct cursor){ bytes, len, false };
}

/* The next len bytes, or NULL. */
static inline const uint8_t *cur_take(struct cursor *c, size_t len)
{
	const uint8_t *start = c->p;
	if (len > c->left) {
		c->left = 0;
		c->overrun = true;
		return NULL;
	}
	c->p += len;
	c->left -= len;
	return start;
}

static inline void cur_skip(struct cursor *c, size_t len)
{
	(void)cur_take(c, len);
}

static inline uint8_t cur_u8(struct cursor *c)
{
	const uint8_t *p = cur_take(c, 1);
	return p ? *p : 0;
}

static inline uint16_t cur_u16(struct cursor *c)
{
	const uint8_t *p = cur_take(c, 2);
	return p ? load_u16(p) : 0;
}

static inline uint32_t cur_u32(struct cursor *c)
{
	const uint8_t *p = cur_take(c, 4);
	return p ? load_u32(p) : 0;
}

static inline uint64_t cur_u64(struct cursor *c)
{
	const uint8_t *p = cur_take(c, 8);
	return p ? load_u64(p) : 0;
}

/* A value as wide as a pointer of the traced machine: 4 or 8 bytes. */
static inline uint64_t cur_ptr(struct cursor *c, unsigned width)
{
	return width == 4 ? cur_u32(c) : cur_u64(c);
}

#endif
