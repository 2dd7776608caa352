#include "view/chart/sidecar_edits.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/seal.h"
#include "base/words.h"
#include "stream/record/write.h"
#include "view/chart/sidecar.h"

/* Leaves out the fields that only say where a sidecar came from. */
static json_t *content_only(json_t *sidecar)
{
	json_object_del(sidecar, SEAL_KEY);
	json_object_del(sidecar, "base_style");
	return sidecar;
}

static bool file_has_content(const char *path, const json_t *sidecar)
{
	struct strbuf text = { 0 };
	struct err err;
	bool foreign;

	json_add_compact(&text, sidecar); /* which rounds its figures as in a file */

	json_t *written = content_only(json_loads(text.p, 0, NULL));
	json_t *old = content_only(sidecar_load(path, &foreign, &err));
	bool same = sidecar_values_equal(old, written);

	json_decref(old);
	json_decref(written);
	strbuf_release(&text);
	return same;
}

/* The first of NAME, NAME-2 and so on that is free. The caller frees it. */
static char *kept_path(const char *folder, const char *name)
{
	int stem = (int)(strlen(name) - strlen(SIDECAR_SUFFIX));
	char *path = path_join(folder, name);

	for (size_t n = 2; file_exists(path); n++) {
		free(path);
		path = str_format("%s/%.*s-%zu" SIDECAR_SUFFIX, folder, stem, name, n);
	}
	return path;
}

int sidecar_keep_edits(struct stage *st, const char *path, const json_t *replacement,
		       size_t *unsure, struct err *err)
{
	enum seal_state seal =
		file_exists(path) ? seal_check_file(path, SIDECAR_MAX_BYTES) : SEAL_INTACT;

	if (seal == SEAL_INTACT || (replacement && file_has_content(path, replacement)))
		return 0;

	const char *name = path_name(path);
	char *folder = str_format("%.*s" SIDECAR_EDITED_DIR, (int)(name - path), path);
	char *kept = kept_path(folder, name);
	int status = dir_make(folder, err);

	if (status == 0 && os_rename(path, kept) < 0)
		status = err_sys(err, "cannot keep the edited %s as %s", path, kept);
	else if (status == 0 && seal == SEAL_NONE)
		++*unsure;
	else if (status == 0)
		stage_warn(st, SIDECAR_EDITED_ISSUE,
			   "%s had been edited, so it is kept, with its earlier figures, as %s; %s",
			   name, kept,
			   replacement ? "the new chart does not have those edits"
				       : "this run has no such chart");
	free(kept);
	free(folder);
	return status;
}

void sidecar_note_unsure(struct stage *st, size_t unsure)
{
	if (unsure)
		stage_note(st,
			   "%zu older %s no checksum to show edits by, so %s kept in the folder "
			   "'" SIDECAR_EDITED_DIR "' beside the charts",
			   unsure, words_plural(unsure, "sidecar has", "sidecars have"),
			   words_plural(unsure, "it is", "they are"));
}
