/* _records.ndjson: the stream that the report in an output folder was made from. */
#ifndef VIEW_REPORT_ARCHIVE_H
#define VIEW_REPORT_ARCHIVE_H

#include "base/map.h"
#include "stream/record/record.h"
#include "stream/record/spool.h"

/* All zero is empty. The lines may outgrow memory, so what else is asked of them is noted as they
 * are added. */
struct archive {
	struct spool lines; /* records as the tools write them */
	bool drops_lines;   /* set it where only the notes are needed */
	size_t count;
	bool has_figure, has_other, has_error;
	struct map files; /* the names that its charts and flame graphs have in the output folder */
	struct record record;
	bool has_failed; /* lines were lost, as on a full disk; archive_check() tells why */
	struct err failure;
};

void archive_add(struct archive *archive, struct span line);
int archive_load(struct archive *archive, const char *path, struct err *err);
int archive_check(const struct archive *archive, struct err *err);
/* Only an error of reading is returned; the stream keeps those of writing. */
int archive_write(struct archive *archive, FILE *stream, struct err *err);
void archive_release(struct archive *archive);

/* Its records in order, and then NULL. Nothing may be added to it in between. */
struct record *archive_first(struct archive *archive);
struct record *archive_next(struct archive *archive);

/* Does it show that something was read? After an error, only a figure or a chart does. */
bool archive_has_results(const struct archive *archive);

/* Adds to kept the records of earlier that still hold beside those of fresh. */
void archive_keep_others(struct archive *earlier, struct archive *fresh, struct archive *kept);
/* Is it a chart or a flame graph none of whose files is in dir, or among the known names? */
bool archive_drawing_is_absent(struct record *rec, const char *dir, const struct map *known);
/* Adds the paths of the charts and flame graphs in dir that earlier lists and fresh does not. */
void archive_list_stale(const struct archive *earlier, const struct archive *fresh, const char *dir,
			struct strlist *paths);

#endif
