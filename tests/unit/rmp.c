/* The snapshot reader's fast paths against plain ones. tests/snapshots/rmp2csv.bats checks the
 * figures. */
#include <ctype.h>
#include <stdlib.h>

#include "format/rmp/hex.h"
#include "format/rmp/rmp.h"
#include "support/check.h"
#include "support/rng.h"

#define ROOT "<root Application=\"RamMap\" Version=\"1.0\" Architecture=\"amd64\">"
#define PAGES 700

static void hex_stops_at_every_other_character(void)
{
	for (int portable = 0; portable < 2; portable++)
		for (int c = 0; c < 256; c++)
			for (size_t at = 0; at < 128; at += 9) {
				struct rmp_hex hex = { .portable = portable };
				char text[128];
				uint8_t out[65];
				size_t len = 0;
				memset(text, '7', sizeof text);
				text[at] = (char)c;
				bool allowed = isxdigit(c) || (c && strchr(" \t\r\n", c));
				CHECK_INT(rmp_hex_decode(&hex, (struct span){ text, sizeof text },
							 out, &len),
					  allowed ? sizeof text : at);
			}
}

static void hex_gives_back_what_printf_wrote(void)
{
	struct rng rng = { 1 };
	for (int round = 0; round < 200; round++) {
		struct rmp_hex hex = { .portable = round % 2 };
		struct strbuf text = { 0 };
		uint8_t bytes[600], out[2 * sizeof bytes];
		size_t len = 0;
		for (size_t i = 0; i < sizeof bytes; i++) {
			bytes[i] = (uint8_t)rng_next(&rng);
			strbuf_addf(&text, rng_below(&rng, 2) ? "%x%s%X" : "%X%s%x", bytes[i] >> 4,
				    rng_below(&rng, 150) ? "" : "\n", bytes[i] & 15);
		}
		for (size_t done = 0, part; done < text.len; done += part) {
			part = 1 + rng_below(&rng, (uint32_t)(text.len - done));
			CHECK_INT(rmp_hex_decode(&hex, (struct span){ text.p + done, part }, out,
						 &len),
				  part);
		}
		CHECK_INT(len, sizeof bytes);
		CHECK(!memcmp(out, bytes, sizeof bytes));
		strbuf_release(&text);
	}
}

static void add_word(struct strbuf *hex, uint64_t word)
{
	for (int i = 0; i < 8; i++)
		strbuf_addf(hex, "%02X", (unsigned)(word >> 8 * i & 0xFF));
}

/* Active private pages of PID 8. */
static void add_database(struct strbuf *hex, size_t pages)
{
	add_word(hex, UINT64_C(1) << 32 | 1);
	add_word(hex, pages);
	for (int i = 0; i < 22; i++)
		add_word(hex, 0);
	for (size_t i = 0; i < pages; i++) {
		add_word(hex, 8 << 9 | 6 << 4);
		add_word(hex, i);
		add_word(hex, 0);
	}
}

/* The same text, with all that XML allows in it at random places. */
static void add_disguised(struct strbuf *xml, const struct strbuf *hex, struct rng *rng)
{
	for (size_t i = 0; i < hex->len; i++) {
		switch (rng_below(rng, 12000)) {
		case 0:
			strbuf_addf(xml, "&#%d;", hex->p[i]);
			continue;
		case 1:
			strbuf_addf(xml, "<![CDATA[%.9000s]]>", hex->p + i);
			i += 9000 - 1;
			continue;
		case 2:
			strbuf_addf(xml, "<!--%.9000s-->", hex->p);
			break;
		case 3:
			strbuf_adds(xml, "\r\n");
			break;
		}
		strbuf_addc(xml, hex->p[i]);
	}
}

static void bypass_agrees_with_expat(void)
{
	struct strbuf hex = { 0 };
	struct rng rng = { 2 };
	add_database(&hex, PAGES);
	for (int round = 0; round < 60; round++) {
		struct strbuf xml = { 0 };
		strbuf_adds(&xml,
			    ROOT "<ProcessList><Process Name='a' ProcessId='8'/></ProcessList>"
				 "<PfnDatabase>");
		add_disguised(&xml, &hex, &rng);
		strbuf_adds(&xml, "</PfnDatabase></root>");
		for (unsigned slow = 0; slow < 2; slow++) {
			struct rmp_snapshot s = { 0 };
			struct err err = { "" };
			(void)rmp_parse(strbuf_span(&xml), slow ? RMP_EXPAT_ONLY : 0, &s, &err);
			CHECK_STR(err.text, "");
			CHECK_INT(s.records, PAGES);
			CHECK(s.processes.listed.n &&
			      s.processes.listed.v[0].pages[RMP_ACTIVE] == PAGES);
			CHECK_INT(s.checks[RMP_CHECK_FRAMES].outcome, RMP_PASSED);
			rmp_release(&s);
		}
		strbuf_release(&xml);
	}
	strbuf_release(&hex);
}

/* The reader works in slices of 8 KiB, and a character or a reference may lie across two. */
static void names_survive_any_slicing(void)
{
	for (int padding = 8040; padding < 8120; padding++) {
		char *xml =
			str_format(ROOT "%*s<ProcessList><Process Name='\xE6\xB8\xAC&amp;&#x4E2D;"
					"&x \xE9\x01&#1;'/></ProcessList></root>",
				   padding, "");
		struct rmp_snapshot s = { 0 };
		struct err err;
		CHECK_INT(rmp_parse(span_of(xml), 0, &s, &err), 0);
		CHECK_STR(s.processes.listed.n ? s.processes.listed.v[0].name : "",
			  "測&中&x é\xEF\xBF\xBD&#1;");
		rmp_release(&s);
		free(xml);
	}
}

static void every_cut_is_refused(void)
{
	struct strbuf xml = { 0 };
	strbuf_adds(&xml, ROOT "<ProcessList><Process Name='測'><PFNs>00000000</PFNs></Process>"
			       "</ProcessList><PfnDatabase>");
	add_database(&xml, 2);
	strbuf_adds(&xml, "</PfnDatabase></root>");
	for (size_t len = 0; len <= xml.len; len++) {
		struct rmp_snapshot s = { 0 };
		struct err err;
		CHECK_INT(rmp_parse((struct span){ xml.p, len }, 0, &s, &err),
			  len < xml.len ? -1 : 0);
		if (len >= strlen(ROOT) && len < xml.len)
			CHECK(str_starts(err.text, "cut off"));
		rmp_release(&s);
	}
	strbuf_release(&xml);
}

int main(void)
{
	RUN(hex_stops_at_every_other_character);
	RUN(hex_gives_back_what_printf_wrote);
	RUN(bypass_agrees_with_expat);
	RUN(names_survive_any_slicing);
	RUN(every_cut_is_refused);
	return check_end();
}
