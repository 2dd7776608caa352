/* The traces of a study that are recordings of several files. */
#ifndef STUDY_FIND_RECORDINGS_H
#define STUDY_FIND_RECORDINGS_H

#include "study/find/file_search.h"

/* In files that are sorted and have no run yet: makes each file of a folder that belongs to
 * another's recording a part of that. With merge, the operands are all parts of the first. */
void recordings_join(struct file_search *all, bool merge);

#endif
