/* Files that the build compiles in: see EMBED in the Makefile. A file's symbol is its name without
 * folders, with `_` for each character that is not a letter or digit. */
#ifndef BASE_EMBED_H
#define BASE_EMBED_H

#include "base/str.h"

/* EMBEDDED(report_css); declares the span embedded_report_css, whose bytes end in a NUL. */
#define EMBEDDED(name) extern const struct span embedded_##name

#endif
