/* What we know of WPA's tables: the names of their files, and which of their columns can go. */
#ifndef FORMAT_WPA_TABLES_H
#define FORMAT_WPA_TABLES_H

#include "format/wpa/profile.h"

/* How the file of a table that the built-in blocks read usually begins; NULL for other tables. */
const char *wpa_table_title(const struct wpa_table *table);
/* The usual name of its file. The caller frees it. */
char *wpa_table_file_name(const struct wpa_table *table);
/* Does the file's name end as this table's must? The beginning differs between versions of WPA. */
bool wpa_table_may_own(const struct wpa_table *table, const char *file_name);

/* Hides the columns that are no keys and have none of the headers. A table that we do not know, or
 * in which no column has one, is left alone. */
void wpa_profile_optimise(struct wpa_profile *profile, const struct strlist *headers);

#endif
