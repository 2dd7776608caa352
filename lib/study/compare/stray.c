#include "study/compare/stray.h"

#include <math.h>
#include <stdlib.h>

#include "study/compare/fairness.h"

/* A stray lies this many times the others' range beyond them, and differs from the nearest by this
 * factor. Two runs often agree closely by chance, so the third must be further off. */
#define STRAY_RANGES 5
#define STRAY_FACTOR 1.25
#define THIRD_RUN_RANGES 10
#define THIRD_RUN_FACTOR 1.5

struct stray {
	size_t run;
	double low, high; /* of the others */
};

static bool is_stray(const struct side *side, size_t run, double step, struct stray *stray)
{
	double value = side->values[run];

	*stray = (struct stray){ run, INFINITY, -INFINITY };
	for (size_t i = 0; i < side->n; i++) {
		if (i == run)
			continue;
		stray->low = fmin(stray->low, side->values[i]);
		stray->high = fmax(stray->high, side->values[i]);
	}
	double gap = fmax(value - stray->high, stray->low - value);
	double ranges = side->n == 3 ? THIRD_RUN_RANGES : STRAY_RANGES;
	double factor = side->n == 3 ? THIRD_RUN_FACTOR : STRAY_FACTOR;

	/* What happens only now and then, such as a hang, is 0 in most runs. */
	return stray->low > 0 && gap > ranges * fmax(stray->high - stray->low, step) &&
	       (value > factor * stray->high || factor * value < stray->low);
}

static bool find_stray(const struct side *side, double step, struct stray *stray)
{
	size_t lowest = 0, highest = 0;

	if (side->n < 3 || !side->values)
		return false;
	for (size_t i = 1; i < side->n; i++) {
		lowest = side->values[i] < side->values[lowest] ? i : lowest;
		highest = side->values[i] > side->values[highest] ? i : highest;
	}
	return is_stray(side, highest, step, stray) || is_stray(side, lowest, step, stray);
}

static void add_stray(struct strbuf *text, const char *scenario, const struct side *side,
		      const struct stray *stray, const char *unit)
{
	bool has_unit = unit && strcmp(unit, COUNT_UNIT) != 0;

	strbuf_addf(text, "%s/%s is a stray run, with %s%s%s where the others have %s", scenario,
		    side->runs[stray->run], words_figure(side->values[stray->run]).text,
		    has_unit ? " " : "", has_unit ? unit : "", words_figure(stray->low).text);
	if (stray->high > stray->low)
		strbuf_addf(text, " to %s", words_figure(stray->high).text);
}

void strays_describe(struct strbuf *text, const struct change *c)
{
	struct stray stray;

	for (int is_now = 0; is_now <= 1; is_now++) {
		const struct side *side = is_now ? &c->now : &c->base;

		if (!side->runs || !find_stray(side, c->count_step, &stray))
			continue;
		strbuf_adds(text, text->len ? "; " : "");
		add_stray(text, is_now ? c->scenario : c->baseline, side, &stray, c->unit);
	}
}

/* Would the verdict be another without the side's stray run? */
static bool hangs_on_stray(struct change c, bool is_now)
{
	struct side *side = is_now ? &c.now : &c.base;
	enum verdict verdict = c.verdict;
	struct stray stray;

	if (c.obstacle || !find_stray(side, c.count_step, &stray))
		return false;

	struct series others = { .values = mem_alloc(side->n, sizeof *others.values) };
	for (size_t i = 0; i < side->n; i++)
		if (i != stray.run)
			others.values[others.n++] = side->values[i];
	series_summarise(&others);
	*side = side_of(&others);
	change_judge(&c, c.threshold_pct, c.min_delta);
	free(others.values);
	return c.verdict != verdict && c.verdict != VERDICT_INCONCLUSIVE;
}

void strays_report(const struct series_set *set, const struct change *changes, size_t n,
		   struct stage *st)
{
	struct intmap decisive = { 0 }; /* the values of totals */
	struct strbuf text = { 0 };
	struct stray stray;

	for (const struct change *c = changes; c < changes + n; c++)
		for (int is_now = 0; !c->entity && is_now <= 1; is_now++)
			if (hangs_on_stray(*c, is_now))
				intmap_add(&decisive,
					   (uintptr_t)(is_now ? c->now : c->base).values);
	for (const struct series *s = set->all.v; s < set->all.v + set->all.n; s++) {
		struct side side = side_of(s);

		if (s->entity ||
		    s != series_find_total(set, s->trace_type, s->metric, s->scenario) ||
		    !find_stray(&side, unit_is_count(stage_config(st), s->metric, s->unit), &stray))
			continue;
		bool decides = intmap_find(&decisive, (uintptr_t)s->values) != MAP_NONE;

		strbuf_truncate(&text, 0);
		add_stray(&text, s->scenario, &side, &stray, s->unit);
		stage_issue(st,
			    &(struct issue){ decides ? SEVERITY_WARNING : SEVERITY_INFO,
					     STRAY_KIND,
					     { s->trace_type, s->scenario, s->runs[stray.run] },
					     .metric = s->metric },
			    "%s/%s: %s; it still counts%s", s->trace_type, s->metric, text.p,
			    decides ? ", and the verdict would be another without it" : "");
	}
	strbuf_release(&text);
	intmap_release(&decisive);
}
