/* Tables: no crash, and the same answers from the scanner on several threads as from libcsv on one.
 */
#include <stdlib.h>

#include "study/norm/column_survey.h"
#include "study/norm/decimal_mark.h"
#include "study/norm/hosted_services.h"
#include "support/table_trial.h"

static void demand_equal(char *a, char *b)
{
	if (strcmp(a, b) != 0)
		abort();
	free(a);
	free(b);
}

static void read_in_other_ways(struct span bytes)
{
	const struct config cfg = { .min_numeric_frac = 0.35, .min_usable_rows = 1 };
	struct sheet sheet = { 0 };
	struct hosts hosts = { 0 };
	struct table_survey survey = { 0 };
	struct err err;

	if (table_text_open_memory(&sheet.text, bytes, &err) == 0 &&
	    sheet_find_header(&sheet, &(struct map){ 0 }, &err) == 0) {
		free(sheet_headers(&sheet));
		(void)decimal_mark_decide(&sheet, NULL, 0, &err);
		(void)survey_columns(&survey, &sheet, &cfg, &err);
		if (services_are_in(&sheet))
			(void)services_read(&sheet, &hosts, &err);
	}
	free(survey.columns);
	hosts_release(&hosts);
	sheet_release(&sheet);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span bytes = { (const char *)data, size };

	demand_equal(
		trial_cells(bytes, (struct dialect){ .delimiter = ',', .method = SCAN_LIBCSV }),
		trial_cells(bytes, (struct dialect){ .delimiter = ',', .method = SCAN_PORTABLE }));
	demand_equal(trial_sums(bytes, SCAN_LIBCSV, 1), trial_sums(bytes, SCAN_BEST, 3));
	read_in_other_ways(bytes);
	return 0;
}
