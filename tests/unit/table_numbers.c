/* Numbers and headers as tables spell them. */
#include <stdlib.h>

#include "study/norm/column.h"
#include "support/check.h"
#include "support/rng.h"

static void reads_every_regional_format(void)
{
	static const struct {
		const char *text;
		char mark;
		double value;
	} cases[] = {
		{ "20,726,984.943082", '.', 20726984.943082 },
		{ "39.992,941063", ',', 39992.941063 },
		{ "5,909", '.', 5909 },
		{ "5,909", ',', 5.909 },
		{ "1 234,5", ',', 1234.5 },
		{ "1\xC2\xA0"
		  "234\xC2\xA0"
		  "567,5",
		  ',', 1234567.5 },
		{ "1\xE2\x80\xAF"
		  "234,5",
		  ',', 1234.5 },
		{ "1\xA0"
		  "234,5",
		  ',', 1234.5 },
		{ "1'234.5", '.', 1234.5 },
		{ "1\xE2\x80\x99"
		  "234",
		  0, 1234 },
		{ "12,34,56,789.5", '.', 123456789.5 },
		{ "1,5E+03", ',', 1500 },
		{ "2.5e-3", '.', 0.0025 },
		{ "0.00000000000000000012e19", '.', 1.2 },
		{ "0x1F", 0, 31 },
		{ "+.5", '.', 0.5 },
		{ "-0.000", '.', 0 },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct number number = { 0 };
		check_int(number_read(span_of(cases[i].text), cases[i].mark, &number), NUMBER_OK,
			  __FILE__, __LINE__, cases[i].text);
		CHECK_NEAR(fixed_point_value(number.amount), cases[i].value,
			   1e-15 * cases[i].value);
	}
}

static void tells_why_a_cell_is_no_number(void)
{
	static const struct {
		const char *text;
		char mark;
		enum number_kind kind;
	} cases[] = {
		{ "", '.', NUMBER_BLANK },
		{ "N/A", '.', NUMBER_BLANK },
		{ "NaN", 0, NUMBER_BLANK },
		{ "-1.5", '.', NUMBER_NEGATIVE },
		{ "\xE2\x88\x92"
		  "3",
		  0, NUMBER_NEGATIVE },
		{ "1e19", '.', NUMBER_ENDLESS },
		{ "Infinity", '.', NUMBER_ENDLESS },
		{ "18446744073709551617", '.', NUMBER_ENDLESS },
		{ "#DIV/0!", '.', NUMBER_TEXT },
		{ "True", '.', NUMBER_TEXT },
		{ "1,5", '.', NUMBER_MALFORMED },
		{ "0,123", '.', NUMBER_MALFORMED },
		{ "1234,567", '.', NUMBER_MALFORMED },
		{ "1,234,56", '.', NUMBER_MALFORMED },
		{ "123,45,678", '.', NUMBER_MALFORMED },
		{ "1,234 567", '.', NUMBER_MALFORMED },
		{ "1.2.3", '.', NUMBER_MALFORMED },
		{ "05. Sep", ',', NUMBER_MALFORMED },
		{ "1e", '.', NUMBER_MALFORMED },
		{ "(12)", '.', NUMBER_MALFORMED },
		{ "\xEF\xBC\x91", '.', NUMBER_MALFORMED },
		{ "5,909", 0, NUMBER_NEEDS_MARK },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct number number;
		check_int(number_read(span_of(cases[i].text), cases[i].mark, &number),
			  cases[i].kind, __FILE__, __LINE__, cases[i].text);
	}
}

static void the_quick_reader_agrees_with_the_general_one(void)
{
	static const char alphabet[] = "00112345678999.,.,/: \xB9";
	struct rng rng = { 1 };
	int accepted = 0;

	for (int i = 0; i < 300000; i++) {
		char text[64];
		for (size_t k = 0; k < sizeof(text); k++)
			text[k] = alphabet[rng_below(
				&rng, rng_below(&rng, 3) ? 14 : sizeof(alphabet) - 1)];
		struct span cell = { text, rng_below(&rng, 21) };
		char mark = ".,"[rng_below(&rng, 3)];
		struct number quick;
		struct number general = { 0 };
		text[cell.len] = "\",5"[rng_below(&rng, 3)];
		if (!number_read_quick(cell, mark, &quick))
			continue;
		accepted++;
		CHECK_INT(number_read(cell, mark, &general), NUMBER_OK);
		CHECK_INT(quick.amount.whole, general.amount.whole);
		CHECK_INT(quick.amount.fraction, general.amount.fraction);
		CHECK_INT(quick.decimals, general.decimals);
	}
	CHECK(accepted > 30000);
}

static void sums_are_exact_and_notice_overflow(void)
{
	struct fixed_point sum = { 0 };
	struct fixed_point huge = { 9 * FIXED_POINT_ONE, 0 };

	for (int i = 0; i < 1000000; i++)
		fixed_point_add(&sum, (struct fixed_point){ 0, FIXED_POINT_ONE / 10 });
	CHECK_INT(sum.whole, 100000);
	CHECK_INT(sum.fraction, 0);
	fixed_point_add(&sum, huge);
	fixed_point_add(&sum, huge);
	CHECK(!fixed_point_overflowed(sum));
	fixed_point_add(&sum, huge);
	fixed_point_add(&sum, (struct fixed_point){ 0, FIXED_POINT_ONE - 1 });
	fixed_point_add(&sum, (struct fixed_point){ 0, FIXED_POINT_ONE - 1 });
	CHECK(fixed_point_overflowed(sum));
}

static void headers_give_a_name_and_a_unit(void)
{
	static const char *const cases[][3] = {
		{ "CPU Usage (in view) (ms)", "cpuusage(inview)", "ms" },
		{ "CPU Usage (in view)", "cpuusage(inview)", "" },
		{ "Ready (\xCE\xBCs)", "ready", "\xC2\xB5s" },
		{ "READY(US)", "ready", "\xC2\xB5s" },
		{ "Ready (\xB5s)", "ready", "\xC2\xB5s" },
		{ "Ready (\xC3\x82\xC2\xB5s)", "ready", "\xC2\xB5s" },
		{ "latency_ns", "latency", "ns" },
		{ "Size [MB]", "size", "MiB" },
		{ "Count (DPCs/ISRs)", "count(dpcs/isrs)", "count" },
		{ "% CPU Usage", "%cpuusage", "%" },
		{ "Waits", "waits", "" },
		{ "Items", "items", "" },
		{ "Rate (B/s)", "rate(b/s)", "" },
		{ "Reads / s", "reads/s", "" },
		{ "Bytes per sec", "bytespersec", "" },
		{ "Disk B", "diskb", "" },
	};
	struct arena arena = { 0 };

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct column column = column_parse(span_of(cases[i][0]), &arena);
		CHECK_STR(column.name, cases[i][1]);
		CHECK_STR(column.unit ? column.unit->name : "", cases[i][2]);
	}
	arena_release(&arena);
}

int main(void)
{
	RUN(reads_every_regional_format);
	RUN(tells_why_a_cell_is_no_number);
	RUN(the_quick_reader_agrees_with_the_general_one);
	RUN(sums_are_exact_and_notice_overflow);
	RUN(headers_give_a_name_and_a_unit);
	return check_end();
}
