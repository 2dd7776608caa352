/* etw-dump --processes and --tree. */
#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "base/search.h"
#include "base/utf.h"
#include "format/etl/model.h"
#include "stream/record/write.h"
#include "trace/dump/dump.h"

enum { MAX_INDENT = 40 }; /* levels; a chain of processes can be as long as the trace */

struct process_row {
	const struct etl_process *process;
	double cpu_ms, cpu_pct; /* NaN if the trace has no CPU data */
};

static struct process_row row_of(const struct dump *dump, const struct etl_process *process)
{
	const struct native_result *summary = &dump->summary;
	const struct etl_info *info = etl_info(dump->trace);
	double cpu_ms = summary->process_cpu_ms ? summary->process_cpu_ms[process->index] : NAN;
	double capacity_ms = etl_window_seconds(info, summary->window) * 1000 * info->cpus;

	return (struct process_row){ process, cpu_ms,
				     capacity_ms > 0 ? 100 * cpu_ms / capacity_ms : NAN };
}

static bool process_is_in_window(const struct dump *dump, const struct etl_process *process)
{
	return process->start <= dump->window.end && process->end >= dump->window.start;
}

/* depth is NULL outside a tree. */
static void row_write(const struct dump *dump, const struct process_row *row, const size_t *depth,
		      struct strbuf *line)
{
	const struct etl_process *process = row->process;
	const struct etl_info *info = etl_info(dump->trace);

	record_begin(line, "process");
	record_put_int(line, "pid", process->pid);
	record_put_int(line, "ppid", process->ppid);
	record_put_str(line, "name", process->name);
	record_put_str(line, "command_line", process->command_line);
	record_put_num(line, "start_ms",
		       process->start == ETL_BEFORE ? NAN : etl_time_ms(info, process->start));
	record_put_num(line, "end_ms",
		       process->end == ETL_AFTER ? NAN : etl_time_ms(info, process->end));
	record_put_list(line, "services", &process->services);
	record_put_num(line, "cpu_ms", row->cpu_ms);
	record_put_num(line, "cpu_pct", row->cpu_pct);
	if (dump->summary.process_cpu_ms)
		record_put_str(line, "cpu_source",
			       dump->summary.cpu_is_sampled ? "samples" : "switches");
	if (depth)
		record_put_int(line, "depth", (int64_t)*depth);
	record_end(line);
	stage_write(dump->stage, strbuf_span(line));
}

/* The busiest first, but Idle, which is no work, last. */
static int row_compare(const void *left, const void *right)
{
	const struct process_row *a = left, *b = right;
	int by_idle = (a->process->pid == 0) - (b->process->pid == 0);
	int by_cpu = ORDER_OF(b->cpu_ms, a->cpu_ms);

	if (by_idle)
		return by_idle;
	return by_cpu ? by_cpu : ORDER_OF(a->process->index, b->process->index);
}

void dump_processes(const struct dump *dump)
{
	const struct etl_model *model = etl_model(dump->trace);
	const struct dump_options *options = dump->options;
	bool by_cpu = options->top > 0 || options->min_cpu_pct >= 0;
	VEC(struct process_row) rows = { 0 };
	struct strbuf line = { 0 };

	if (by_cpu && !dump->summary.process_cpu_ms) {
		stage_fatal(
			dump->stage, STATUS_ERROR, "not_recorded",
			"%s has neither context switches nor CPU samples, which --top and --min-cpu need; record with: wpr -start CPU",
			dump->path);
		return;
	}
	for (size_t i = 0; i < model->processes.n; i++) {
		struct process_row row = row_of(dump, &model->processes.v[i]);
		bool too_quiet =
			by_cpu && (!row.process->pid || row.cpu_pct < options->min_cpu_pct);
		if (process_is_in_window(dump, row.process) && !too_quiet)
			*VEC_PUSH(rows) = row;
	}
	VEC_SORT(rows, row_compare);
	for (size_t i = 0; i < rows.n && (options->top <= 0 || i < (size_t)options->top); i++)
		row_write(dump, &rows.v[i], NULL, &line);
	strbuf_release(&line);
	free(rows.v);
}

static void row_add_text(const struct process_row *row, size_t depth, struct strbuf *line)
{
	const struct etl_process *process = row->process;

	strbuf_addf(line, "%*s", 2 * (depth < MAX_INDENT ? (int)depth : MAX_INDENT), "");
	utf_add_printable(line, span_of(process->name));
	strbuf_addf(line, " (%lu)", (unsigned long)process->pid);
	if (row->cpu_ms > 0) {
		strbuf_adds(line, "  ");
		num_add_readable(line, row->cpu_ms);
		strbuf_adds(line, " ms");
	}
	for (size_t i = 0; i < process->services.n; i++) {
		strbuf_adds(line, i ? ", " : "  [");
		utf_add_printable(line, span_of(process->services.v[i]));
	}
	strbuf_adds(line, process->services.n ? "]\n" : "\n");
}

static void tree_show(const struct dump *dump, const struct etl_process *process, size_t depth)
{
	struct process_row row = row_of(dump, process);
	struct strbuf line = { 0 };

	if (dump->as_text) {
		row_add_text(&row, depth, &line);
		stage_print(dump->stage, strbuf_span(&line));
	} else {
		row_write(dump, &row, &depth, &line);
	}
	strbuf_release(&line);
}

struct process_node {
	const struct etl_process *child, *sibling; /* the first and the next, or NULL */
};

void dump_tree(const struct dump *dump)
{
	const struct etl_model *model = etl_model(dump->trace);
	struct process_node *nodes = mem_alloc(model->processes.n, sizeof *nodes);
	struct process_node root = { 0 }; /* above all that have no parent to show */
	size_t depth = 0;

	for (size_t i = model->processes.n; i-- > 0;) {
		const struct etl_process *process = &model->processes.v[i],
					 *parent = process->parent;
		struct process_node *above = parent && process_is_in_window(dump, parent)
						     ? &nodes[parent->index]
						     : &root;

		if (process_is_in_window(dump, process)) {
			nodes[i].sibling = above->child;
			above->child = process;
		}
	}
	for (const struct etl_process *at = root.child; at;) {
		tree_show(dump, at, depth);
		if (nodes[at->index].child) {
			at = nodes[at->index].child;
			depth++;
			continue;
		}
		for (; !nodes[at->index].sibling && depth > 0; depth--)
			at = at->parent;
		at = nodes[at->index].sibling;
	}
	free(nodes);
}
