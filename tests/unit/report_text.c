#include "support/check.h"
#include "view/report/html.h"

/* The vectors of RFC 4648, and bytes with the high bit set. */
static void test_data_url(void)
{
	static const char *const cases[][2] = {
		{ "", "" },	   { "f", "Zg==" },	     { "fo", "Zm8=" },
		{ "foo", "Zm9v" }, { "foobar", "Zm9vYmFy" }, { "\xfb\xff\xfe", "+//+" },
	};

	for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
		struct strbuf url = { 0 };

		html_add_data_url(&url, "a/b", span_of(cases[i][0]));
		CHECK(str_starts(url.p, "data:a/b;base64,"));
		CHECK_STR(strchr(url.p, ',') + 1, cases[i][1]);
		strbuf_release(&url);
	}
}

static void test_conversions(void)
{
	struct strbuf out = { 0 };

	html_add(&out, "<p>%s %zu %u %g %+g [%.15g] %.1f%%</p>", "<&%s", (size_t)12345, 12345u,
		 1.23456, 2.0, NAN, 33.333);
	CHECK_STR(out.p, "<p>&lt;&amp;%s 12,345 12345 1.235 +2 [] 33.3%</p>");
	strbuf_release(&out);
}

static void test_slots_are_filled_once(void)
{
	struct strbuf out = { 0 };
	const char *rest = html_add_until(&out, "<{{a}}|{{b}}>", "{{a}}");

	strbuf_adds(&out, "{{b}}");
	rest = html_add_until(&out, rest, "{{b}}");
	strbuf_adds(&out, "B");
	strbuf_adds(&out, rest);
	CHECK_STR(out.p, "<{{b}}|B>");
	strbuf_release(&out);
}

int main(void)
{
	RUN(test_data_url);
	RUN(test_conversions);
	RUN(test_slots_are_filled_once);
	return check_end();
}
