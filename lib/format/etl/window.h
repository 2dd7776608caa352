/* The stretch of a trace that figures cover: the time in which it was measuring, or what --range,
 * --marks or --whole chooses. */
#ifndef FORMAT_ETL_WINDOW_H
#define FORMAT_ETL_WINDOW_H

#include "format/etl/trace.h"

/* As the user typed them. All zero is the default window. */
struct etl_limits {
	const char *range[2]; /* times from the trace's origin, or with start+ from its start */
	const char *marks[2]; /* the first mark of one name, and the next of the other */
	bool whole;
};

struct etl_window {
	int64_t start, end;		 /* ticks; both belong to it */
	const struct etl_limits *limits; /* that chose it, or NULL */
};

/* The three options of every tool that takes a window. */
#define ETL_LIMITS_OPTIONS(limits)                                                                 \
	OPT_PAIR(0, "range", (limits).range, "A B", "only this time: 1.5, 1500ms or start+1.5"),   \
		OPT_PAIR(0, "marks", (limits).marks, "M1 M2", "only the time between two marks"),  \
		OPT_FLAG(0, "whole", &(limits).whole,                                              \
			 "the whole file, with the recorder's stopping")

/* Seconds, from a number with s, ms, us or ns, or with no unit for seconds. */
bool etl_parse_seconds(const char *text, double *seconds);
/* What can be checked without a trace. A failure is bad usage. */
int etl_limits_check(const struct etl_limits *limits, struct err *err);
bool etl_limits_count_from_start(const struct etl_limits *limits); /* a time has start+ */
/* "whole", "range A B" with both in seconds, "marks A B", or "" for the default window. Limits that
 * mean the same give the same text. The caller frees it. */
char *etl_limits_text(const struct etl_limits *limits);
/* Cut to the trace. last_measured is the time of the last event that feeds a metric, or INT64_MIN.
 * Fails, without naming the file, if nothing is left or a mark is missing. */
int etl_window_find(const struct etl_trace *trace, const struct etl_limits *limits,
		    int64_t last_measured, struct etl_window *window, struct err *err);
/* When the recorder began to stop, or INT64_MAX if the trace does not show it. */
int64_t etl_closing_start(const struct etl_trace *trace);

/* Neither --range nor --marks chose it, so what the rundowns say of sizes belongs to it. */
static inline bool etl_window_is_open(const struct etl_window *window)
{
	return !window->limits || (!window->limits->range[0] && !window->limits->marks[0]);
}

static inline double etl_window_seconds(const struct etl_info *info, struct etl_window window)
{
	return etl_span_ms(info, (double)(window.end - window.start)) / 1000;
}

static inline bool etl_window_has(const struct etl_window *window, int64_t time)
{
	return time >= window->start && time <= window->end;
}

#endif
