/* Streams XML whose elements may hold gigabytes of hex text.
 *
 * expat gets the file in small slices. Whenever it stands inside a hex element and has used all
 * that it was given, the digits that follow go straight to the decoder, and expat never sees them.
 * Anything else in such an element, a comment for instance, is expat's business again. */
#ifndef FORMAT_RMP_XML_H
#define FORMAT_RMP_XML_H

#include "base/byte_source.h"

#define RMP_MAX_DEPTH 32
#define RMP_MAX_TAG_KIB 512   /* one tag or comment */
#define RMP_MAX_TAGS_MIB 1024 /* all start tags together */

enum { RMP_XML_HEX = 1 };

/* The root's depth is 0. A handler fails by setting the err of rmp_xml_read(). */
struct rmp_xml_handler {
	void *context;
	/* Returns RMP_XML_HEX if the element's text is to be decoded, else 0, or -1. */
	int (*start)(void *context, unsigned depth, const char *name, const char **attributes);
	/* Returns how many bytes it took. The rest, at most 1 KiB, is offered again with more. */
	size_t (*take)(void *context, const uint8_t *bytes, size_t len);
	/* A hex element ends, with so many digits that were not taken. */
	void (*end_hex)(void *context, size_t digits_left);
};

int rmp_xml_read(const struct byte_source *source, const struct rmp_xml_handler *handler,
		 bool expat_only, struct err *err);

#endif
