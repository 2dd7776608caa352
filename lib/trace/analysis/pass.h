/* What the analyses of one pass share: the trace, the window, the processes that figures are
 * charged to, and the result. */
#ifndef TRACE_ANALYSIS_PASS_H
#define TRACE_ANALYSIS_PASS_H

#include "format/etl/decoder.h"
#include "format/etl/model.h"
#include "trace/analysis/advice.h"
#include "trace/analysis/native.h"
#include "trace/analysis/track_feed.h"

#define PASS_MAX_UNKNOWN_PIDS 100000 /* further ones share one row */
#define NOT_YET (-1)		     /* as a time */

struct metric_info {
	const char *keys;	     /* those of cfg_default.yaml, with spaces between */
	const char *events, *advice; /* what a trace without them lacks, and how to record that */
	const char *unverified;	     /* what was read only from synthetic traces, or NULL */
	const char *approximation;   /* why they are one, or NULL */
	/* Whether a trace's figures rest on what is unverified. Without it, every trace's do. */
	bool (*is_unverified)(const struct pass *pass);
};

struct pass {
	const struct etl_trace *trace;
	const struct etl_info *info;
	const struct etl_model *model;
	struct etl_window window;
	struct native_result *result;
	struct scheduler *scheduler;
	struct arena arena; /* lasts until every analysis has finished */
	int status;	    /* -1 once err is set */
	struct err *err;

	struct track_steps steps;
	VEC(struct track_feed *) feeds;
	struct etl_decoder *decoder;
	struct intmap unknown_numbers;
	VEC(uint32_t) unknown_pids;
};

void pass_release(struct pass *pass);

/* An owner is a process's index in the model or, after those, a pid that the model lacks. */
size_t pass_owner_of_pid(struct pass *pass, uint32_t pid, int64_t time);
size_t pass_owner_of_tid(struct pass *pass, uint32_t tid, int64_t time);
size_t pass_owner_of_thread(struct pass *pass, const struct etl_thread *thread); /* or NULL */
void pass_add_owner_cell(const struct pass *pass, size_t owner, struct strbuf *csv);

/* How much of a stretch of time lies in the window. */
static inline int64_t window_overlap(struct etl_window window, int64_t start, int64_t end)
{
	if (start < window.start)
		start = window.start;
	if (end > window.end)
		end = window.end;
	return start < end ? end - start : 0;
}

/* Whether the kernel logger has logged any of these events. */
bool pass_kernel_logs(const struct pass *pass, const struct etl_subscription *events);

/* The fields of any event, for etl_member(). They last until the next call. */
const struct etl_value *pass_fields(struct pass *pass, const struct etl_event *event);

/* An empty table, whose text is to be added before the next table is. */
struct strbuf *pass_add_table(struct pass *pass, const char *name);
/* Says that the tables hold these metrics, and what qualifies them. */
void pass_recorded(struct pass *pass, const struct metric_info *metrics);
/* Says why these metrics were given up, as past a limit. The pass goes on for the others. */
void pass_left_out(struct pass *pass, const struct metric_info *metrics, const struct err *cause);

#endif
