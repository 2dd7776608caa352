#include "stream/record/terminal.h"

#include "base/os.h"
#include "base/utf.h"

enum { PROGRESS_WIDTH = 78 };

void terminal_clear_progress(struct terminal *terminal)
{
	if (terminal->progress_shown)
		fprintf(stderr, "\r%*s\r", PROGRESS_WIDTH, "");
	terminal->progress_shown = false;
}

void terminal_say(struct terminal *terminal, enum severity severity, struct span message)
{
	static const char *const labels[] = { "", "warning: ", "error: " };
	struct strbuf line = { 0 };

	if (terminal->quiet && severity != SEVERITY_ERROR)
		return;
	terminal_clear_progress(terminal);
	strbuf_addf(&line, "%s: %s", terminal->tool, labels[severity]);
	utf_add_printable(&line, message);
	strbuf_addc(&line, '\n');
	os_write_text(stderr, strbuf_span(&line));
	strbuf_release(&line);
}

void terminal_show_progress(struct terminal *terminal, size_t done, size_t total, const char *what)
{
	struct strbuf full = { 0 };

	if (terminal->quiet || !os_is_terminal(stderr))
		return;
	terminal_clear_progress(terminal);
	strbuf_addf(&full, "%s: [%zu/%zu] ", terminal->tool, done, total);
	utf_add_printable(&full, span_of(what));

	/* A line that wraps could not be erased. */
	struct span rest = strbuf_span(&full);
	for (size_t width = 0; rest.len && width < PROGRESS_WIDTH - 1;)
		width += utf_char_width(utf_next(&rest));
	os_write_text(stderr, (struct span){ full.p, full.len - rest.len });
	terminal->progress_shown = true;
	strbuf_release(&full);
}
