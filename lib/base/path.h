/* File names. Results use forward slashes and belong to the caller, unless they are const. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include <stdbool.h>

bool path_is_absolute(const char *path);
char *path_join(const char *dir, const char *name);
/* Absolute, without . and .. parts. A relative path counts from base, or from the working folder
 * if that is NULL. */
char *path_absolute(const char *base, const char *path);
char *path_dir(const char *path);
const char *path_name(const char *path);
char *path_stem(const char *path); /* the name without its extension; .etl.zip is one */
/* The part of path below dir ("" for dir itself), or NULL. Both come from path_absolute(). */
const char *path_below(const char *dir, const char *path);
/* One path component for a name from data or config. It is valid on every system and cannot leave
 * its folder. A name that had to change gets a hash, so different names stay different. */
char *path_component(const char *name);

#endif
