/* Aligned text tables for a terminal. All zero is empty. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/mem.h"
#include "base/str.h"

enum table_align { TABLE_LEFT, TABLE_RIGHT };

struct table_cell {
	const char *text;
	enum table_align align;
	bool ends_row;
};

struct table {
	VEC(struct table_cell) cells;
	struct arena arena;
};

void table_add(struct table *table, enum table_align align, const char *text);
void table_add_number(struct table *table, double value); /* readable; NaN is "-" */
void table_end_row(struct table *table);
/* Appends the lines, each after indent, and empties the table. */
void table_render(struct table *table, const char *indent, struct strbuf *out);

#endif
