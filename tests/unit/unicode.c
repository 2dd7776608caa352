/* Letter case, width and encodings. The answers are from the Unicode standard: CaseFolding.txt,
 * EastAsianWidth.txt and chapter 3. tests/windows/wine.bats runs the Windows build too. */
#include <utf8proc.h>

#include "base/mem.h"
#include "base/os.h"
#include "base/text.h"
#include "base/utf.h"
#include "support/check.h"

static bool is_one_name(const char *a, const char *b)
{
	struct strbuf x = { 0 }, y = { 0 };

	strbuf_add_folded(&x, span_of(a));
	strbuf_add_folded(&y, span_of(b));
	bool same = !strcmp(x.p, y.p);
	CHECK_INT(str_compare_nocase(a, b) == 0, same);
	CHECK_INT(str_glob(a, b), same);
	strbuf_release(&x);
	strbuf_release(&y);
	return same;
}

static void capitals_of_every_script_fold(void)
{
	static const uint32_t pairs[][2] = {
		{ 0x00C4, 0x00E4 },   /* Latin-1 */
		{ 0x0178, 0x00FF },   /* Latin Extended-A */
		{ 0x018F, 0x0259 },   /* Latin Extended-B: the schwa of Azerbaijani */
		{ 0x01A0, 0x01A1 },   /* and Vietnamese O with horn */
		{ 0x023A, 0x2C65 },   /* a small letter with more bytes than its capital */
		{ 0xA726, 0xA727 },   /* Latin Extended-D */
		{ 0x1F08, 0x1F00 },   /* polytonic Greek */
		{ 0x04C1, 0x04C2 },   /* Cyrillic */
		{ 0x0531, 0x0561 },   /* Armenian */
		{ 0x10A0, 0x2D00 },   /* Georgian Asomtavruli */
		{ 0x1C90, 0x10D0 },   /* and Mtavruli */
		{ 0x13A0, 0xAB70 },   /* Cherokee */
		{ 0xFF21, 0xFF41 },   /* full width */
		{ 0x10400, 0x10428 }, /* Deseret */
	};

	for (size_t i = 0; i < COUNT_OF(pairs); i++) {
		struct strbuf capital = { 0 }, small = { 0 };
		CHECK_INT(utf_fold(pairs[i][0]), pairs[i][1]);
		utf_add(&capital, pairs[i][0]);
		utf_add(&small, pairs[i][1]);
		CHECK(is_one_name(capital.p, small.p));
		strbuf_release(&capital);
		strbuf_release(&small);
	}
	CHECK(is_one_name("ΟΔΟΣ.EXE", "οδος.exe"));
}

static void different_files_keep_different_names(void)
{
	CHECK(!is_one_name("Straße", "STRASSE"));
	CHECK(!is_one_name("\uFB01le", "file"));
	CHECK(!is_one_name("sık", "SIK"));
	CHECK(!is_one_name("İz", "iz"));
	CHECK(!is_one_name("İz", "ız"));
	CHECK(!is_one_name("\u212A", "k"));
	CHECK(!is_one_name("\u00E9", "e\u0301"));
}

static void widths_are_those_of_a_terminal(void)
{
	CHECK_INT(utf_width(span_of("a\u00E9\u0416")), 3);
	CHECK_INT(utf_width(span_of("日本\uD55C\uFF21")), 8);
	CHECK_INT(utf_width(span_of("\uFF76")), 1);		      /* half-width katakana */
	CHECK_INT(utf_width(span_of("\u231A\u2705\U0001F600")), 6);   /* emoji */
	CHECK_INT(utf_width(span_of("\U0001F700")), 1);		      /* a symbol among them */
	CHECK_INT(utf_width(span_of("e\u0301\u20D7")), 1);	      /* combining marks */
	CHECK_INT(utf_width(span_of("\u0E01\u0E34\u05D1\u05BC")), 2); /* in Thai and Hebrew */
	CHECK_INT(utf_width(span_of("\u304B\u3099")), 2);	      /* and in kana */
	CHECK_INT(utf_width(span_of("\xFF")), 1);		      /* shown as U+FFFD */
}

static void malformed_utf8_is_refused(void)
{
	static const char *const malformed[] = {
		"\x80",	     "\xC0\xAF",	 "\xE0\x9F\xBF",     "\xED\xA0\x80",	 "\xE2\x82",
		"\xE2\x82z", "\xF0\x8F\xBF\xBF", "\xF4\x90\x80\x80", "\xF5\x80\x80\x80",
	};
	struct strbuf mended = { 0 };

	CHECK(utf_is_valid(span_of("\xC2\x80\xED\x9F\xBF\xEF\xBF\xBF\xF4\x8F\xBF\xBF")));
	for (size_t i = 0; i < COUNT_OF(malformed); i++)
		CHECK(!utf_is_valid(span_of(malformed[i])));
	utf_add_valid(&mended, span_of("a\xE2\x82z"));
	utf_add(&mended, 0xD800);
	CHECK_STR(mended.p, "a\uFFFD\uFFFDz\uFFFD");
	strbuf_release(&mended);
}

static void the_paths_for_ascii_agree_with_utf8proc(void)
{
	for (int32_t code = 1; code <= 0x100; code++) {
		char bytes[5] = "", small[5] = "";
		struct strbuf added = { 0 }, folded = { 0 };

		utf8proc_encode_char(code, (uint8_t *)bytes);
		utf8proc_encode_char(utf8proc_tolower(code), (uint8_t *)small);
		struct span rest = span_of(bytes);
		CHECK(utf_next(&rest) == (uint32_t)code && !rest.len);
		utf_add(&added, code);
		CHECK_STR(added.p, bytes);
		strbuf_add_folded(&folded, span_of(bytes));
		CHECK_STR(folded.p, small);
		for (int32_t other = 1; other < 0x80; other++)
			CHECK_INT(!str_compare_nocase(bytes, (char[]){ other, 0 }),
				  utf8proc_tolower(code) == utf8proc_tolower(other));
		strbuf_release(&added);
		strbuf_release(&folded);
	}
}

#define BYTES(literal) ((struct span){ literal, sizeof(literal) - 1 })

static void check_converted(struct span bytes, enum os_encoding encoding, struct span wanted)
{
	struct strbuf text = { 0 };

	strbuf_addc(&text, '>');
	os_add_as_utf8(&text, bytes, encoding);
	CHECK_STR(text.p + 1, wanted.p);
	CHECK(text.len == wanted.len + 1 && !memcmp(text.p + 1, wanted.p, wanted.len));
	strbuf_release(&text);
}

/* By CP1252.TXT, in Unicode's mappings of vendors' code pages. */
static void windows_1252_is_converted(void)
{
	check_converted(BYTES(""), OS_WINDOWS_1252, BYTES(""));
	check_converted(BYTES("\xB5s\0\xA0\xFC\xFF"), OS_WINDOWS_1252, BYTES("µs\0\u00A0üÿ"));
	check_converted(BYTES("\x80\x81\x82\x83\x84\x85\x86\x87\x88\x89\x8A\x8B\x8C\x8D\x8E\x8F"),
			OS_WINDOWS_1252, BYTES("€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD"));
	check_converted(BYTES("\x90\x91\x92\x93\x94\x95\x96\x97\x98\x99\x9A\x9B\x9C\x9D\x9E\x9F"),
			OS_WINDOWS_1252, BYTES("\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ"));
}

/* The second time, the answers come from memory. */
static void windows_1252_reads_alike_each_time(void)
{
	struct strbuf text = { 0 };

	for (int round = 0; round < 2; round++) {
		strbuf_truncate(&text, 0);
		utf_add_cp1252(&text, BYTES("\x80\x81 \xB5s\xFF\0z"));
		CHECK_STR(text.p, "€\uFFFD µsÿ");
		CHECK_STR(text.p + strlen(text.p) + 1, "z");
	}
	strbuf_release(&text);
}

static void malformed_utf16_costs_one_character(void)
{
	check_converted(BYTES("a\0\xE9\0\0\0\x3D\xD8\x00\xDE\x3D\xD8z\0\x00\xDE!"), OS_UTF16LE,
			BYTES("aé\0\U0001F600\uFFFDz\uFFFD\uFFFD"));
	check_converted(BYTES("\xFE\xFF\0a\xD8\x3D\xD8\x3D\xDE\x00\xD8\x3D!"), OS_UTF16BE,
			BYTES("\uFEFFa\uFFFD\U0001F600\uFFFD\uFFFD"));
}

/* Every sequence of four of these units, cut at every byte. */
static void the_path_for_events_agrees_with_the_converter(void)
{
	static const uint16_t units[] = { 0,	  0x7F,	  0x80,	  0x100,  0x800,  0xD7FF,
					  0xD800, 0xDBFF, 0xDC00, 0xDFFF, 0xFEFF, 0xFFFF };
	const size_t n = COUNT_OF(units);
	struct strbuf ours = { 0 };
	char bytes[8];

	for (size_t choice = 0; choice < n * n * n * n; choice++) {
		for (size_t i = 0, rest = choice; i < sizeof bytes; i += 2, rest /= n) {
			bytes[i] = (char)(units[rest % n] & 0xFF);
			bytes[i + 1] = (char)(units[rest % n] >> 8);
		}
		for (size_t len = 0; len <= sizeof bytes; len++) {
			strbuf_truncate(&ours, 0);
			utf_add_utf16le(&ours, bytes, len);
			check_converted((struct span){ bytes, len }, OS_UTF16LE,
					strbuf_span(&ours));
		}
	}
	strbuf_release(&ours);
}

/* Long enough that pairs of surrogates straddle the reader's chunks. */
static void check_long_line(struct span head, const char *pair, const char *wanted_head)
{
	struct strbuf bytes = { 0 }, wanted = { 0 };
	struct span line;
	struct err err;

	strbuf_add(&bytes, head.p, head.len);
	strbuf_adds(&wanted, wanted_head);
	for (int i = 0; i < 50000; i++) {
		strbuf_add(&bytes, pair, 4);
		strbuf_adds(&wanted, "\U0001F600");
	}
	strbuf_addc(&bytes, '!');
	strbuf_adds(&wanted, "\uFFFD");
	struct text_reader *reader = text_open_memory(strbuf_span(&bytes));
	CHECK(text_read_line(reader, SIZE_MAX, &line, &err) == 1 && span_is(line, wanted.p));
	CHECK_INT(text_read_line(reader, SIZE_MAX, &line, &err), 0);
	text_close(reader);
	strbuf_release(&bytes);
	strbuf_release(&wanted);
}

static void utf16_files_are_read_across_chunks(void)
{
	check_long_line(BYTES("\xFF\xFE"), "\x3D\xD8\x00\xDE", "");
	check_long_line(BYTES("\xFE\xFF"), "\xD8\x3D\xDE\x00", "");
	check_long_line(BYTES("x\0y\0z\0"), "\x3D\xD8\x00\xDE", "xyz");
	check_long_line(BYTES("\0x\0y\0z"), "\xD8\x3D\xDE\x00", "xyz");
}

int main(void)
{
	RUN(capitals_of_every_script_fold);
	RUN(different_files_keep_different_names);
	RUN(widths_are_those_of_a_terminal);
	RUN(malformed_utf8_is_refused);
	RUN(the_paths_for_ascii_agree_with_utf8proc);
	RUN(windows_1252_is_converted);
	RUN(windows_1252_reads_alike_each_time);
	RUN(malformed_utf16_costs_one_character);
	RUN(the_path_for_events_agrees_with_the_converter);
	RUN(utf16_files_are_read_across_chunks);
	return check_end();
}
