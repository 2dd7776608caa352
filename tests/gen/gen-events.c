/* Writes a small synthetic trace with one event of each way of being described, for etw-dump's
 * tests and for fuzzing. Usage: gen-events FILE [POINTER_SIZE]
 *
 * In its 2 s on 2 processors, app.exe (100) runs for 600 ms, 200 of them between the marks `begin`
 * and `end`, and its child worker.exe (200) for 300 ms. ping.exe and pong.exe name each other as
 * their parent. */
#include <stdlib.h>

#include "base/os.h"
#include "support/etl_writer.h"

#define SELF_DESCRIBED "11111111-0000-0000-0000-000000000001"
#define STORED "22222222-0000-0000-0000-000000000002"
#define EVENT_SOURCE "33333333-0000-0000-0000-000000000003"
#define UNDESCRIBED "44444444-0000-0000-0000-000000000004"
#define SCHEMAS "bbccf6c1-6cd1-48c4-80ff-839482e37671"
#define BYTES(literal) ((struct span){ literal, sizeof(literal) - 1 })
#define AT_MS(ms) ETLW_AT(0, ETLW_MS(ms))

enum { APP = 100, WORKER = 200 };

static void event_put(struct etlw *w, int ms, const char *provider, uint16_t id,
		      struct span payload)
{
	etlw_record(w, AT_MS(ms),
		    &(struct etlw_record){ .header = ETLW_EVENT,
					   .provider = provider,
					   .id = id,
					   .pid = APP,
					   .tid = APP + 1,
					   .payload = payload });
}

static void activity_put(struct etlw *w)
{
	const struct etlw_process processes[] = {
		{ APP, 4, "app.exe", "app.exe \"<&>\"", ETLW_BEFORE, ETLW_AFTER },
		{ WORKER, APP, "worker.exe", "worker.exe", ETLW_MS(100), ETLW_MS(800) },
		{ 300, 400, "ping.exe", "", ETLW_BEFORE, ETLW_AFTER },
		{ 400, 300, "pong.exe", "", ETLW_BEFORE, ETLW_AFTER },
	};

	for (size_t i = 0; i < sizeof processes / sizeof *processes; i++) {
		const struct etlw_process *process = &processes[i];
		etlw_process(w, process);
		etlw_thread(w, process->pid, process->pid + 1, process->start, process->end);
	}
	etlw_service(w, 300, "Pinger");
	etlw_switch(w, AT_MS(200), 0, WORKER + 1, ETLW_PREEMPTED);
	etlw_switch(w, AT_MS(500), WORKER + 1, APP + 1, ETLW_WAITING);
	etlw_switch(w, AT_MS(1100), APP + 1, 0, ETLW_WAITING);
	etlw_mark(w, ETLW_MS(900), "begin");
	etlw_mark(w, ETLW_MS(1500), "end");
	etlw_file(w, 0x1000, "\\Device\\HarddiskVolume3\\data.bin", ETLW_AFTER);
	etlw_disk(w, AT_MS(600),
		  &(struct etlw_io){ WORKER + 1, 0, 4096, 0x1000, ETLW_MS(2), true });
	etlw_memory(w, AT_MS(700), &(struct etlw_memory){ .paged_pool = 11, .commit = 33 });
	etlw_working_sets(w, AT_MS(700),
			  (struct etlw_working_set[]){ { APP, 5, 6 }, { WORKER, 7, 8 } }, 2);
}

/* An array of two structures, a fixed array, a repeated name and the largest integer. */
static void tracelogging_put(struct etlw *w)
{
	struct span fields = BYTES("\0Shapes\0"
				   "points\0\xD8\x02"
				   "x\0\x05"
				   "ok\0\x84\x03"
				   "pair\0\x24\x02\x00"
				   "n\0\x0A"
				   "n\0\x17");
	struct strbuf schema = { 0 };

	etlw_put(&schema, fields.len + 2, 2);
	strbuf_add(&schema, fields.p, fields.len);
	etlw_record(w, AT_MS(1000),
		    &(struct etlw_record){
			    .header = ETLW_EVENT,
			    .provider = SELF_DESCRIBED,
			    .pid = APP,
			    .tid = APP + 1,
			    .items = { { 11, strbuf_span(&schema) },
				       { 12, BYTES("\x0B\x00Geometry\0") } },
			    .payload = BYTES("\x02\x00"
					     "\xFF\xFF\x01"
					     "\x02\x00\x00"
					     "\x07\x08"
					     "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"
					     "\x03\x00"
					     "a\"\xE9"),
		    });
	strbuf_release(&schema);
}

/* Puts the offset of a text that goes after the first `base` bytes of a schema. */
static void text_put(struct strbuf *out, struct strbuf *texts, size_t base, const char *text)
{
	etlw_put(out, text ? base + texts->len : 0, 4);
	if (text)
		etlw_put_wide(texts, text);
}

static void schema_put(struct etlw *w, uint8_t opcode, struct strbuf *out, struct strbuf *texts)
{
	strbuf_add(out, texts->p, texts->len);
	etlw_record(w, AT_MS(1900),
		    &(struct etlw_record){ .header = ETLW_FULL,
					   .provider = SCHEMAS,
					   .opcode = opcode,
					   .payload = strbuf_span(out) });
	strbuf_release(out);
	strbuf_release(texts);
}

static void event_info_put(struct etlw *w)
{
	static const struct {
		const char *name, *map;
		unsigned flags, type, count;
	} properties[] = { { "Count", NULL, 0, 6, 1 },
			   { "Items", NULL, 4, 4, 0 },
			   { "Mode", "Modes", 0, 8, 1 } };
	const size_t count = sizeof properties / sizeof *properties, base = 112 + 24 * count;
	struct strbuf out = { 0 }, texts = { 0 };

	etlw_put_guid(&out, STORED);
	etlw_put(&out, 0, 16);
	etlw_put(&out, 7, 52 - out.len); /* the event's id */
	text_put(&out, &texts, base, "Warehouse");
	etlw_put(&out, 0, 68 - out.len);
	text_put(&out, &texts, base, "Delivery ");
	etlw_put(&out, 0, 100 - out.len);
	etlw_put(&out, count, 4);
	etlw_put(&out, count, 8);
	for (size_t i = 0; i < count; i++) {
		etlw_put(&out, properties[i].flags, 4);
		text_put(&out, &texts, base, properties[i].name);
		etlw_put(&out, properties[i].type, 4);
		text_put(&out, &texts, base, properties[i].map);
		etlw_put(&out, properties[i].count, 8);
	}
	schema_put(w, 32, &out, &texts);
}

static void map_info_put(struct etlw *w)
{
	const size_t base = 32;
	struct strbuf out = { 0 }, texts = { 0 };

	etlw_put_guid(&out, STORED);
	text_put(&out, &texts, base, "Modes");
	etlw_put(&out, 2, 4); /* of bits */
	etlw_put(&out, 2, 8); /* entries */
	text_put(&out, &texts, base, "Cold");
	etlw_put(&out, 1, 4);
	text_put(&out, &texts, base, "Fragile");
	etlw_put(&out, 4, 4);
	schema_put(w, 33, &out, &texts);
}

static void manifest_put(struct etlw *w)
{
	event_put(
		w, 1800, EVENT_SOURCE, 65534,
		BYTES("\x01\x01\x00\x5B\x02\x00\x00\x00"
		      "<provider name='Shop'><valueMap name='Kind'><map value='0x2' message='$(string.map_Kind.Gift)'/></valueMap>"
		      "<event value='1' task='Order' opcode='win:Start' template='T'/><tem"));
	event_put(
		w, 1801, EVENT_SOURCE, 65534,
		BYTES("\x01\x01\x00\x5B\x02\x00\x01\x00"
		      "plate tid='T'><data name='kind' inType='win:UInt8' map='Kind'/><data name='size' inType='win:UInt8'/>"
		      "<data name='blob' inType='win:Binary' length='size'/><data name='when' inType='win:FILETIME'/></template></provider>"));
}

int main(int argc, char **argv)
{
	os_init(&argc, &argv);
	if (argc < 2)
		return 2;

	struct etlw *w = etlw_open(
		argv[1],
		&(struct etlw_options){ .duration = ETLW_MS(2000),
					.cpus = 2,
					.buffer_size = 4096,
					.enabled = ETLW_DISK,
					.ptr_size = argc > 2 ? strtoul(argv[2], NULL, 10) : 0 });
	activity_put(w);
	tracelogging_put(w);
	event_put(w, 1010, STORED, 7,
		  BYTES("\x02\x00"
			"\x0A\x0B"
			"\x15\x00\x00\x00"
			"\xAB"));
	event_put(w, 1020, STORED, 7,
		  BYTES("\x09\x00"
			"\x0A"));
	/* 116444736000000000, the start of 1970 */
	event_put(w, 1030, EVENT_SOURCE, 1,
		  BYTES("\x02\x02\xBE\xEF"
			"\x00\x80\x3E\xD5\xDE\xB1\x9D\x01"));
	event_put(w, 1040, UNDESCRIBED, 5, BYTES("\x01\x02"));
	event_info_put(w);
	map_info_put(w);
	manifest_put(w);
	etlw_close(w);
	return 0;
}
