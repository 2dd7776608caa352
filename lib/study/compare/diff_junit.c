/* A comparison as JUnit XML. */
#include <stdlib.h>

#include "base/escape.h"
#include "study/compare/comparison.h"

/* A test case ends as a gate does, or is skipped. */
enum { SKIPPED = GATE_PASSED + 1, ENDINGS };

struct junit_suite {
	struct strbuf cases;
	size_t tests, counts[ENDINGS];
};

static void add_case(struct junit_suite *suite, const struct where *where, const char *name,
		     unsigned ending, const char *text)
{
	static const char *const elements[ENDINGS] = { "failure", "error", "system-out",
						       "skipped" };
	struct strbuf *xml = &suite->cases;

	suite->tests++;
	suite->counts[ending]++;
	strbuf_adds(xml, "    <testcase classname=\"");
	escape_xml(xml, where->scenario ? where->trace_type : "etwpipe");
	strbuf_adds(xml, where->scenario ? "." : "");
	escape_xml(xml, words_or(where->scenario, ""));
	strbuf_adds(xml, "\" name=\"");
	escape_xml(xml, name);
	strbuf_addf(xml, "\">\n      <%s%s", elements[ending],
		    ending == GATE_PASSED ? ">" : " message=\"");
	escape_xml(xml, text);
	strbuf_addf(xml, "%s\n    </testcase>\n", ending == GATE_PASSED ? "</system-out>" : "\"/>");
}

/* A total without a gate was not tested, so it is listed as skipped and never as passed. */
static void add_ungated_total(struct junit_suite *suite, const struct change *c)
{
	char *text = str_format("no --fail-on; %s: %s",
				c->unlike ? outcome_names[c->outcome] : verdict_names[c->verdict],
				change_amount(c, c->delta).text);

	add_case(suite, &(struct where){ c->trace_type, c->scenario, NULL }, c->metric, SKIPPED,
		 text);
	free(text);
}

void comparison_print_junit(const struct comparison *all, struct stage *st,
			    const struct strlist *errors)
{
	struct junit_suite suite = { 0 };
	struct strbuf xml = { 0 };

	for (size_t i = 0; i < all->gates.n; i++) {
		const struct gate *gate = &all->gates.v[i];

		add_case(&suite, &(struct where){ gate->trace_type, gate->scenario, NULL },
			 gate->spec, gate->state, gate->reason);
	}
	for (size_t i = 0; !all->gates.n && i < all->changes.n; i++)
		if (!all->changes.v[i].entity)
			add_ungated_total(&suite, &all->changes.v[i]);
	for (size_t i = 0; i < errors->n; i++) {
		char *name = str_format("data problem %zu", i + 1);
		add_case(&suite, &(struct where){ 0 }, name, GATE_UNDECIDED, errors->v[i]);
		free(name);
	}
	strbuf_addf(
		&xml,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
		"  <testsuite name=\"etw-diff\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n%s  </testsuite>\n</testsuites>\n",
		suite.tests, suite.counts[GATE_FAILED], suite.counts[GATE_UNDECIDED],
		suite.counts[SKIPPED], strbuf_str(&suite.cases));
	stage_print(st, strbuf_span(&xml));
	strbuf_release(&xml);
	strbuf_release(&suite.cases);
}
