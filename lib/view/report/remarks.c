/* The sentences that follow the headline, and name what it only counts. */
#include "view/report/answer.h"
#include "view/report/highlights.h"

#define TOTALS_NAMED 6

/* Says once what all the totals have in common, and with each what tells it from the others. */
static char *sentence_of_totals(const char *subject, const struct highlights *totals)
{
	const struct result *first = totals->v[0];
	const struct findings *findings = first->topic->findings;
	bool types_differ = totals->more && findings->types.n > 1;
	bool scenarios_differ = totals->more && findings->scenarios.n > 2;
	size_t named = totals->n < TOTALS_NAMED ? totals->n : TOTALS_NAMED;
	size_t more = totals->more + totals->n - named;
	struct strbuf sentence = { 0 };

	for (size_t i = 1; i < totals->n; i++) {
		types_differ |= totals->v[i]->topic->type != first->topic->type;
		scenarios_differ |= !str_equal(totals->v[i]->scenario, first->scenario);
	}
	strbuf_addf(&sentence, "%s that got %s", subject,
		    outcome_names[first->total_change->outcome]);
	if (findings->types.n > 1 && !types_differ)
		strbuf_addf(&sentence, " in %s", first->topic->type->name);
	if (findings->scenarios.n > 2 && !scenarios_differ)
		strbuf_addf(&sentence, " with %s", first->label);
	for (size_t i = 0; i < named; i++) {
		const struct result *next = totals->v[i];

		strbuf_addf(&sentence, "%s %s%s %s", i ? ";" : ":", next->topic->total_title,
			    topic_doubt(next->topic),
			    change_percent(next->total_change, WORDS_HYPHEN).text);
		if (types_differ && next->topic->rules->main_for != RESOURCE_STARTUP)
			strbuf_addf(&sentence, " in %s", next->topic->type->name);
		if (scenarios_differ)
			strbuf_addf(&sentence, " with %s", next->label);
	}
	if (more)
		strbuf_addf(&sentence, "; and %s more", words_figure((double)more).text);
	strbuf_addc(&sentence, '.');
	return strbuf_detach(&sentence);
}

char *answer_worse_mains_sentence(const struct findings *findings)
{
	struct highlights all = highlights_by_resource(findings, HIGHLIGHTS_MOST), worse = { 0 };

	for (size_t i = 0; i < all.n; i++)
		if (change_is_worse(all.v[i]->total_change))
			worse.v[worse.n++] = all.v[i];
	return worse.n ? sentence_of_totals(words_plural(worse.n, "The one", "Those"), &worse)
		       : NULL;
}

char *answer_others_sentence(const struct findings *findings)
{
	struct highlights others = highlights_others(findings, HIGHLIGHTS_MOST);

	return others.n ? sentence_of_totals(
				  words_plural(others.n, "Another total", "Other totals"), &others)
			: NULL;
}

char *answer_setback_sentence(const struct findings *findings)
{
	const struct result *where = findings->setback_result;
	const struct change *setback = findings->setback;

	if (!setback)
		return NULL;
	return str_format("The totals hide that %s got worse: %s%s %s%s (%s, %s).", setback->entity,
			  where->topic->title, topic_doubt(where->topic),
			  words_signed(setback->delta, WORDS_HYPHEN).text, where->topic->delta_unit,
			  where->topic->type->name, where->label);
}

char *answer_code_sentence(const struct findings *findings)
{
	struct code_trail trail = findings->trail;
	const struct change *code = trail.function ? trail.function : trail.module;

	if (!code)
		return NULL;
	return str_format("The %s that slowed down most is %s, by %s%s or %s (%s, %s).",
			  trail.function ? "function" : "module", code->entity,
			  words_signed(code->delta, WORDS_HYPHEN).text,
			  trail.result->topic->delta_unit, change_percent(code, WORDS_HYPHEN).text,
			  trail.result->topic->type->name, trail.result->label);
}
