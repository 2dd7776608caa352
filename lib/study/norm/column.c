#include "study/norm/column.h"

#include "base/escape.h"
#include "base/utf.h"

#define ENDLESS_NS 1e18 /* 31 years; WPA writes 292 for what never ended */

enum {
	NO_BREAK_SPACE = 0xA0,
	MICRO_SIGN = 0xB5,
	GREEK_MU = 0x3BC,
	BYTE_ORDER_MARK = 0xFEFF,
	FULL_WIDTH_FIRST = 0xFF01,
	FULL_WIDTH_LAST = 0xFF5E,
	MAX_UNIT_BYTES = 24,
};

/* WPA's KB and MB are powers of two. The odd spellings of µs are what is left of it after a trip
 * through the wrong code page. */
static const struct unit units[] = {
	{ "ns", "|ns|", UNIT_TIME, 1 },
	{ "\xC2\xB5s", "|us|usec|\xC3\xA2us|?s|??s|\xEF\xBF\xBDs|", UNIT_TIME, 1e3 },
	{ "ms", "|ms|msec|", UNIT_TIME, 1e6 },
	{ "s", "|s|sec|seconds|", UNIT_TIME, 1e9 },
	{ "B", "|b|bytes|", UNIT_SIZE, 1 },
	{ "KiB", "|kb|kib|", UNIT_SIZE, 0x1p10 },
	{ "MiB", "|mb|mib|", UNIT_SIZE, 0x1p20 },
	{ "GiB", "|gb|gib|", UNIT_SIZE, 0x1p30 },
	{ "\xC2\xB5J", "|uj|", UNIT_ENERGY, 1 },
	{ "mJ", "|mj|", UNIT_ENERGY, 1e3 },
	{ "J", "|j|", UNIT_ENERGY, 1e6 },
	{ "mWh", "|mwh|", UNIT_ENERGY, 3.6e6 },
	{ "Wh", "|wh|", UNIT_ENERGY, 3.6e9 },
	{ "MHz", "|mhz|", UNIT_FREQUENCY, 1e6 },
	{ "GHz", "|ghz|", UNIT_FREQUENCY, 1e9 },
	{ "%", "|%|", UNIT_PERCENT, 100 },
	{ "count", "|count|", UNIT_COUNT, 1 },
};

void cell_add_text(struct strbuf *sb, struct span cell)
{
	size_t kept = sb->len;
	size_t start = kept;

	utf_add_utf8_or_cp1252(sb, cell);
	unescape_csv_spelling(sb, start);
	if (!memchr(strbuf_str(sb) + start, 0, sb->len - start))
		return;
	for (size_t i = start; i < sb->len; i++)
		if (sb->p[i])
			sb->p[kept++] = sb->p[i];
	strbuf_truncate(sb, kept);
}

/* Evens out what differs between versions of WPA and between keyboards. Spaces stay, as ' '. */
static void add_folded(struct strbuf *sb, struct span text)
{
	strbuf_adds(sb, "");
	while (text.len) {
		uint32_t c = utf_next(&text);
		if (c >= FULL_WIDTH_FIRST && c <= FULL_WIDTH_LAST)
			c -= FULL_WIDTH_FIRST - '!';
		c = utf_fold(c);
		if (c == MICRO_SIGN || c == GREEK_MU || c == UTF_INVALID)
			c = 'u';
		if (c <= ' ' || c == NO_BREAK_SPACE || c == '_')
			c = ' ';
		if (c != BYTE_ORDER_MARK)
			utf_add(sb, c);
	}
}

static const struct unit *find_folded(struct span folded)
{
	char wanted[MAX_UNIT_BYTES + sizeof("||")] = "|";

	folded = span_trim(folded);
	if (!folded.len || folded.len > MAX_UNIT_BYTES || memchr(folded.p, '|', folded.len))
		return NULL;
	memcpy(wanted + 1, folded.p, folded.len);
	wanted[folded.len + 1] = '|';
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (strstr(units[i].spellings, wanted))
			return &units[i];
	return NULL;
}

const struct unit *unit_named(const char *folded)
{
	return find_folded(span_of(folded));
}

const struct unit *unit_find(struct span spelling)
{
	struct strbuf folded = { 0 };

	add_folded(&folded, spelling);
	const struct unit *unit = find_folded(strbuf_span(&folded));
	strbuf_release(&folded);
	return unit;
}

/* Without brackets, the last words of "GC Count", "Disk B" and "Reads per sec" are none. */
static bool is_unit_as_word(const struct unit *unit, struct span before, size_t len)
{
	const size_t per = strlen(" per");

	if (unit->kind != UNIT_TIME)
		return unit->kind == UNIT_SIZE && len > 1;
	return before.p[before.len - 1] != '/' &&
	       (before.len < per || memcmp(before.p + before.len - per, " per", per) != 0);
}

/* Takes a unit off the end of a folded header: "size (b)", "size [b]" or "latency ms". */
static const struct unit *take_unit(struct span *text)
{
	const char *last = text->len ? text->p + text->len - 1 : "";
	char opener = *last == ')' ? '(' : *last == ']' ? '[' : ' ';
	size_t end = text->len - (opener != ' ');
	size_t start = end;

	while (start && text->p[start - 1] != opener)
		start--;
	if (start <= 1)
		return NULL;

	const struct unit *unit = find_folded((struct span){ text->p + start, end - start });
	if (!unit)
		return NULL;
	if (opener == ' ' &&
	    !is_unit_as_word(unit, (struct span){ text->p, start - 1 }, end - start))
		return NULL;
	text->len = start - 1;
	return unit;
}

static const struct unit *implied_unit(const char *name)
{
	size_t len = strlen(name);

	if (name[0] == '%' || (len && name[len - 1] == '%'))
		return unit_named("%");
	if (!strcmp(name, "bytes") || !strcmp(name, "bytecount"))
		return unit_named("b");
	if (str_ends_nocase(name, "count") && !str_ends_nocase(name, "account"))
		return unit_named("count");
	if (str_starts(name, "count:") || str_starts(name, "count("))
		return unit_named("count");
	return NULL;
}

struct column column_parse(struct span header, struct arena *arena)
{
	struct column column = { .endless = UINT64_MAX };
	struct strbuf text = { 0 };
	struct strbuf folded = { 0 };

	cell_add_text(&text, header);
	column.header = arena_strdup(arena, strbuf_str(&text));
	add_folded(&folded, strbuf_span(&text));

	struct span rest = span_trim(strbuf_span(&folded));
	column.unit = take_unit(&rest);
	char *name = arena_alloc(arena, rest.len + 1, 1);
	column.name = name;
	for (size_t i = 0; i < rest.len; i++)
		if (rest.p[i] != ' ')
			*name++ = rest.p[i];

	if (!column.unit)
		column.unit = implied_unit(column.name);
	column.whole = column.unit && column.unit->size == 1;
	if (column.unit && column.unit->kind == UNIT_TIME)
		column.endless = (uint64_t)(ENDLESS_NS / column.unit->size);
	strbuf_release(&text);
	strbuf_release(&folded);
	return column;
}

bool column_is_process(const struct column *column)
{
	return str_ends_nocase(column->name, "process") ||
	       str_ends_nocase(column->name, "processname");
}

bool column_numbers_entities(const struct column *column)
{
	return !column->unit &&
	       (!strcmp(column->name, "cpu") || !strcmp(column->name, "processor") ||
		!strcmp(column->name, "disk"));
}

/* Unlike Readying Process or Parent Process. */
static bool is_main_process(const struct column *column)
{
	const char *name = column->name + (str_starts(column->name, "new") ? strlen("new") : 0);

	return !strcmp(name, "process") || !strcmp(name, "processname");
}

bool column_is_pid_of(const struct column *column, const struct column *process)
{
	return is_main_process(process) &&
	       (!strcmp(column->name, "pid") || !strcmp(column->name, "processid") ||
		!strcmp(column->name, "newprocessid"));
}

struct span column_strip_unit(const struct column *column, struct span cell)
{
	size_t len = cell.len;

	while (len && !char_is_digit(cell.p[len - 1]))
		len--;
	if (len && len < cell.len && column->unit &&
	    unit_find((struct span){ cell.p + len, cell.len - len }) == column->unit)
		cell.len = len;
	return cell;
}

enum number_kind column_read_unusual(const struct column *column, struct span cell, char mark,
				     struct number *number)
{
	enum number_kind kind = number_read(cell, mark, number);

	if (kind == NUMBER_MALFORMED) {
		cell = column_strip_unit(column, cell);
		kind = number_read(cell, mark, number);
	}
	if (kind != NUMBER_OK)
		return kind;
	if (number->amount.whole >= column->endless)
		return NUMBER_ENDLESS;
	if (column->whole && number->decimals > 0 && mark &&
	    number_reads_as(cell, number_other_mark(mark)))
		return NUMBER_MALFORMED;
	return NUMBER_OK;
}

char *column_key(const char *header)
{
	struct strbuf folded = { 0 }, slug = { 0 };
	bool gap = false;

	add_folded(&folded, span_of(header));
	struct span name = span_trim(strbuf_span(&folded));
	take_unit(&name);
	for (size_t i = 0; i < name.len; i++) {
		char c = name.p[i];
		bool plain = (c >= 'a' && c <= 'z') || char_is_digit(c) || (c & 0x80);
		if ((plain || c == '%') && gap && slug.len)
			strbuf_addc(&slug, '_');
		if (plain)
			strbuf_addc(&slug, c);
		else if (c == '%')
			strbuf_adds(&slug, "pct");
		gap = !plain;
	}
	if (!slug.len)
		strbuf_adds(&slug, "unnamed");
	strbuf_release(&folded);
	return strbuf_detach(&slug);
}
