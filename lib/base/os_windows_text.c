/* os.h for Windows: encodings. */
#include <stdlib.h>

#include "base/mem.h"
#include "base/os_windows.h"

/* A lone surrogate becomes U+FFFD. No unit gives more than three bytes. */
static void add_wide(struct strbuf *sb, const wchar_t *wide, size_t count)
{
	strbuf_reserve(sb, 3 * count);
	sb->len += (size_t)WideCharToMultiByte(CP_UTF8, 0, wide, (int)count, sb->p + sb->len,
					       (int)(3 * count), NULL, NULL);
	sb->p[sb->len] = 0;
}

wchar_t *os_wide(struct span text)
{
	wchar_t *wide = mem_alloc(text.len + 1, sizeof *wide);

	MultiByteToWideChar(CP_UTF8, 0, text.p, (int)text.len, wide, (int)text.len);
	return wide;
}

char *os_narrow(const wchar_t *text)
{
	struct strbuf out = { 0 };

	add_wide(&out, text, wcslen(text));
	return strbuf_detach(&out);
}

void os_add_as_utf8(struct strbuf *sb, struct span bytes, enum os_encoding encoding)
{
	const uint8_t *p = (const uint8_t *)bytes.p;
	wchar_t *wide = mem_alloc(bytes.len, sizeof *wide);
	size_t count = 0;

	if (encoding == OS_WINDOWS_1252) {
		MultiByteToWideChar(1252, 0, bytes.p, (int)bytes.len, wide, (int)bytes.len);
		/* Windows gives control characters for the five bytes that have no meaning. */
		for (; count < bytes.len; count++)
			if (wide[count] >= 0x80 && wide[count] < 0xA0)
				wide[count] = L'\uFFFD';
	} else {
		size_t low = encoding == OS_UTF16BE;
		for (; count < bytes.len / 2; count++)
			wide[count] = (wchar_t)(p[2 * count + low] | p[2 * count + !low] << 8);
		if (bytes.len % 2)
			wide[count++] = L'\uFFFD';
	}
	add_wide(sb, wide, count);
	free(wide);
}
