/* One figure beside the baseline's: its verdict, its `change` record and the words for it. */
#ifndef STUDY_COMPARE_CHANGE_H
#define STUDY_COMPARE_CHANGE_H

#include "base/words.h"
#include "stream/record/series.h"
#include "study/compare/statistics.h"

enum verdict { VERDICT_NONE, VERDICT_HIGHER, VERDICT_LOWER, VERDICT_SAME, VERDICT_INCONCLUSIVE };
enum presence { PRESENCE_BOTH, PRESENCE_NEW, PRESENCE_GONE, PRESENCE_REGROUPED };
/* Why two sides that both have a figure cannot be compared. */
enum unlike {
	UNLIKE_NOT,
	UNLIKE_WINDOW,
	UNLIKE_IGNORE_LIST,
	UNLIKE_RING,
	UNLIKE_COPIES,
	UNLIKE_RIG,
	UNLIKE_NAMING
};

/* The verdict, joined with the metric's direction or with the reason that it is open. */
enum outcome {
	OUTCOME_BETTER,
	OUTCOME_WORSE,
	OUTCOME_HIGHER, /* these two: neither better nor worse */
	OUTCOME_LOWER,
	OUTCOME_SAME,
	OUTCOME_INCONCLUSIVE,
	OUTCOME_UNTESTED, /* one run on a side */
	OUTCOME_UNEQUAL,  /* sums over traces of different lengths */
	OUTCOME_UNLIKE,
	OUTCOME_REGROUPED,
	OUTCOME_ONE_SIDED, /* no value on the other, so no delta */
	OUTCOME_COUNT
};

extern const char *const verdict_names[], *const presence_names[], *const outcome_names[];

/* The runs of one scenario. n is 0 where the value is not known. */
struct side {
	size_t n;
	double mean, stddev;
	/* Borrowed, and not in a record. Without values, every run has the mean. */
	const double *values;
	const char *const *runs, *const *rigs; /* either may be NULL */
};

struct side side_of(const struct series *series); /* which may be NULL */

/* Figures that are not known are NaN. A record lacks the stddevs, count_step, min_delta and the
 * threshold. */
struct change {
	const char *trace_type, *metric, *scenario, *baseline, *unit;
	const char *entity;		       /* NULL for the total */
	const struct strlist *baseline_builds; /* those that last:N pools, or NULL; not read back */
	bool combined;			       /* svchost (all), which overlaps the single hosts */
	bool is_folded;		/* (other) or (seen once), which stands for many entities */
	uint32_t entity_number; /* from change_read(), as in a series */
	enum presence presence;
	enum better better;
	struct side base, now;
	bool unequal_lengths; /* of the traces, where the metric grows with time */
	enum unlike unlike;   /* then set the obstacle too */
	double count_step;    /* what one more event adds, if the figure counts events; else 0 */

	double delta, delta_pct, ci_low, ci_high, p, q, threshold_pct;
	double min_delta, threshold; /* in the metric's unit */
	enum verdict verdict;
	enum outcome outcome;
	const char *obstacle; /* why it cannot be judged; NULL if it can */
	size_t runs_needed;   /* 0 if not known */

	/* Where runs have rigs. The sides' counts and means are then those of the rigs that count.
	 * change_read() leaves by_rig empty. */
	const struct change *by_rig; /* each rig that has both sides, judged alone */
	size_t rig_count;
	const char *rig; /* in one of those; NULL for the runs without a rig */
	double weight;	 /* in one of those: its share in the whole, which may be 0 */
	const char *rigs_disagree, *rigs_left_out; /* sentences, or NULL */
};

#define MOST_RUNS_WORTH_NAMING 1000

/* Fills in all from delta on, but q. */
void change_judge(struct change *change, double threshold_pct, double min_delta);
/* The steps of change_judge(), for a test of another kind. The first fills in the delta and the
 * thresholds, and is true if a verdict may follow. The second takes the test, or NULL if there are
 * too few runs. It gives the half-width that would settle an open verdict, or else 0. */
bool change_measure(struct change *change, double threshold_pct, double min_delta);
double change_conclude(struct change *change, const struct welch *test);
struct spread change_spread(const struct change *change, const struct side *side);

void change_format(struct strbuf *line, const struct change *change); /* the whole record */
/* False if the record lacks its metric or its baseline. The set keeps its texts. */
bool change_read(struct change *change, struct record *rec, struct series_set *set);

/* Are they of one trace type, metric and scenario? Equal names must have one address. */
static inline bool changes_share_group(const struct change *a, const struct change *b)
{
	return a->metric == b->metric && a->scenario == b->scenario &&
	       a->trace_type == b->trace_type;
}

bool change_is_worse(const struct change *change);
bool change_has_direction(const struct change *change); /* is it higher or lower? */
bool change_is_firm(const struct change *change);	/* and does that survive q? */

/* An amount, such as an end of the interval, in percent of the baseline; NaN if that is 0. It has
 * the digits of a record, so that the record's writer and its reader round alike. */
double change_in_percent(const struct change *change, double amount);
/* For etw-diff: an amount in percent, or in the unit where the baseline is 0. */
struct words change_amount(const struct change *change, double amount);
struct words change_interval(const struct change *change); /* empty if there is none */
/* For the report, which shows the amount beside it: the delta in percent, or "from 0". */
struct words change_percent(const struct change *change, const char *minus);
/* "needs about 9 runs", if more runs are all that a verdict lacks; else empty. */
struct words change_runs_needed(const struct change *change);

#endif
