/* Files of a study that may hold a trace, although they do not end in .etl. */
#ifndef STUDY_FIND_ARCHIVES_H
#define STUDY_FIND_ARCHIVES_H

#include "base/str.h"

enum archive_role { ARCHIVE_UNRELATED, ARCHIVE_TRACE, ARCHIVE_BACKUP, ARCHIVE_UNUSABLE };

bool archive_is_named(const char *path);
/* err says what an unusable one is, and what to do, without naming it. */
enum archive_role archive_examine(const char *path, struct err *err);

#endif
