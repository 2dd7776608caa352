#include "stream/record/record.h"
#include "support/check.h"

static void an_integer_that_is_too_large_changes_no_other(void)
{
	const char *line = "{\"type\":\"x\",\"big\":[-9223372036854775809,18446744073709551615],"
			   "\"time\":133800000000000001,\"most\":9223372036854775807}";
	struct record rec = { 0 };
	struct err err;

	CHECK_INT(record_parse(&rec, span_of(line), &err), 0);
	CHECK_INT(record_int(&rec, "time", 0), 133800000000000001);

	json_t *tree = record_json(&rec);
	CHECK_INT(json_integer_value(json_object_get(tree, "time")), 133800000000000001);
	CHECK_INT(json_integer_value(json_object_get(tree, "most")), INT64_MAX);
	CHECK(json_real_value(json_array_get(json_object_get(tree, "big"), 0)) == -0x1p63);
	CHECK(json_real_value(json_array_get(json_object_get(tree, "big"), 1)) == 0x1p64);
	json_decref(tree);
	record_release(&rec);
}

int main(void)
{
	RUN(an_integer_that_is_too_large_changes_no_other);
	return check_end();
}
