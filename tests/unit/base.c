#include <stdlib.h>

#include "base/escape.h"
#include "base/map.h"
#include "base/num.h"
#include "base/path.h"
#include "support/check.h"

static void check_and_free(char *got, const char *wanted)
{
	CHECK_STR(got, wanted);
	free(got);
}

static void names_compare_as_people_expect(void)
{
	CHECK(str_compare_natural("Run2", "run10") < 0);
	CHECK(str_compare_natural("Run02", "Run2") != 0);
	CHECK(str_compare_nocase("\xC3\x9C"
				 "ber\xD0\x96",
				 "\xC3\xBC"
				 "BER\xD0\xB6") == 0);
	CHECK(str_glob("svc*(?,*)", "SVCHOST (\xC3\xA9, b)"));
	CHECK(!str_glob("*.exe", "a.exe.bak"));
	CHECK(!str_glob("a?", "a"));
	CHECK_INT(str_edit_distance("kitten", "sitting"), 3);
}

static void paths_are_made_plain(void)
{
	check_and_free(path_absolute("/a/b", "../c/./d//e/.."), "/a/c/d");
	check_and_free(path_absolute("/a", "../../.."), "/");
	check_and_free(path_dir("/a"), "/");
	check_and_free(path_dir("a"), ".");
	check_and_free(path_stem("x/net.4.5.ETL.zip"), "net.4.5");
	CHECK_STR(path_below("/a/b", "/a/b/c"), "c");
	CHECK_STR(path_below("/a/b", "/a/bc"), NULL);
}

static void a_component_stays_in_its_folder_and_distinct(void)
{
	static const char *const names[] = { "..",   ".",   "",	   "a/b",      "a\\b", "a_b",
					     "../x", "C:x", "NUL", "com1.txt", "a.",   "a\n" };
	struct map seen = { 0 };

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		char *safe = path_component(names[i]);
		CHECK(*safe && *safe != '.' && !strpbrk(safe, "/\\:\n"));
		CHECK(!strcmp(names[i], "a_b") == !strcmp(safe, names[i]));
		CHECK_INT(map_add(&seen, span_of(safe)), i);
		free(safe);
	}
	map_release(&seen);
}

static void the_spreadsheet_guard_comes_off_again(void)
{
	static const char *const texts[][2] = { { "=1", "'=1" },
						{ "'=1", "''=1" },
						{ "'a", "'a" },
						{ "@x", "'@x" },
						{ "a-b", "a-b" } };

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		struct strbuf cell = { 0 };
		escape_csv(&cell, texts[i][0]);
		CHECK_STR(cell.p, texts[i][1]);
		CHECK(span_is(unescape_csv_guard(strbuf_span(&cell)), texts[i][0]));
		strbuf_release(&cell);
	}
}

static void only_plain_numbers_parse(void)
{
	static const char *const bad[] = {
		"", ".", "1e", "0x10", "inf", "nan", "1,5", " 1", "1e999"
	};
	double value;
	int64_t whole;

	for (size_t i = 0; i < COUNT_OF(bad); i++)
		CHECK(!num_parse(span_of(bad[i]), &value));
	CHECK(num_parse_int(span_of("-9223372036854775808"), &whole) && whole == INT64_MIN);
	CHECK(!num_parse_int(span_of("9223372036854775808"), &whole));
	CHECK(num_difference(1000.3, 1000.1) == 0.2);
}

int main(void)
{
	RUN(names_compare_as_people_expect);
	RUN(paths_are_made_plain);
	RUN(a_component_stays_in_its_folder_and_distinct);
	RUN(the_spreadsheet_guard_comes_off_again);
	RUN(only_plain_numbers_parse);
	return check_end();
}
