/* A comparison for programs: as records, and as JUnit XML. */
#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "stream/record/write.h"
#include "study/compare/change.h"

static void format_change(struct strbuf *line, const struct change *c, double threshold_pct)
{
	record_begin(line, "change");
	record_put_str(line, "trace_type", c->trace_type);
	record_put_str(line, "metric", c->metric);
	record_put_str(line, "entity", c->entity);
	record_put_str(line, "scenario", c->scenario);
	record_put_str(line, "baseline", c->baseline);
	record_put_str(line, "unit", c->unit);
	record_put_str(line, "better", better_names[c->better]);
	record_put_num(line, "mean", c->now.mean);
	record_put_num(line, "baseline_mean", c->base.mean);
	record_put_int(line, "n", (int64_t)c->now.n);
	record_put_int(line, "baseline_n", (int64_t)c->base.n);
	record_put_num(line, "delta", c->delta);
	record_put_num(line, "delta_pct", c->delta_pct);
	record_put_num(line, "ci_low", c->ci_low);
	record_put_num(line, "ci_high", c->ci_high);
	record_put_num(line, "p", c->p);
	record_put_num(line, "q", c->q);
	record_put_str(line, "verdict", verdict_name(c->verdict));
	record_put_num(line, "runs_needed", c->runs_needed ? (double)c->runs_needed : NAN);
	record_put_str(line, "presence", c->presence);
	record_put_num(line, "threshold_pct", threshold_pct);
	record_put_str(line, "reason", c->obstacle);
	if (c->unequal_lengths)
		record_put_bool(line, "unequal_lengths", true);
	if (c->combined)
		record_put_bool(line, "combined", true);
	record_end(line);
}

static void format_gate(struct strbuf *line, const struct gate *gate)
{
	record_begin(line, "gate");
	record_put_str(line, "spec", gate->spec);
	record_put_str(line, "trace_type", gate->trace_type);
	record_put_str(line, "scenario", gate->scenario);
	record_put_str(line, "metric", gate->metric);
	record_put_str(line, "entity", gate->entity);
	record_put_bool(line, "passed", gate->passed);
	record_put_bool(line, "judged", gate->judged);
	record_put_str(line, "reason", gate->reason);
	record_end(line);
}

void comparison_write_records(const struct comparison *all, struct stage *st,
			      const struct diff_options *options)
{
	struct strbuf line = { 0 };

	for (size_t i = 0; i < all->changes.n; i++) {
		format_change(&line, &all->changes.v[i], options->threshold_pct);
		stage_write(st, strbuf_span(&line));
	}
	for (size_t i = 0; i < all->gates.n; i++) {
		format_gate(&line, &all->gates.v[i]);
		stage_write(st, strbuf_span(&line));
	}
	strbuf_release(&line);
}

enum outcome { OUTCOME_PASSED, OUTCOME_FAILED, OUTCOME_ERROR, OUTCOME_SKIPPED, OUTCOMES };

struct suite {
	struct strbuf cases;
	size_t tests, counts[OUTCOMES];
};

static void add_case(struct suite *suite, const struct where *where, const char *name,
		     enum outcome outcome, const char *text)
{
	static const char *const elements[OUTCOMES] = { "system-out", "failure", "error",
							"skipped" };
	struct strbuf *xml = &suite->cases;

	suite->tests++;
	suite->counts[outcome]++;
	strbuf_adds(xml, "    <testcase classname=\"");
	escape_xml(xml, where->scenario ? where->trace_type : "etwpipe");
	strbuf_adds(xml, where->scenario ? "." : "");
	escape_xml(xml, where->scenario ? where->scenario : "");
	strbuf_adds(xml, "\" name=\"");
	escape_xml(xml, name);
	strbuf_addf(xml, "\">\n      <%s%s", elements[outcome],
		    outcome == OUTCOME_PASSED ? ">" : " message=\"");
	escape_xml(xml, text);
	strbuf_addf(xml, "%s\n    </testcase>\n",
		    outcome == OUTCOME_PASSED ? "</system-out>" : "\"/>");
}

/* A total without a gate was not tested, so it is listed as skipped and never as passed. */
static void add_ungated_total(struct suite *suite, const struct change *c)
{
	struct strbuf text = { 0 };

	strbuf_addf(&text, "no --fail-on; %s: ", verdict_name(c->verdict));
	change_add_amount(&text, c, c->delta);
	add_case(suite, &(struct where){ c->trace_type, c->scenario, NULL }, c->metric,
		 OUTCOME_SKIPPED, text.p);
	strbuf_release(&text);
}

void comparison_print_junit(const struct comparison *all, struct stage *st,
			    const struct strlist *errors)
{
	struct suite suite = { 0 };
	struct strbuf xml = { 0 };

	for (size_t i = 0; i < all->gates.n; i++) {
		const struct gate *gate = &all->gates.v[i];
		enum outcome outcome = gate->passed   ? OUTCOME_PASSED
				       : gate->judged ? OUTCOME_FAILED
						      : OUTCOME_ERROR;
		add_case(&suite, &(struct where){ gate->trace_type, gate->scenario, NULL },
			 gate->spec, outcome, gate->reason);
	}
	for (size_t i = 0; !all->gates.n && i < all->changes.n; i++)
		if (!all->changes.v[i].entity)
			add_ungated_total(&suite, &all->changes.v[i]);
	for (size_t i = 0; i < errors->n; i++) {
		char *name = str_format("data problem %zu", i + 1);
		add_case(&suite, &(struct where){ 0 }, name, OUTCOME_ERROR, errors->v[i]);
		free(name);
	}
	strbuf_addf(
		&xml,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
		"  <testsuite name=\"etw-diff\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n%s  </testsuite>\n</testsuites>\n",
		suite.tests, suite.counts[OUTCOME_FAILED], suite.counts[OUTCOME_ERROR],
		suite.counts[OUTCOME_SKIPPED], strbuf_str(&suite.cases));
	stage_print(st, strbuf_span(&xml));
	strbuf_release(&xml);
	strbuf_release(&suite.cases);
}
