#include "view/report/columns.h"

bool columns_next(struct scenario_columns *columns, const struct type_findings *type, size_t most)
{
	long baseline = type->few_builds.n || type->scenarios.n < 2 ? -1 : type->baseline;
	size_t fixed = baseline >= 0;
	size_t others = type->scenarios.n - fixed;

	if (!others)
		return false;

	size_t tables = (others + most - fixed - 1) / (most - fixed);
	size_t width = fixed + (others + tables - 1) / tables;

	columns->v[0] = (size_t)baseline;
	columns->n = fixed;
	for (; columns->next < type->scenarios.n && columns->n < width; columns->next++)
		if ((long)columns->next != baseline)
			columns->v[columns->n++] = columns->next;
	return columns->n > fixed;
}
