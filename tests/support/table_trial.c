#include "support/table_trial.h"

#include <stdlib.h>

#include "study/norm/sum.h"

char *trial_cells(struct span bytes, struct dialect dialect)
{
	struct byte_source source = byte_source_of(bytes);
	struct strbuf out = { 0 };
	struct row row;
	struct err err;
	int status;

	struct rows *rows = rows_open(&source, &dialect, 0);
	while ((status = rows_next(rows, &row, &err)) > 0) {
		strbuf_addf(&out, "%lld%s", (long long)row.offset, row.unfinished ? "!" : "");
		for (size_t i = 0; i < row.count; i++) {
			struct span cell = row_cell(&row, i);
			strbuf_addc(&out, '[');
			for (size_t k = 0; k < cell.len; k++)
				strbuf_addc(&out, cell.p[k] ? cell.p[k] : '@');
			strbuf_addc(&out, ']');
		}
		strbuf_addc(&out, ' ');
	}
	if (status < 0)
		strbuf_addf(&out, "%lld: %s", (long long)row.offset, err.text);
	rows_close(rows);
	return strbuf_detach(&out);
}

static void add_occurrences(struct strbuf *out, const struct occurrences *occurrences)
{
	strbuf_addf(out, " %lld@%lld", (long long)occurrences->count,
		    (long long)occurrences->first);
}

static void describe(const struct sum_request *request, const struct sums *sums, struct strbuf *out)
{
	for (size_t m = 0; m < sums->n; m++) {
		for (size_t i = 0; i < sums->v[m].kept.n; i++) {
			const struct entity_sum *f = &sums->v[m].kept.v[i];
			strbuf_addf(out, "%s %s %lld %llu.%018llu %lld\n",
				    request->measures[m]->metric->key, f->entity ? f->entity : "-",
				    (long long)f->pid, (unsigned long long)f->amount.whole,
				    (unsigned long long)f->amount.fraction, (long long)f->rows);
		}
	}
	strbuf_adds(out, "--\n");
	for (size_t m = 0; m < sums->n; m++) {
		for (int reason = 0; reason < DROP_REASONS; reason++)
			add_occurrences(out, &sums->v[m].drops[reason]);
		strbuf_addf(out, " %.17g\n",
			    sum_combined(&sums->v[m], sums->v[m].ignored.v, sums->v[m].ignored.n));
	}
	add_occurrences(out, &sums->short_rows);
	add_occurrences(out, &sums->doubtful_subtotals);
}

static int sum_all(struct sum_request request, struct strbuf *out, struct err *err)
{
	const struct measure **measures =
		mem_alloc(request.binding->measures.n, sizeof(struct measure *));
	struct sums sums = { 0 };

	for (; request.count < request.binding->measures.n; request.count++)
		measures[request.count] = &request.binding->measures.v[request.count];
	request.measures = measures;
	int status = sums_read(&request, &sums, err);
	if (!status)
		describe(&request, &sums, out);
	sums_release(&sums);
	free(measures);
	return status;
}

char *trial_sums(struct span bytes, enum scan_method method, unsigned threads)
{
	static struct config *cfg;
	static struct catalog *catalog;
	struct sheet sheet = { .dialect.method = method };
	struct binding binding = { 0 };
	struct strbuf out = { 0 };
	struct err err;

	if (!cfg) {
		cfg = config_new(NULL, &err);
		catalog = catalog_new(cfg, cfg->blocks.v, cfg->blocks.n);
	}
	int status = table_text_open_memory(&sheet.text, bytes, &err);
	if (!status)
		status = sheet_find_header(&sheet, catalog_headers(catalog), &err);
	if (!status) {
		catalog_bind(catalog, &sheet, "table.csv", &binding);
		status = sum_all((struct sum_request){ .sheet = &sheet,
						       .binding = &binding,
						       .ignored = &cfg->ignore_processes,
						       .threads = threads,
						       .min_chunk = 1 },
				 &out, &err);
	}
	if (status < 0)
		strbuf_addf(&out, "--\n%s", err.text);
	binding_release(&binding);
	sheet_release(&sheet);
	return strbuf_detach(&out);
}
