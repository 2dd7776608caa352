/* What the pass offers an analysis, shown by analyses of this file's own on synthetic traces. */
#include <stdlib.h>

#include "format/providers/nt_network.h"
#include "format/providers/nt_thread.h"
#include "support/check.h"
#include "support/etl_writer.h"
#include "trace/analysis/scheduler.h"

#define BYTES(literal) ((struct span){ literal, sizeof(literal) - 1 })
#define GUID "11111111-2222-3333-4444-555555555555"

enum { USER_REQUEST = 6 };

static const struct etl_provider provider = { .guid = ETL_GUID(0x11111111, 0x2222, 0x3333, 0x4444,
							       0x555555555555) };
static struct strbuf file, heard;
static struct native_result result;

/* A tick is a millisecond. Process 10 has the threads 12 and 16. */
static struct etlw *begin(bool compact_switches)
{
	struct etlw_options options = { .duration = 100,
					.frequency = 1000,
					.compact_switches = compact_switches };

	strbuf_truncate(&file, 0);

	struct etlw *w = etlw_open_memory(&file, &options);

	etlw_process(w, &(struct etlw_process){ 10, 4, "app.exe", "", ETLW_BEFORE, ETLW_AFTER });
	etlw_thread(w, 10, 12, ETLW_BEFORE, ETLW_AFTER);
	etlw_thread(w, 10, 16, ETLW_BEFORE, ETLW_AFTER);
	return w;
}

/* Over the window from 10 to 90 ms. */
static void run(struct etlw *w, const struct analysis *first, const struct analysis *second)
{
	struct err err;

	etlw_close(w);
	strbuf_truncate(&heard, 0);
	native_release(&result);
	result = (struct native_result){ 0 };

	struct etl_trace *trace = etl_open_memory(strbuf_span(&file), &err);
	int64_t origin = etl_info(trace)->origin;
	const struct analysis *const list[] = { first, second, NULL };

	CHECK_INT(analyses_run(list, trace, (struct etl_window){ origin + 10, origin + 90, NULL },
			       &result, &err),
		  0);
	etl_close(trace);
}

static void hear_packet(struct subject *s, const struct etl_event *event)
{
	struct etl_packet packet = { 0 };

	CHECK(etl_decode_packet(event, &packet));
	strbuf_addf(&heard, "%s %u;", s->analysis->name, (unsigned)packet.bytes);
}

static void test_many_listen_to_one_event(void)
{
	static const struct analysis one = { "one",
					     .listeners = { { etl_packet_events, hear_packet } } };
	static const struct analysis two = { "two",
					     .listeners = { { etl_packet_events, hear_packet },
							    { etl_packet_events, hear_packet } } };
	struct etlw *w = begin(false);

	etlw_receive(w, ETLW_AT(0, 30), 10, 300);
	etlw_send(w, ETLW_AT(1, 20), 10, 200);
	run(w, &one, &two);
	CHECK_STR(heard.p, "one 200;two 200;two 200;one 300;two 300;two 300;");
}

static ETL_SUBSCRIPTION(some_ids, ETL_IDS(provider, 7, 263, 999));
static ETL_SUBSCRIPTION(all_ids, { .provider = &provider });

static void hear_id(struct subject *s, const struct etl_event *event)
{
	(void)s;
	strbuf_addf(&heard, "%u;", event->id);
}

static void test_any_id_of_any_provider(void)
{
	static const struct analysis analysis = { "ids", .listeners = { { some_ids, hear_id } } };
	struct etlw *w = begin(false);

	for (unsigned id = 0; id < 1000; id++) {
		struct etlw_record record = { .header = ETLW_EVENT, .provider = GUID, .id = id };

		etlw_record(w, ETLW_AT(id % 4, id / 10), &record);
		record.provider = "11111111-2222-3333-4444-555555555556";
		etlw_record(w, ETLW_AT(id % 4, id / 10), &record);
		etlw_record(w, ETLW_AT(0, 50),
			    &(struct etlw_record){
				    .header = ETLW_FULL, .provider = GUID, .opcode = id });
	}
	run(w, &analysis, NULL);
	CHECK_STR(heard.p, "7;263;999;");
}

static void take_job(struct subject *s, const struct etl_event *event)
{
	const struct etl_value *fields = pass_fields(s->pass, event);
	const struct etl_value *sizes = etl_member(fields, "sizes");
	size_t owner = pass_owner_of_pid(s->pass, event->pid, event->time);

	CHECK(etl_value_add_text(etl_member(fields, "name"), &heard));
	CHECK(!etl_value_add_text(sizes, &heard) &&
	      isnan(etl_value_number(etl_member(fields, "absent"))));
	sum_table_add(s->tables, owner, 0, event->time,
		      etl_value_number(etl_member(fields, "level")));
	for (const struct etl_value *size = NULL; (size = etl_next_value(sizes, size));)
		sum_table_add(s->tables, owner, 1, event->time, etl_value_number(size));
	sum_table_add_time(s->tables, owner, 2, event->time - 15, event->time);
}

static void job_write(struct etlw *w, int64_t time, uint32_t pid, struct span payload)
{
	/* TraceLogging: a narrow name, an i16 and an array of u8. */
	struct span schema = BYTES("\x1b\0\0Job\0name\0\x02level\0\x05sizes\0\x44");

	etlw_record(w, ETLW_AT(0, time),
		    &(struct etlw_record){ .header = ETLW_EVENT,
					   .provider = GUID,
					   .pid = pid,
					   .items = { { ETL_ITEM_TRACELOGGING, schema } },
					   .payload = payload });
}

static void test_fields_fill_a_declared_table(void)
{
	static const struct analysis analysis = {
		.name = "jobs",
		.listeners = { { all_ids, take_job } },
		.tables[0] = {
			.name = "Jobs.csv",
			.key_headers = "Process",
			.columns = { { "Level", SUM_WHOLE }, { "Largest", SUM_PEAK }, { "ms", SUM_TICKS_AS_MS } },
			.metrics = { "job_level", .unverified = "jobs" },
		},
		.tables[1] = { .name = "Never.csv", .metrics = { .keys = "never" } },
	};
	struct etlw *w = begin(false);

	job_write(w, 20, 10, BYTES("x\0\xFE\xFF\x02\0\x09\x04"));
	job_write(w, 50, 10, BYTES("y\0\xFB\xFF\x01\0\x07"));
	job_write(w, 95, 77, BYTES("z\0\x01\0\x01\0\x63"));
	run(w, &analysis, NULL);
	CHECK_STR(heard.p, "xyz");
	CHECK_INT(result.tables.n, 1);
	CHECK_STR(result.tables.v[0].csv.p, "Process,Level,Largest,ms\n"
					    "app.exe (10),-7,9,25.000000\n"
					    "pid 77 (77),0,0,10.000000\n");
	CHECK_INT(result.recorded.n, 1);
	CHECK_STR(result.issues.all.v[0].kind, "unverified_table");
}

static int ms_of(const struct subject *s, int64_t time)
{
	return time == NOT_YET ? -1 : (int)(time - s->pass->info->origin);
}

static void hear_switch(struct subject *s, const struct run_interval *run,
			const struct wait_interval *wait)
{
	if (run->tid != IDLE_TID)
		strbuf_addf(&heard, "%u ran %d-%d on %u\n", (unsigned)run->tid,
			    ms_of(s, run->start), ms_of(s, run->end), run->cpu);
	if (wait->tid != IDLE_TID && wait->tid != ETL_NO_ID)
		strbuf_addf(&heard, "%u left %d, ready %d, in %d: %s\n", (unsigned)wait->tid,
			    ms_of(s, wait->start), ms_of(s, wait->ready), ms_of(s, wait->end),
			    wait->reason == USER_REQUEST	 ? "request"
			    : wait->reason == ETL_NO_WAIT_REASON ? "none"
								 : "?");
}

static void check_intervals(bool compact_switches)
{
	static const struct analysis analysis = { "waits", .take_intervals = hear_switch };
	struct etlw *w = begin(compact_switches);

	etlw_switch(w, ETLW_AT(1, 10), 0, 12, ETLW_PREEMPTED);
	etlw_switch(w, ETLW_AT(1, 20), 12, 16, ETLW_WAITING);
	etlw_ready(w, ETLW_AT(1, 27), 12);
	etlw_switch(w, ETLW_AT(1, 30), 16, 12, ETLW_PREEMPTED); /* with a stale reason */
	etlw_switch(w, ETLW_AT(2, 35), 0, 16, ETLW_PREEMPTED);
	etlw_switch(w, ETLW_AT(1, 40), 12, 0, ETLW_WAITING);
	etlw_switch(w, ETLW_AT(2, 60), 16, 12, ETLW_WAITING);
	etlw_switch(w, ETLW_AT(2, 70), 12, 0, ETLW_WAITING);
	run(w, &analysis, NULL);
	CHECK_STR(heard.p, "12 left -1, ready -1, in 10: none\n"
			   "12 ran 10-20 on 1\n"
			   "16 left -1, ready -1, in 20: none\n"
			   "16 ran 20-30 on 1\n"
			   "12 left 20, ready 27, in 30: request\n"
			   "16 left 30, ready 30, in 35: none\n"
			   "12 ran 30-40 on 1\n"
			   "16 ran 35-60 on 2\n"
			   "12 left 40, ready -1, in 60: request\n"
			   "12 ran 60-70 on 2\n");
}

static void test_intervals_have_their_wait_reasons(void)
{
	check_intervals(false);
	check_intervals(true);
}

int main(void)
{
	RUN(test_many_listen_to_one_event);
	RUN(test_any_id_of_any_provider);
	RUN(test_fields_fill_a_declared_table);
	RUN(test_intervals_have_their_wait_reasons);
	native_release(&result);
	strbuf_release(&heard);
	strbuf_release(&file);
	return check_end();
}
