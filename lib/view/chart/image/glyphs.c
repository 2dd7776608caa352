#include "view/chart/image/glyphs.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/mem.h"
#include "base/os.h"
#include "base/path.h"
#include "base/utf.h"

#define LAST_CODE 0x10ffffu
#define LAST_LATIN_1 0xffu
#define LIST_MAX_BYTES ((size_t)64 << 20)
#define LIST_SECONDS 60.0

bool glyphs_are_common(const char *text)
{
	for (struct span rest = span_of(text); rest.len;)
		if (utf_next(&rest) > LAST_LATIN_1)
			return false;
	return true;
}

/* Hexadecimal codes and ranges, as in "20-7e a0", between white space. */
static void ranges_read(struct glyphs *glyphs, const char *list)
{
	glyphs->bits = mem_alloc(LAST_CODE / 8 + 1, 1);
	for (char *end; *list; list = end + (end == list)) {
		unsigned long code = strtoul(list, &end, 16), last = code;

		if (*end == '-')
			last = strtoul(end + 1, &end, 16);
		for (; code <= last && code <= LAST_CODE; code++)
			glyphs->bits[code / 8] |= (unsigned char)(1u << code % 8);
	}
}

static bool glyphs_have(const struct glyphs *glyphs, uint32_t code)
{
	return !glyphs->bits || (code <= LAST_CODE && glyphs->bits[code / 8] >> code % 8 & 1);
}

void glyphs_ask(struct glyphs *glyphs, const char *work_dir)
{
	/* On Windows gnuplot's fonts do not come from fontconfig. */
	char *program = os_is_windows ? NULL : os_find_program("fc-list");
	char *log = path_join(work_dir, "glyphs.log");
	const char *const argv[] = { program, "--format", "%{charset}\n", NULL };
	struct os_command command = { .argv = argv, .log = log, .time_limit_s = LIST_SECONDS };
	struct os_outcome outcome;
	struct strbuf list = { 0 };
	struct err err;

	if (program && os_run(&command, &outcome, &err) == 0 && !outcome.status &&
	    file_read(log, LIST_MAX_BYTES, &list, &err) == 0)
		ranges_read(glyphs, strbuf_str(&list));
	if (!glyphs_have(glyphs, '?')) /* not an answer to go by */
		glyphs_release(glyphs);
	strbuf_release(&list);
	free(log);
	free(program);
}

char *glyphs_filter(const struct glyphs *glyphs, const char *text)
{
	struct strbuf kept = { 0 };

	for (struct span rest = span_of(text); rest.len;) {
		uint32_t code = utf_next(&rest);

		utf_add(&kept, glyphs_have(glyphs, code) ? code : '?');
	}
	return strbuf_detach(&kept);
}

void glyphs_release(struct glyphs *glyphs)
{
	free(glyphs->bits);
	glyphs->bits = NULL;
}
