/* _records.ndjson: the stream that the report in an output folder was made from. */
#ifndef VIEW_REPORT_ARCHIVE_H
#define VIEW_REPORT_ARCHIVE_H

#include "base/map.h"
#include "stream/record/record.h"

/* All zero is empty. */
struct archive {
	struct strbuf text; /* records as the tools write them, each with its line end */
};

void archive_add(struct archive *archive, struct span line);
int archive_load(struct archive *archive, const char *path, struct err *err);
void archive_release(struct archive *archive);

/* Parses the record at *offset, which starts at 0, and moves on. False at the end. */
bool archive_next(const struct archive *archive, size_t *offset, struct record *rec);

/* Does it show that something was read? After an error, only a figure or a chart does. */
bool archive_has_results(const struct archive *archive);

/* Adds to kept the records of earlier that still hold beside those of fresh. */
void archive_keep_others(const struct archive *earlier, const struct archive *fresh,
			 struct archive *kept);
/* Adds the names of the files that its charts and flame graphs have in the output folder. */
void archive_list_names(const struct archive *archive, struct map *names);
/* Is it a chart or a flame graph none of whose files is in dir, or among the known names? */
bool archive_drawing_is_absent(struct record *rec, const char *dir, const struct map *known);
/* Deletes the charts and flame graphs in dir that earlier lists and fresh does not. */
void archive_remove_stale(const struct archive *earlier, const struct archive *fresh,
			  const char *dir);

#endif
