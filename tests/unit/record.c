/* The in-place record scanner and writer, held to the answers of jansson and the C library. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/num.h"
#include "base/utf.h"
#include "stream/record/write.h"
#include "support/check.h"
#include "support/record_oracle.h"
#include "support/rng.h"

static void damaged_lines_are_read_as_jansson_reads_them(void)
{
	static const char *const seeds[] = {
		"{\"type\":\"sample\",\"metric\":\"cpu_time\",\"entity\":\"a\\\"b\\u00e9\\uD83D\\uDE00\",\"pid\":12,\"value\":-1.25e-3}",
		"{\"type\":\"stat\",\"runs\":[\"Run1\",\"a,]\"],\"values\":[0,1.5,100000000000000000],\"x\":{\"y\":[true,false,null,{}]},\"x\":[]}",
	};
	static const char alphabet[] = "\"\\{}[],:.-+eE0189uDntf \t\x01\x7F\xC3\xA9";
	struct rng rng = { 1 };
	int accepted = 0;

	for (int round = 0; round < 60000; round++) {
		char line[200];
		size_t len = strlen(seeds[round % 2]);

		memcpy(line, seeds[round % 2], len);
		for (uint32_t edits = rng_below(&rng, 3); edits; edits--) {
			size_t at = rng_below(&rng, len), kind = rng_below(&rng, 3);
			if (kind == 0)
				memmove(line + at, line + at + 1, --len - at);
			if (kind == 1)
				memmove(line + at + 1, line + at, len++ - at);
			if (kind != 0)
				line[at] = alphabet[rng_below(&rng, sizeof alphabet - 1)];
		}
		enum oracle_answer answer = record_against_jansson((struct span){ line, len });
		line[len] = 0;
		CHECK_STR(answer == ORACLE_DISAGREES ? line : NULL, NULL);
		accepted += answer == ORACLE_BOTH_ACCEPT;
	}
	CHECK(accepted > 20000 && accepted < 55000);
}

static void strings_are_written_as_jansson_writes_them(void)
{
	static const uint32_t limits[] = { 0x7F, 0x7F, 0x800, 0xD000, 0x10FFFF };
	struct strbuf text = { 0 }, ours = { 0 }, theirs = { 0 };
	struct rng rng = { 2 };

	for (int round = 0; round < 5000; round++) {
		text.len = ours.len = theirs.len = 0;
		for (uint32_t n = 1 + rng_below(&rng, 12); n; n--)
			utf_add(&text,
				1 + rng_below(&rng, limits[rng_below(&rng, COUNT_OF(limits))]));
		json_t *string = json_string(text.p);
		escape_json(&ours, strbuf_span(&text));
		json_add_compact(&theirs, string);
		CHECK_STR(ours.p, theirs.p);
		json_decref(string);
	}
	strbuf_release(&text);
	strbuf_release(&ours);
	strbuf_release(&theirs);
}

static void one_character_to_escape_is_found_at_any_place_of_plain_text(void)
{
	static const char *const odd[] = { "\"", "\\", "\x1F", "\x01", "\xC3\xA9", " ", "~" };
	static const char plain[] = "!#[]0123456789abcdefghij";
	struct strbuf ours = { 0 }, theirs = { 0 };

	for (size_t i = 0; i < COUNT_OF(odd); i++) {
		for (int before = 0; before < 20; before++) {
			for (int after = 0; after < 20; after++) {
				char *text = str_format("%.*s%s%.*s", before, plain, odd[i], after,
							plain);
				json_t *string = json_string(text);

				ours.len = theirs.len = 0;
				escape_json(&ours, span_of(text));
				json_add_compact(&theirs, string);
				CHECK_STR(ours.p, theirs.p);
				json_decref(string);
				free(text);
			}
		}
	}
	strbuf_release(&ours);
	strbuf_release(&theirs);
}

static void check_integer(uint64_t bits)
{
	struct strbuf ours = { 0 };
	char theirs[64];

	num_add_int(&ours, (int64_t)bits);
	strbuf_addc(&ours, ' ');
	num_add_hex(&ours, bits);
	snprintf(theirs, sizeof theirs, "%" PRId64 " 0x%" PRIx64, (int64_t)bits, bits);
	CHECK_STR(ours.p, theirs);
	strbuf_release(&ours);
}

static void integers_of_every_length_are_written_as_the_c_library_does(void)
{
	for (uint64_t i = 0, ten = 1; i < 64; i++, ten *= 10) {
		for (uint64_t near = 0; near < 3; near++) {
			check_integer((UINT64_C(1) << i) + near - 1);
			check_integer(ten + near - 1);
			check_integer(near - 1 - ten);
		}
	}
}

static void check_number(double value)
{
	struct strbuf ours = { 0 };
	char theirs[40];
	double read = 0;

	num_add(&ours, value);
	snprintf(theirs, sizeof theirs, "%.15g", value);
	CHECK_STR(ours.p, theirs);
	CHECK(num_parse(span_of(theirs), &read) && read == strtod(theirs, NULL));
	CHECK(num_rounded(value) == read);
	snprintf(theirs, sizeof theirs, "%.17g", value);
	CHECK(num_parse(span_of(theirs), &read) && read == value);
	for (size_t places = 0; places <= 6; places += 3) {
		ours.len = 0;
		num_add_fixed(&ours, value, places);
		snprintf(theirs, sizeof theirs, "%.*f", (int)places, value);
		CHECK_STR(ours.p, theirs);
	}
	strbuf_release(&ours);
}

static void numbers_are_written_and_read_as_the_c_library_does(void)
{
	struct rng rng = { 3 };

	for (int round = 0; round < 200000; round++) {
		double digits = (double)(rng_next(&rng) >> (11 + rng_below(&rng, 52))) + 1;

		check_number((round % 2 ? -digits : digits) / pow(10, rng_below(&rng, 26)));
		/* Binary fractions are the ones that can end in exactly a half. */
		check_number(ldexp(digits, -(int)rng_below(&rng, 60)));
	}
	check_number(0);
	for (int exponent = -9; exponent < 18; exponent++) {
		double below = pow(10, exponent), above = below;

		for (int step = 0; step < 100; step++) {
			check_number(below = nextafter(below, 0));
			check_number(above);
			above = nextafter(above, INFINITY);
		}
	}
}

/* Both have 15 digits, and so the difference ends where they do. */
static void a_difference_is_that_of_the_decimals(void)
{
	const int64_t least = INT64_C(100000000000000);
	struct rng rng = { 4 };

	for (int round = 0; round < 100000; round++) {
		int64_t a = least + (int64_t)(rng_next(&rng) % (uint64_t)(4 * least));
		int64_t gap = (int64_t)(rng_next(&rng) >> (16 + rng_below(&rng, 47)));
		double unit = pow(10, rng_below(&rng, 22));

		if (gap && fabs(remainder(log10((double)gap), 1)) > 1e-9)
			CHECK(num_difference((double)(a + gap) / unit, (double)a / unit) ==
			      (double)gap / unit);
	}
}

static void numbers_are_sorted_as_the_c_library_does(void)
{
	double ours[300], theirs[COUNT_OF(ours)];
	struct rng rng = { 5 };

	for (size_t n = 0; n <= COUNT_OF(ours); n++) {
		for (size_t i = 0; i < n; i++)
			ours[i] = theirs[i] = ldexp((double)rng_below(&rng, 21) - 10,
						    (int)rng_below(&rng, 9) * 300 - 1100);
		num_sort(ours, n);
		mem_sort(theirs, n, sizeof *theirs, num_compare);
		for (size_t i = 0; i < n; i++)
			CHECK(ours[i] == theirs[i]);
	}
}

int main(void)
{
	RUN(damaged_lines_are_read_as_jansson_reads_them);
	RUN(strings_are_written_as_jansson_writes_them);
	RUN(one_character_to_escape_is_found_at_any_place_of_plain_text);
	RUN(integers_of_every_length_are_written_as_the_c_library_does);
	RUN(numbers_are_written_and_read_as_the_c_library_does);
	RUN(a_difference_is_that_of_the_decimals);
	RUN(numbers_are_sorted_as_the_c_library_does);
	return check_end();
}
