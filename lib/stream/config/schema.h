/* YAML settings files, checked against a table of keys and turned into JSON. */
#ifndef STREAM_CONFIG_SCHEMA_H
#define STREAM_CONFIG_SCHEMA_H

#include "stream/config/config.h"

#define SETTINGS_MAX_BYTES ((size_t)4 << 20)

enum key_kind {
	KEY_END,
	KEY_BOOL,
	KEY_INT,    /* from min to max */
	KEY_NUMBER, /* from min to max */
	KEY_TEXT,   /* one of choices, if there are any */
	KEY_LIST,   /* of texts, each one of choices if there are any; one text is a list of one */
	KEY_CSV_LIST, /* the same, but one text is split at commas */
	KEY_MAP,      /* with the keys in members */
	KEY_MAP_OF,   /* with any keys, and values as members[0] describes */
};

/* A key whose value is null or empty counts as not set. */
struct key {
	const char *name;
	enum key_kind kind;
	double min, max;
	const char *const *choices; /* ends in NULL */
	const struct key *members;  /* ends in KEY_END */
	/* For a map: what else may stand in its place. */
	const struct key *shorthand;
	/* For a text, or each text of a list: NULL if it is fine, else what was expected. */
	const char *(*check)(const char *text);
	/* For tables that also drive an editor or a manual. */
	const char *group, *control, *fallback /* JSON text */, *help;
	size_t offset; /* of the member that holds its value, if a struct does; else 0 */
};

/* Errors and warnings name the file and the line. An unknown key is a warning, and left out, unless
 * it is within two edits of a known one. */
json_t *schema_parse_yaml(const struct key *keys, struct span yaml, const char *path,
			  struct issues *warnings, struct err *err);
/* The same, but quicker, for text that is part of the program. */
json_t *schema_parse_built_in(const struct key *keys, struct span yaml, const char *name,
			      struct err *err);
/* The same for settings that arrive as JSON. Gives a checked copy; unknown keys are left out. */
json_t *schema_check_json(const struct key *keys, const json_t *value, struct err *err);

#endif
