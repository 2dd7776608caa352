#include "stream/record/outdir.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"

int outdir_mark(const char *dir, struct err *err)
{
	char *path = path_join(dir, OUTDIR_MARK);
	struct span text =
		span_of("etwpipe writes its results here; etw-find skips this folder.\n");
	int status = file_exists(path) ? 0 : file_write(path, text, err);

	free(path);
	return status;
}

bool outdir_is_marked(const char *dir)
{
	char *path = path_join(dir, OUTDIR_MARK);
	bool marked = file_exists(path);

	free(path);
	return marked;
}
