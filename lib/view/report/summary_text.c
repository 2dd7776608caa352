#include "view/report/summary_text.h"

#include <stdlib.h>

#include "base/utf.h"

#define NAME_END_WIDTH 20

void line_add(struct strbuf *out, const char *fmt, ...)
{
	struct strbuf text = { 0 };

	STRBUF_ADD_VARARGS(&text, fmt);
	utf_add_printable(out, strbuf_span(&text));
	strbuf_addc(out, '\n');
	strbuf_release(&text);
}

void name_add(struct strbuf *out, const char *name)
{
	words_add_shortened(out, name, NAME_END_WIDTH, NAME_END_WIDTH);
}

void cell_add_name(struct table *table, const char *name)
{
	struct strbuf cell = { 0 };

	name_add(&cell, name);
	table_add(table, TABLE_LEFT, strbuf_str(&cell));
	strbuf_release(&cell);
}

void cell_add_figure(struct table *table, struct words figure, const char *unit)
{
	char *cell = str_format("%s%s", figure.text, unit);

	table_add(table, TABLE_RIGHT, cell);
	free(cell);
}

void cell_add_topic(struct table *table, const struct topic *topic, const struct topic *above)
{
	bool is_further = above && topics_share_resource(above, topic);
	struct strbuf title = { 0 };

	if (!is_further || !str_equal(above->total_title, topic->total_title) ||
	    !str_equal(topic_doubt(above), topic_doubt(topic))) {
		strbuf_adds(&title, is_further ? INDENT : "");
		name_add(&title, topic->total_title);
		strbuf_adds(&title, topic_doubt(topic));
	}
	table_add(table, TABLE_LEFT, strbuf_str(&title));
	if (topic->findings->types.n > 1)
		cell_add_name(table, above == topic ? "" : topic->type->name);
	strbuf_release(&title);
}

void table_add_titled(struct strbuf *out, const char *title, struct table *table)
{
	if (table->cells.n)
		strbuf_addf(out, "\n%s\n", title);
	table_render(table, INDENT, out);
}
