#include "format/rmp/repair.h"

#include <stdlib.h>

#include "base/mem.h"
#include "base/utf.h"

static bool is_xml_character(unsigned long code)
{
	if (code < ' ')
		return code == '\t' || code == '\n' || code == '\r';
	return code < 0xD800 || (code >= 0xE000 && code < 0xFFFE) ||
	       (code >= 0x10000 && code < UTF_INVALID);
}

/* raw begins with an ampersand. */
static bool is_reference(struct span raw)
{
	static const char *const named[] = { "&amp;", "&lt;", "&gt;", "&quot;", "&apos;" };
	char text[RMP_REPAIR_LOOKAHEAD + 1] = { 0 };
	memcpy(text, raw.p, raw.len < RMP_REPAIR_LOOKAHEAD ? raw.len : RMP_REPAIR_LOOKAHEAD);
	for (size_t i = 0; i < COUNT_OF(named); i++)
		if (str_starts(text, named[i]))
			return true;
	if (text[1] != '#')
		return false;
	bool is_hex = text[2] == 'x';
	const char *digits = text + (is_hex ? 3 : 2);
	size_t count = strspn(digits, is_hex ? "0123456789abcdefABCDEF" : "0123456789");
	return digits[count] == ';' && is_xml_character(strtoul(digits, NULL, is_hex ? 16 : 10));
}

static size_t repair_character(struct span raw, struct strbuf *out)
{
	struct span rest = raw;
	uint32_t code = utf_next(&rest);
	if (code == UTF_INVALID) {
		utf_add_cp1252(out, (struct span){ raw.p, 1 });
		return 1;
	}
	if (code == '&')
		strbuf_adds(out, is_reference(raw) ? "&" : "&amp;");
	else if (!code)
		strbuf_addc(out, 0);
	else
		utf_add(out, is_xml_character(code) ? code : UTF_REPLACEMENT);
	return raw.len - rest.len;
}

static bool is_plain(char c)
{
	return c >= ' ' && c <= '~' && c != '&';
}

size_t rmp_repair(struct span raw, size_t len, struct strbuf *out)
{
	size_t done = 0;
	while (done < len) {
		size_t start = done;
		while (done < len && is_plain(raw.p[done]))
			done++;
		strbuf_add(out, raw.p + start, done - start);
		if (done < len)
			done += repair_character((struct span){ raw.p + done, raw.len - done },
						 out);
	}
	return done;
}
