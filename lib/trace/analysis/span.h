/* Spans: things with a start and an end, such as a hang, a collection or a request. Any analysis
 * adds them to the result of the one pass. The longest of each kind are kept, and all are
 * counted. */
#ifndef TRACE_ANALYSIS_SPAN_H
#define TRACE_ANALYSIS_SPAN_H

#include "base/map.h"
#include "format/etl/model.h"
#include "format/etl/window.h"

#define SPANS_KEPT_BY_EXPORT 500 /* of each kind */

enum span_kind {
	SPAN_HANG,
	SPAN_GC,
	SPAN_JIT,
	SPAN_EXCEPTION,
	SPAN_PROCESS,
	SPAN_SERVICE,
	SPAN_BOOT_PHASE,
	SPAN_MARK,
	SPAN_REQUEST,
	SPAN_DNS,
	SPAN_RPC,
	SPAN_ACTIVITY,
	SPAN_KINDS
};

extern const char *const span_kind_names[SPAN_KINDS];

struct trace_span {
	enum span_kind kind;
	const char *name;
	uint32_t pid, tid;  /* either can be ETL_NO_ID */
	int64_t start, end; /* ticks; ETL_BEFORE or ETL_AFTER if the trace does not show it */

	/* span_add() sets the rest. */
	const char *process;  /* its name, or empty */
	char *own_name;	      /* the name, unless the set's texts hold that; else NULL */
	uint64_t serial;      /* in order of arrival */
	struct strbuf fields; /* add to it with record_put_int() and its relatives */
};

/* Which spans a pass looks for, where the export's choice does not serve. */
struct span_request {
	bool kinds[SPAN_KINDS];
	struct etl_window window;
	int64_t pid, tid;	     /* negative for any */
	size_t limit;		     /* of each kind; at least 1 */
	const struct strlist *names; /* globs; NULL or empty for any */
	bool needs_no_fields;	     /* so those that cost time may be left out */
	bool needs_no_order;	     /* so the lists stay unsorted */
};

struct span_list {
	/* The longest; open ones count as shortest. During the pass their fields may be added to,
	 * and they are a heap once one has been left out. After it they are in order of time. */
	VEC(struct trace_span) kept;
	uint64_t count, open; /* of all, kept or not; the second lack a start or an end */
	double ticks;	      /* the lengths of all that are not open */
	bool is_unverified;   /* only synthetic traces have tested the kind */
	struct map doubtful;  /* the names whose starts and stops may be wrongly paired */
};

/* All zero is ready for a pass, with the export's choice: every kind that its analyses give, in its
 * window. */
struct span_set {
	const struct span_request *request; /* or NULL */
	struct span_list of[SPAN_KINDS];
	struct map texts; /* the names of processes, and those of spans while they are few */
	const char *last_name, *last_process; /* among those, or NULL */
};

struct pass;

/* For the begin() of a kind that costs time and feeds no metric. False in the export. */
bool span_is_asked_for(const struct pass *pass, enum span_kind kind);
/* Counts a span that touches the window, which does not cut it. If it is kept, gives the copy, for
 * its fields to be added before the next call; otherwise NULL. */
struct trace_span *span_add(struct pass *pass, const struct trace_span *span);
/* Says that a metric leaves out so many open spans, if there are any. */
void span_note_unpaired(struct pass *pass, const char *metric, uint64_t count, const char *noun);

static inline int64_t span_first_seen(const struct trace_span *span)
{
	return span->start == ETL_BEFORE ? span->end : span->start;
}

static inline bool span_is_open(const struct trace_span *span)
{
	return span->start == ETL_BEFORE || span->end == ETL_AFTER;
}

/* In ticks, or -1 if it is open. */
static inline int64_t span_length(const struct trace_span *span)
{
	return span_is_open(span) ? -1 : span->end - span->start;
}

/* For qsort(), on spans. */
int span_compare_times(const void *a, const void *b);
int span_compare_lengths(const void *a, const void *b); /* the longest first */
/* As span_compare_times() orders them, but quicker. */
void spans_sort_by_time(struct trace_span *spans, size_t count);

/* Replaces the line with a whole `span` record. where may be NULL. */
void span_format(struct strbuf *line, const struct trace_span *span, const struct etl_info *info,
		 const struct where *where);

void span_set_sort(struct span_set *set); /* once the pass is over */
void span_set_release(struct span_set *set);

#endif
