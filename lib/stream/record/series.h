/* The `stat` and `total` records of a stream: one value per run, with summaries. */
#ifndef STREAM_RECORD_SERIES_H
#define STREAM_RECORD_SERIES_H

#include "base/map.h"
#include "stream/record/stage.h"

/* Far above any measurement, and low enough that sums of squares stay finite. */
#define SERIES_MAX_VALUE 1e60

/* What etw-rank took away from under a total. */
enum series_removed { REMOVED_NOTHING, REMOVED_ENTITIES, REMOVED_SCENARIO };

struct series {
	const char *trace_type, *metric, *scenario, *unit;
	const char *entity; /* NULL in a total, and in the stat of a metric without entities */
	bool is_total;
	bool zero_filled;
	bool is_pooled;	  /* the runs of several builds, as the baseline last:N; it is no build */
	bool folds_hosts; /* an svchost is among the folded entities */
	uint32_t entity_number; /* in its set, from 1; the same for all spellings */
	size_t n;
	const char **runs; /* series of a set may share one list */
	const char **rigs; /* NULL, or the rig of each run, which may be NULL */
	double *values;
	size_t present;
	double mean, median, peak, min, stddev; /* from values; stddev is NaN for one run */

	/* Only in the stat of (other) or (seen once): how many entities etw-agg added up in it, and
	 * a number that the stats of that one fold share. */
	uint32_t folded, fold_id;

	enum series_removed removed; /* only in a total */

	/* Only in a chosen stat; rank is 0 otherwise. */
	enum rank_key plotted; /* RANK_MEAN, RANK_MEDIAN or RANK_PEAK */
	long rank, position;
	double value; /* that summary */

	const char *extra; /* fields of other names, as JSON text with a leading comma */
};

/* A spelling that a set keeps, and a number from 1 that all spellings of that name share. */
struct entity_name {
	const char *text;
	uint32_t number;
};

/* A list of runs that was read lately, since most series repeat one. */
struct recent_runs {
	struct strbuf text;
	const char **runs;
	size_t n;
};

/* All zero is empty. The set owns all that its series point to. */
struct series_set {
	VEC(struct series) all; /* in order of arrival */
	struct map scenarios;	/* all that measured anything */
	json_t *groups;		/* the `group` records, a list; each has a trace_type */
	json_t *groups_by_name;
	bool has_samples, has_joined_rigs;
	struct map facts, strings;
	struct map entities;		/* with their case folded */
	VEC(const char *) spellings;	/* the first of each */
	struct entity_name last_entity; /* the one that was asked for last */
	struct map places;		/* trace type, metric and scenario */
	VEC(struct series_place) place_facts;
	struct intmap index; /* by place and entity */
	struct recent_runs recent[8];
	struct strbuf key; /* scratch */
	struct arena arena;
};

/* Give it every record of the stream. Returns true for a `stat` or `total`, which it keeps or
 * reports as bad; it also keeps a `group`, and takes note of `coverage`. */
bool series_set_take(struct series_set *set, struct stage *st, struct record *rec);
/* All zero for NULL. */
struct entity_name series_set_entity(struct series_set *set, const char *name);
/* Adds one whose texts and lists the set already owns. False if it has such a series. */
bool series_set_add(struct series_set *set, const struct series *s);
/* Series of one scenario from different rigs are joined as they are taken. Once all are, this gives
 * an entity its zeros on the rigs that never saw it. grids_build() calls it. */
void series_set_fill_rigs(struct series_set *set);
/* Takes the reference to a list of `group` records, in place of those that it has. */
void series_set_replace_groups(struct series_set *set, json_t *groups);
/* For a stage that works on stats: warns if the stream had samples, which it leaves out. */
void series_set_warn_of_samples(const struct series_set *set, struct stage *st);
void series_set_release(struct series_set *set);

/* Entities match in any case. NULL if there is none. */
const struct series *series_find(const struct series_set *set, const char *trace_type,
				 const char *metric, const char *entity, const char *scenario);
/* The `total` record. Without one, a metric that has no entities is its own total. */
const struct series *series_find_total(const struct series_set *set, const char *trace_type,
				       const char *metric, const char *scenario);
/* The last `group` record of a service host, or NULL. */
const json_t *series_find_group(const struct series_set *set, const char *trace_type,
				const char *entity);
bool series_measured(const struct series_set *set, const char *trace_type, const char *metric,
		     const char *scenario);
/* The fold_id of the metric in that scenario, or 0 if none of its entities was folded. */
uint32_t series_fold_id(const struct series_set *set, const char *trace_type, const char *metric,
			const char *scenario);
/* If the entity of `seen` has no stat in another scenario, does that mean 0 there? */
bool series_absent_is_zero(const struct series_set *set, const struct series *seen,
			   const char *scenario);

bool series_has_rigs(const struct series *s);
void series_summarise(struct series *s);
double series_summary(const struct series *s, enum rank_key key);
void series_format(struct strbuf *line, const struct series *s); /* the whole record */

/* Is it `svchost (A, B)` or `svchost (unresolved)`? */
bool entity_is_service_host(const char *entity);

#endif
