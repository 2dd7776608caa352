/* Each gate with its reason, the failed ones first. */
#include "view/report/section.h"

static void add_section(struct strbuf *out, const struct findings *findings)
{
	static const char *const words[] = { "failed", "could not judge", "passed" };

	for (size_t i = 0; i < findings->gates.n; i++) {
		const struct gate *gate = &findings->gates.v[i];

		html_add(
			out,
			"<p class=\"gate\"><span class=\"verdict %s\">%s</span> <b><code>%s</code></b> "
			"%s%s<bdi>%s</bdi> <span class=\"quiet\">%s</span></p>\n",
			gate->state == GATE_PASSED ? "better" : "worse", words[gate->state],
			gate->spec, gate->trace_type,
			*gate->trace_type && *gate->scenario ? ", " : "",
			findings_label(findings, gate->scenario), gate->reason);
	}
}

const struct section gates_section = { "gates", "Gates", add_section };
