/* Traces that are not one plain file: archives, and recordings of several files. */
#ifndef STUDY_FIND_RECORDINGS_H
#define STUDY_FIND_RECORDINGS_H

#include "study/find/file_search.h"

/* Could a file of this name hold a trace, although it does not end in .etl? */
bool archive_is_named(const char *path);
/* Is it a trace to use? If it holds one and is not, it is noted as left out. */
bool archive_admit(struct file_search *all, const char *path);

/* In files that are sorted and have no run yet: makes each file of a folder that belongs to
 * another's recording a part of that. With merge, the operands are all parts of the first. */
void recordings_join(struct file_search *all, bool merge);

#endif
