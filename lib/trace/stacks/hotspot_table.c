/* Hotspots as tables for a terminal. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/table.h"
#include "base/words.h"
#include "trace/stacks/hotspots.h"

#define NOISE_DEVIATIONS 2 /* about 95% */
#define NOISE_MARK "~"
#define NOISE_LEGEND NOISE_MARK " marks a change that sampling alone could give."

static bool has_noise(const struct stack_source *source)
{
	return source->is_sampled || source->is_estimate;
}

/* Counting n samples is uncertain by about the square root of n. */
static bool change_is_noise(const struct profile *profile, const struct weight *weights)
{
	double variance = 0;

	for (int side = 0; side < SIDE_COUNT; side++) {
		double amount = profile_amount(profile, weights, (enum profile_side)side);
		if (weights[side].count)
			variance += amount * amount / (double)weights[side].count;
	}
	return has_noise(profile->source) &&
	       fabs(profile_change(profile, weights)) <= NOISE_DEVIATIONS * sqrt(variance);
}

static void amount_cell_add(struct table *table, const struct profile *profile,
			    const struct weight *weights, enum profile_side side)
{
	table_add(table, TABLE_RIGHT,
		  words_format("%.*f", profile->source->decimals,
			       profile_amount(profile, weights, side))
			  .text);
}

static void share_cells_add(struct table *table, const struct call_tree *tree,
			    const struct weight *weights)
{
	double whole = call_tree_total(tree, PROFILE_ROOT)[SIDE_MAIN].amount;

	amount_cell_add(table, tree->profile, weights, SIDE_MAIN);
	table_add(table, TABLE_RIGHT,
		  words_format("%.1f%%", whole > 0 ? 100 * weights[SIDE_MAIN].amount / whole : 0)
			  .text);
}

static void change_cell_add(struct table *table, const struct profile *profile,
			    const struct weight *weights)
{
	table_add(table, TABLE_RIGHT,
		  words_format("%s%+.*f", change_is_noise(profile, weights) ? NOISE_MARK : "",
			       profile->source->decimals, profile_change(profile, weights))
			  .text);
}

/* A caller or a callee has only an inclusive amount, and a type only an exclusive one. */
enum hotspot_columns { OF_SELF = 1, OF_TOTAL = 2, OF_BOTH = OF_SELF | OF_TOTAL };

static void headings_add(struct table *table, const struct profile *profile,
			 enum hotspot_columns columns)
{
	static const char *const plain[] = { "Exclusive", "Inclusive" };
	static const char *const compared[] = { "Change", "Base", "Now", "Inclusive change" };
	bool compares = profile_compares(profile);
	size_t count = (compares ? COUNT_OF(compared) : COUNT_OF(plain)) - (columns != OF_BOTH);

	for (size_t i = 0; i < count; i++) {
		const char *name = compares ? compared[i] : columns == OF_BOTH ? plain[i] : "Total";

		table_add(table, TABLE_RIGHT,
			  words_format("%s (%s)", name, profile->source->unit).text);
		if (!compares)
			table_add(table, TABLE_RIGHT, "Share");
	}
}

/* The second weights may be NULL, which leaves their cells empty. */
static void figure_cells_add(struct table *table, const struct call_tree *tree,
			     enum hotspot_columns columns, const struct weight *first,
			     const struct weight *second)
{
	const struct profile *profile = tree->profile;
	bool compares = profile_compares(profile);

	if (compares) {
		change_cell_add(table, profile, first);
		amount_cell_add(table, profile, first, SIDE_BASE);
		amount_cell_add(table, profile, first, SIDE_MAIN);
	} else {
		share_cells_add(table, tree, first);
	}
	if (columns != OF_BOTH)
		return;
	if (second && compares)
		change_cell_add(table, profile, second);
	else if (second)
		share_cells_add(table, tree, second);
	for (int i = compares; !second && i < 2; i++)
		table_add(table, TABLE_RIGHT, "");
}

static const struct weight *first_weights(const struct hotspot *row, enum hotspot_columns columns)
{
	return columns == OF_TOTAL ? row->cost.total : row->cost.self;
}

/* Inclusive amounts overlap, so the row for the rest has none beside its exclusive one. */
static void rest_add(struct table *table, const struct call_tree *tree,
		     enum hotspot_columns columns, const hotspot_list *rows, size_t first)
{
	struct weight rest[SIDE_COUNT] = { 0 };

	for (size_t i = first; i < rows->n; i++)
		for (int side = 0; side < SIDE_COUNT; side++)
			weight_add(&rest[side], first_weights(&rows->v[i], columns)[side]);
	figure_cells_add(table, tree, columns, rest, NULL);
	table_add(table, TABLE_LEFT, words_format("(%zu more)", rows->n - first).text);
}

static void section_add(struct strbuf *out, const struct call_tree *tree,
			const struct hotspot_options *options, enum frame_relation relation)
{
	static const char *const units[] = { "Function", "Module", "Thread", "Line", "Type" };
	static const char *const relations[] = { "Focus", "Caller", "Callee" };
	enum hotspot_columns columns = relation != RELATION_FOCUS ? OF_TOTAL
				       : options->by == BY_TYPE	  ? OF_SELF
								  : OF_BOTH;
	bool gives_reasons =
		options->by == BY_MODULE && !options->focus && !profile_compares(tree->profile);
	hotspot_list rows = hotspots_rank(tree, options, relation);
	size_t shown = hotspots_shown(&rows, options->top);
	struct table table = { 0 };

	if (!rows.n)
		return;
	headings_add(&table, tree->profile, columns);
	table_add(&table, TABLE_LEFT, options->focus ? relations[relation] : units[options->by]);
	table_end_row(&table);
	for (const struct hotspot *row = rows.v; row < rows.v + shown; row++) {
		figure_cells_add(&table, tree, columns, first_weights(row, columns),
				 row->cost.total);
		table_add(&table, TABLE_LEFT, row->name);
		if (row->process)
			table_add(&table, TABLE_LEFT, row->process->name);
		if (gives_reasons && row->module->no_symbols)
			table_add(&table, TABLE_LEFT, row->module->no_symbols);
		table_end_row(&table);
	}
	if (shown < rows.n)
		rest_add(&table, tree, columns, &rows, shown);
	strbuf_addc(out, '\n');
	table_render(&table, "", out);
	free(rows.v);
}

static void side_summary_add(struct strbuf *out, const struct call_tree *tree,
			     enum profile_side side)
{
	const struct stack_source *source = tree->profile->source;
	const struct profile_extent *recorded = &tree->profile->sides[side];
	const struct weight *whole = call_tree_total(tree, PROFILE_ROOT);

	strbuf_addf(out, "%.*f ", source->decimals, profile_amount(tree->profile, whole, side));
	if (!source->is_count)
		strbuf_addf(out, "%s of ", source->unit);
	strbuf_adds(out, stack_source_title(source, profile_amount(tree->profile, whole, side)));
	if (profile_compares(tree->profile) && recorded->traces > 1)
		strbuf_addf(out, " on average over %u traces", recorded->traces);
	if (!source->is_count || recorded->traces > 1)
		strbuf_addf(out, ", from %" PRIu64 " %s", whole[side].count, source->counted);
	strbuf_addf(out, " in %.2f s\n", recorded->seconds);
}

void hotspots_add_table(struct strbuf *out, const struct call_tree *tree,
			const struct hotspot_options *options)
{
	const struct stack_source *source = tree->profile->source;
	bool compares = profile_compares(tree->profile);

	if (compares) {
		strbuf_adds(out, "Base: ");
		side_summary_add(out, tree, SIDE_BASE);
		strbuf_adds(out, "Now:  ");
	}
	side_summary_add(out, tree, SIDE_MAIN);
	if (compares)
		strbuf_addf(out, "Change: %+.*f %s.%s\n", source->decimals,
			    profile_change(tree->profile, call_tree_total(tree, PROFILE_ROOT)),
			    source->unit, has_noise(source) ? " " NOISE_LEGEND : "");
	if (compares && options->by == BY_FUNCTION && !options->focus) {
		struct hotspot_options of_modules = *options;

		of_modules.by = BY_MODULE;
		section_add(out, tree, &of_modules, RELATION_FOCUS);
	}
	section_add(out, tree, options, RELATION_FOCUS);
	if (options->focus) {
		section_add(out, tree, options, RELATION_CALLER);
		section_add(out, tree, options, RELATION_CALLEE);
	}
}
