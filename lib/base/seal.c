#include "base/seal.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/text.h"

#define CLOSING "\n}\n"
#define MEMBER ",\n  \"" SEAL_KEY "\": \""
#define ENDING_LEN (strlen(MEMBER "\"" CLOSING) + 16)

/* What follows these bytes in a sealed file. The caller frees it. */
static char *ending_of(const char *bytes, size_t len)
{
	return str_format(MEMBER "%016" PRIx64 "\"" CLOSING, hash_bytes(bytes, len, 0));
}

void seal_add(struct strbuf *text)
{
	strbuf_truncate(text, text->len - strlen(CLOSING));

	char *ending = ending_of(text->p, text->len);

	strbuf_adds(text, ending);
	free(ending);
}

enum seal_state seal_check_file(const char *path, size_t limit)
{
	enum seal_state state = SEAL_NONE;
	struct strbuf text = { 0 };
	struct err err;

	if (text_load(path, limit, &text, &err) == 0 && text.len > ENDING_LEN &&
	    strstr(text.p, "\"" SEAL_KEY "\"")) {
		size_t sealed = text.len - ENDING_LEN;
		char *ending = ending_of(text.p, sealed);

		state = strcmp(text.p + sealed, ending) ? SEAL_BROKEN : SEAL_INTACT;
		free(ending);
	}
	strbuf_release(&text);
	return state;
}
