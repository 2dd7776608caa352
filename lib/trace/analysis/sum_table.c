/* CSV as wpaexporter writes it, but with plain numbers. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "trace/analysis/pass.h"

static struct native_table *newest_table(struct pass *pass)
{
	return &pass->result->tables.v[pass->result->tables.n - 1];
}

static struct strbuf *cell_begin(struct pass *pass)
{
	struct strbuf *csv = &newest_table(pass)->csv;

	if (csv->p[csv->len - 1] != '\n')
		strbuf_addc(csv, ',');
	return csv;
}

void native_table_begin(struct pass *pass, const char *name, const char *header)
{
	struct native_table *table = VEC_PUSH(pass->result->tables);

	table->name = name;
	strbuf_addf(&table->csv, "%s\n", header);
}

void native_cell_text(struct pass *pass, const char *text)
{
	escape_csv(cell_begin(pass), text);
}

void native_cell_process(struct pass *pass, size_t usage)
{
	uint32_t pid = pass->usages.v[usage].pid;
	const char *name = pid ? "Unknown" : "Idle";

	if (usage < pass->model->processes.n) {
		const struct etl_process *process = &pass->model->processes.v[usage];

		pid = process->pid;
		name = *process->name ? process->name : "Unknown";
	}

	char *label =
		pid == ETL_NO_ID ? mem_strdup(name) : str_format("%s (%" PRIu32 ")", name, pid);

	native_cell_text(pass, label);
	free(label);
}

void native_cell_count(struct pass *pass, uint64_t count)
{
	strbuf_addf(cell_begin(pass), "%" PRIu64, count);
}

void native_cell_real(struct pass *pass, double value, int decimals)
{
	strbuf_addf(cell_begin(pass), "%.*f", decimals, value);
}

/* Times have WPA's decimals, by which readers tell the decimal mark. */
void native_cell_ms(struct pass *pass, uint64_t ticks)
{
	native_cell_real(pass, etl_span_ms(pass->info, (double)ticks), 6);
}

void native_cell_us(struct pass *pass, uint64_t ticks)
{
	native_cell_real(pass, etl_span_ms(pass->info, (double)ticks) * 1000, 3);
}

void native_row_end(struct pass *pass)
{
	struct native_table *table = newest_table(pass);

	strbuf_addc(&table->csv, '\n');
	table->rows++;
}
