/* The sidecars and images that records name. A stream can come from anywhere, so the report reads
 * and deletes only such files, and only inside the output folder. */
#ifndef VIEW_REPORT_ASSET_H
#define VIEW_REPORT_ASSET_H

#include "base/str.h"

/* The real path of an existing sidecar or image in dir, or NULL. The caller frees it. */
char *asset_locate(const char *dir, const char *name, struct err *err);
const char *asset_image_type(const char *name); /* the media type; NULL if no browser shows it */

#endif
