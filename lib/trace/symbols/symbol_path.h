/* Where to look for PDB files, in the syntax of _NT_SYMBOL_PATH. Only a server that the path names
 * is ever asked. */
#ifndef TRACE_SYMBOLS_SYMBOL_PATH_H
#define TRACE_SYMBOLS_SYMBOL_PATH_H

#include "base/mem.h"
#include "base/str.h"

struct symbol_place {
	const char *dir;   /* a folder or a symbol store; NULL for a server */
	const char *url;   /* without a closing slash */
	const char *label; /* its host, for messages: the rest can hold a password */
	const char *cache; /* the store that keeps the server's files, or NULL */
	bool is_down;	   /* it failed once, and is not asked again */
};

/* All zero is empty. */
struct symbol_path {
	VEC(struct symbol_place) places;
	struct arena arena;
};

/* Release the path also after a failure. */
int symbol_path_parse(struct symbol_path *path, const char *text, struct err *err);
bool symbol_path_lost_server(const struct symbol_path *path); /* whether any is down */
void symbol_path_release(struct symbol_path *path);

#endif
