/* Reading, trimming and rewriting .wpaProfile files. */
#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "format/wpa/tables.h"
#include "support/check.h"
#include "trace/export/engine.h"

#define DISK "12c5387c-58ca-45d4-a5c6-450475c30e06"
#define COLUMN(name, visible)                                                                      \
	"<Column Name='" name "' Help='IsVisible=\"true\"' IsVisible = '" visible "'/>"
#define GRAPH(guid, columns)                                                                       \
	"<Graph Guid='" guid "'><Preset Name='P' KeyColumnCount='1'>" columns "</Preset></Graph>"
#define PROFILE(graphs, rest)                                                                      \
	"<WpaProfileContainer><Views>" graphs "</Views>" rest "</WpaProfileContainer>"
#define COLUMNS(offset)                                                                            \
	COLUMN("IO Type", "true") COLUMN("Offset", offset) COLUMN("disk servicetime", "True")

static struct strlist headers;

static void check_rewrite(const char *text, const bool *omit, const char *wanted)
{
	struct wpa_profile profile = { 0 };
	struct strbuf out = { 0 };
	struct err err;

	CHECK_INT(wpa_profile_parse(&profile, span_of(text), &err), 0);
	wpa_profile_optimise(&profile, &headers);
	wpa_profile_write(&profile, omit, &out);
	CHECK_STR(out.p, wanted);
	strbuf_release(&out);
	wpa_profile_release(&profile);
}

static void hides_only_what_nobody_needs(void)
{
	static const char *const untouched[] = {
		PROFILE(GRAPH("00000000-0000-0000-0000-000000000000", COLUMNS("true")), ""),
		PROFILE(GRAPH(DISK, COLUMN("IO Type", "true") COLUMN("Offset", "true")), ""),
		PROFILE("", "<ModifiedGraphs>" GRAPH(DISK, COLUMNS("true")) "</ModifiedGraphs>"),
	};

	check_rewrite(PROFILE(GRAPH(DISK, COLUMNS("True")), ""), NULL,
		      PROFILE(GRAPH(DISK, COLUMNS("false")), ""));
	for (size_t i = 0; i < COUNT_OF(untouched); i++)
		check_rewrite(untouched[i], NULL, untouched[i]);
}

static void leaves_out_tables(void)
{
	check_rewrite(PROFILE(GRAPH(DISK, COLUMNS("true")) "<Graph Guid='a'/>" GRAPH("b", ""), ""),
		      (const bool[]){ true, true, false }, PROFILE(GRAPH("b", ""), ""));
}

static void drops_a_false_encoding(void)
{
	check_rewrite("<?xml version='1.0' encoding='utf-16'?>" PROFILE("", ""), NULL,
		      PROFILE("", ""));
}

static void check_refusal(const char *text, const char *wanted)
{
	struct wpa_profile profile = { 0 };
	struct err err = { "" };

	CHECK_INT(wpa_profile_parse(&profile, span_of(text), &err), -1);
	CHECK_STR(err.text, wanted);
	wpa_profile_release(&profile);
}

static void check_refusal_of_many(const char *element, size_t count, const char *wanted)
{
	struct strbuf text = { 0 };

	strbuf_adds(&text, "<WpaProfileContainer><Views>");
	while (count-- > 0)
		strbuf_adds(&text, element);
	check_refusal(text.p, wanted);
	strbuf_release(&text);
}

static void refuses_with_the_line(void)
{
	check_refusal("\n<html/>", "line 2: not a WPA profile");
	check_refusal("<WpaProfile>\n\n</Views>", "line 3: mismatched tag");
	check_refusal("<!DOCTYPE x [<!ENTITY a 'b'>]><WpaProfile/>",
		      "line 1: a profile has no DOCTYPE or entities of its own");
	check_refusal_of_many("<a>", WPA_MAX_DEPTH, "line 1: elements are nested too deeply");
	check_refusal_of_many("<Graph/>", WPA_MAX_TABLES + 1, "line 1: too many tables");
	check_refusal_of_many("<a b='cdefghijk'/>", WPA_MAX_PROFILE_BYTES / 16,
			      "larger than 16777216 bytes");
}

/* The columns that differ, after checking that each was free to go. */
static size_t table_count_hidden(const struct wpa_table *before, const struct wpa_table *after)
{
	static const char *const read[] = { "Process",
					    "New Process",
					    "Count",
					    "Weight (in view)",
					    "Size",
					    "Path Name",
					    "Disk Service Time",
					    "CPU Usage (in view)",
					    "Hosted Services",
					    "Command Line",
					    "Duration",
					    "TotalEnergy (mJ)" };
	size_t hidden = 0;

	CHECK_INT(after->columns.n, before->columns.n);
	for (size_t i = 0; i < before->columns.n; i++) {
		const struct wpa_column *column = &before->columns.v[i];
		if (column->visible == after->columns.v[i].visible)
			continue;
		hidden++;
		CHECK(column->visible && !column->is_key && wpa_table_title(before));
		for (size_t j = 0; j < COUNT_OF(read); j++)
			CHECK(strcmp(column->name, read[j]) != 0);
	}
	return hidden;
}

static size_t profile_count_hidden(const char *path, size_t *tables)
{
	struct wpa_profile before = { 0 }, after = { 0 };
	struct strbuf text = { 0 };
	size_t hidden = 0;
	struct err err;

	CHECK_INT(wpa_profile_read(&before, path, &err), 0);
	wpa_profile_optimise(&before, &headers);
	wpa_profile_write(&before, NULL, &text);
	CHECK_INT(wpa_profile_parse(&after, strbuf_span(&text), &err), 0);
	CHECK_INT(after.tables.n, before.tables.n);
	for (size_t i = 0; i < after.tables.n; i++)
		hidden += table_count_hidden(&before.tables.v[i], &after.tables.v[i]);
	CHECK_INT(text.len, before.text.len + hidden); /* "false" is one longer than "true" */
	*tables += before.tables.n;
	strbuf_release(&text);
	wpa_profile_release(&before);
	wpa_profile_release(&after);
	return hidden;
}

static void handles_every_real_profile(void)
{
	static const char *const owners[] = { "browserefficiencytest", "etwanalyzer", "mso-scripts",
					      "uiforetw", "windowsperformance" };
	char *samples = os_getenv("ETW_SAMPLES");
	size_t profiles = 0, tables = 0;
	struct err err;

	if (!samples) {
		check_skip("needs ETW_SAMPLES");
		return;
	}
	for (size_t i = 0; i < COUNT_OF(owners); i++) {
		char *dir = str_format("%s/wpa/profiles/%s", samples, owners[i]);
		struct strlist names = { 0 };
		CHECK_INT(dir_list(dir, &names, &err), 0);
		for (size_t j = 0; j < names.n; j++) {
			char *path = path_join(dir, names.v[j]);
			if (str_ends_nocase(path, ".wpaProfile")) {
				size_t hidden = profile_count_hidden(path, &tables);
				profiles++;
				/* Of the 12 columns of its real export, blocks read 6. */
				if (!strcmp(names.v[j], "DiscIO.wpaProfile"))
					CHECK_INT(hidden, 6);
			}
			free(path);
		}
		strlist_release(&names);
		free(dir);
	}
	CHECK_INT(profiles, 25);
	CHECK_INT(tables, 76); /* by grep: 73 Graph and 3 GraphTreeItem elements */
	free(samples);
}

int main(void)
{
	struct err err;
	struct config *cfg = config_new(NULL, &err);

	engine_headers_read(cfg, &headers);
	RUN(hides_only_what_nobody_needs);
	RUN(leaves_out_tables);
	RUN(drops_a_false_encoding);
	RUN(refuses_with_the_line);
	RUN(handles_every_real_profile);
	config_free(cfg);
	return check_end();
}
