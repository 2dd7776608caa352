/* What a stream says that charts are made from. */
#ifndef VIEW_CHART_CHART_INPUT_H
#define VIEW_CHART_CHART_INPUT_H

#include "stream/record/series.h"

/* The series of one trace type and metric. */
struct source_chart {
	const char *trace_type, *metric;
	VEC(const struct series *) series; /* in an order that the stream does not affect */
};

/* All zero is empty. */
struct source {
	struct series_set set;
	json_t *groups; /* trace type, then entity in lower case, to its `group` record */
	json_t *runs;	/* trace type, then scenario, to true */
	/* After source_finish(): */
	struct strlist scenarios;	 /* of all trace types, in order */
	VEC(struct source_chart) charts; /* in order */
};

void source_take(struct source *src, struct stage *st, struct record *rec); /* every record */
/* Ranks by the defaults if nothing is chosen. Returns -1 after stage_fatal(). */
int source_finish(struct source *src, struct stage *st);
void source_release(struct source *src);

bool source_has_scenario(const struct source *src, const char *trace_type, const char *scenario);
const json_t *source_group(const struct source *src, const char *trace_type, const char *entity);

#endif
