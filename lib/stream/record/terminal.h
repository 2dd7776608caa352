/* What a tool says on stderr: messages, and a line of progress that the next one replaces. */
#ifndef STREAM_RECORD_TERMINAL_H
#define STREAM_RECORD_TERMINAL_H

#include "base/issue.h"
#include "base/progress.h"

struct terminal {
	const char *tool;
	bool quiet; /* only errors are shown */
	bool progress_shown;
	size_t done, total; /* of the tool's tasks, if it has told of any */
	struct strbuf task; /* the one in progress */
};

void terminal_say(struct terminal *terminal, enum severity severity, struct span message);
void terminal_show_progress(struct terminal *terminal, size_t done, size_t total, const char *what);
void terminal_show_step(void *terminal, struct progress step); /* a progress_listener's hear */
void terminal_clear_progress(struct terminal *terminal);
void terminal_release(struct terminal *terminal);

#endif
