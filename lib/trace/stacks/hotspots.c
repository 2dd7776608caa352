#include "trace/stacks/hotspots.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "base/search.h"
#include "base/table.h"
#include "base/words.h"
#include "stream/record/write.h"

#define NOISE_DEVIATIONS 2 /* about 95% */
#define NOISE_MARK "~"
#define NOISE_LEGEND NOISE_MARK " marks a change that sampling alone could give."

struct hotspot {
	const char *name;
	const struct profile_module *module;	      /* NULL for a thread */
	const struct profile_frame *process, *thread; /* or NULL */
	struct frame_cost cost;
	double first_key, second_key;
};

typedef VEC(struct hotspot) hotspot_list;

static uint64_t count_of(const struct weight *weights)
{
	return weights[SIDE_MAIN].count + weights[SIDE_BASE].count;
}

static double change_of(const struct profile *profile, const struct weight *weights)
{
	return profile_amount(profile, weights, SIDE_MAIN) -
	       profile_amount(profile, weights, SIDE_BASE);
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
	return profile->source->is_sampled &&
	       fabs(change_of(profile, weights)) <= NOISE_DEVIATIONS * sqrt(variance);
}

static int row_compare(const void *left, const void *right)
{
	const struct hotspot *a = left, *b = right;

	if (a->first_key != b->first_key)
		return ORDER_OF(b->first_key, a->first_key);
	if (a->second_key != b->second_key)
		return ORDER_OF(b->second_key, a->second_key);
	if (a->process != b->process)
		return strcmp(a->process->name, b->process->name);
	return strcmp(a->name, b->name);
}

static void code_rows_add(hotspot_list *rows, const struct call_tree *tree, bool of_frames)
{
	const struct profile *profile = tree->profile;
	struct frame_cost *costs =
		call_tree_costs(tree, of_frames ? COST_OF_FRAMES : COST_OF_MODULES);

	for (size_t i = 0; i < (of_frames ? profile->frames.n : profile->modules.n); i++) {
		if (!count_of(costs[i].total))
			continue;

		struct hotspot *row = VEC_PUSH(*rows);
		row->module = &profile->modules.v[of_frames ? profile->frames.v[i].module : i];
		row->name = of_frames ? profile->frames.v[i].name : row->module->name;
		row->cost = costs[i];
	}
	free(costs);
}

/* All of a thread's time is its own. */
static void thread_rows_add(hotspot_list *rows, const struct call_tree *tree)
{
	for (uint32_t node = 0; node < tree->profile->nodes.n; node++) {
		if (call_tree_frame(tree, node)->kind != FRAME_THREAD)
			continue;

		struct hotspot *row = VEC_PUSH(*rows);
		row->thread = call_tree_frame(tree, node);
		row->process = call_tree_frame(tree, tree->profile->nodes.v[node].parent);
		row->name = row->thread->name;
		for (int side = 0; side < SIDE_COUNT; side++)
			row->cost.self[side] = row->cost.total[side] =
				tree->nodes[node].total[side];
	}
}

/* Outside a comparison the base is zero, so the size of the change is the amount itself. */
static hotspot_list rows_make(const struct call_tree *tree, enum hotspot_unit by, bool by_inclusive)
{
	hotspot_list rows = { 0 };

	if (by == BY_THREAD)
		thread_rows_add(&rows, tree);
	else
		code_rows_add(&rows, tree, by == BY_FUNCTION);
	for (size_t i = 0; i < rows.n; i++) {
		struct hotspot *row = &rows.v[i];
		double self = num_rounded(fabs(change_of(tree->profile, row->cost.self)));
		double total = num_rounded(fabs(change_of(tree->profile, row->cost.total)));

		row->first_key = by_inclusive ? total : self;
		row->second_key = by_inclusive ? self : total;
	}
	VEC_SORT(rows, row_compare);
	return rows;
}

static size_t rows_shown(const hotspot_list *rows, size_t top)
{
	return top && top < rows->n ? top : rows->n;
}

/* Tables */

static void headings_add(struct table *table, const struct profile *profile, const char *last)
{
	static const char *const plain[] = { "Exclusive", "Inclusive", NULL };
	static const char *const compared[] = { "Change", "Base", "Now", "Inclusive change", NULL };
	bool compares = profile_compares(profile);

	for (const char *const *name = compares ? compared : plain; *name; name++) {
		table_add(table, TABLE_RIGHT,
			  words_format("%s (%s)", *name, profile->source->unit).text);
		if (!compares)
			table_add(table, TABLE_RIGHT, "Share");
	}
	table_add(table, TABLE_LEFT, last);
	table_end_row(table);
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
	double whole = tree->nodes[PROFILE_ROOT].total[SIDE_MAIN].amount;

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
			       profile->source->decimals, change_of(profile, weights))
			  .text);
}

/* Inclusive amounts overlap, so the row for the rest has none. */
static void figure_cells_add(struct table *table, const struct call_tree *tree,
			     const struct frame_cost *cost, bool is_rest)
{
	const struct profile *profile = tree->profile;

	if (!profile_compares(profile)) {
		share_cells_add(table, tree, cost->self);
		if (!is_rest)
			share_cells_add(table, tree, cost->total);
		for (int i = 0; is_rest && i < 2; i++)
			table_add(table, TABLE_RIGHT, "");
		return;
	}
	change_cell_add(table, profile, cost->self);
	amount_cell_add(table, profile, cost->self, SIDE_BASE);
	amount_cell_add(table, profile, cost->self, SIDE_MAIN);
	if (is_rest)
		table_add(table, TABLE_RIGHT, "");
	else
		change_cell_add(table, profile, cost->total);
}

static void rest_add(struct table *table, const struct call_tree *tree, const hotspot_list *rows,
		     size_t first)
{
	struct frame_cost rest = { 0 };

	for (size_t i = first; i < rows->n; i++)
		for (int side = 0; side < SIDE_COUNT; side++)
			weight_add(&rest.self[side], rows->v[i].cost.self[side]);
	figure_cells_add(table, tree, &rest, true);
	table_add(table, TABLE_LEFT, words_format("(%zu more)", rows->n - first).text);
}

static void section_add(struct strbuf *out, const struct call_tree *tree, enum hotspot_unit by,
			const struct hotspot_options *options)
{
	static const char *const headings[] = { "Function", "Module", "Thread" };
	bool compares = profile_compares(tree->profile);
	hotspot_list rows = rows_make(tree, by, options->by_inclusive);
	size_t shown = rows_shown(&rows, options->top);
	struct table table = { 0 };

	headings_add(&table, tree->profile, headings[by]);
	for (size_t i = 0; i < shown; i++) {
		figure_cells_add(&table, tree, &rows.v[i].cost, false);
		table_add(&table, TABLE_LEFT, rows.v[i].name);
		if (by == BY_THREAD)
			table_add(&table, TABLE_LEFT, rows.v[i].process->name);
		if (by == BY_MODULE && !compares && rows.v[i].module->no_symbols)
			table_add(&table, TABLE_LEFT, rows.v[i].module->no_symbols);
		table_end_row(&table);
	}
	if (shown < rows.n)
		rest_add(&table, tree, &rows, shown);
	strbuf_addc(out, '\n');
	table_render(&table, "", out);
	free(rows.v);
}

static void side_summary_add(struct strbuf *out, const struct call_tree *tree,
			     enum profile_side side)
{
	const struct stack_source *source = tree->profile->source;
	const struct profile_extent *recorded = &tree->profile->sides[side];
	const struct weight *whole = tree->nodes[PROFILE_ROOT].total;

	strbuf_addf(out, "%.*f %s of %s", source->decimals,
		    profile_amount(tree->profile, whole, side), source->unit, source->title);
	if (profile_compares(tree->profile) && recorded->traces > 1)
		strbuf_addf(out, " on average over %u traces", recorded->traces);
	strbuf_addf(out, ", from %" PRIu64 " %s in %.2f s\n", whole[side].count, source->counted,
		    recorded->seconds);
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
			    change_of(tree->profile, tree->nodes[PROFILE_ROOT].total), source->unit,
			    source->is_sampled ? " " NOISE_LEGEND : "");
	if (compares && options->by == BY_FUNCTION)
		section_add(out, tree, BY_MODULE, options);
	section_add(out, tree, options->by, options);
}

/* Records */

static void amounts_put(struct strbuf *line, const struct profile *profile,
			const struct frame_cost *cost, enum profile_side side)
{
	const char *prefix = side == SIDE_BASE ? "base_" : "", *unit = profile->source->unit;

	record_put_num(line, words_format("%sexclusive_%s", prefix, unit).text,
		       profile_amount(profile, cost->self, side));
	record_put_num(line, words_format("%sinclusive_%s", prefix, unit).text,
		       profile_amount(profile, cost->total, side));
}

static char *record_of(const struct profile *profile, const struct hotspot *row, bool is_module)
{
	struct strbuf line = { 0 };

	record_begin(&line, "hotspot");
	record_put_str(&line, "name", row->name);
	record_put_str(&line, "module", row->module ? row->module->name : NULL);
	if (row->thread) {
		record_put_str(&line, "process", row->process->name);
		record_put_int(&line, "tid", row->thread->tid);
	}
	record_put_int(&line, profile->source->counted, (int64_t)row->cost.self[SIDE_MAIN].count);
	amounts_put(&line, profile, &row->cost, SIDE_MAIN);
	if (profile_compares(profile))
		amounts_put(&line, profile, &row->cost, SIDE_BASE);
	if (is_module && row->module && row->module->no_symbols)
		record_put_str(&line, "no_symbols", row->module->no_symbols);
	record_end(&line);
	return strbuf_detach(&line);
}

void hotspots_list_records(struct strlist *lines, const struct call_tree *tree,
			   const struct hotspot_options *options)
{
	hotspot_list rows = rows_make(tree, options->by, options->by_inclusive);

	for (size_t i = 0; i < rows_shown(&rows, options->top); i++)
		strlist_take(lines, record_of(tree->profile, &rows.v[i], options->by == BY_MODULE));
	free(rows.v);
}

/* What missing symbols cost */

void hotspots_list_unnamed(struct strlist *lines, const struct profile *profile, size_t max_modules)
{
	/* By module. The first key is the count of its own frames that have no function. */
	struct hotspot *rows = mem_alloc(profile->modules.n, sizeof *rows);
	double all = 0, unnamed = 0;
	size_t modules = 0;

	for (size_t i = 0; i < profile->modules.n; i++)
		rows[i] = (struct hotspot){ profile->modules.v[i].name,
					    .module = &profile->modules.v[i] };
	for (size_t i = 0; i < profile->nodes.n; i++) {
		const struct profile_frame *frame = &profile->frames.v[profile->nodes.v[i].frame];
		double count = (double)count_of(profile->nodes.v[i].self);

		all += count;
		if (frame->kind == FRAME_ADDRESS)
			rows[frame->module].first_key += count;
	}
	mem_sort(rows, profile->modules.n, sizeof *rows, row_compare);
	while (modules < profile->modules.n && rows[modules].first_key > 0)
		unnamed += rows[modules++].first_key;
	if (modules)
		strlist_take(lines,
			     str_format("%.0f of %.0f %s (%.1f%%) are in code without symbols",
					unnamed, all, profile->source->counted,
					100 * unnamed / all));
	for (size_t i = 0; i < modules && i < max_modules; i++)
		strlist_take(lines, str_format("%7.0f in %s: %s", rows[i].first_key, rows[i].name,
					       words_or(rows[i].module->no_symbols,
							"not in its PDB file")));
	if (max_modules && modules > max_modules)
		strlist_take(lines, str_format("and in %zu more modules: "
					       "see --format table --by module --top 0",
					       modules - max_modules));
	free(rows);
}
