/* A synthetic CPU Usage (Precise) table with known sums, spelt in any way that people have one. */
#ifndef TESTS_TABLE_WRITER_H
#define TESTS_TABLE_WRITER_H

#include "base/str.h"
#include "support/rng.h"

enum { TABLEW_PROCESSES = 300 };

enum tablew_encoding {
	TABLEW_UTF8,
	TABLEW_UTF8_BOM,
	TABLEW_CP1252,
	TABLEW_UTF16LE,
	TABLEW_UTF16BE,
	TABLEW_ENCODINGS
};

struct tablew_spelling {
	const char *delimiter, *line_end;
	char mark;
	const char *group_mark; /* may be empty */
	enum tablew_encoding encoding;
	bool indian_groups, lost_zeros, scientific, quote_all;
	bool pasted;   /* as copied from the WPA window; the delimiter is not used */
	bool expanded; /* a subtotal above each process's rows */
	bool sep_line, title, clutter /* empty rows, the header again, a total */;
	bool odd_texts; /* line breaks and quotes in a column that is not read */
};

struct tablew_sums {
	uint64_t rows, switches, cpu_ns, ready_ns;
};

/* Set spelling and rng. Equal seeds give equal figures in every spelling. */
struct tablew {
	struct tablew_spelling spelling;
	struct rng rng;
	struct strbuf text; /* UTF-8; the caller may empty it at any time */
	struct tablew_sums sums[TABLEW_PROCESSES];
	uint64_t lines, time_ns;
	unsigned process;
};

extern const struct tablew_spelling tablew_wpa; /* as wpaexporter writes in the USA */
struct tablew_spelling tablew_any_spelling(struct rng *rng);

void tablew_begin(struct tablew *w);
void tablew_add_group(struct tablew *w, unsigned rows); /* of one process; at most 16 */
void tablew_end(struct tablew *w);
void tablew_encode(const struct tablew *w, struct strbuf *bytes); /* the whole text */

char *tablew_name(unsigned process); /* the caller frees it */
unsigned tablew_pid(unsigned process);

#endif
