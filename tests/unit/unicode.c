/* Letter case, width and encodings. The answers are from the Unicode standard: CaseFolding.txt,
 * EastAsianWidth.txt and chapter 3. tests/windows/wine.bats runs the Windows build too. */
#include <utf8proc.h>

#include "base/mem.h"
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

int main(void)
{
	RUN(capitals_of_every_script_fold);
	RUN(different_files_keep_different_names);
	RUN(widths_are_those_of_a_terminal);
	RUN(malformed_utf8_is_refused);
	RUN(the_paths_for_ascii_agree_with_utf8proc);
	return check_end();
}
