/* A .wpaProfile: the tables that wpaexporter will write, and their columns. Both the format of
 * WPA 10 and later and the XAML of WPA 8.1 are read.
 *
 * The format has no published schema, so a profile is never written anew. Changes are patched
 * into its text, and whatever we do not understand stays as it was. */
#ifndef FORMAT_WPA_PROFILE_H
#define FORMAT_WPA_PROFILE_H

#include "base/mem.h"
#include "base/str.h"

#define WPA_MAX_PROFILE_BYTES ((size_t)16 << 20)
#define WPA_MAX_DEPTH 64
#define WPA_MAX_TABLES 256

struct wpa_column {
	const char *name;
	bool visible;
	/* Rows may be grouped by it. The file gives the key bar's place among the columns and three
	 * other bars; counting columns alone errs on the safe side. */
	bool is_key;
	bool hide;		/* for the caller to set */
	struct span visibility; /* the text of its IsVisible value */
};

struct wpa_table {
	const char *id;	    /* the GUID, or the name of an old element that has none */
	const char *preset; /* its name; "" without one */
	VEC(struct wpa_column) columns;
	struct span element;
};

/* A file of regions or stack tags. */
struct wpa_reference {
	const char *name;
	const char *replacement; /* for the caller to set; borrowed */
	struct span value;
};

/* It owns what it points to. Release it after a failure too. */
struct wpa_profile {
	struct strbuf text;
	VEC(struct wpa_table) tables; /* in order of export; saved copies of presets do not count */
	VEC(struct wpa_reference) references;
	struct span declaration;
	struct arena arena;
};

/* Each fills a zeroed profile. Errors give the line; only the second names the file. */
int wpa_profile_parse(struct wpa_profile *profile, struct span utf8, struct err *err);
int wpa_profile_read(struct wpa_profile *profile, const char *path, struct err *err);
void wpa_profile_release(struct wpa_profile *profile);

/* Appends the text with its changes. omit is NULL, or says which tables to leave out. */
void wpa_profile_write(const struct wpa_profile *profile, const bool *omit, struct strbuf *out);

#endif
