/* os.h for Linux, macOS and the BSDs: encodings. */
#include <iconv.h>

#include "base/mem.h"
#include "base/os.h"

void os_add_as_utf8(struct strbuf *sb, struct span bytes, enum os_encoding encoding)
{
	static const char *const names[] = {
		[OS_UTF16LE] = "UTF-16LE", [OS_UTF16BE] = "UTF-16BE", [OS_WINDOWS_1252] = "CP1252"
	};
	size_t unit = encoding == OS_WINDOWS_1252 ? 1 : 2;
	iconv_t converter = iconv_open("UTF-8", names[encoding]);
	char *in = (char *)bytes.p;

	if ((intptr_t)converter == -1)
		mem_give_up("cannot load the system's iconv module for UTF-16 or Windows-1252");
	strbuf_reserve(sb, 3 * (bytes.len / unit + 1)); /* no unit gives more than three bytes */
	while (bytes.len) {
		char *out = sb->p + sb->len;
		size_t room = sb->cap - sb->len - 1;

		iconv(converter, &in, &bytes.len, &out, &room);
		sb->len = (size_t)(out - sb->p);
		*out = 0;
		size_t refused = bytes.len < unit ? bytes.len : unit;
		strbuf_adds(sb, refused ? "\uFFFD" : "");
		in += refused;
		bytes.len -= refused;
	}
	iconv_close(converter);
}
