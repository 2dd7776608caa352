#include "study/norm/column_survey.h"

#include "study/norm/row_role.h"

/* Numbers that name something or place it in time. Their sums mean nothing. */
static const char *const identifier_globs[] = {
	"*threadid", "*processid", "*sessionid", "pid",	     "tid",	   "id",
	"*#",	     "session",	   "*address*",	 "*offset*", "*priority*", "version",
};
static const char *const timestamp_globs[] = {
	"time",	      "*timestamp*", "start",	     "end",	 "starttime",
	"endtime",    "stoptime",    "completetime", "inittime", "switch-intime",
	"*entertime", "*exittime",   "startedat",    "endedat",
};

static bool is_any_of(const char *name, const char *const *globs, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (str_glob(globs[i], name))
			return true;
	return false;
}

static void count_cell(struct column_survey *survey, enum number_kind kind,
		       const struct number *number)
{
	survey->filled++;
	if (kind != NUMBER_OK && kind != NUMBER_NEGATIVE)
		return;
	survey->numbers++;
	survey->has_fraction |= number->decimals > 0;
	if (!survey->has_fraction)
		intmap_add(&survey->distinct, number->amount.whole);
}

static enum column_use judge(const struct column *column, const struct column_survey *survey,
			     size_t rows, const struct config *cfg)
{
	size_t enough = (size_t)cfg->min_usable_rows;
	bool is_numeric =
		survey->numbers && (double)survey->numbers >= cfg->min_numeric_frac * (double)rows;

	if (!survey->filled || survey->filled < enough)
		return USE_SPARSE;
	if (column_numbers_entities(column))
		return USE_ENTITY;
	if (!is_numeric)
		return column->unit || survey->numbers == survey->filled ? USE_SPARSE : USE_ENTITY;
	if (survey->numbers < enough)
		return USE_SPARSE;
	if (is_any_of(column->name, timestamp_globs, COUNT_OF(timestamp_globs)))
		return USE_TIMESTAMP;
	if (column->unit)
		return USE_VALUE;
	if (is_any_of(column->name, identifier_globs, COUNT_OF(identifier_globs)))
		return USE_IDENTIFIER;

	bool is_unique = (double)survey->distinct.n >
			 cfg->identifier_uniqueness_threshold * (double)survey->numbers;
	return is_unique && !survey->has_fraction ? USE_IDENTIFIER : USE_VALUE;
}

static int count_rows(struct table_survey *survey, const struct sheet *sheet, struct err *err)
{
	struct rows *rows = rows_open(&sheet->text.bytes, &sheet->dialect, sheet->body);
	struct row row;
	int status;

	while ((status = rows_next_data(sheet, rows, &row, err)) > 0 &&
	       survey->rows < SURVEY_MAX_ROWS &&
	       survey->rows * sheet->columns.n < SURVEY_MAX_CELLS) {
		survey->rows += !row_is_blank(&row);
		for (size_t i = 0; i < sheet->columns.n; i++) {
			struct span cell = row_cell(&row, i);
			struct number number;
			/* Where the mark is undecided, either reading gives a number. */
			enum number_kind kind =
				column_read(&sheet->columns.v[i], cell,
					    sheet->mark ? sheet->mark : '.', &number);
			if (cell.len)
				count_cell(&survey->columns[i], kind, &number);
		}
	}
	survey->has_more = status > 0;
	rows_close(rows);
	return status < 0 ? -1 : 0;
}

int survey_columns(struct table_survey *survey, const struct sheet *sheet, const struct config *cfg,
		   struct err *err)
{
	survey->columns = mem_alloc(sheet->columns.n, sizeof(*survey->columns));
	int status = count_rows(survey, sheet, err);
	for (size_t i = 0; i < sheet->columns.n; i++) {
		const struct column *column = &sheet->columns.v[i];
		bool is_first = *column->name && sheet_column(sheet, column->name) == i;
		survey->columns[i].use =
			is_first ? judge(column, &survey->columns[i], survey->rows, cfg)
				 : USE_REPEAT;
		intmap_release(&survey->columns[i].distinct);
	}
	return status;
}
