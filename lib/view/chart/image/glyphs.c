#include "view/chart/image/glyphs.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/mem.h"
#include "base/os.h"
#include "base/path.h"
#include "base/utf.h"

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
static bool *ranges_read(const char *list)
{
	bool *glyphs = mem_alloc(UTF_INVALID + 1, sizeof(*glyphs));

	for (char *end; *list; list = end + (end == list)) {
		unsigned long code = strtoul(list, &end, 16), last = code;

		if (*end == '-')
			last = strtoul(end + 1, &end, 16);
		for (; code <= last && code < UTF_INVALID; code++)
			glyphs[code] = true;
	}
	if (glyphs['?'])
		return glyphs;
	free(glyphs); /* not an answer to go by */
	return NULL;
}

bool *glyphs_ask(const char *work_dir)
{
	/* On Windows gnuplot's fonts do not come from fontconfig. */
	char *program = os_is_windows ? NULL : os_find_program("fc-list");
	char *log = path_join(work_dir, "glyphs.log");
	const char *const argv[] = { program, "--format", "%{charset}\n", NULL };
	struct os_command command = { .argv = argv, .log = log, .time_limit_s = LIST_SECONDS };
	struct os_outcome outcome;
	struct strbuf list = { 0 };
	bool *glyphs = NULL;
	struct err err;

	if (program && os_run(&command, &outcome, &err) == 0 && !outcome.status &&
	    file_read(log, LIST_MAX_BYTES, &list, &err) == 0)
		glyphs = ranges_read(strbuf_str(&list));
	strbuf_release(&list);
	free(log);
	free(program);
	return glyphs;
}

char *glyphs_filter(const bool *glyphs, const char *text)
{
	struct strbuf kept = { 0 };

	for (struct span rest = span_of(text); rest.len;) {
		uint32_t code = utf_next(&rest);

		utf_add(&kept, !glyphs || glyphs[code] ? code : '?');
	}
	return strbuf_detach(&kept);
}
