#include "study/norm/header_trial.h"

#include "study/norm/catalog.h"

static void try_table(struct header_trial *trial, const struct catalog *catalog, const char *name,
		      const char *headers)
{
	struct sheet sheet = { 0 };
	struct binding binding = { 0 };
	struct err ignored;

	if (table_text_open_memory(&sheet.text, span_of(headers), &ignored) == 0 &&
	    sheet_find_header(&sheet, catalog_headers(catalog), &ignored) == 0)
		catalog_bind(catalog, &sheet, name, &binding);
	for (size_t i = 0; i < binding.measures.n; i++) {
		const struct measure *measure = &binding.measures.v[i];
		bool is_meant = measure->by_name || !measure->metric->block->filename_aliases.n;

		strlist_add(is_meant ? &trial->meant : &trial->by_columns, measure->metric->key);
	}
	binding_release(&binding);
	sheet_release(&sheet);
}

void header_trial_run(struct header_trial *trial, const struct config *cfg,
		      const struct strlist *names, const struct strlist *headers)
{
	struct catalog *catalog = catalog_new(cfg, cfg->blocks.v, cfg->blocks.n);

	for (size_t i = 0; i < names->n; i++)
		try_table(trial, catalog, names->v[i], headers->v[i]);
	catalog_free(catalog);
}

void header_trial_release(struct header_trial *trial)
{
	strlist_release(&trial->meant);
	strlist_release(&trial->by_columns);
}
