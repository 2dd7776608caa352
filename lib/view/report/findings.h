/* All that a stream says, arranged for reading: by trace type, then metric, then scenario. The
 * arrangement does not depend on the order of the records. */
#ifndef VIEW_REPORT_FINDINGS_H
#define VIEW_REPORT_FINDINGS_H

#include "stream/record/timeline.h"
#include "study/compare/gate.h"
#include "study/compare/stray.h"
#include "view/chart/trend_set.h"
#include "view/report/diagnoses.h"
#include "view/report/issues.h"

/* Of a metric and a scenario, over all trace types. Each is a cell on the page. */
#define FINDINGS_MAX_PAIRS 200000
#define FINDINGS_MAX_TRACE_TYPES 100

/* The kinds of issue that are shown beside their metric. */
#define NOTE_NOT_RECORDED "not_recorded"
#define NOTE_UNVERIFIED "unverified_table"
#define NOTE_APPROXIMATION "approximation"
#define NOTE_STRAY STRAY_KIND
/* The kind that is shown beside its run. */
#define NOTE_JOINED "joined"

/* One metric in one scenario. */
struct result {
	const struct topic *topic;
	const char *scenario, *label;
	bool measured;
	bool is_main; /* its total stands for its resource in this trace type and scenario */
	const struct series *total;
	VEC(const struct series *) stats; /* the largest mean first */
	const struct change *total_change;
	VEC(const struct change *) changes; /* of entities; the largest in size first */
	const struct change
		*culprit; /* the first that etw-diff blames for a worse total, or NULL */
};

/* One metric of one trace type. */
struct topic {
	const struct findings *findings;
	struct type_findings *type;
	const char *metric, *title, *total_title;
	const char *unit;	/* to follow a figure: " ms", "%" or "" */
	const char *delta_unit; /* the same, but a difference of percentages is in points */
	const struct metric *rules;
	unsigned id;		/* its place in the whole report, from 1 */
	struct result *results; /* one for each of the type's scenarios */
	bool measured;		/* in any of them */
	bool is_main;		/* in any of them, or in the trend */
	bool hidden;		/* by the config: in the tables, but not among the highlights */
	const struct report_chart *chart;
	VEC(struct issue) notes; /* of the kinds above; by issue_brief() */
};

/* One trace type. */
struct type_findings {
	const struct findings *findings;
	const char *name;
	struct strlist scenarios;
	struct strlist few_builds;    /* the only scenarios that are shown; empty for all */
	struct strlist pooled_builds; /* those of the baseline last:N */
	long baseline;		      /* an index into scenarios; -1 if nothing was compared */
	struct topic *topics;
	size_t topic_count;
	struct map metric_places, scenario_places; /* a name's number is its index */
};

/* How many totals had each outcome. */
struct outcome_tally {
	size_t of[OUTCOME_COUNT];
	size_t all;
};

static inline void outcome_tally_add(struct outcome_tally *tally, const struct change *total)
{
	if (!total)
		return;
	tally->of[total->outcome]++;
	tally->all++;
}

/* What a headline counts. */
struct score {
	struct outcome_tally mains;  /* each resource once, however many trace types measure it */
	struct outcome_tally others; /* the totals that are neither main nor hidden */
	size_t totals;		     /* all that were compared */
};

struct report_chart {
	const char *trace_type, *metric, *sidecar_name;
	const char *image_name; /* one that a browser shows, or NULL */
	json_t *sidecar;	/* NULL if it could not be read */
	struct strbuf image;
	bool has_png;
	bool is_only_source; /* the stream has no figures but those that it draws */
};

struct report_flame {
	struct where where;
	const char *entity, *svg_name;
	double pid, samples; /* of allocations, the bytes stand for the samples */
	struct strbuf svg;   /* empty if it could not be read */
	json_t *record;
};

/* The events of one provider and name. */
struct event_kind {
	const char *provider, *name;
	double count;
};

/* The spans of one kind and name. */
struct span_count {
	const char *kind, *name;
	double count, open;
	double median_ms, longest_ms; /* NaN if all are open */
	bool is_unverified, is_doubtful;
};

struct run_summary {
	struct where where;
	json_t *facts;		/* its `run` record, or NULL */
	struct strlist sources; /* the names of its traces and snapshots */
	struct strlist parts;	/* the names of the files that were joined to its trace */
	const char *joined;	/* what the export said of such files, or NULL */
	size_t tables;
};

/* From a process down to the code that changed. Each step may be NULL. */
struct code_trail {
	const struct result *result; /* of the last step that it has */
	const struct change *process, *module, *function;
};

/* A process that the ignore list kept out of a metric. */
struct ignored_process {
	const char *trace_type, *metric, *name, *unit;
	double most; /* in one run */
};

/* All zero is empty. */
struct findings {
	const struct config *config;
	const char *data_note; /* or NULL */
	VEC(struct type_findings) types;
	VEC(const struct topic *)
	topics; /* of all types: the main ones by resource, then the rest */
	VEC(const struct result *)
	results; /* those measured, but for details: by type, then scenario, then topic */
	VEC(const struct result *) code; /* those of modules and functions, likewise */
	struct strlist scenarios;	 /* of all types */
	struct outcome_tally tally;	 /* of all totals */
	struct score score, *scores;	 /* of all scenarios, and of each */
	/* Of what can be blamed: the entity that got worse by the largest part of a total that did
	 * not, and the code that slowed down most. Each may be NULL. */
	const struct change *setback;
	const struct result *setback_result;
	struct code_trail trail;
	struct series_set series;
	VEC(struct change) changes;
	VEC(struct report_chart) charts;
	VEC(struct gate) gates;		     /* failed ones first */
	size_t gate_counts[GATE_PASSED + 1]; /* by state */
	VEC(struct report_flame) flames, alloc_flames;
	struct report_diagnoses diagnoses;
	struct timeline_set timelines;
	struct trend_set history;
	VEC(struct event_kind) event_counts; /* the commonest first */
	VEC(struct span_count) span_counts;  /* the longest first */
	VEC(struct run_summary) runs;
	VEC(struct ignored_process) ignored; /* the largest first */
	struct map ignored_numbers;
	json_t *labels; /* of scenarios, from the sidecars */
	struct issues issues;
	bool has_samples;
	struct run_index run_index;
	struct map strings;
	struct arena arena;
};

/* Takes any record but those of issues_take(), diagnoses_take() and contents_take(). */
void findings_take(struct findings *findings, struct stage *st, struct record *rec);
/* Reads the files that records name. One that cannot be read is a warning of this kind. */
#define FINDINGS_UNREADABLE "chart_unreadable"
void findings_load_files(struct findings *findings, struct stage *st);
void findings_sort_lists(struct findings *findings); /* a part of the next */
/* Call it last. */
int findings_arrange(struct findings *findings, struct stage *st, struct err *err);
void findings_release(struct findings *findings); /* all but its diagnoses */

/* Copies that last as long as the findings. Equal texts have one address. */
const char *findings_text(struct findings *findings, struct record *rec, const char *key);
struct where findings_where(struct findings *findings, struct record *rec);

static inline bool findings_are_of_one_run(const struct findings *findings)
{
	return findings->runs.n == 1 && findings->scenarios.n <= 1;
}

static inline bool findings_have_trend(const struct findings *findings)
{
	return findings->history.is_fitted;
}

/* Of a long history, only a few builds have columns, cards and pictures of their own. */
bool findings_show(const struct findings *findings, const char *trace_type, const char *scenario);
const struct topic *findings_topic(const struct findings *findings, const char *trace_type,
				   const char *metric); /* or NULL */

/* A number that orders trace types, and the scenarios of each, as the report does. Those without
 * figures come last. */
size_t findings_scenario_place(const struct findings *findings, const struct where *where);
const char *findings_label(const struct findings *findings, const char *scenario);

/* Do they come from one table? Then they tell one story, as a disk's bytes and its time do. */
bool topics_share_subject(const struct topic *a, const struct topic *b);
/* Are they one metric, or the main ones of one resource? */
bool topics_share_resource(const struct topic *a, const struct topic *b);
/* Is a result the sum of its entities, so that each has a share of it? */
bool topic_adds_up(const struct topic *topic);
/* Does it only divide another metric further, as a process's functions divide its CPU time? */
bool topic_is_detail(const struct topic *topic);
bool topic_lists_processes(const struct topic *topic);
/* Does the entity's figure count in the total? */
bool topic_counts(const struct topic *topic, const char *entity);
bool topic_is_recorder(const struct topic *topic, const char *entity); /* the cost of recording? */
const struct issue *topic_note(const struct topic *topic, const char *kind); /* or NULL */
#define UNVERIFIED_TAG " (unverified)"
/* What plain text adds to its title: that tag, " (approximate)" or nothing. */
const char *topic_doubt(const struct topic *topic);

#endif
