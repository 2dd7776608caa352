/* etw-heap as a stage: snapshots to cached tables. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/num.h"
#include "base/parallel.h"
#include "base/path.h"
#include "snapshot/heap/heap.h"
#include "snapshot/heap/rows.h"
#include "stream/cache/batch.h"
#include "study/norm/name_column.h"

#define MAX_WORKERS 2 /* each holds a whole heap */

/* Two runs of a program can leave the same figures. The last column makes their tables differ, so
 * that equal tables prove copies. */
static void table_add_types(struct strbuf *csv, const struct census *census)
{
	heap_rows rows = heap_list_types(&(struct heap_query){ .census = census });

	strbuf_adds(csv, "Type,Objects,Size (B),Live Size (B),Snapshot\n");
	for (size_t i = 0; i < rows.n && rows.v[i].now.bytes > 0; i++) {
		const struct heap_row *row = &rows.v[i];
		const double figures[] = { row->now.objects, row->now.bytes,
					   round(row->type->live_bytes) };

		escape_csv(csv, row->type->name);
		/* A class named Total must not be read as the table's total. */
		strbuf_adds(csv, name_is_total(span_of(row->type->name)) ? " (type)" : "");
		for (size_t f = 0; f < COUNT_OF(figures); f++) {
			strbuf_addc(csv, ',');
			num_add(csv, figures[f]);
		}
		strbuf_addf(csv, ",0x%016" PRIx64 "\n", census->sides[HEAP_NOW].hash);
	}
	free(rows.v);
}

/* To the cache, a bad snapshot is a success without a table. That removes the table of the snapshot
 * that had its name before, which would otherwise pass for its own. */
static int produce(void *context, const char *staging, struct cache_entry *entry, struct err *err)
{
	struct cache_job *job = context;
	struct census census = { 0 };
	struct issues warnings = { 0 };
	struct strbuf csv = { 0 };
	char *name = str_format("%s_gcdump_heap_types.csv", job->request.slot);
	char *path = path_join(staging, name);
	int status = 0;

	if (census_add_file(&census, HEAP_NOW, job->request.source, &warnings, err) < 0) {
		job->failure = str_format("%s: %s", job->request.source, err->text);
		entry->provisional = true;
	} else {
		cache_add_issues(entry, &warnings, job->request.source);
		table_add_types(&csv, &census);
		if ((status = file_write(path, strbuf_span(&csv), err)) == 0)
			cache_add_table(entry, name, true);
	}
	free(path);
	free(name);
	strbuf_release(&csv);
	issues_release(&warnings);
	census_release(&census);
	return status;
}

void heap_export(struct stage *st, const struct heap_options *options)
{
	const char *format = stage_format(st);
	struct cache_batch batch = {
		.stage = st,
		.kind = "gcdump",
		.failure_kind = "bad_snapshot",
		.request = { .engine = "gcdump", .force = options->force, .produce = produce },
		.workers = parallel_threads() < MAX_WORKERS ? 1 : MAX_WORKERS,
	};

	if (options->base || options->why || options->sort || options->top >= 0 ||
	    !strcmp(format, "folded") || !strcmp(format, "svg")) {
		stage_usage(
			st, "%s",
			options->base
				? "--diff needs two snapshots: --diff BEFORE AFTER"
				: "--why, --sort, --top and flame graphs need a snapshot; name one");
		return;
	}
	cache_batch_read(&batch);
	cache_batch_place_beside(&batch, "gcdump", options->dir);
	cache_batch_run(&batch);
	cache_batch_release(&batch);
}
