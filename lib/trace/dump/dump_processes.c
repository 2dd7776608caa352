/* etw-dump --processes and --tree. */
#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "base/utf.h"
#include "format/etl/model.h"
#include "stream/record/write.h"
#include "trace/dump/dump.h"

#define NO_PROCESS SIZE_MAX

enum { MAX_INDENT = 40 }; /* levels; a chain of processes can be as long as the trace */

struct process_row {
	const struct etl_process *process;
	double cpu_ms, cpu_pct; /* NaN if the trace has no CPU data */
};

static struct process_row row_of(const struct dump *dump, const struct etl_process *process)
{
	const struct native_result *summary = &dump->summary;
	double cpu_ms = summary->process_cpu_ms ? summary->process_cpu_ms[process->index] : NAN;
	double capacity_ms = summary->run.duration_s * 1000 * summary->run.cpus;

	return (struct process_row){ process, cpu_ms,
				     capacity_ms > 0 ? 100 * cpu_ms / capacity_ms : NAN };
}

static bool process_is_in_window(const struct dump *dump, const struct etl_process *process)
{
	return process->start <= dump->window.end && process->end >= dump->window.start;
}

static void row_begin_record(const struct dump *dump, const struct process_row *row,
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
}

/* The busiest first, but Idle, which is no work, last. */
static int row_compare(const void *left, const void *right)
{
	const struct process_row *a = left, *b = right;
	int by_idle = (a->process->pid == 0) - (b->process->pid == 0);
	int by_cpu = (a->cpu_ms < b->cpu_ms) - (a->cpu_ms > b->cpu_ms);
	int by_index =
		(a->process->index > b->process->index) - (a->process->index < b->process->index);

	return by_idle ? by_idle : by_cpu ? by_cpu : by_index;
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
	for (size_t i = 0; i < rows.n && (options->top <= 0 || i < (size_t)options->top); i++) {
		row_begin_record(dump, &rows.v[i], &line);
		record_end(&line);
		stage_write(dump->stage, strbuf_span(&line));
	}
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
		row_begin_record(dump, &row, &line);
		record_put_int(&line, "depth", (int64_t)depth);
		record_end(&line);
		stage_write(dump->stage, strbuf_span(&line));
	}
	strbuf_release(&line);
}

struct process_node {
	size_t parent, child, sibling; /* or NO_PROCESS */
};

/* One node for each process, and after them one above all that have no parent to show. */
static struct process_node *tree_build(const struct dump *dump)
{
	const struct etl_model *model = etl_model(dump->trace);
	size_t root = model->processes.n;
	struct process_node *nodes = mem_alloc(root + 1, sizeof *nodes);

	for (size_t i = 0; i <= root; i++)
		nodes[i] = (struct process_node){ NO_PROCESS, NO_PROCESS, NO_PROCESS };
	for (size_t i = root; i-- > 0;) {
		const struct etl_process *parent = model->processes.v[i].parent;
		if (!process_is_in_window(dump, &model->processes.v[i]))
			continue;
		nodes[i].parent =
			parent && process_is_in_window(dump, parent) ? parent->index : root;
		nodes[i].sibling = nodes[nodes[i].parent].child;
		nodes[nodes[i].parent].child = i;
	}
	return nodes;
}

void dump_tree(const struct dump *dump)
{
	const struct etl_model *model = etl_model(dump->trace);
	struct process_node *nodes = tree_build(dump);
	size_t root = model->processes.n;
	size_t depth = 0;

	for (size_t at = nodes[root].child; at != NO_PROCESS;) {
		tree_show(dump, &model->processes.v[at], depth);
		if (nodes[at].child != NO_PROCESS) {
			at = nodes[at].child;
			depth++;
			continue;
		}
		for (; nodes[at].sibling == NO_PROCESS && depth > 0; depth--)
			at = nodes[at].parent;
		at = nodes[at].sibling;
	}
	free(nodes);
}
