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

static void progress_draw(struct terminal *terminal, struct progress step)
{
	struct strbuf full = { 0 };

	if (terminal->quiet || !os_is_terminal(stderr))
		return;
	terminal_clear_progress(terminal);
	if (!terminal->total && !step.step)
		return;
	strbuf_addf(&full, "%s: ", terminal->tool);
	if (terminal->total)
		strbuf_addf(&full, "[%zu/%zu] ", terminal->done, terminal->total);
	if (step.step)
		strbuf_addf(&full, "%s %u%%%s", step.step, step.percent,
			    terminal->task.len ? " of " : "");
	utf_add_printable(&full, strbuf_span(&terminal->task));

	/* A line that wraps could not be erased. */
	struct span rest = strbuf_span(&full);
	for (size_t width = 0; rest.len && width < PROGRESS_WIDTH - 1;)
		width += utf_char_width(utf_next(&rest));
	os_write_text(stderr, (struct span){ full.p, full.len - rest.len });
	terminal->progress_shown = true;
	strbuf_release(&full);
}

void terminal_show_progress(struct terminal *terminal, size_t done, size_t total, const char *what)
{
	terminal->done = done;
	terminal->total = total;
	strbuf_truncate(&terminal->task, 0);
	strbuf_adds(&terminal->task, what);
	progress_draw(terminal, (struct progress){ 0 });
}

/* A tool that tells of no tasks may print as it reads. A pager or grep at the end of its pipe would
 * then write into the line. */
void terminal_show_step(void *terminal, struct progress step)
{
	if (((struct terminal *)terminal)->total || !os_is_pipe(stdout))
		progress_draw(terminal, step);
}

void terminal_release(struct terminal *terminal)
{
	terminal_clear_progress(terminal);
	strbuf_release(&terminal->task);
}
