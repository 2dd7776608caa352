#include "trace/stacks/command.h"

#include <math.h>
#include <stdlib.h>

#include "base/os.h"
#include "base/path.h"
#include "trace/stacks/collect.h"
#include "trace/stacks/output.h"
#include "trace/stacks/study_flames.h"

enum { UNNAMED_MODULES_LISTED = 5 };

#define LENGTH_TOLERANCE 0.05

struct stacks_command {
	struct stage *st;
	const struct stacks_options *options;
	struct process_filter filter;
	struct symbol_path symbol_path;
	struct stacks_output output;
	const struct stack_source *source;
	struct profile profile;
};

void stacks_options_release(struct stacks_options *options)
{
	strlist_release(&options->processes);
	strlist_release(&options->pids);
	strlist_release(&options->tids);
	strlist_release(&options->bases);
	strlist_release(&options->symbols);
}

/* Options */

static int symbol_path_choose(struct stacks_command *c, struct err *err)
{
	const struct strlist *given = &c->options->symbols;

	if (c->options->no_symbols)
		return given->n ? err_set(err, "--symbols and --no-symbols exclude each other") : 0;
	if (c->options->one_trace && !given->n)
		return 0;

	char *text = given->n ? strlist_join(given, ";") : os_getenv("_NT_SYMBOL_PATH");
	int status = text ? symbol_path_parse(&c->symbol_path, text, err) : 0;
	free(text);
	return status < 0 ? err_prefix(err, "%s", given->n ? "--symbols" : "_NT_SYMBOL_PATH") : 0;
}

static int filter_make(struct stacks_command *c, struct err *err)
{
	c->filter.idle = c->options->idle;
	for (size_t i = 0; i < c->options->processes.n; i++)
		process_filter_add_names(&c->filter, c->options->processes.v[i]);
	if (c->options->processes.n && !c->filter.names.n)
		return err_set(err, "--process needs a name");
	for (size_t i = 0; i < c->options->pids.n; i++)
		if (process_filter_add_pids(&c->filter, c->options->pids.v[i], err) < 0)
			return err_prefix(err, "--pid");
	for (size_t i = 0; i < c->options->tids.n; i++)
		if (process_filter_add_tids(&c->filter, c->options->tids.v[i], err) < 0)
			return err_prefix(err, "--tid");
	return 0;
}

static int word_choose(const char *option, const char *given, const char *usual, const char *other,
		       bool *is_other, struct err *err)
{
	*is_other = str_equal(given, other);
	if (given && !*is_other && !str_equal(given, usual))
		return err_set(err, "%s is %s or %s, not '%s'", option, usual, other, given);
	return 0;
}

static int trace_options_check(struct stacks_command *c, struct err *err)
{
	static const char *const units[] = { "function", "module", "thread", NULL };
	const struct stacks_options *options = c->options;
	struct stacks_output *how = &c->output;
	long by = options->by ? name_index(units, options->by) : BY_FUNCTION;
	bool of_waits;

	how->format = stacks_output_format(c->st);
	how->top = options->top;
	if (!c->st->given.operands.n)
		return err_set(err, "name a trace, or give --stage to read records");
	if (options->force || options->one_trace)
		return err_set(err, "%s goes with --stage",
			       options->force ? "--force" : "--one-trace");
	if (c->st->settings.dir_given && how->format != FORMAT_SPEEDSCOPE)
		return err_set(err, "-d is for speedscope files; name one file with -o");
	if (c->st->settings.dir_given && c->st->given.output)
		return err_set(err, "-d and -o exclude each other");
	if (options->bases.n && how->format == FORMAT_SPEEDSCOPE)
		return err_set(err, "a speedscope file cannot hold a comparison; use table or svg");
	if (by < 0)
		return err_set(err, "--by is function, module or thread, not '%s'", options->by);
	if (etl_limits_check(&options->base_limits, err) < 0)
		return err_prefix(err, "--base-range");
	if (word_choose("--of", options->of, "cpu", "wait", &of_waits, err) < 0 ||
	    word_choose("--sort", options->sort, "exclusive", "inclusive", &how->by_inclusive,
			err) < 0)
		return -1;
	if (of_waits && options->idle)
		return err_set(err, "--idle is for CPU time, as Idle never waits");
	how->by = (enum hotspot_unit)by;
	c->source = of_waits ? &wait_stack_source : &cpu_stack_source;
	return filter_make(c, err);
}

static int stage_options_check(const struct stacks_command *c, struct err *err)
{
	const struct stacks_options *options = c->options;

	if (c->st->given.operands.n)
		return err_set(err, "--stage reads records from stdin or -i, and takes no trace");
	if (options->processes.n || options->pids.n || options->bases.n || options->by ||
	    options->sort || options->idle)
		return err_set(err, "--stage follows the ranking, and takes none of --process, "
				    "--pid, --idle, --diff, --by and --sort");
	if (options->of || options->tids.n || options->base_limits.range[0] || options->merge)
		return err_set(
			err,
			"--stage draws the CPU time of whole processes, and takes none of --of, --tid, --base-range and --merge");
	if (c->st->given.format && strcmp(stage_format(c->st), "json") != 0)
		return err_set(err, "--stage writes only JSON");
	return 0;
}

static void idle_options_warn(struct stacks_command *c)
{
	const struct stacks_options *options = c->options;
	enum stacks_format format = c->output.format;
	bool has_rows =
		format != FORMAT_FOLDED && format != FORMAT_SVG && format != FORMAT_SPEEDSCOPE;

	if (options->as_stage && options->no_offsets)
		stage_warn(c->st, "no_effect",
			   "--no-offsets has no effect with --stage, which shows none");
	if (!options->as_stage && !has_rows && (options->top >= 0 || options->sort))
		stage_warn(c->st, "no_effect", "%s has no effect without rows; add --format table",
			   options->sort ? "--sort" : "--top");
	if (!options->as_stage && (c->st->given.input || c->st->given.config))
		stage_warn(c->st, "no_effect", "%s has no effect without --stage",
			   c->st->given.input ? "--input" : "--config");
}

static int options_check(struct stacks_command *c, struct err *err)
{
	if ((c->options->as_stage ? stage_options_check(c, err) : trace_options_check(c, err)) < 0)
		return -1;
	idle_options_warn(c);
	return etl_limits_check(&c->options->limits, err) < 0 ? -1 : symbol_path_choose(c, err);
}

/* Traces */

static int side_collect(struct stacks_command *c, const struct etl_trace *trace, const char *path,
			enum profile_side side, struct issues *warnings, struct err *err)
{
	const struct stacks_options *options = c->options;
	bool has_own_range = side == SIDE_BASE && options->base_limits.range[0];
	struct collect_request request = {
		.trace = trace,
		.path = path,
		.limits = has_own_range ? options->base_limits : options->limits,
		.filter = &c->filter,
		.symbol_path = options->no_symbols ? NULL : &c->symbol_path,
		.side = side,
		.by_thread = c->output.by == BY_THREAD,
		.by_entity = options->bases.n > 0,
	};

	if (collect_trace(&c->profile, &request, warnings, err) == 0)
		return 0;
	return has_own_range ? err_prefix(err, "--base-range") : -1;
}

/* Two stretches of one trace can have the same faults. */
static void warnings_report(struct stage *st, const struct issues *warnings, const char *path)
{
	struct map said = { 0 };

	for (size_t i = 0; i < warnings->all.n; i++) {
		const struct issue *issue = &warnings->all.v[i];
		size_t known = said.n;

		if (map_add(&said, span_of(issue->message)) < known)
			continue;
		stage_issue(st, issue, "%s: %s", path, issue->message);
		if (str_equal(issue->kind, "joined"))
			stage_note(st, "%s: %s", path, issue->message);
	}
	map_release(&said);
}

/* parts may be NULL. Without --diff, --base-range is a stretch of the same trace. */
static void trace_add(struct stacks_command *c, const char *path, const struct strlist *parts,
		      enum profile_side side)
{
	bool is_own_base = c->options->base_limits.range[0] && !c->options->bases.n;
	struct issues warnings = { 0 };
	struct err err;
	struct etl_trace *trace = etl_open_parts(path, parts, ETL_ALL_IMAGES, &err);

	/* A sum or a comparison that lacked one of its traces would look complete. */
	if (!trace)
		stage_fatal(c->st, STATUS_ERROR, "bad_trace", "%s", err.text);
	else if (side_collect(c, trace, path, side, &warnings, &err) < 0 ||
		 (is_own_base && side_collect(c, trace, path, SIDE_BASE, &warnings, &err) < 0))
		stage_fatal(c->st, STATUS_ERROR, "bad_trace", "%s: %s", path, err.text);
	warnings_report(c->st, &warnings, path);
	issues_release(&warnings);
	etl_close(trace);
}

static void traces_add(struct stacks_command *c, const struct strlist *paths,
		       enum profile_side side)
{
	bool are_parts = c->options->merge && side == SIDE_MAIN;
	size_t count = are_parts ? 1 : paths->n;

	for (size_t i = 0; i < count && stage_ok(c->st); i++) {
		stage_progress(c->st, i, count, paths->v[i]);
		trace_add(c, paths->v[i], are_parts ? paths : NULL, side);
	}
}

static void filter_check(struct stacks_command *c)
{
	const char *counted = c->profile.source->counted;
	struct strlist unmatched = { 0 };

	process_filter_list_unmatched(&c->filter, &unmatched);
	char *names = strlist_join(&unmatched, ", ");
	if (!c->profile.threads.n && unmatched.n)
		stage_fatal(c->st, STATUS_ERROR, "no_samples",
			    "no %s of %s; etw-dump lists the %s of a trace", counted, names,
			    c->filter.tids.n ? "threads" : "processes");
	else if (!c->profile.threads.n && c->source != &cpu_stack_source)
		stage_fatal(c->st, STATUS_ERROR, "no_samples", "no %s there", counted);
	else if (!c->profile.threads.n)
		stage_fatal(c->st, STATUS_ERROR, "no_samples",
			    "no %s there, unless Idle has some: see --idle", counted);
	else if (unmatched.n)
		stage_warn(c->st, "no_samples", "no %s of %s", counted, names);
	free(names);
	strlist_release(&unmatched);
}

static void lengths_check(struct stacks_command *c)
{
	const struct profile_extent *sides = c->profile.sides;
	double base = sides[SIDE_BASE].seconds / sides[SIDE_BASE].traces;
	double now = sides[SIDE_MAIN].seconds / sides[SIDE_MAIN].traces;

	if (fabs(now - base) > LENGTH_TOLERANCE * base)
		stage_warn(
			c->st, "unequal_lengths",
			"the base covers %.2f s and the other side %.2f s, which alone changes the "
			"%ss; --range or --marks chooses like stretches",
			base, now, c->profile.source->quantity);
}

static void unnamed_report(struct stacks_command *c)
{
	struct strlist lines = { 0 };

	hotspots_list_unnamed(&lines, &c->profile, UNNAMED_MODULES_LISTED);
	for (size_t i = 0; i < lines.n; i++)
		stage_note(c->st, "%s", lines.v[i]);
	strlist_release(&lines);
}

/* The range is NULL unless it is what tells the sides apart. */
static void names_add(struct strbuf *title, const struct strlist *paths, const char *const *range)
{
	strbuf_adds(title, path_name(paths->v[0]));
	if (paths->n > 1)
		strbuf_addf(title, " and %zu more", paths->n - 1);
	if (range && range[0])
		strbuf_addf(title, " from %s to %s", range[0], range[1]);
}

static void profile_show(struct stacks_command *c, const struct strlist *bases)
{
	const struct strlist *operands = &c->st->given.operands;
	const char *const *base_range = c->options->base_limits.range;
	struct strbuf title = { 0 };

	if (c->source == &wait_stack_source)
		stage_note(
			c->st,
			"waits that began before the trace, or outlast it, are left out; etw-dump --waits lists them");
	if (!c->options->no_symbols && !c->st->given.quiet)
		unnamed_report(c);
	if (c->output.format == FORMAT_FOLDED && profile_mixes_intervals(&c->profile))
		stage_warn(
			c->st, "unequal_intervals",
			"samples were taken at intervals from %g to %g ms, so each count is in units of %g ms",
			c->profile.least_amount, c->profile.most_amount, c->profile.least_amount);
	if (c->options->no_offsets)
		profile_merge(&c->profile, MERGE_ADDRESSES);
	names_add(&title, operands, base_range[0] ? c->options->limits.range : NULL);
	if (profile_compares(&c->profile)) {
		lengths_check(c);
		if (bases->n)
			profile_merge(&c->profile, MERGE_INCOMPARABLE);
		strbuf_adds(&title, " compared with ");
		names_add(&title, bases->n ? bases : operands, base_range);
	}
	c->output.title = strbuf_str(&title);
	stacks_output_write(c->st, &c->profile, &c->output);
	strbuf_release(&title);
}

static void traces_show(struct stacks_command *c)
{
	struct strlist bases = { 0 };

	for (size_t i = 0; i < c->options->bases.n; i++)
		os_expand_operand(c->options->bases.v[i], &bases);
	c->st->input_ended = true;
	profile_init(&c->profile, c->source);
	c->profile.keeps_samples = c->output.format == FORMAT_SPEEDSCOPE;
	traces_add(c, &bases, SIDE_BASE);
	traces_add(c, &c->st->given.operands, SIDE_MAIN);
	if (stage_ok(c->st))
		filter_check(c);
	if (stage_ok(c->st))
		profile_show(c, &bases);
	profile_release(&c->profile);
	strlist_release(&bases);
}

void stacks_run(struct stage *st, const struct stacks_options *options)
{
	struct stacks_command c = { .st = st, .options = options };
	struct study_flames_options study = {
		.top = options->top < 0 ? STUDY_FLAMES_TOP : (size_t)options->top,
		.limits = options->limits,
		.symbol_path = options->no_symbols ? NULL : &c.symbol_path,
		.force = options->force,
		.one_trace = options->one_trace,
	};
	struct err err;

	if (options->as_stage)
		st->out.rendering = RENDER_JSON;
	if (options_check(&c, &err) < 0)
		stage_usage(st, "%s", err.text);
	else if (options->as_stage)
		study_flames_run(st, &study);
	else
		traces_show(&c);
	process_filter_release(&c.filter);
	symbol_path_release(&c.symbol_path);
}
