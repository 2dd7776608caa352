#include "snapshot/rammap/rammap_tables.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/table.h"

#define LABELLED_USES 14 /* RAMMap has no name for the other codes */
#define UNKNOWN "Unknown"
#define ALL_LISTS RMP_LISTS /* as a column's list: their sum */
#define MAX_FIGURES (RMP_LISTS + 1)
#define MAX_COUNTER (UINT64_C(1) << 50) /* in KB it is still exact as a double */

const char *const rammap_table_names[] = {
	"usecounts", "systemlist", "processes", "files", "priorities", NULL,
};

struct rammap_column {
	const char *label; /* NULL ends a table's columns */
	size_t index;	   /* into a row's counts */
};

/* A table as it is written: some text cells, then the columns' figures. */
struct rammap_writer {
	enum rammap_form form;
	const struct rammap_column *columns;
	struct strbuf *csv;
	struct table aligned;
};

static void writer_add(struct rammap_writer *writer, enum table_align align, const char *text)
{
	if (writer->form == RAMMAP_ALIGNED) {
		table_add(&writer->aligned, align, text);
		return;
	}
	escape_csv(writer->csv, text);
	strbuf_addc(writer->csv, ',');
}

static void writer_add_id(struct rammap_writer *writer, uint32_t id)
{
	char text[16] = "";
	if (id != RMP_NO_NUMBER)
		snprintf(text, sizeof text, "%lu", (unsigned long)id);
	writer_add(writer, TABLE_LEFT, text);
}

static void writer_end_row(struct rammap_writer *writer)
{
	if (writer->form == RAMMAP_ALIGNED)
		table_end_row(&writer->aligned);
	else
		writer->csv->p[writer->csv->len - 1] = '\n';
}

static void writer_add_headings(struct rammap_writer *writer, const char *suffix)
{
	for (const struct rammap_column *column = writer->columns; column->label; column++) {
		char heading[48];
		snprintf(heading, sizeof heading, "%s %s", column->label, suffix);
		writer_add(writer, TABLE_RIGHT, heading);
	}
}

/* The text cells of the header have been added. */
static void writer_end_header(struct rammap_writer *writer, const struct rammap_column *columns)
{
	writer->columns = columns;
	writer_add_headings(writer, "(KB)");
	if (writer->form == RAMMAP_CSV)
		writer_add_headings(writer, "Pages");
	writer_end_row(writer);
}

static void writer_add_figures(struct rammap_writer *writer, const uint64_t *counts,
			       unsigned factor)
{
	for (const struct rammap_column *column = writer->columns; column->label; column++) {
		uint64_t figure = counts[column->index] * factor;
		if (writer->form == RAMMAP_ALIGNED)
			table_add_number(&writer->aligned, (double)figure);
		else
			strbuf_addf(writer->csv, "%llu,", (unsigned long long)figure);
	}
}

static void writer_end_figures(struct rammap_writer *writer, const uint64_t *counts)
{
	writer_add_figures(writer, counts, RMP_KB_PER_PAGE);
	if (writer->form == RAMMAP_CSV)
		writer_add_figures(writer, counts, 1);
	writer_end_row(writer);
}

static void render_usecounts(struct rammap_writer *writer, const struct rmp_snapshot *s)
{
	static const struct rammap_column columns[] = {
		{ "Total", ALL_LISTS },
		{ "Active", RMP_ACTIVE },
		{ "Standby", RMP_STANDBY },
		{ "Modified", RMP_MODIFIED },
		{ "Modified no write", RMP_MODIFIED_NO_WRITE },
		{ "Transition", RMP_TRANSITION },
		{ "Zeroed", RMP_ZEROED },
		{ "Free", RMP_FREE },
		{ "Bad", RMP_BAD },
		{ NULL, 0 },
	};
	uint64_t totals[MAX_FIGURES] = { 0 };

	writer_add(writer, TABLE_LEFT, "Usage");
	writer_end_header(writer, columns);
	for (size_t use = 0; use < RMP_USES; use++) {
		uint64_t counts[MAX_FIGURES] = { 0 };
		for (size_t list = 0; list < RMP_LISTS; list++) {
			counts[list] = s->uses[use][list];
			counts[ALL_LISTS] += counts[list];
			totals[list] += counts[list];
		}
		totals[ALL_LISTS] += counts[ALL_LISTS];
		if (use >= LABELLED_USES && !counts[ALL_LISTS])
			continue;
		writer_add(writer, TABLE_LEFT, rmp_use_names[use]);
		writer_end_figures(writer, counts);
	}
	writer_add(writer, TABLE_LEFT, "TOTAL");
	writer_end_figures(writer, totals);
}

static void render_systemlist(struct rammap_writer *writer, const struct rmp_snapshot *s)
{
	static const struct rammap_column columns[] = { { "Size", 0 }, { NULL, 0 } };
	static const enum rmp_list order[RMP_LISTS] = {
		RMP_ACTIVE,	RMP_STANDBY, RMP_MODIFIED, RMP_MODIFIED_NO_WRITE,
		RMP_TRANSITION, RMP_ZEROED,  RMP_FREE,	   RMP_BAD,
	};
	uint64_t total = 0;

	writer->columns = columns;
	writer_add(writer, TABLE_LEFT, "List");
	writer_add_headings(writer, "(KB)");
	if (writer->form == RAMMAP_CSV)
		writer_add(writer, TABLE_RIGHT, "Pages");
	writer_end_row(writer);
	for (size_t i = 0; i < RMP_LISTS; i++) {
		writer_add(writer, TABLE_LEFT, rmp_list_names[order[i]]);
		writer_end_figures(writer, &s->lists[order[i]]);
		total += s->lists[order[i]];
	}
	writer_add(writer, TABLE_LEFT, "TOTAL");
	writer_end_figures(writer, &total);
}

static void render_priorities(struct rammap_writer *writer, const struct rmp_snapshot *s)
{
	static const struct rammap_column columns[] = { { "Standby", 0 },
							{ "Repurposed", 1 },
							{ NULL, 0 } };
	uint64_t totals[2] = { 0 };

	writer_add(writer, TABLE_LEFT, "Priority");
	writer_end_header(writer, columns);
	for (uint32_t priority = 0; priority < RMP_PRIORITIES; priority++) {
		uint64_t counts[2] = { s->standby[priority], s->repurposed[priority] };
		writer_add_id(writer, priority);
		writer_end_figures(writer, counts);
		totals[0] += counts[0];
		totals[1] += counts[1];
	}
	writer_add(writer, TABLE_LEFT, "TOTAL");
	writer_end_figures(writer, totals);
}

struct owner_row {
	const struct rmp_owner *owner;
	size_t position;
	uint64_t counts[MAX_FIGURES];
	uint64_t weight;
};

struct owner_rows {
	VEC(struct owner_row) all;
};

static int owner_row_compare(const void *left, const void *right)
{
	const struct owner_row *a = left, *b = right;
	if (a->weight != b->weight)
		return a->weight > b->weight ? -1 : 1;
	return (a->position > b->position) - (a->position < b->position);
}

/* The owners that have pages, the largest in one column first. */
static struct owner_rows owner_rows_collect(const struct rmp_owners *owners, size_t sort_index)
{
	struct owner_rows rows = { 0 };
	for (size_t i = 0; i <= owners->listed.n; i++) {
		struct owner_row row = { .position = i };
		row.owner = i < owners->listed.n ? &owners->listed.v[i] : &owners->unknown;
		for (size_t list = 0; list < RMP_LISTS; list++) {
			row.counts[list] = row.owner->pages[list];
			row.counts[ALL_LISTS] += row.counts[list];
		}
		row.weight = row.counts[sort_index];
		if (row.counts[ALL_LISTS])
			*VEC_PUSH(rows.all) = row;
	}
	VEC_SORT(rows.all, owner_row_compare);
	return rows;
}

static void render_processes(struct rammap_writer *writer, const struct rmp_snapshot *s)
{
	static const struct rammap_column columns[] = {
		{ "Private", RMP_ACTIVE },
		{ "Standby", RMP_STANDBY },
		{ "Modified", RMP_MODIFIED },
		{ "Modified no write", RMP_MODIFIED_NO_WRITE },
		{ "Transition", RMP_TRANSITION },
		{ "Total", ALL_LISTS },
		{ NULL, 0 },
	};
	struct owner_rows rows = owner_rows_collect(&s->processes, RMP_ACTIVE);

	writer_add(writer, TABLE_LEFT, "Process");
	writer_add(writer, TABLE_LEFT, "Session");
	writer_add(writer, TABLE_LEFT, "PID");
	writer_end_header(writer, columns);
	for (size_t i = 0; i < rows.all.n; i++) {
		const struct rmp_owner *process = rows.all.v[i].owner;
		struct strbuf name = { 0 };
		strbuf_adds(&name, process->name && *process->name ? process->name : UNKNOWN);
		if (process->pid != RMP_NO_NUMBER && writer->form == RAMMAP_CSV)
			strbuf_addf(&name, " (%lu)", (unsigned long)process->pid);
		writer_add(writer, TABLE_LEFT, name.p);
		writer_add_id(writer, process->session);
		writer_add_id(writer, process->pid);
		writer_end_figures(writer, rows.all.v[i].counts);
		strbuf_release(&name);
	}
	free(rows.all.v);
}

static void render_files(struct rammap_writer *writer, const struct rmp_snapshot *s)
{
	static const struct rammap_column columns[] = {
		{ "Total", ALL_LISTS },
		{ "Active", RMP_ACTIVE },
		{ "Standby", RMP_STANDBY },
		{ "Modified", RMP_MODIFIED },
		{ "Modified no write", RMP_MODIFIED_NO_WRITE },
		{ "Transition", RMP_TRANSITION },
		{ NULL, 0 },
	};
	struct owner_rows rows = owner_rows_collect(&s->files, ALL_LISTS);

	writer_add(writer, TABLE_LEFT, "Path");
	writer_end_header(writer, columns);
	for (size_t i = 0; i < rows.all.n; i++) {
		const char *path = rows.all.v[i].owner->name;
		writer_add(writer, TABLE_LEFT, path && *path ? path : UNKNOWN);
		writer_end_figures(writer, rows.all.v[i].counts);
	}
	free(rows.all.v);
}

static const struct {
	void (*render)(struct rammap_writer *writer, const struct rmp_snapshot *s);
	enum rmp_section section;
	bool suffices; /* either it or the database will do; else both are needed */
} tables[] = {
	[RAMMAP_USECOUNTS] = { render_usecounts, RMP_USE_COUNTS, true },
	[RAMMAP_SYSTEMLIST] = { render_systemlist, RMP_LIST_COUNTS, true },
	[RAMMAP_PROCESSES] = { render_processes, RMP_PROCESS_LIST, false },
	[RAMMAP_FILES] = { render_files, RMP_FILE_LIST, false },
	[RAMMAP_PRIORITIES] = { render_priorities, RMP_DATABASE, false },
};

static int table_check(const struct rmp_snapshot *s, enum rammap_table table, struct err *err)
{
	enum rmp_section section = tables[table].section;
	bool has_own = s->has[section], has_database = s->has[RMP_DATABASE];
	if (tables[table].suffices ? !has_own && !has_database : !has_own || !has_database)
		return err_set(err, "no %s table: the snapshot has no %s",
			       rammap_table_names[table],
			       rmp_section_names[has_own ? RMP_DATABASE : section]);
	for (size_t i = 0; table == RAMMAP_PRIORITIES && i < RMP_PRIORITIES; i++)
		if (s->standby[i] > s->records || s->repurposed[i] > MAX_COUNTER)
			return err_set(err,
				       "no priorities table: its counters are impossibly large");
	return 0;
}

int rammap_table_render(const struct rmp_snapshot *snapshot, enum rammap_table table,
			enum rammap_form form, struct strbuf *out, struct err *err)
{
	struct rammap_writer writer = { .form = form, .csv = out };
	if (table_check(snapshot, table, err) < 0)
		return -1;
	tables[table].render(&writer, snapshot);
	table_render(&writer.aligned, "", out);
	return 0;
}
