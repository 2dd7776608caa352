/* Names on charts. chart_cases.c has examples of shortened ones. */
#include <stdlib.h>

#include "base/map.h"
#include "base/utf.h"
#include "support/check.h"
#include "view/chart/label.h"

static void labels_are_distinct_and_short_at_every_length(void)
{
	static const char *const forms[] = { "svchost (Alpha, Beta%d, Gamma%d)",
					     "averylongprefix%dandmiddle%dandalongsuffix.exe",
					     "C:\\Users\\%d\\AppData\\Local\\%d\\Cache\\index.dat",
					     "x%d #%d", "svchost (%d%d" };
	struct strlist names = { 0 };

	for (int i = 0; i < 400; i++)
		strlist_take(&names, str_format(forms[i % 5], i / 40, i % 40));
	for (size_t max_chars = LABEL_MIN_CHARS; max_chars < 44; max_chars++) {
		struct strlist labels = { 0 };
		struct map seen = { 0 };
		size_t longest = 0;

		label_shorten_all(&names, max_chars, &labels);
		for (size_t i = 0; i < labels.n; i++) {
			size_t width = utf_width(span_of(labels.v[i]));

			map_add(&seen, span_of(labels.v[i]));
			longest = width > longest ? width : longest;
		}
		CHECK_INT(seen.n, names.n);
		CHECK(longest <= max_chars);
		map_release(&seen);
		strlist_release(&labels);
	}
	strlist_release(&names);
}

static void only_visible_text_is_left(void)
{
	char *clean = label_clean(" a\r\n\tb\x01\xe2\x80\xa8"
				  "c\xff\xef\xbf\xbf ",
				  99),
	     *cut = label_clean("abc def", 5);

	CHECK_STR(clean, "a b c\xef\xbf\xbd\xef\xbf\xbd");
	CHECK_STR(cut, "abc d…");
	free(clean);
	free(cut);
}

static void lines_break_at_spaces_if_they_can(void)
{
	const struct font font = { "monospace", 10, false }; /* 6.1 pixels for an i */
	struct strlist lines = { 0 };

	CHECK(label_wrap("ii ii iiii", &font, 31, &lines));
	CHECK(!label_wrap("iiiiiii", &font, 31, &lines));

	char *got = strlist_join(&lines, "|");

	CHECK_STR(got, "ii ii|iiii|iiiii|ii");
	free(got);
	strlist_release(&lines);
}

int main(void)
{
	RUN(labels_are_distinct_and_short_at_every_length);
	RUN(only_visible_text_is_left);
	RUN(lines_break_at_spaces_if_they_can);
	return check_end();
}
