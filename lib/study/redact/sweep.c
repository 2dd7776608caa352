#include "study/redact/sweep.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/seal.h"
#include "stream/record/outdir.h"
#include "study/redact/redactor.h"
#include "study/reduce/raw_csv.h"

#define SIDECAR_ENDING ".editor.json"
#define SIDECAR_LIMIT ((size_t)64 << 20)
#define FLAMES_LOCK ".etwpipe-lock-flames"

enum fate { FATE_STRANGER, FATE_STAYS, FATE_GOES };

static bool is_any(const char *name, const char *const *globs)
{
	while (*globs && !str_glob(*globs, name))
		globs++;
	return *globs != NULL;
}

static size_t depth_of(const char *relative)
{
	size_t depth = 0;

	for (; *relative; relative++)
		depth += *relative == '/';
	return depth;
}

/* Charts lie in a folder for each trace type. */
static bool may_be_our_folder(const char *relative)
{
	return str_starts(relative, "stacks/") || str_starts(relative, REDACT_FLAMES_DIR "/") ||
	       (*relative && *relative != '.' && !depth_of(relative));
}

/* A sidecar, or an image beside one. */
static bool is_of_chart(const char *name, const struct strlist *beside)
{
	static const char *const images[] = { "*.svg", "*.png", "*.pdf", NULL };

	if (!is_any(name, images))
		return str_ends_nocase(name, SIDECAR_ENDING);

	char *sidecar = str_format("%.*s" SIDECAR_ENDING, (int)(strlen(name) - 4), name);
	bool has_sidecar = strlist_find(beside, sidecar) >= 0;

	free(sidecar);
	return has_sidecar;
}

static enum fate fate_of(const struct sweep *sweep, const char *relative,
			 const struct strlist *beside)
{
	static const char *const replaced[] = { "report.html", "chart_editor.html", "summary.svg",
						"summary.png", OUTDIR_RECORDS,	    RAW_FILE,
						OUTDIR_MARK,   ".etw*.lock",	    NULL };
	static const char *const flames[] = { "stacks/*.svg", "stacks/*/.etwpipe-*", NULL };

	if (is_any(relative, replaced))
		return FATE_STAYS;
	if (!strcmp(relative, "_issues.csv"))
		return sweep->has_log ? FATE_STAYS : FATE_GOES;
	if (!strcmp(relative, "_validate.log") ||
	    (is_any(relative, flames) && strlist_find(beside, FLAMES_LOCK) >= 0))
		return FATE_GOES;
	if (str_glob(REDACT_FLAMES_DIR "/*/*/*/*.svg", relative) ||
	    (depth_of(relative) == 1 && is_of_chart(path_name(relative), beside)))
		return sweep->spares_charts ? FATE_STAYS : FATE_GOES;
	return FATE_STRANGER;
}

/* A folder that is left empty goes, since its name may be private too. */
static int sweep_folder(struct sweep *sweep, const char *dir, struct err *err)
{
	struct strlist names = { 0 };
	int status = dir_list(dir, &names, err);

	for (size_t i = 0; status == 0 && i < names.n; i++) {
		char *path = path_join(dir, names.v[i]);
		const char *relative = path_below(sweep->dir, path);
		struct os_stat info;
		enum fate fate = FATE_STAYS;

		if (map_find(sweep->spared, span_of(path)) == MAP_NONE) {
			if (os_stat(path, &info) == 0 && info.is_dir && !info.is_link)
				status = sweep_folder(sweep, path, err);
			else
				fate = fate_of(sweep, relative, &names);
		}
		if (fate == FATE_GOES && str_ends_nocase(path, SIDECAR_ENDING) &&
		    seal_check_file(path, SIDECAR_LIMIT) == SEAL_BROKEN)
			strlist_add(&sweep->edited, relative);
		if (fate == FATE_STRANGER)
			strlist_add(&sweep->strangers, relative);
		else if (fate == FATE_GOES && os_remove(path) < 0)
			status = err_sys(err, "cannot remove %s, which is not redacted", path);
		free(path);
	}
	if (may_be_our_folder(path_below(sweep->dir, dir)))
		os_remove(dir);
	strlist_release(&names);
	return status;
}

int sweep_run(struct sweep *sweep, struct err *err)
{
	return dir_exists(sweep->dir) ? sweep_folder(sweep, sweep->dir, err) : 0;
}
