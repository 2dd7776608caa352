/* What etw-diff finds: changes and gates. Figures that are not known are NaN. */
#ifndef STUDY_COMPARE_CHANGE_H
#define STUDY_COMPARE_CHANGE_H

#include "stream/record/grid.h"
#include "study/compare/diff.h"

enum verdict { VERDICT_NONE, VERDICT_HIGHER, VERDICT_LOWER, VERDICT_SAME, VERDICT_INCONCLUSIVE };

/* The runs of one scenario. n is 0 where the value is not known. */
struct side {
	size_t n;
	double mean, stddev;
};

struct change {
	const char *trace_type, *metric, *scenario, *baseline, *unit;
	const char *entity; /* NULL for the total */
	bool combined;	    /* svchost (all), which overlaps the single hosts */
	const char *presence;
	enum better better;
	struct side base, now;
	bool unequal_lengths; /* of the traces, where the metric grows with time */

	double delta, delta_pct, ci_low, ci_high, p, q;
	double threshold; /* in the metric's unit */
	enum verdict verdict;
	const char *obstacle; /* why it cannot be judged; NULL if it can */
	size_t runs_needed;   /* 0 if not known */
};

struct gate {
	const char *spec, *trace_type, *scenario, *metric, *entity;
	const struct change *change; /* may be NULL */
	bool judged, passed;
	const char *reason;
};

struct comparison {
	VEC(struct change) changes; /* by trace type, metric and scenario; each total comes first */
	VEC(struct gate) gates;
	/* Every pair of trace type and scenario that is compared with a baseline. */
	VEC(struct where) pairs;
	struct arena arena;
};

void comparison_release(struct comparison *all);

/* change.c: fills in all from delta on, but q. */
void change_judge(struct change *change, const struct diff_options *options);
const char *verdict_name(enum verdict verdict); /* NULL for none */
bool change_is_worse(const struct change *change);
bool change_is_better(const struct change *change);
/* An amount of change, signed: in % of the baseline, or in the unit where the baseline is 0. */
void change_add_amount(struct strbuf *sb, const struct change *change, double amount);
void change_add_interval(struct strbuf *sb, const struct change *change);

/* gate.c */
void gates_judge(struct comparison *all, const struct grids *grids, struct stage *st,
		 const struct diff_options *options);

/* diff_write.c and diff_text.c */
void comparison_write_records(const struct comparison *all, struct stage *st,
			      const struct diff_options *options);
void comparison_print_tables(const struct comparison *all, struct stage *st,
			     const struct diff_options *options, bool markdown);
void comparison_print_junit(const struct comparison *all, struct stage *st,
			    const struct strlist *errors);

#endif
