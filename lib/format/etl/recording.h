/* Which files make one recording. Each session writes a file of its own, unless they are merged
 * afterwards: logman leaves one for each provider, PerfView X.etl with X.kernel.etl and
 * X.clrRundown.etl, and Visual Studio several in one archive. */
#ifndef FORMAT_ETL_RECORDING_H
#define FORMAT_ETL_RECORDING_H

#include "base/str.h"

struct etl_candidate {
	const char *path; /* of a bare .etl file */
	long run;	  /* the number that its name gives, or -1 */
	size_t main;	  /* the answer: the candidate that stands for its recording */
};

/* Files belong together if they share a clock and overlap in time, directly or through another. One
 * of nothing but rundown may follow up to 10 s later. Restored virtual machines repeat their
 * clocks, so they must not differ in their run, nor hold the same kind of event unless they are
 * named like parts. A file that cannot be read stands alone. */
void etl_find_recordings(struct etl_candidate *candidates, size_t count);

/* Adds the names of the .etl files in a zip archive. Fails, and says what to do without naming the
 * file, if it is an archive that cannot be read, or a trace. Any other file has no members. */
int etl_list_members(const char *path, struct strlist *names, struct err *err);
bool etl_archive_is_one_recording(const char *path, const struct strlist *members);

/* Folders that macOS adds to an archive hold small files of the same names. */
static inline bool etl_is_member_name(const char *name)
{
	return str_ends_nocase(name, ".etl") && !str_starts(name, "__MACOSX/");
}

#endif
