/* The stretch of a trace that --range or --marks chooses. */
#ifndef FORMAT_ETL_WINDOW_H
#define FORMAT_ETL_WINDOW_H

#include "format/etl/trace.h"

/* As the user typed them. All NULL is the whole trace. */
struct etl_limits {
	const char *range[2]; /* times from the trace's origin */
	const char *marks[2]; /* the first mark of one name, and the next of the other */
};

struct etl_window {
	int64_t start, end; /* ticks; both belong to it */
};

/* Seconds, from a number with s, ms, us or ns, or with no unit for seconds. */
bool etl_parse_seconds(const char *text, double *seconds);
/* What can be checked without a trace. A failure is bad usage. */
int etl_limits_check(const struct etl_limits *limits, struct err *err);
/* Cut to the trace. Fails, without naming the file, if nothing is left or a mark is missing. */
int etl_window_find(const struct etl_trace *trace, const struct etl_limits *limits,
		    struct etl_window *window, struct err *err);

static inline double etl_window_seconds(const struct etl_info *info, struct etl_window window)
{
	return etl_span_ms(info, (double)(window.end - window.start)) / 1000;
}

static inline bool etl_window_has(const struct etl_window *window, int64_t time)
{
	return time >= window->start && time <= window->end;
}

#endif
