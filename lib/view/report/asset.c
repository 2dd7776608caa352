#include "view/report/asset.h"

#include <stdlib.h>

#include "base/mem.h"
#include "base/os.h"
#include "base/path.h"

static const struct asset_kind {
	const char *ending, *image_type;
} asset_kinds[] = {
	{ ".editor.json", NULL }, { ".svg", "image/svg+xml" }, { ".png", "image/png" },
	{ ".jpg", "image/jpeg" }, { ".jpeg", "image/jpeg" },   { ".webp", "image/webp" },
	{ ".pdf", NULL },
};

static const struct asset_kind *asset_kind(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(asset_kinds); i++)
		if (str_ends_nocase(name, asset_kinds[i].ending))
			return &asset_kinds[i];
	return NULL;
}

const char *asset_image_type(const char *name)
{
	const struct asset_kind *kind = asset_kind(name);

	return kind ? kind->image_type : NULL;
}

char *asset_locate(const char *dir, const char *name, struct err *err)
{
	char *joined = path_absolute(dir, name);
	char *real_dir = os_real_path(dir);
	char *path = os_real_path(joined);
	struct os_stat info;

	if (!real_dir || !path || !path_below(real_dir, path) || !asset_kind(path) ||
	    os_stat(path, &info) < 0 || !info.is_regular) {
		err_format(err, "%s: no such chart file in %s", name, dir);
		free(path);
		path = NULL;
	}
	free(joined);
	free(real_dir);
	return path;
}
