/* A synthetic trace that is past one analysis's limit keeps the metrics of the others. */
#include "support/check.h"
#include "support/etl_writer.h"
#include "trace/analysis/native.h"

static void add_event_of_provider(struct etlw *w, unsigned number)
{
	struct strbuf traits = { 0 };

	etlw_put(&traits, sizeof(uint16_t) + sizeof "1234567", sizeof(uint16_t));
	strbuf_addf(&traits, "%07u%c", number, 0);
	etlw_record(w, ETLW_AT(0, 500),
		    &(struct etlw_record){
			    .header = ETLW_EVENT,
			    .provider = "01234567-89ab-cdef-0123-456789abcdef",
			    .items = { { ETL_ITEM_PROVIDER_TRAITS, strbuf_span(&traits) } } });
	strbuf_release(&traits);
}

static const char *message_of(const struct issues *issues, const char *kind, const char *metric)
{
	for (size_t i = 0; i < issues->all.n; i++)
		if (str_equal(issues->all.v[i].kind, kind) &&
		    str_equal(issues->all.v[i].metric, metric))
			return issues->all.v[i].message;
	return "";
}

static void too_many_names_of_events_cost_only_their_rate(void)
{
	struct strbuf bytes = { 0 };
	struct etlw *w = etlw_open_memory(
		&bytes, &(struct etlw_options){ .duration = 1000, .cpus = 1, .ordered = true });
	struct native_result result;
	struct err err;

	etlw_disk(w, ETLW_AT(0, 100), &(struct etlw_io){ .tid = 11, .bytes = 12288 });
	for (unsigned i = 0; i <= EVENT_MAX_NAMES; i++)
		add_event_of_provider(w, i);
	etlw_close(w);

	struct etl_trace *trace = etl_open_memory(strbuf_span(&bytes), &err);

	CHECK_INT(native_analyse(trace, &(struct etl_limits){ .whole = true }, &result, &err), 0);
	CHECK(strlist_find(&result.recorded, "disk_size") >= 0);
	CHECK(strstr(result.tables.v[0].csv.p, ",12288\n"));
	CHECK(strlist_find(&result.recorded, "event_rate") < 0);
	CHECK_STR(message_of(&result.issues, "over_limit", "event_rate"),
		  "event_rate is left out: its events have more than 1000000 names");
	CHECK_STR(message_of(&result.issues, "not_recorded", "event_rate"),
		  "not measured: the trace is past a limit");
	native_release(&result);
	etl_close(trace);
	strbuf_release(&bytes);
}

int main(void)
{
	RUN(too_many_names_of_events_cost_only_their_rate);
	return check_end();
}
