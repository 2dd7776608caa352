/* Command-line options: one table drives both parsing and help. */
#ifndef BASE_OPT_H
#define BASE_OPT_H

#include "base/str.h"

enum opt_kind {
	OPT_KIND_END,
	OPT_KIND_FLAG,	 /* bool */
	OPT_KIND_STR,	 /* const char *, borrowed from argv */
	OPT_KIND_COUNT,	 /* long, from 0 to INT32_MAX */
	OPT_KIND_NUMBER, /* double, not negative */
	OPT_KIND_LIST,	 /* struct strlist; may be repeated */
	OPT_KIND_PAIR,	 /* const char *[2], from the next two arguments */
};

struct opt {
	enum opt_kind kind;
	char letter; /* or 0 */
	const char *name;
	void *target; /* unchanged unless the option is given */
	const char *argument;
	const char *help;
};

/* clang-format off */
#define OPT_FLAG(letter, name, target, help) { OPT_KIND_FLAG, letter, name, target, NULL, help }
#define OPT_STR(letter, name, target, arg, help) { OPT_KIND_STR, letter, name, target, arg, help }
#define OPT_COUNT(letter, name, target, arg, help) { OPT_KIND_COUNT, letter, name, target, arg, help }
#define OPT_NUMBER(letter, name, target, arg, help) { OPT_KIND_NUMBER, letter, name, target, arg, help }
#define OPT_LIST(letter, name, target, arg, help) { OPT_KIND_LIST, letter, name, target, arg, help }
#define OPT_PAIR(letter, name, target, args, help) { OPT_KIND_PAIR, letter, name, target, args, help }
#define OPT_END { OPT_KIND_END, 0, NULL, NULL, NULL, NULL }
/* clang-format on */

/* Options may stand among the operands, up to "--". Long names are never abbreviated. */
int opt_parse(const struct opt *opts, int argc, char **argv, struct strlist *operands,
	      struct err *err);
void opt_add_help(struct strbuf *sb, const struct opt *opts);

#endif
