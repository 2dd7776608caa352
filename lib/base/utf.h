/* Unicode: encodings, letter case and width. */
#ifndef BASE_UTF_H
#define BASE_UTF_H

#include <stdint.h>

#include "base/str.h"

#define UTF_REPLACEMENT 0xFFFDu
#define UTF_INVALID 0x110000u

/* Private characters that stand for the bytes of a file name that is not UTF-8. */
#define UTF_BYTE_BASE 0xEF00u
static inline bool utf_stands_for_byte(uint32_t code)
{
	return code >= UTF_BYTE_BASE + 0x80 && code <= UTF_BYTE_BASE + 0xFF;
}

/* What acts on the text around it: control characters, which include line and paragraph
 * separators, and the characters that set the direction of writing. */
bool utf_is_control(uint32_t code);
bool utf_is_directional(uint32_t code);
void utf_add_spelled(struct strbuf *sb, uint32_t code); /* as in <U+202E> */

/* Takes one character off a non-empty span; a bad byte gives UTF_INVALID. */
uint32_t utf_next(struct span *text);
bool utf_is_valid(struct span text);
void utf_add(struct strbuf *sb, uint32_t code);

/* These add valid UTF-8, with U+FFFD for whatever is malformed. */
void utf_add_valid(struct strbuf *sb, struct span text);
void utf_add_utf16le(struct strbuf *sb, const void *bytes, size_t len);
void utf_add_cp1252(struct strbuf *sb, struct span text);
void utf_add_utf8_or_cp1252(struct strbuf *sb, struct span text); /* the first, if all is valid */
/* As utf_add_valid(), but control characters become spaces and directional ones are spelled: safe
 * on one line of a terminal. */
void utf_add_printable(struct strbuf *sb, struct span text);

/* The small letter of a capital, if the two map to each other. Windows compares file names one
 * character to one in the same way, so ß is not ss, the Turkish ı and İ are not i, and the Kelvin
 * sign is not k. Both small sigmas give σ, since they share a capital. */
uint32_t utf_fold(uint32_t code);
size_t utf_char_width(uint32_t code); /* terminal cells: 0, 1 or 2 */
size_t utf_width(struct span text);

#endif
