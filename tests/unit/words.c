#include "base/words.h"

#include <math.h>

#include "support/check.h"

static void test_percentages(void)
{
	static const struct {
		double percent;
		const char *brief, *fine;
	} cases[] = {
		{ 0, "0.0%", "0.0%" },
		{ -0.0, "0.0%", "0.0%" },
		{ 0.0004, "+0.0004%", "+0.0004%" },
		{ -0.031, "-0.03%", "-0.03%" },
		{ 0.05, "+0.1%", "+0.1%" },
		{ 9.94, "+9.9%", "+9.9%" },
		{ 27.5, "+28%", "+27.5%" },
		{ -99, "-99%", "-99.0%" },
		{ -99.6, "-99.6%", "-99.6%" },
		{ -99.97, "-99.9%", "-99.9%" },
		{ -100, "-100%", "-100.0%" },
		{ -100.02, "-100.1%", "-100.1%" },
		{ 99.97, "+100%", "+100.0%" },
		{ 999.96, "+1,000%", "+1,000%" },
		{ 1234.5, "+1,235%", "+1,235%" },
		{ 1.23456e60, "+1.235e+60%", "+1.235e+60%" },
		{ INFINITY, "n/a", "n/a" },
		{ NAN, "n/a", "n/a" },
	};

	for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
		CHECK_STR(words_percent(cases[i].percent, "-").text, cases[i].brief);
		CHECK_STR(words_percent_fine(cases[i].percent).text, cases[i].fine);
	}
}

static void test_rounding_claims_neither_all_nor_nothing(void)
{
	CHECK_STR(words_signed(NAN, "-").text, "n/a");
	CHECK_STR(words_share(0.001).text, "<1%");
	CHECK_STR(words_share(0.999).text, ">99%");
	CHECK_STR(words_share(1).text, "100%");
	CHECK_STR(words_chance(0.0002, 0.05).text, "<0.001");
	CHECK_STR(words_chance(0.05, 0.05).text, "0.050");
	CHECK_STR(words_chance(0.0502, 0.05).text, "0.051");
}

static void test_long_names_lose_their_middle(void)
{
	static const char *const cases[][2] = {
		{ "abcdefghi", "abcdefghi" },
		{ "abcdefghij", "abcd...ij" },
		{ "日本語の名前", "日本...前" },
	};

	for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
		struct strbuf name = { 0 };

		words_add_shortened(&name, cases[i][0], 4, 2);
		CHECK_STR(name.p, cases[i][1]);
		strbuf_release(&name);
	}
}

int main(void)
{
	RUN(test_percentages);
	RUN(test_rounding_claims_neither_all_nor_nothing);
	RUN(test_long_names_lose_their_middle);
	return check_end();
}
