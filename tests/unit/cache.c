/* The table cache, with a producer that copies its source into two tables. */
#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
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
	cache_add_issue(entry, SEVERITY_INFO, "not_recorded", "energy", "no %s", "meter");
	entry->provisional = str_equal(text.p, "maybe");
	strbuf_release(&text);
	return status;
}

static struct cache_request usual(void)
{
	return (struct cache_request){ source, dir, "slot", "native", NULL, false, produce, "a" };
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

static void reuses_tables_and_records(void)
{
	struct cache_request request = usual();
	struct cache_entry entry = { 0 };
	struct err err;

	start("x");
	CHECK_STR(fetch(request), "mOO");
	CHECK_STR(fetch(request), "rOO");
	CHECK_INT(cache_fetch(&request, &entry, &err), 0);
	CHECK(entry.tables.v[0].recorded && !entry.tables.v[1].recorded);
	CHECK_STR(json_string_value(json_object_get(json_array_get(entry.records, 0), "message")),
		  "no meter");
	cache_entry_release(&entry);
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
	RUN(reuses_tables_and_records);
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
