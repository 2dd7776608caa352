/* The real traces: every record comes out, in time order, under the type that the samples expect.
 */
#include <jansson.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "format/etl/trace.h"
#include "support/check.h"
#include "support/samples.h"

static void tally(json_t *counts, const struct etl_event *event)
{
	char guid[ETL_GUID_TEXT_SIZE], key[64];

	if (event->provider) {
		bool has_id = event->header == ETL_HEADER_EVENT;

		etl_guid_text(event->provider, guid);
		snprintf(key, sizeof(key), "%s/%s%u", guid, has_id ? "id" : "op",
			 has_id ? event->id : event->opcode);
	} else {
		snprintf(key, sizeof(key), "%04x", event->hook);
	}

	json_t *count = json_object_get(counts, key);

	if (count)
		json_integer_set(count, json_integer_value(count) + 1);
	else
		json_object_set_new(counts, key, json_integer(1));
}

static void check_records(const struct etl_trace *trace, const json_t *expected)
{
	struct etl_reader *reader = etl_reader_open(trace, NULL);
	json_t *counts = json_object();
	int64_t time = 0, inversions = 0;
	struct err err;

	for (const struct etl_event *event; (event = etl_next(reader)); time = event->time) {
		inversions += event->time < time;
		tally(counts, event);
	}
	CHECK_INT(etl_reader_close(reader, &err), 0);
	CHECK_INT(inversions, 0);
	CHECK_INT(etl_info(trace)->damages.all.n, 0);
	CHECK_INT(etl_info(trace)->events, json_integer_value(json_object_get(expected, "total")));
	CHECK_NEAR(etl_time_ms(etl_info(trace), time),
		   json_number_value(json_object_get(expected, "last_event_ms")), 1e-3);
	CHECK(json_equal(counts, json_object_get(expected, "by_type")));
	json_decref(counts);
}

static void check_trace(const char *samples, const char *name)
{
	char *stem = path_stem(name);
	char *path = str_format("%s/etl/%s", samples, name);
	char *expected_path = str_format("%s/expected/%s.json", samples, stem);
	json_t *expected = json_load_file(expected_path, 0, NULL);
	struct err err;
	struct etl_trace *trace = etl_open(path, ETL_ALL_IMAGES, &err);

	CHECK(trace && expected);
	if (trace)
		check_records(trace, json_object_get(expected, "records"));
	etl_close(trace);
	json_decref(expected);
	free(expected_path);
	free(path);
	free(stem);
}

static void test_record_counts(void)
{
	samples_check_each(check_trace);
}

int main(void)
{
	RUN(test_record_counts);
	return check_end();
}
