#include "format/wpa/tables.h"

#include <stdlib.h>

static const struct {
	const char *id, *title;
} known_tables[] = {
	{ "c58f5fea-0319-4046-932d-e695ebe20b47", "CPU_Usage_(Precise)" },
	{ "b855361e-7be0-4bc8-a754-3e8507715ca5", "CPU_Usage_(Sampled)" },
	{ "12c5387c-58ca-45d4-a5c6-450475c30e06", "Disk_Usage" },
	{ "DiskIOGraphTreeItem", "Disk_Usage" },
	{ "7c60aeff-a47f-4ba8-942c-d2b154087ab9", "Hard_Faults" },
	{ "79926001-a767-4658-9d56-cdbfc8140de9", "DPC_ISR" },
	{ "920e6241-3dea-46c4-8e4f-04ce08f62c0a", "UI_Delays" },
	{ "da13748b-71c7-4ba1-a61d-6ae4e527e261", "Boot_Phases" },
	{ "9745a443-5ba5-4305-aebe-493f04c7fc96", "Services" },
	{ "b186f02d-8d06-4bbb-9ad1-abf7985fb61a", "Processes" },
	{ "3dd69094-4675-4607-9fb4-0042b9e1a610", "Virtual_Memory_Snapshots" },
	{ "c1718a41-aad0-477a-ba79-79180815eeb1", "Energy_Estimation_Engine_(by_Process)" },
};

const char *wpa_table_title(const struct wpa_table *table)
{
	for (size_t i = 0; i < COUNT_OF(known_tables); i++)
		if (!str_compare_nocase(table->id, known_tables[i].id))
			return known_tables[i].title;
	return NULL;
}

char *wpa_table_file_name(const struct wpa_table *table)
{
	const char *title = wpa_table_title(table);
	char *name = str_format("%s_%s.csv", title ? title : table->id, table->preset);

	for (char *at = name; (at = strpbrk(at, " /\\:")); at++)
		*at = '_';
	return name;
}

/* The text in lower case and without the dropped characters. The caller frees it. */
static char *text_squeeze(const char *text, const char *dropped)
{
	struct strbuf kept = { 0 };

	while (*text) {
		size_t len = strcspn(text, dropped);
		strbuf_add_folded(&kept, (struct span){ text, len });
		text += len + (text[len] != 0);
	}
	return strbuf_detach(&kept);
}

bool wpa_table_may_own(const struct wpa_table *table, const char *file_name)
{
	static const char unsafe[] = " _/\\:*?\"<>|";
	char *name = text_squeeze(file_name, unsafe);
	char *preset = text_squeeze(table->preset, unsafe);
	char *once = str_format("*%s.csv", preset);
	char *again = str_format("*%s(*).csv", preset); /* a repeated preset gets a number */
	bool matches = str_glob(once, name) || str_glob(again, name);

	free(again);
	free(once);
	free(preset);
	free(name);
	return matches;
}

static bool header_extends(const char *longer, const char *shorter)
{
	return str_starts(longer, shorter) && longer[strlen(shorter)] == '(';
}

/* Would the column be exported under that header? Case, spaces and units do not matter. */
static bool column_is(const struct wpa_column *column, const char *header)
{
	char *a = text_squeeze(column->name, " ");
	char *b = text_squeeze(header, " ");
	bool same = !strcmp(a, b) || header_extends(a, b) || header_extends(b, a);

	free(a);
	free(b);
	return same;
}

static bool column_is_read(const struct wpa_column *column, const struct strlist *headers)
{
	for (size_t i = 0; column->visible && i < headers->n; i++)
		if (column_is(column, headers->v[i]))
			return true;
	return false;
}

static void table_optimise(struct wpa_table *table, const struct strlist *headers)
{
	bool any_read = false;

	for (size_t i = 0; i < table->columns.n && !any_read; i++)
		any_read = column_is_read(&table->columns.v[i], headers);
	for (size_t i = 0; i < table->columns.n && any_read; i++) {
		struct wpa_column *column = &table->columns.v[i];
		column->hide = !column->is_key && !column_is_read(column, headers);
	}
}

void wpa_profile_optimise(struct wpa_profile *profile, const struct strlist *headers)
{
	for (size_t i = 0; i < profile->tables.n; i++)
		if (wpa_table_title(&profile->tables.v[i]))
			table_optimise(&profile->tables.v[i], headers);
}
