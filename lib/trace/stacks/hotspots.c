#include "trace/stacks/hotspots.h"

#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "base/search.h"
#include "base/words.h"
#include "stream/record/write.h"

static uint64_t count_of(const struct weight *weights)
{
	return weights[SIDE_MAIN].count + weights[SIDE_BASE].count;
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

static void module_rows_add(hotspot_list *rows, const struct call_tree *tree)
{
	struct frame_cost *costs = call_tree_costs(tree, COST_OF_MODULES);

	for (size_t i = 0; i < tree->profile->modules.n; i++) {
		const struct profile_module *module = &tree->profile->modules.v[i];

		if (count_of(costs[i].total))
			*VEC_PUSH(*rows) =
				(struct hotspot){ module->name, module, .cost = costs[i] };
	}
	free(costs);
}

static void frame_rows_add(hotspot_list *rows, const struct call_tree *tree,
			   const struct hotspot_options *options, enum frame_relation relation)
{
	const struct profile *profile = tree->profile;
	struct frame_cost *costs = relation == RELATION_FOCUS
					   ? call_tree_costs(tree, COST_OF_FRAMES)
					   : call_tree_neighbours(tree, options->focus, relation);

	for (size_t i = 0; i < profile->frames.n; i++) {
		const struct profile_frame *frame = &profile->frames.v[i];
		bool is_listed = options->focus
					 ? relation != RELATION_FOCUS || options->focus[i]
					 : (frame->kind == FRAME_TYPE) == (options->by == BY_TYPE);

		if (is_listed && count_of(costs[i].total))
			*VEC_PUSH(*rows) = (struct hotspot){
				frame->name,
				frame_is_code(frame) ? &profile->modules.v[frame->module] : NULL,
				frame, .cost = costs[i]
			};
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
		row->frame = call_tree_frame(tree, node);
		row->process = call_tree_frame(tree, tree->profile->nodes.v[node].parent);
		row->name = row->frame->name;
		for (int side = 0; side < SIDE_COUNT; side++)
			row->cost.self[side] = row->cost.total[side] =
				call_tree_total(tree, node)[side];
	}
}

/* Outside a comparison the base is zero, so the size of the change is the amount itself. */
hotspot_list hotspots_rank(const struct call_tree *tree, const struct hotspot_options *options,
			   enum frame_relation relation)
{
	bool by_inclusive = options->by_inclusive;
	hotspot_list rows = { 0 };

	if (options->by == BY_THREAD)
		thread_rows_add(&rows, tree);
	else if (options->by == BY_MODULE && !options->focus)
		module_rows_add(&rows, tree);
	else
		frame_rows_add(&rows, tree, options, relation);
	for (size_t i = 0; i < rows.n; i++) {
		struct hotspot *row = &rows.v[i];
		double self = num_rounded(fabs(profile_change(tree->profile, row->cost.self)));
		double total = num_rounded(fabs(profile_change(tree->profile, row->cost.total)));

		row->first_key = by_inclusive ? total : self;
		row->second_key = by_inclusive ? self : total;
	}
	VEC_SORT(rows, row_compare);
	return rows;
}

/* Records */

static void amounts_put(struct strbuf *line, const struct profile *profile,
			const struct frame_cost *cost, enum profile_side side, bool has_self)
{
	const char *prefix = side == SIDE_BASE ? "base_" : "", *unit = profile->source->unit;

	if (has_self)
		record_put_num(line, words_format("%sexclusive_%s", prefix, unit).text,
			       profile_amount(profile, cost->self, side));
	record_put_num(line, words_format("%sinclusive_%s", prefix, unit).text,
		       profile_amount(profile, cost->total, side));
}

/* A caller or a callee has only the amount that passes between it and the focus. */
static char *record_of(const struct profile *profile, const struct hotspot *row,
		       const struct hotspot_options *options, enum frame_relation relation)
{
	static const char *const relations[] = { "focus", "caller", "callee" };
	bool has_self = relation == RELATION_FOCUS;
	struct strbuf line = { 0 };

	record_begin(&line, "hotspot");
	record_put_str(&line, "name", row->name);
	record_put_str(&line, "module", row->module ? row->module->name : NULL);
	if (options->focus)
		record_put_str(&line, "relation", relations[relation]);
	if (row->process) {
		record_put_str(&line, "process", row->process->name);
		record_put_int(&line, "tid", row->frame->tid);
	}
	if (row->frame && row->frame->line) {
		record_put_str(&line, "file", row->frame->file);
		record_put_int(&line, "line", row->frame->line);
	}
	if (has_self)
		record_put_int(&line, profile->source->counted,
			       (int64_t)row->cost.self[SIDE_MAIN].count);
	amounts_put(&line, profile, &row->cost, SIDE_MAIN, has_self);
	if (profile_compares(profile))
		amounts_put(&line, profile, &row->cost, SIDE_BASE, has_self);
	if (options->by == BY_MODULE && row->module && row->module->no_symbols)
		record_put_str(&line, "no_symbols", row->module->no_symbols);
	record_end(&line);
	return strbuf_detach(&line);
}

void hotspots_list_records(struct strlist *lines, const struct call_tree *tree,
			   const struct hotspot_options *options)
{
	enum frame_relation last = options->focus ? RELATION_CALLEE : RELATION_FOCUS;

	for (enum frame_relation relation = RELATION_FOCUS; relation <= last; relation++) {
		hotspot_list rows = hotspots_rank(tree, options, relation);

		for (size_t i = 0; i < hotspots_shown(&rows, options->top); i++)
			strlist_take(lines,
				     record_of(tree->profile, &rows.v[i], options, relation));
		free(rows.v);
	}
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
		const struct profile_frame *frame = &profile->frames.v[profile_owner(profile, i)];
		double count = (double)count_of(profile_self(profile, i));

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
