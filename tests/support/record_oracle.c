#include "support/record_oracle.h"

#include <math.h>

#include "base/utf.h"
#include "stream/record/record.h"

/* A line that goes through jansson comes out with 15 digits. */
static bool field_agrees(struct record *rec, const char *key, const json_t *value)
{
	struct span rest = record_raw(rec, key), item;
	size_t items = 0;

	if (json_is_string(value))
		return str_equal(record_str(rec, key), json_string_value(value));
	if (json_is_number(value)) {
		double wanted = json_number_value(value);
		return fabs(wanted) > 1e300 ||
		       fabs(record_num(rec, key) - wanted) <= 1e-14 * fabs(wanted);
	}
	while (json_is_array(value) && record_next_item(&rest, &item))
		items++;
	return items == json_array_size(value) && record_has(rec, key) == !json_is_null(value) &&
	       record_flag(rec, key) == json_is_true(value);
}

static bool fields_agree(struct record *rec, json_t *object)
{
	const char *key;
	json_t *value;

	json_object_foreach (object, key, value)
		if (!key[strspn(key, "abcdefghijklmnopqrstuvwxyz_")] &&
		    !field_agrees(rec, key, value))
			return false;
	for (size_t i = 0; i < rec->line.len; i++)
		if ((unsigned char)rec->line.p[i] >= 0x80)
			return false;
	return true;
}

enum oracle_answer record_against_jansson(struct span line)
{
	struct record rec = { 0 };
	struct err err;
	bool ours = record_parse(&rec, line, &err) == 0;
	json_t *object = json_loadb(line.p, line.len, JSON_DECODE_INT_AS_REAL, NULL);
	bool theirs = json_is_string(json_object_get(object, "type"));
	/* On purpose, we take a BOM and Windows-1252, and refuse deep nesting. */
	bool comparable = utf_is_valid(line) && !(line.len && line.p[0] == '\xEF') &&
			  (ours || !strstr(err.text, "nested deeper"));
	enum oracle_answer answer = ORACLE_NOT_A_RECORD;

	if (comparable && (ours || theirs))
		answer = ours && theirs && fields_agree(&rec, object) ? ORACLE_BOTH_ACCEPT
								      : ORACLE_DISAGREES;
	json_decref(object);
	record_release(&rec);
	return answer;
}
