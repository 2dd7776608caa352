/* A comparison on one screen, such as a pull request's comment. Every list and name has a limit,
 * and what is cut off is counted. */
#include <stdlib.h>

#include "base/code_name.h"
#include "study/compare/diff_text.h"
#include "study/compare/summary_choice.h"

enum { MOST_GATES = 3, MOST_TOTALS = 8, MOST_CULPRITS = 5, MOST_REASONS = 3, MOST_IN_A_LINE = 3 };
/* In terminal cells, at each end of a text that is cut. */
enum { LABEL_END = 12, NAME_END = 24, REASON_END = 110 };

struct summary {
	const struct comparison *all;
	const struct map *unverified;
	struct diff_text text;
	struct arena arena;
	struct summary_choice choice;
	bool has_types, has_scenarios; /* more than one */
};

static const char *shortened(struct summary *s, const char *name, size_t end)
{
	struct strbuf text = { 0 };

	words_add_shortened(&text, name, end, end);
	const char *kept = arena_strdup(&s->arena, strbuf_str(&text));

	strbuf_release(&text);
	return kept;
}

static const char *label(struct summary *s, const char *scenario)
{
	return shortened(s, config_scenario_label(s->text.cfg, scenario), LABEL_END);
}

/* The metric, with as much of its trace type and scenario as tells it from the others. */
static const char *subject(struct summary *s, const struct change *c)
{
	char *text = str_format(
		"%s%s%s%s%s", s->has_types ? shortened(s, c->trace_type, LABEL_END) : "",
		s->has_types ? "/" : "", shortened(s, c->metric, LABEL_END),
		s->has_scenarios ? " in " : "", s->has_scenarios ? label(s, c->scenario) : "");
	const char *kept = arena_strdup(&s->arena, text);

	free(text);
	return kept;
}

static void add_heading(struct summary *s, const char *heading)
{
	strbuf_addf(&s->text.out, s->text.markdown ? "\n**%s**\n\n" : "\n%s\n", heading);
}

/* The lead is our own text. */
static void begin_item(struct summary *s, const char *lead)
{
	strbuf_addf(&s->text.out, "%s%s", s->text.markdown ? "- " : "  ", lead);
}

static void end_list(struct summary *s, size_t count, size_t most, const char *what)
{
	if (count <= most)
		return;
	begin_item(s, "");
	strbuf_addf(&s->text.out, "%zu more %s not shown.\n", count - most, what);
}

static size_t count_gates(const struct comparison *all, enum gate_state state)
{
	size_t count = 0;

	for (size_t i = 0; i < all->gates.n; i++)
		count += all->gates.v[i].state == state;
	return count;
}

static size_t count_judged(const struct summary *s)
{
	size_t count = 0;

	for (size_t i = 0; i < s->choice.totals.n; i++)
		count += s->choice.totals.v[i].change->outcome <= OUTCOME_INCONCLUSIVE;
	return count;
}

static void add_worse_count(struct strbuf *out, const struct summary_choice *choice)
{
	size_t mains = choice->worse_resources, others = choice->worse_others;

	if (!mains || mains == choice->worse_totals)
		strbuf_addf(out, "%zu %s worse", choice->worse_totals,
			    words_plural(choice->worse_totals, "total is", "totals are"));
	else
		strbuf_addf(out, "%zu main %s worse", mains,
			    words_plural(mains, "metric is", "metrics are"));
	if (mains && others)
		strbuf_addf(out, ", and so %s %zu other %s", words_plural(others, "is", "are"),
			    others, words_plural(others, "total", "totals"));
}

static void add_title(struct summary *s, size_t errors)
{
	struct strbuf *out = &s->text.out;
	size_t gates = s->all->gates.n;
	size_t failed = count_gates(s->all, GATE_FAILED);
	size_t undecided = count_gates(s->all, GATE_UNDECIDED);
	const char *outcome = failed ? "failed" : undecided ? "could not judge" : "passed";

	strbuf_adds(out, s->text.markdown ? "### " : "");
	if (gates == 1)
		strbuf_addf(out, "The gate %s", outcome);
	else if (gates)
		strbuf_addf(out, "%zu of %zu gates %s",
			    failed	? failed
			    : undecided ? undecided
					: gates,
			    gates, outcome);
	else if (s->choice.worse_totals)
		add_worse_count(out, &s->choice);
	else if (count_judged(s))
		strbuf_adds(out, "No total is clearly worse");
	else
		strbuf_adds(out,
			    s->all->changes.n ? "No total could be judged" : "Nothing to compare");
	strbuf_adds(out, errors ? ", but the data has errors\n" : "\n");
}

static void add_gate_name(struct summary *s, const struct gate *gate)
{
	diff_text_add(&s->text, "%s", shortened(s, gate->spec, NAME_END));
	if (gate->scenario)
		diff_text_add(&s->text, " in %s/%s", shortened(s, gate->trace_type, LABEL_END),
			      label(s, gate->scenario));
}

static void add_gates(struct summary *s)
{
	const struct comparison *all = s->all;
	size_t shown = 0, cut[GATE_PASSED + 1] = { 0 };

	strbuf_adds(&s->text.out, all->gates.n ? "\n" : "");
	for (enum gate_state state = GATE_FAILED; state <= GATE_PASSED; state++) {
		for (const struct gate *g = all->gates.v; g < all->gates.v + all->gates.n; g++) {
			if (g->state != state)
				continue;
			if (shown++ >= MOST_GATES) {
				cut[state]++;
				continue;
			}
			diff_text_gate_state(&s->text, state);
			add_gate_name(s, g);
			diff_text_add(&s->text, ": %s", shortened(s, g->reason, REASON_END));
			strbuf_addc(&s->text.out, '\n');
		}
	}
	if (shown > MOST_GATES)
		strbuf_addf(
			&s->text.out,
			"%sOf the other gates, %zu failed, %zu could not judge and %zu passed.\n",
			s->text.markdown ? "- " : "", cut[GATE_FAILED], cut[GATE_UNDECIDED],
			cut[GATE_PASSED]);
}

/* Each trace type can have a baseline of its own. */
static const char *baseline_label(struct summary *s)
{
	for (size_t i = 0; i < s->choice.totals.n; i++)
		if (s->choice.totals.v[i].change->baseline !=
		    s->choice.totals.v[0].change->baseline)
			return "baseline";
	return label(s, s->choice.totals.v[0].change->baseline);
}

static void add_rest(struct summary *s, const struct change *const *rest, size_t n)
{
	size_t outcomes[OUTCOME_COUNT] = { 0 }, worse = 0;
	const char *separator = ":";

	for (size_t i = 0; i < n; i++)
		outcomes[rest[i]->outcome]++;
	strbuf_addf(&s->text.out, "\n%zu more %s", n, words_plural(n, "total", "totals"));
	for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
		if (!outcomes[outcome])
			continue;
		strbuf_addf(&s->text.out, "%s %zu %s", separator, outcomes[outcome],
			    outcome_names[outcome]);
		separator = ",";
	}
	for (size_t i = 0; i < n; i++)
		if (change_is_worse(rest[i]) && worse++ < MOST_IN_A_LINE)
			diff_text_add(&s->text, "%s%s (%s)", worse == 1 ? ". Worse: " : ", ",
				      subject(s, rest[i]),
				      change_amount(rest[i], rest[i]->delta).text);
	strbuf_adds(&s->text.out, worse > MOST_IN_A_LINE ? " and others.\n" : ".\n");
}

static char *row_name(struct summary *s, const struct change *c)
{
	char *key = str_format("%s/%s", c->trace_type, c->metric);
	struct strbuf name = { 0 };

	strbuf_adds(&name, subject(s, c));
	if (c->unit)
		strbuf_addf(&name, " (%s)", shortened(s, c->unit, LABEL_END));
	if (map_find(s->unverified, span_of(key)) != MAP_NONE)
		strbuf_adds(&name, " (unverified)");
	free(key);
	return strbuf_detach(&name);
}

static void add_totals(struct summary *s)
{
	VEC(const struct change *) rest = { 0 };

	if (!s->choice.totals.n)
		return;
	strbuf_addc(&s->text.out, '\n');
	diff_text_table_head(&s->text, baseline_label(s),
			     s->has_scenarios ? "scenario"
					      : label(s, s->choice.totals.v[0].change->scenario));
	for (size_t i = 0; i < s->choice.totals.n; i++) {
		const struct change *c = s->choice.totals.v[i].change;

		if (!s->choice.totals.v[i].has_row) {
			*VEC_PUSH(rest) = c;
			continue;
		}
		char *name = row_name(s, c);

		diff_text_table_row(&s->text, name, c, change_is_worse(c));
		free(name);
	}
	diff_text_table_end(&s->text);
	if (rest.n)
		add_rest(s, rest.v, rest.n);
	free(rest.v);
}

static void add_amount(struct summary *s, const char *name, const struct change *c)
{
	diff_text_add(&s->text, "%s %s%s%s (%s)", shortened(s, name, NAME_END),
		      words_signed(c->delta, WORDS_HYPHEN).text, c->unit ? " " : "",
		      shortened(s, words_or(c->unit, ""), LABEL_END),
		      c->presence == PRESENCE_NEW ? "new" : change_percent(c, WORDS_HYPHEN).text);
}

static void add_culprit(struct summary *s, const struct culprit *culprit)
{
	const struct change *c = culprit->entity;

	begin_item(s, "In ");
	diff_text_add(&s->text, "%s: ", subject(s, c));
	add_amount(s, c->entity, c);
	if (culprit->total)
		diff_text_add(&s->text, ", of %s in all",
			      words_signed(culprit->total->delta, WORDS_HYPHEN).text);
	if (culprit->code) {
		struct code_name code = code_name_of(culprit->code->entity);

		strbuf_adds(&s->text.out, code.function.len ? "; its function " : "; its module ");
		add_amount(s, code.module.p, culprit->code);
	}
	strbuf_addc(&s->text.out, '\n');
}

static void add_culprits(struct summary *s)
{
	size_t count = s->choice.culprits.n;

	if (count)
		add_heading(s, "Culprits");
	for (size_t i = 0; i < count && i < MOST_CULPRITS; i++)
		add_culprit(s, &s->choice.culprits.v[i]);
	end_list(s, count, MOST_CULPRITS, count == MOST_CULPRITS + 1 ? "is" : "are");
}

struct remark {
	const struct change *first;
	size_t count;
};

/* Metrics by the sentence that is said of them. */
struct remarks {
	struct map sentences;
	VEC(struct remark) all;
};

static void note(struct remarks *remarks, const struct change *c, const char *sentence)
{
	if (!sentence)
		return;
	size_t number = map_add(&remarks->sentences, span_of(sentence));

	if (number == remarks->all.n)
		VEC_PUSH(remarks->all)->first = c;
	remarks->all.v[number].count++;
}

static void add_doubts(struct summary *s, const struct strlist *errors, size_t bad_records)
{
	struct remarks remarks = { 0 };

	for (size_t i = 0; i < s->choice.totals.n; i++)
		note(&remarks, s->choice.totals.v[i].change,
		     s->choice.totals.v[i].change->obstacle);
	for (size_t start = 0, end; start < s->all->changes.n; start = end) {
		const struct change *c = &s->all->changes.v[start];

		/* Without a total, the first entity that was not measured alike speaks for its
		 * metric. */
		end = comparison_group_end(s->all, start);
		while (c->entity && !c->unlike && c + 1 < s->all->changes.v + end)
			c++;
		note(&remarks, c, c->entity && c->unlike ? c->obstacle : NULL);
	}
	for (size_t i = 0; i < s->all->missed.n; i++)
		note(&remarks, &s->all->missed.v[i], s->all->missed.v[i].obstacle);
	for (size_t i = 0; i < s->choice.totals.n; i++) {
		note(&remarks, s->choice.totals.v[i].change,
		     s->choice.totals.v[i].change->rigs_disagree);
		note(&remarks, s->choice.totals.v[i].change,
		     s->choice.totals.v[i].change->rigs_left_out);
	}
	if (remarks.all.n || errors->n || bad_records)
		add_heading(s, "Not judged, or in doubt");
	if (errors->n || bad_records) {
		begin_item(s, "Errors in the data: ");
		diff_text_add(&s->text, "%zu, such as: %s", errors->n + bad_records,
			      errors->n ? shortened(s, errors->v[0], REASON_END)
					: "a record that could not be read");
		strbuf_addc(&s->text.out, '\n');
	}
	for (size_t i = 0; i < remarks.all.n && i < MOST_REASONS; i++) {
		begin_item(s, "For ");
		diff_text_add(&s->text, "%s", subject(s, remarks.all.v[i].first));
		if (remarks.all.v[i].count > 1)
			strbuf_addf(&s->text.out, " and %zu more", remarks.all.v[i].count - 1);
		diff_text_add(&s->text, ": %s",
			      shortened(s, remarks.sentences.keys[i].p, REASON_END));
		strbuf_addc(&s->text.out, '\n');
	}
	end_list(s, remarks.all.n, MOST_REASONS,
		 remarks.all.n == MOST_REASONS + 1 ? "reason is" : "reasons are");
	map_release(&remarks.sentences);
	free(remarks.all.v);
}

void comparison_print_summary(const struct comparison *all, struct stage *st,
			      const struct strlist *errors, const struct map *unverified,
			      bool markdown)
{
	struct summary s = { all, unverified, .text = { stage_config(st), .markdown = markdown } };

	for (size_t i = 0; i < all->pairs.n; i++) {
		s.has_types |= all->pairs.v[i].trace_type != all->pairs.v[0].trace_type;
		s.has_scenarios |= all->pairs.v[i].scenario != all->pairs.v[0].scenario;
	}
	s.choice = summary_choose(all, s.text.cfg, MOST_TOTALS);
	add_title(&s, errors->n + st->bad_records);
	add_gates(&s);
	if (!all->changes.n)
		strbuf_adds(&s.text.out, "\nNo metric has stats in two scenarios.\n");
	add_totals(&s);
	add_culprits(&s);
	add_doubts(&s, errors, st->bad_records);
	diff_text_print(&s.text, st);
	summary_choice_release(&s.choice);
	arena_release(&s.arena);
}
