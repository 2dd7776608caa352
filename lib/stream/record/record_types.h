/* Each type of record with its fields, as etw-records(5) describes them. A type or a field that is
 * not here is somebody else's, and passes through every stage untouched. */
#ifndef STREAM_RECORD_RECORD_TYPES_H
#define STREAM_RECORD_RECORD_TYPES_H

#include "base/str.h"

/* What etw-redact leaves of a private field. */
enum text_kind {
	TEXT_ANY,     /* nothing, unless all of it is a number, a path or an address */
	TEXT_NAME,    /* a name, or a sentence of ours: all but the private words in it */
	TEXT_PATH,    /* a file on the analysing machine: its name */
	TEXT_PAYLOAD, /* as TEXT_ANY, but the members that are known to hold names are TEXT_NAME */
};

struct field_type {
	const char *name;
	enum text_kind text; /* if it is private */
	/* Records of one type that agree in all their keys stand for the same thing. */
	bool is_key;
	/* Names files that were made for the record, relative to the output folder. */
	bool is_file;
	/* Holds free text, so perhaps a user's name, a path or a command line. */
	bool is_private;
	/* An identifier or an instant, which loses its meaning when it is rounded or grouped. */
	bool is_exact;
};

struct record_type {
	const char *name;
	const struct field_type *fields; /* without `type`; the last has no name */
	/* Results are made from it, so it must not pass as unknown when its name is misspelt. */
	bool is_evidence;
	/* Says that its metric was worked out, which outdates earlier records of that metric. */
	bool is_result;
};

extern const struct record_type record_types[]; /* the last has no name */

const struct record_type *record_type_find(struct span name); /* or NULL */
/* NULL if the type is NULL or has no such field. */
const struct field_type *record_type_field(const struct record_type *type, struct span name);
/* The same, but quick if the field follows the last one that was found, which may be NULL. */
const struct field_type *record_type_field_after(const struct record_type *type,
						 const struct field_type *last, struct span name);

#endif
