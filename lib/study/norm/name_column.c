#include "study/norm/name_column.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/num.h"

/* As Excel writes them too, in some of its languages. */
static const char *const total_words[] = {
	"total",    "totals",	      "total:", "grand total",	 "subtotal",
	"ergebnis", "gesamtergebnis", "summe",	"total general", "total g\xC3\xA9n\xC3\xA9ral",
};

bool label_is_total(struct span cell)
{
	char text[sizeof("total g..n..ral")] = "";

	if (!cell.len || cell.len >= sizeof(text))
		return false;
	memcpy(text, cell.p, cell.len);
	for (size_t i = 0; i < COUNT_OF(total_words); i++)
		if (cell.len == strlen(total_words[i]) && str_starts_nocase(text, total_words[i]))
			return true;
	return false;
}

/* Excel's subtotals: "dwm.exe (1044) Total". */
static bool is_total_of_process(const char *text)
{
	const char *space = strrchr(text, ' ');

	if (!space || space == text || !label_is_total(span_of(space + 1)))
		return false;
	return space[-1] == ')' || (space - text > 4 && str_starts_nocase(space - 4, ".exe"));
}

static bool parse_pid(struct span text, int64_t *pid)
{
	int64_t value;

	if (!num_parse_int(span_trim(text), &value) || value < LABEL_NO_PID || value > UINT32_MAX)
		return false;
	*pid = value;
	return true;
}

static struct span take_pid(struct span name, int64_t *pid)
{
	size_t open = name.len;

	if (!name.len || name.p[name.len - 1] != ')')
		return name;
	while (open && name.p[open - 1] != '(')
		open--;
	if (open <= 1 || !parse_pid((struct span){ name.p + open, name.len - 1 - open }, pid))
		return name;
	return span_trim((struct span){ name.p, open - 1 });
}

static void unbreak_spaces(struct strbuf *text)
{
	size_t kept = 0;

	for (size_t i = 0; i < text->len; i++) {
		bool no_break = text->p[i] == '\xC2' && text->p[i + 1] == '\xA0';
		i += no_break;
		text->p[kept++] = (char)(no_break ? ' ' : text->p[i]);
	}
	strbuf_truncate(text, kept);
}

static struct label label_parse(struct labels *labels, struct span cell, struct span pid_cell)
{
	struct label label = { .pid = LABEL_NO_PID };
	struct strbuf text = { 0 };

	cell_add_text(&text, unescape_csv_guard(cell));
	unbreak_spaces(&text);

	struct span name = span_trim(strbuf_span(&text));
	if (labels->of_processes) {
		parse_pid(pid_cell, &label.pid);
		name = take_pid(name, &label.pid);
	}
	label.name = arena_strndup(&labels->arena, name.p, name.len);
	/* The WPA window draws | before a stack's frames, which are parts of the row above. */
	if (!name.len || (labels->pasted && name.p[0] == '|'))
		label.kind = LABEL_BLANK;
	else if (label.pid == LABEL_NO_PID &&
		 (label_is_total(name) ||
		  (labels->of_processes && is_total_of_process(label.name))))
		label.kind = LABEL_TOTAL;
	else if (labels->of_processes && labels->ignored &&
		 strlist_find_nocase(labels->ignored, label.name) >= 0)
		label.kind = LABEL_IGNORED;
	strbuf_release(&text);
	return label;
}

void labels_init(struct labels *labels, const struct sheet *sheet, size_t column,
		 const struct strlist *ignored)
{
	*labels = (struct labels){
		.column = column,
		.pid_column = COLUMN_NONE,
		.of_processes = column_is_process(&sheet->columns.v[column]),
		.pasted = sheet->dialect.pasted,
		.ignored = ignored,
	};
	for (size_t i = 0; i < sheet->columns.n && labels->pid_column == COLUMN_NONE; i++)
		if (column_is_pid_of(&sheet->columns.v[i], &sheet->columns.v[column]))
			labels->pid_column = i;
}

size_t labels_find(struct labels *labels, const struct row *row)
{
	struct span cell = row_cell(row, labels->column);
	struct span pid_cell = { "", 0 };
	struct span key = cell;

	if (labels->pid_column != COLUMN_NONE && cell.len && cell.p[cell.len - 1] != ')') {
		pid_cell = row_cell(row, labels->pid_column);
		labels->key.len = 0;
		strbuf_add(&labels->key, cell.p, cell.len);
		strbuf_addc(&labels->key, '\0');
		strbuf_add(&labels->key, pid_cell.p, pid_cell.len);
		key = strbuf_span(&labels->key);
	}

	size_t index = map_add(&labels->cells, key);
	if (index == labels->seen.n) {
		struct label label = label_parse(labels, cell, pid_cell);
		*VEC_PUSH(labels->seen) = label;
	}
	return index;
}

void labels_release(struct labels *labels)
{
	free(labels->seen.v);
	map_release(&labels->cells);
	strbuf_release(&labels->key);
	arena_release(&labels->arena);
}
