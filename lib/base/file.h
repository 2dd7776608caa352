/* Whole files and folders. Errors name the path. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <stdio.h>

#include "base/str.h"

bool file_exists(const char *path);
bool dir_exists(const char *path);
int dir_make(const char *path, struct err *err);			/* with its parents */
int dir_list(const char *path, struct strlist *names, struct err *err); /* in natural order */
int dir_remove_tree(const char *path, struct err *err);			/* links are not followed */

/* Appends the file's bytes, unless there are more than limit. */
int file_read(const char *path, size_t limit, struct strbuf *content, struct err *err);
int file_write(const char *path, struct span content, struct err *err); /* through an outfile */

/* A hidden name beside path that no other process or thread uses. The caller frees it. */
char *file_aside_name(const char *path);
/* Removes the files and folders with such names that killed processes have left in dir. */
void dir_clear_abandoned(const char *dir);

/* A file that appears whole or not at all: it is written aside, and renamed on commit. Missing
 * folders are made. Write to stream without checking; the commit checks. */
struct outfile {
	FILE *stream;
	char *path, *aside;
};

int outfile_open(struct outfile *out, const char *path, struct err *err);
int outfile_commit(struct outfile *out, struct err *err); /* releases it, also on failure */
void outfile_abandon(struct outfile *out);		  /* harmless if zeroed or committed */

/* A private file in the temporary folder, for data that outgrows memory. */
struct tempfile {
	struct os_file *file; /* reads what has been added */
	FILE *stream;
	char *path; /* while it still has a name */
};

int tempfile_open(struct tempfile *temp, struct err *err); /* release it after a failure too */
int tempfile_add(struct tempfile *temp, struct span bytes, struct err *err);
void tempfile_release(struct tempfile *temp); /* harmless if zeroed */

#endif
