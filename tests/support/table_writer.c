#include "support/table_writer.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/mem.h"
#include "base/utf.h"

#define PICK(rng, array) (array)[rng_below(rng, COUNT_OF(array))]

enum { MAX_GROUP = 16, CPUS = 16, COLUMNS = 10 };

const struct tablew_spelling tablew_wpa = {
	.delimiter = ",", .line_end = "\r\n", .mark = '.', .group_mark = ","
};

static const char *const headers[COLUMNS] = {
	"New Process",
	"New Thread Id",
	"CPU",
	"Readying Process",
	"Count",
	"Ready (\xC2\xB5s)",
	"Waits (\xC2\xB5s)",
	"CPU Usage (in view) (ms)",
	"Switch-In Time (s)",
	"Ready (\xC2\xB5s)",
};
static const char *const stems[] = { "svchost",		 "dwm",
				     "MsMpEng",		 "Microsoft.SharePoint",
				     "caf\xC3\xA9 tray", "RuntimeBroker" };

struct context_switch {
	unsigned process, readier;
	uint64_t count, cpu_ns, ready_ns, longest_ready_ns, waits_ns;
};

struct tablew_spelling tablew_any_spelling(struct rng *rng)
{
	static const char *const delimiters[] = { ",", ";", "\t", "|", ", " };
	static const char *const line_ends[] = { "\r\n", "\n", "\r" };
	static const char *const group_marks[] = {
		"", ",", ",", " ", "'", "\xC2\xA0", "\xE2\x80\x99", "\xE2\x80\xAF"
	};
	struct tablew_spelling s = { 0 };
	bool *flags[] = {
		&s.indian_groups, &s.lost_zeros, &s.scientific, &s.quote_all, &s.pasted,
		&s.expanded,	  &s.sep_line,	 &s.title,	&s.clutter,   &s.odd_texts
	};

	s.delimiter = PICK(rng, delimiters);
	s.line_end = PICK(rng, line_ends);
	s.mark = rng_below(rng, 2) ? '.' : ',';
	s.encoding = rng_below(rng, TABLEW_ENCODINGS);
	s.group_mark =
		group_marks[rng_below(rng, COUNT_OF(group_marks) - (s.encoding == TABLEW_CP1252))];
	if (*s.group_mark == s.mark)
		s.group_mark = ".";
	for (size_t i = 0; i < COUNT_OF(flags); i++)
		*flags[i] = !rng_below(rng, 4);
	if (s.pasted) {
		s.delimiter = ", ";
		s.sep_line = s.odd_texts = s.expanded = false;
	}
	return s;
}

char *tablew_name(unsigned process)
{
	return str_format("%s%u.exe", stems[process % COUNT_OF(stems)], process / 12);
}

unsigned tablew_pid(unsigned process)
{
	return 400 + 52 * process;
}

static void add_cell(struct tablew *w, const char *text, bool last)
{
	const struct tablew_spelling *s = &w->spelling;
	bool quoted = !s->pasted &&
		      (s->quote_all || strchr(text, *s->delimiter) || strpbrk(text, "\"\n"));

	strbuf_adds(&w->text, quoted ? "\"" : "");
	for (; *text; text++) {
		if (*text == '"')
			strbuf_addc(&w->text, '"');
		strbuf_addc(&w->text, *text);
	}
	strbuf_adds(&w->text, quoted ? "\"" : "");
	strbuf_adds(&w->text, last ? s->line_end : s->delimiter);
}

static void add_plain(struct tablew *w, uint64_t value)
{
	char digits[24];

	snprintf(digits, sizeof(digits), "%llu", (unsigned long long)value);
	add_cell(w, digits, false);
}

static void add_figure(struct tablew *w, uint64_t value, int decimals, bool last)
{
	const struct tablew_spelling *s = &w->spelling;
	char digits[32];
	char cell[96];
	int len =
		snprintf(digits, sizeof(digits), "%0*llu", decimals + 1, (unsigned long long)value);
	int whole = len - decimals;
	int n = 0;

	if (s->scientific && value % 3 == 0 && *digits != '0') {
		snprintf(cell, sizeof(cell), "%c%c%s0E+%02d", *digits, s->mark, digits + 1,
			 whole - 1);
		add_cell(w, cell, last);
		return;
	}
	while (s->lost_zeros && len > whole && digits[len - 1] == '0')
		len--;
	for (int i = 0; i < len; i++) {
		int left = whole - i;
		bool starts_group =
			s->indian_groups ? left >= 3 && left % 2 : left > 0 && left % 3 == 0;
		for (const char *p = s->group_mark; i && starts_group && *p; p++)
			cell[n++] = *p;
		if (!left)
			cell[n++] = s->mark;
		cell[n++] = digits[i];
	}
	cell[n] = '\0';
	add_cell(w, cell, last);
}

static void add_process(struct tablew *w, unsigned process)
{
	char cell[64];

	snprintf(cell, sizeof(cell), "%s%u.exe (%u)", stems[process % COUNT_OF(stems)],
		 process / 12, tablew_pid(process));
	add_cell(w, cell, false);
}

static void begin_line(struct tablew *w)
{
	if (w->spelling.pasted)
		add_plain(w, ++w->lines);
}

static void add_figures(struct tablew *w, const struct context_switch *row)
{
	add_figure(w, row->count, 0, false);
	add_figure(w, row->ready_ns, 3, false);
	add_figure(w, row->waits_ns, 3, false);
	add_figure(w, row->cpu_ns, 6, false);
	add_figure(w, w->time_ns, 9, false);
	add_figure(w, row->longest_ready_ns, 3, true);
}

static void add_header(struct tablew *w)
{
	if (w->spelling.pasted)
		add_cell(w, "Line #", false);
	for (int i = 0; i < COLUMNS; i++)
		add_cell(w, headers[i], i == COLUMNS - 1);
}

static void add_blanks(struct tablew *w, int count, bool ends_row)
{
	for (int i = 1; i <= count; i++)
		add_cell(w, "", ends_row && i == count);
}

void tablew_begin(struct tablew *w)
{
	if (w->spelling.sep_line)
		strbuf_addf(&w->text, "sep=%c%s", *w->spelling.delimiter, w->spelling.line_end);
	if (w->spelling.title) {
		add_cell(w, "Synthetic table", false);
		add_blanks(w, COLUMNS - 1, true);
		strbuf_adds(&w->text, w->spelling.line_end);
	}
	add_header(w);
}

/* From 1 up to 10^digits, every length as likely as another. */
static uint64_t any_length(struct rng *rng, unsigned digits)
{
	uint32_t limit = 10;

	for (unsigned more = rng_below(rng, digits); more; more--)
		limit *= 10;
	return 1 + rng_below(rng, limit);
}

static void add_row(struct tablew *w, const struct context_switch *row)
{
	begin_line(w);
	add_process(w, row->process);
	add_plain(w, tablew_pid(row->process) + 4 * (row->waits_ns % 8));
	add_plain(w, row->cpu_ns % CPUS);
	if (w->spelling.odd_texts && row->readier % 2)
		add_cell(w, "a \"text\",\nof;two\tlines,1,2,3,4,5,6,7,8\n", false);
	else
		add_process(w, row->readier);
	w->time_ns += row->cpu_ns / CPUS;
	add_figures(w, row);
}

static void add_clutter(struct tablew *w, unsigned which)
{
	if (which == 0)
		add_header(w);
	else if (which == 1)
		add_blanks(w, COLUMNS, true);
	else if (which == 2)
		strbuf_adds(&w->text, w->spelling.line_end);
}

void tablew_add_group(struct tablew *w, unsigned rows)
{
	struct context_switch group[MAX_GROUP];
	/* As in WPA, a group never follows one of the same process. */
	w->process = (w->process + 1 + rng_below(&w->rng, TABLEW_PROCESSES - 1)) % TABLEW_PROCESSES;
	struct context_switch all = { .process = w->process };
	struct tablew_sums *sums = &w->sums[all.process];

	for (unsigned i = 0; i < rows; i++) {
		struct context_switch *row = &group[i];
		row->process = all.process;
		row->readier = rng_below(&w->rng, TABLEW_PROCESSES);
		all.count += row->count = any_length(&w->rng, 4);
		all.cpu_ns += row->cpu_ns = any_length(&w->rng, 8);
		all.ready_ns += row->ready_ns = any_length(&w->rng, 8);
		all.waits_ns += row->waits_ns = any_length(&w->rng, 9) * 7;
		row->longest_ready_ns = row->ready_ns;
		if (row->ready_ns > all.longest_ready_ns)
			all.longest_ready_ns = row->ready_ns;
	}
	*sums = (struct tablew_sums){ sums->rows + rows, sums->switches + all.count,
				      sums->cpu_ns + all.cpu_ns, sums->ready_ns + all.ready_ns };
	if (w->spelling.expanded && rows > 1) {
		add_process(w, all.process);
		add_blanks(w, 3, false);
		add_figures(w, &all);
	}
	for (unsigned i = 0; i < rows; i++) {
		add_row(w, &group[i]);
		if (w->spelling.clutter)
			add_clutter(w, group[i].readier % 20);
	}
}

void tablew_end(struct tablew *w)
{
	if (!w->spelling.clutter)
		return;
	begin_line(w);
	add_cell(w, "TOTAL", false);
	add_blanks(w, 3, false);
	add_figures(w, &(struct context_switch){ .count = 1, .cpu_ns = 2, .ready_ns = 3 });
}

void tablew_encode(const struct tablew *w, struct strbuf *bytes)
{
	static const char *const marks[TABLEW_ENCODINGS] = { "", "\xEF\xBB\xBF", "", "\xFF\xFE",
							     "\xFE\xFF" };
	enum tablew_encoding encoding = w->spelling.encoding;

	strbuf_adds(bytes, marks[encoding]);
	for (struct span rest = strbuf_span(&w->text); rest.len;) {
		uint32_t c = utf_next(&rest);
		if (encoding == TABLEW_CP1252)
			strbuf_addc(bytes, c == 0x2019 ? 0x92 : c);
		else if (encoding == TABLEW_UTF16LE)
			strbuf_add(bytes, (char[]){ c, c >> 8 }, 2);
		else if (encoding == TABLEW_UTF16BE)
			strbuf_add(bytes, (char[]){ c >> 8, c }, 2);
		else
			utf_add(bytes, c);
	}
}
