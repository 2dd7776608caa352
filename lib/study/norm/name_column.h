/* The distinct cells of a column that names things, each taken apart once. */
#ifndef STUDY_NORM_NAME_COLUMN_H
#define STUDY_NORM_NAME_COLUMN_H

#include "study/norm/sheet.h"

#define LABEL_NO_PID INT64_C(-1)

enum label_kind { LABEL_ENTITY, LABEL_BLANK, LABEL_TOTAL, LABEL_IGNORED };

struct label {
	const char *name; /* valid UTF-8, without the PID */
	int64_t pid;
	enum label_kind kind;
};

struct labels {
	VEC(struct label) seen; /* in order of arrival */
	size_t column;
	size_t pid_column; /* for cells that do not end in a PID, or COLUMN_NONE */
	bool of_processes, pasted;
	const struct strlist *ignored;
	struct map cells;
	struct strbuf key;
	struct arena arena;
};

/* ignored holds names of processes, and may be NULL. */
void labels_init(struct labels *labels, const struct sheet *sheet, size_t column,
		 const struct strlist *ignored);
size_t labels_find(struct labels *labels, const struct row *row); /* the index in seen */
void labels_release(struct labels *labels);

bool label_is_total(struct span cell);

#endif
