/* The table cache, with a producer that copies its source into two tables. */
#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/version.h"
#include "stream/cache/cache.h"
#include "support/check.h"

static char *root, *source, *dir;
static int produced;

static void put(const char *folder, const char *name, const char *text)
{
	char *path = path_join(folder, name);
	struct err err;

	CHECK_INT(file_write(path, span_of(text), &err), 0);
	free(path);
}

static bool holds(const char *name, const char *text)
{
	char *path = path_join(dir, name);
	struct strbuf content = { 0 };
	struct err err;
	bool same = file_read(path, 1000, &content, &err) == 0
			    ? str_equal(strbuf_str(&content), text)
			    : !text;

	strbuf_release(&content);
	free(path);
	return same;
}

static void drop(const char *folder, const char *name)
{
	char *path = path_join(folder, name);

	CHECK_INT(os_remove(path), 0);
	free(path);
}

/* context is the first letter of the tables' names. A source that says "fail" fails halfway, and
 * one that says "one" has no second table. */
static int produce(void *context, const char *staging, struct cache_entry *entry, struct err *err)
{
	struct strbuf text = { 0 };
	struct issues issues = { 0 };
	int status = file_read(source, 1000, &text, err);

	produced++;
	for (int i = 1; status == 0 && i <= (strcmp(text.p, "one") ? 2 : 1); i++) {
		char *name = str_format("%s%d.csv", (const char *)context, i);
		put(staging, name, text.p);
		cache_add_table(entry, name, i == 1);
		free(name);
		if (!strcmp(text.p, "fail"))
			status = err_set(err, "it failed");
	}
	issues_add(&issues, &(struct issue){ SEVERITY_INFO, "not_recorded", .metric = "energy" },
		   "no %s", "meter");
	issues_warn(&issues, "events_lost", "3 were lost");
	cache_add_issues(entry, &issues, "a.etl");
	issues_release(&issues);
	entry->provisional = str_equal(text.p, "maybe");
	strbuf_release(&text);
	return status;
}

static struct cache_request usual(void)
{
	return (struct cache_request){ source,	      dir, "slot", "native", .produce = produce,
				       .context = "a" };
}

/* What came of a request: m for made or r for reused, and then each table's owner. */
static const char *fetch(struct cache_request request)
{
	static char outcome[8];
	struct cache_entry entry = { 0 };
	int before = produced;
	struct err err;

	memset(outcome, 0, sizeof outcome);
	if (cache_fetch(&request, &entry, &err) == 0) {
		outcome[0] = produced == before ? 'r' : 'm';
		for (size_t i = 0; i < entry.tables.n; i++)
			outcome[i + 1] = "OEF"[entry.tables.v[i].owner];
	}
	cache_entry_release(&entry);
	return outcome[0] ? outcome : "failed";
}

static void start(const char *text)
{
	struct err err;

	if (dir_exists(root))
		CHECK_INT(dir_remove_tree(root, &err), 0);
	put(root, "source", text);
}

static void reuses_tables(void)
{
	struct cache_request request = usual();
	struct cache_entry entry = { 0 };
	struct err err;

	start("x");
	CHECK_STR(fetch(request), "mOO");
	CHECK_STR(fetch(request), "rOO");
	CHECK_INT(cache_fetch(&request, &entry, &err), 0);
	CHECK(entry.tables.v[0].recorded && !entry.tables.v[1].recorded);
	cache_entry_release(&entry);
}

#define PRODUCED_ISSUES                                                                            \
	"info not_recorded energy: no meter\nwarning events_lost -: a.etl: 3 were lost\n"

static void check_issues(struct cache_request request, const char *expected)
{
	struct cache_entry entry = { 0 };
	struct strbuf lines = { 0 };
	struct err err;

	CHECK_INT(cache_fetch(&request, &entry, &err), 0);
	for (size_t i = 0; i < json_array_size(entry.records); i++) {
		const char *severity = "", *kind = "", *metric = "-", *message = "";

		CHECK_INT(json_unpack(json_array_get(entry.records, i), "{s:s, s:s, s?s, s:s}",
				      "severity", &severity, "kind", &kind, "metric", &metric,
				      "message", &message),
			  0);
		strbuf_addf(&lines, "%s %s %s: %s\n", severity, kind, metric, message);
	}
	CHECK_STR(strbuf_str(&lines), expected);
	strbuf_release(&lines);
	cache_entry_release(&entry);
}

static void issues_are_kept_and_warnings_name_the_source(void)
{
	start("x");
	check_issues(usual(), PRODUCED_ISSUES);
	CHECK_STR(fetch(usual()), "rOO");
	check_issues(usual(), PRODUCED_ISSUES);
}

static void another_revision_makes_the_tables_again(void)
{
	struct cache_request request = usual();

	start("x");
	request.revision = "cpu 1";
	CHECK_STR(fetch(request), "mOO");
	CHECK_STR(fetch(request), "rOO");
	request.revision = "cpu 2";
	CHECK_STR(fetch(request), "mOO");
	CHECK_STR(fetch(request), "rOO");
}

static void another_revision_serves_silently_without_the_source(void)
{
	struct cache_request request = usual();

	start("x");
	request.revision = "cpu 1";
	fetch(request);
	drop(root, "source");
	request.revision = "cpu 2";
	CHECK_STR(fetch(request), "rOO");
	check_issues(request, PRODUCED_ISSUES);
}

/* One table of the user's own, so that the manifest needs no hash. */
static void start_with_manifest_without_revision(void)
{
	struct os_stat info;

	start("one");
	put(dir, "a1.csv", "mine");
	CHECK_INT(os_stat(source, &info), 0);

	json_t *manifest = json_pack(
		"{s:s, s:{s:s, s:s, s:s, s:s, s:I, s:I, s:I}, s:[], s:[{s:s}], s:[]}", "engine",
		"native", "key", "source", source, "engine", "native", "options", "", "version",
		ETWPIPE_VERSION, "size", (json_int_t)info.size, "mtime_ns",
		(json_int_t)info.mtime_ns, "change_ns", (json_int_t)info.change_ns, "tables",
		"foreign", "name", "a1.csv", "records");
	char *text = json_dumps(manifest, 0);
	put(dir, ".etwpipe-cache-slot.json", text);
	free(text);
	json_decref(manifest);
}

static void a_manifest_without_a_revision_opens(void)
{
	struct cache_request revised = usual();

	revised.revision = "cpu 1";
	start_with_manifest_without_revision();
	CHECK_STR(fetch(usual()), "rF");
	CHECK_STR(fetch(revised), "mF");
	start_with_manifest_without_revision();
	drop(root, "source");
	CHECK_STR(fetch(revised), "rF");
	check_issues(revised, "");
}

static void every_part_of_the_key_counts(void)
{
	struct cache_request request = usual();

	start("x");
	fetch(request);
	request.options = "range";
	CHECK_STR(fetch(request), "mOO");
	request.engine = "wpa";
	CHECK_STR(fetch(request), "mOO");
	CHECK_STR(fetch(request), "rOO");
	put(root, "source", "one");
	CHECK_STR(fetch(request), "mO");
	CHECK(holds("a1.csv", "one") && holds("a2.csv", NULL));
	request.force = true;
	CHECK_STR(fetch(request), "mO");
}

static void missing_empty_or_provisional_tables_are_made_again(void)
{
	start("x");
	fetch(usual());
	drop(dir, "a2.csv");
	CHECK_STR(fetch(usual()), "mOO");
	put(dir, "a1.csv", "");
	CHECK_STR(fetch(usual()), "mOO");
	CHECK(holds("a1.csv", "x"));
	put(root, "source", "maybe");
	fetch(usual());
	CHECK_STR(fetch(usual()), "mOO");
}

static void a_failure_publishes_nothing(void)
{
	start("x");
	fetch(usual());
	put(root, "source", "fail");
	CHECK_STR(fetch(usual()), "failed");
	CHECK_STR(fetch(usual()), "failed");
	CHECK(holds("a1.csv", "x"));
}

static void edited_tables_stay(void)
{
	start("x");
	fetch(usual());
	put(dir, "a2.csv", "y");
	CHECK_STR(fetch(usual()), "rOE");
	put(root, "source", "zz");
	CHECK_STR(fetch(usual()), "mOE");
	CHECK(holds("a1.csv", "zz") && holds("a2.csv", "y"));
	put(dir, "a2.csv", "x"); /* ours once, but of another source */
	CHECK_STR(fetch(usual()), "rOE");
	put(root, "source", "one");
	CHECK_STR(fetch(usual()), "mOE");
	drop(dir, "a2.csv");
	CHECK_STR(fetch(usual()), "mO");
}

static void foreign_tables_stay(void)
{
	struct cache_request forced = usual();

	start("x");
	put(dir, "a1.csv", "mine");
	CHECK_STR(fetch(usual()), "mOF");
	CHECK_STR(fetch(usual()), "rOF");
	forced.force = true;
	CHECK_STR(fetch(forced), "mOF");
	CHECK(holds("a1.csv", "mine"));
	drop(dir, "a1.csv");
	CHECK_STR(fetch(usual()), "mOO");
}

static void tables_outlive_their_source(void)
{
	struct cache_request other = usual();

	start("x");
	fetch(usual());
	drop(root, "source");
	CHECK_STR(fetch(usual()), "rOO");
	other.source = "/no/such/trace.etl";
	CHECK_STR(fetch(other), "failed");
}

static void slots_share_a_folder(void)
{
	struct cache_request second = usual();

	start("x");
	second.slot = "../other";
	second.context = "b";
	CHECK_STR(fetch(usual()), "mOO");
	CHECK_STR(fetch(second), "mOO");
	CHECK_STR(fetch(usual()), "rOO");
	CHECK_STR(fetch(second), "rOO");
}

static void a_damaged_manifest_vouches_for_nothing(void)
{
	start("x");
	fetch(usual());
	put(dir, "a2.csv", "stale");
	put(dir, ".etwpipe-cache-slot.json",
	    "{\"key\":{},\"engine\":\"native\",\"records\":[],\"foreign\":[],\"tables\":[{\"name\":\"../source\"}]}");
	CHECK_STR(fetch(usual()), "mOE");
	CHECK(holds("../source", "x"));
}

int main(void)
{
	char *temp = os_temp_dir();
	struct err err;

	root = str_format("%s/etwpipe-cache-test-%lu", temp, os_pid());
	source = path_join(root, "source");
	dir = path_join(root, "tables");
	RUN(reuses_tables);
	RUN(issues_are_kept_and_warnings_name_the_source);
	RUN(another_revision_makes_the_tables_again);
	RUN(another_revision_serves_silently_without_the_source);
	RUN(a_manifest_without_a_revision_opens);
	RUN(every_part_of_the_key_counts);
	RUN(missing_empty_or_provisional_tables_are_made_again);
	RUN(a_failure_publishes_nothing);
	RUN(edited_tables_stay);
	RUN(foreign_tables_stay);
	RUN(tables_outlive_their_source);
	RUN(slots_share_a_folder);
	RUN(a_damaged_manifest_vouches_for_nothing);
	CHECK_INT(dir_remove_tree(root, &err), 0);
	free(temp);
	return check_end();
}
