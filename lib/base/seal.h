/* A checksum as the last member of a JSON file, which tells whether anyone has changed the file. */
#ifndef BASE_SEAL_H
#define BASE_SEAL_H

#include "base/str.h"

#define SEAL_KEY "checksum"

enum seal_state {
	SEAL_INTACT,
	SEAL_BROKEN,
	SEAL_NONE, /* the file has no checksum, or cannot be read */
};

/* The text is an object without SEAL_KEY, whose last line is its closing brace. */
void seal_add(struct strbuf *text);
/* A file of more than limit bytes is not read. */
enum seal_state seal_check_file(const char *path, size_t limit);

#endif
