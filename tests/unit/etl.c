/* The reader and the model, on synthetic traces. */
#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "format/etl/model.h"
#include "format/etl/trace.h"
#include "format/providers/nt_perf_info.h"
#include "support/check.h"
#include "support/etl_writer.h"
#include "trace/analysis/native.h"

#define PROVIDER "01234567-89ab-cdef-0123-456789abcdef"
#define BUFFER_SIZE ((size_t)1024)
#define SAMPLES 120

static struct strbuf bytes;
static struct err err;

static struct etlw *begin(struct etlw_options options)
{
	strbuf_truncate(&bytes, 0);
	options.duration = 1000;
	return etlw_open_memory(&bytes, &options);
}

static struct etl_trace *reopen(void)
{
	return etl_open_memory(strbuf_span(&bytes), &err);
}

static struct etl_trace *finish(struct etlw *w)
{
	etlw_close(w);
	return reopen();
}

/* What the writer adds by itself is on processor 0. */
static const struct etl_event *next_of_cpu(struct etl_reader *reader, unsigned cpu)
{
	const struct etl_event *event = etl_next(reader);

	while (event && event->cpu != cpu)
		event = etl_next(reader);
	return event;
}

static long offset_named(const struct issue *issue)
{
	return strtol(strstr(issue->message, "offset ") + strlen("offset "), NULL, 10);
}

static void check_header(enum etlw_header header, unsigned ptr_size, unsigned counters)
{
	struct etlw *w = begin((struct etlw_options){ .ptr_size = ptr_size });
	struct etlw_record record = {
		.header = header,
		.hook = 0x0907,
		.provider = PROVIDER,
		.pid = 11,
		.tid = 12,
		.counters = counters,
		.items = { { 12, span_of("traits") }, { 11, span_of("the schema") } },
		.payload = span_of("hello"),
	};
	char guid[ETL_GUID_TEXT_SIZE] = "";
	struct cursor item;

	etlw_record(w, ETLW_AT(3, 77), &record);

	struct etl_trace *trace = finish(w);
	struct etl_reader *reader = etl_reader_open(trace, NULL);
	const struct etl_event *event = next_of_cpu(reader, 3);

	CHECK_INT(event->time - etl_info(trace)->origin, 77);
	CHECK_INT(event->cpu, 3);
	CHECK_INT(event->ptr_size, ptr_size);
	CHECK_INT(event->pid, header == ETLW_PERFINFO ? ETL_NO_ID : 11);
	CHECK_INT(event->tid, header == ETLW_PERFINFO ? ETL_NO_ID : 12);
	CHECK_INT(event->hook, header <= ETLW_COMPACT ? 0x0907 : ETL_NO_HOOK);
	CHECK(span_is((struct span){ (const char *)event->payload, event->size }, "hello"));
	if (event->provider)
		etl_guid_text(event->provider, guid);
	CHECK_STR(guid, header <= ETLW_COMPACT ? "" : PROVIDER);
	CHECK_INT(etl_event_item(event, 11, &item) ? item.left : 0, header == ETLW_EVENT ? 10 : 0);
	CHECK(!next_of_cpu(reader, 3));
	CHECK_INT(etl_reader_close(reader, &err), 0);
	etl_close(trace);
}

static void test_every_header(void)
{
	for (enum etlw_header header = ETLW_PERFINFO; header <= ETLW_MESSAGE; header++) {
		check_header(header, 4, 0);
		check_header(header, 8, 0);
		check_header(header, 8, 2);
	}
}

/* Each sample's thread id is its time, and each time occurs on two processors. */
static void write_samples(struct etlw_options options)
{
	options.cpus = 3;
	options.buffer_size = options.buffer_size ? options.buffer_size : BUFFER_SIZE;

	struct etlw *w = begin(options);

	for (unsigned i = 0; i < SAMPLES; i++)
		etlw_sample(w, ETLW_AT(i % 3, 1 + i / 2), 0, 1 + i / 2, NULL, 0);
	etlw_close(w);
}

/* How many samples it has, or -1 if one is out of order or wrong. Closes it. */
static long samples_read(struct etl_trace *trace)
{
	struct etl_reader *reader = etl_reader_open(trace, ETL_WANT(etl_sample_events));
	int64_t previous = 0;
	long count = 0;

	for (const struct etl_event *event; count >= 0 && (event = etl_next(reader));) {
		int64_t time = event->time - etl_info(trace)->origin;
		bool is_right =
			time * 4 + event->cpu > previous && load_u32(event->payload + 8) == time;

		count = is_right ? count + 1 : -1;
		previous = time * 4 + event->cpu;
	}
	CHECK_INT(etl_reader_close(reader, &err), 0);
	etl_close(trace);
	return count;
}

static void test_order_survives_a_wrapped_file(void)
{
	char moved[3 * BUFFER_SIZE];

	write_samples((struct etlw_options){ 0 });
	CHECK_INT(samples_read(reopen()), SAMPLES);
	memcpy(moved, bytes.p + BUFFER_SIZE, sizeof(moved));
	memmove(bytes.p + BUFFER_SIZE, bytes.p + 4 * BUFFER_SIZE, bytes.len - 4 * BUFFER_SIZE);
	memcpy(bytes.p + bytes.len - sizeof(moved), moved, sizeof(moved));
	CHECK_INT(samples_read(reopen()), SAMPLES);
}

static void check_every_cut(enum etlw_compression compression)
{
	const struct etl_limits whole = { { NULL }, { NULL }, true };
	long most = 0;

	write_samples((struct etlw_options){ .compression = compression });
	for (size_t len = 0; len < bytes.len; len++) {
		struct etl_trace *trace = etl_open_memory((struct span){ bytes.p, len }, &err);
		struct native_result result;

		CHECK_INT(trace != NULL, len >= 384);
		if (!trace)
			continue;
		CHECK_INT(etl_info(trace)->damages.all.n, 1);
		CHECK_INT(offset_named(etl_info(trace)->damages.all.v), len);
		if (len % 97 == 0) {
			CHECK_INT(native_analyse(trace, &whole, &result, &err), 0);
			CHECK_STR(result.issues.all.v[0].kind, "trace_cut_off");
			native_release(&result);
		}

		long count = samples_read(trace);

		CHECK(count >= most);
		most = count;
	}
	CHECK(most >= SAMPLES - 1);
}

static void test_cut_at_every_byte(void)
{
	check_every_cut(ETLW_PLAIN);
	check_every_cut(ETLW_XPRESS);
	check_every_cut(ETLW_LZNT1);
	check_every_cut(ETLW_HUFFMAN);
}

/* Overwrites part of the third buffer, which holds 29 samples of one processor. */
static void check_damage(enum etlw_compression compression, size_t at, const char *cause, long lost)
{
	size_t offset = 0;

	write_samples((struct etlw_options){ .compression = compression });
	for (int i = 0; i < 2; i++)
		offset += load_u32((uint8_t *)bytes.p + offset);
	memset(bytes.p + offset + at, 0xEE, 4);

	struct etl_trace *trace = reopen();
	const struct etl_info *info = etl_info(trace);

	CHECK_INT(info->damages.all.n, 1);
	CHECK_INT(offset_named(info->damages.all.v), offset);
	CHECK_STR(info->damages.all.v[0].kind, "trace_damaged");
	CHECK(strstr(info->damages.all.v[0].message, cause));
	if (lost < 0)
		etl_close(trace);
	else
		CHECK_INT(samples_read(trace), SAMPLES - lost);
}

static void test_damaged_buffer(void)
{
	check_damage(ETLW_PLAIN, 0, "1024 bytes are left out", 29);
	check_damage(ETLW_PLAIN, 4, "two different lengths", 0);
	check_damage(ETLW_PLAIN, 72 + 10 * 32, "damaged record", 19);
	check_damage(ETLW_PLAIN, 72 + 10 * 32 + 12, "time runs backwards", -1);
	check_damage(ETLW_XPRESS, 0, "header", 29);
	check_damage(ETLW_XPRESS, 72, "does not decompress", 29);
}

static void check_refusal(enum etlw_compression compression, size_t at, uint8_t value,
			  const char *cause)
{
	write_samples((struct etlw_options){ .compression = compression });
	bytes.p[at] = (char)value;
	CHECK(!reopen());
	CHECK(strstr(err.text, cause));
}

static void test_refusals(void)
{
	check_refusal(ETLW_PLAIN, 75, 0, "not a Windows event trace");
	check_refusal(ETLW_PLAIN, 107, 0x7F, "the limit is 16777216");
	check_refusal(ETLW_PLAIN, 118, 1, "processors (the limit is 2048)");
	check_refusal(ETLW_PLAIN, 366, 1, "ticks a second");
	check_refusal(ETLW_XPRESS, 44, 9, "algorithm 9");
}

static void add_buffer_header(struct strbuf *out, size_t size, size_t filled, unsigned flags)
{
	etlw_put(out, size, 48);
	etlw_put(out, filled, 4);
	etlw_put(out, flags, 20);
}

static void test_expansion_limit(void)
{
	write_samples((struct etlw_options){ .compression = ETLW_XPRESS, .buffer_size = 1 << 20 });
	for (int i = 0; i < 300; i++)
		add_buffer_header(&bytes, 72, 1 << 20, 0x40);
	CHECK(!reopen());
	CHECK(strstr(err.text, "1000 times its size"));
}

static void test_limit_on_types(void)
{
	struct etlw *w = begin((struct etlw_options){ .ordered = true });

	for (uint64_t i = 0; i < ETL_MAX_TYPES + 2000; i++)
		etlw_record(w, ETLW_AT(1, 1),
			    &(struct etlw_record){
				    .header = ETLW_EVENT, .provider = PROVIDER, .keywords = i });
	CHECK(!finish(w));
	CHECK(strstr(err.text, "over 1000000 types of event"));
}

/* A sparse file: empty buffers lie between the first and the others. */
static void test_beyond_4_gib(void)
{
	enum { SIZE = 1 << 20, EMPTY_BUFFERS = 4100 };
	char *dir = os_temp_dir(), *name = path_join(dir, "large.etl"),
	     *path = file_aside_name(name);
	FILE *file = os_fopen(path, "wb");
	struct strbuf empty = { 0 };

	write_samples((struct etlw_options){ .buffer_size = SIZE });
	add_buffer_header(&empty, SIZE, 72, 0);
	fwrite(bytes.p, 1, SIZE, file);
	for (int i = 0; i < EMPTY_BUFFERS; i++) {
		fwrite(empty.p, 1, empty.len, file);
		fseek(file, SIZE - 72, SEEK_CUR);
	}
	fwrite(bytes.p + SIZE, 1, bytes.len - SIZE, file);
	CHECK_INT(fclose(file), 0);

	struct etl_trace *trace = etl_open(path, ETL_ALL_IMAGES, &err);

	CHECK_INT(etl_info(trace)->damages.all.n, 0);
	CHECK_INT(samples_read(trace), SAMPLES);
	os_remove(path);
	strbuf_release(&empty);
	free(dir);
	free(name);
	free(path);
}

static void test_parents_make_no_cycle(void)
{
	struct etlw *w = begin((struct etlw_options){ 0 });

	etlw_process(w, &(struct etlw_process){ 20, 10, "elder", "", ETLW_BEFORE, ETLW_AFTER });
	etlw_process(w, &(struct etlw_process){ 10, 20, "younger", "", ETLW_BEFORE, 100 });
	etlw_process(w, &(struct etlw_process){ 30, 10, "child", "", 50, ETLW_AFTER });
	etlw_process(w, &(struct etlw_process){ 10, 30, "reuser", "", 200, ETLW_AFTER });

	struct etl_trace *trace = finish(w);
	const struct etl_model *model = etl_model(trace);
	int64_t origin = etl_info(trace)->origin;
	const struct etl_process *reuser = etl_process_at(model, 10, origin + 200);

	CHECK_STR(etl_process_at(model, 10, origin + 199)->name, "younger");
	CHECK_STR(reuser->name, "reuser");
	CHECK_STR(reuser->parent->name, "child");
	CHECK_STR(reuser->parent->parent->name, "younger");
	CHECK_STR(reuser->parent->parent->parent->name, "elder");
	CHECK(!reuser->parent->parent->parent->parent);
	CHECK(!etl_process_at(model, 40, origin));
	etl_close(trace);
}

static const char *image_name(const struct etl_trace *trace, uint32_t pid, uint64_t address,
			      int64_t time)
{
	const struct etl_image *image =
		etl_image_at(etl_model(trace), pid, address, etl_info(trace)->origin + time);

	return image ? image->name : "none";
}

static void test_images_through_time(void)
{
	struct etlw *w = begin((struct etlw_options){ 0 });

	etlw_process(w, &(struct etlw_process){ 10, 4, "app", "", ETLW_BEFORE, ETLW_AFTER });
	etlw_image(w, &(struct etlw_image){ 10,
					    0x2000,
					    0x1000,
					    "\\x\\small",
					    ETLW_BEFORE,
					    100,
					    "small.pdb",
					    { 7 },
					    3 });
	etlw_image(w, &(struct etlw_image){
			      10, 0x1000, 0x8000, "\\x\\large", 200, ETLW_AFTER, NULL, { 0 }, 0 });
	etlw_image(
		w,
		&(struct etlw_image){
			10, ETLW_KERNEL_BASE, 0x1000, "driver", 300, ETLW_AFTER, NULL, { 0 }, 0 });

	struct etl_trace *trace = finish(w);
	const struct etl_image *small =
		etl_image_at(etl_model(trace), 10, 0x2000, etl_info(trace)->origin);

	CHECK_STR(small->pdb.name, "small.pdb");
	CHECK(small->pdb.guid[0] == 7 && small->pdb.age == 3);
	CHECK_STR(image_name(trace, 10, 0x2FFF, 150), "small");
	CHECK_STR(image_name(trace, 10, 0x3000, 150), "none");
	CHECK_STR(image_name(trace, 10, 0x2FFF, 200), "large");
	CHECK_STR(image_name(trace, 20, 0x2FFF, 200), "none");
	CHECK_STR(image_name(trace, 20, ETLW_KERNEL_BASE, 400), "driver");
	etl_close(trace);
}

/* A second in which thread 11 runs on processor 0, with one flaw. Gives the first warning. */
enum flaw { NO_FLAW, MISSING_SWITCH, FEW_SAMPLES, LATE_PROCESSOR };

static void check_self_check(enum flaw flaw, const char *wanted)
{
	const struct etl_limits whole = { { NULL }, { NULL }, true };
	struct etlw *w = begin((struct etlw_options){ .frequency = 1000 });
	struct native_result result;

	etlw_switch(w, ETLW_AT(0, 0), 0, 11, ETLW_PREEMPTED);
	etlw_switch(w, ETLW_AT(0, 1000), flaw == MISSING_SWITCH ? 12 : 11, 0, ETLW_WAITING);
	etlw_switch(w, ETLW_AT(1, 500), flaw == LATE_PROCESSOR ? 12 : 0, 0, ETLW_WAITING);
	for (int ms = 0; ms < (flaw == FEW_SAMPLES ? 890 : 920); ms++)
		etlw_sample(w, ETLW_AT(0, ms), 10, 11, NULL, 0);

	struct etl_trace *trace = finish(w);

	CHECK_INT(native_analyse(trace, &whole, &result, &err), 0);
	CHECK_STR(result.issues.all.v[0].kind, flaw ? "self_check" : "not_recorded");
	CHECK(strstr(result.issues.all.v[0].message, wanted));
	native_release(&result);
	etl_close(trace);
}

static void test_self_checks(void)
{
	check_self_check(NO_FLAW, "ready-thread events");
	check_self_check(MISSING_SWITCH, "1 of 3 context switches");
	check_self_check(FEW_SAMPLES, "1000 ms by context switches but 890 ms by samples");
	check_self_check(LATE_PROCESSOR, "50% of processor 1's time");
}

/* Of 20 s, another provider has the whole, and the kernel's ring only the time from first_ms on. */
static void check_ring(int first_ms, bool is_sampled, const char *from, const char *wanted)
{
	const struct etl_limits limits = { { from, "20" }, { NULL }, false };
	const struct etlw_options options = {
		.duration = 20000, .frequency = 1000, .cpus = 1, .is_ring = true
	};
	struct native_result result;

	strbuf_truncate(&bytes, 0);

	struct etlw *w = etlw_open_memory(&bytes, &options);

	etlw_ui_focus(w, ETLW_AT(0, 100), 10, 11);
	if (is_sampled) {
		etlw_sample(w, ETLW_AT(0, first_ms), 10, 11, NULL, 0);
	} else {
		etlw_switch(w, ETLW_AT(0, first_ms), 0, 11, ETLW_PREEMPTED);
		etlw_switch(w, ETLW_AT(0, 20000), 11, 0, ETLW_WAITING);
	}

	struct etl_trace *trace = finish(w);

	CHECK_INT(native_analyse(trace, &limits, &result, &err), 0);
	CHECK_INT(result.issues.all.v[0].severity == SEVERITY_WARNING, wanted != NULL);
	CHECK(!wanted || strstr(result.issues.all.v[0].message, wanted));
	native_release(&result);
	etl_close(trace);
}

static void test_overwritten_ring(void)
{
	check_ring(15000, false, "0", "before 15.000 s were overwritten, so figures miss 75%");
	check_ring(15000, true, "10", "miss 50%");
	check_ring(15000, false, "15", NULL);
	check_ring(500, false, "0", NULL);
}

int main(void)
{
	RUN(test_every_header);
	RUN(test_order_survives_a_wrapped_file);
	RUN(test_cut_at_every_byte);
	RUN(test_damaged_buffer);
	RUN(test_refusals);
	RUN(test_expansion_limit);
	RUN(test_limit_on_types);
	RUN(test_beyond_4_gib);
	RUN(test_parents_make_no_cycle);
	RUN(test_images_through_time);
	RUN(test_self_checks);
	RUN(test_overwritten_ring);
	strbuf_release(&bytes);
	return check_end();
}
