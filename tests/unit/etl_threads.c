/* The reader gives the same with any number of threads, however a trace is split among them.
 * `make races` runs this under ThreadSanitizer. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/map.h"
#include "base/os.h"
#include "base/parallel.h"
#include "format/etl/model.h"
#include "format/etl/trace.h"
#include "format/providers/nt_perf_info.h"
#include "format/providers/nt_thread.h"
#include "support/check.h"
#include "support/etl_writer.h"
#include "support/rng.h"
#include "support/samples.h"

enum { BUFFER_SIZE = 1024, HEADER_SIZE = 72, CPUS = 4, ROUNDS = 150, DAMAGED_COPIES = 12 };

static struct rng rng = { 19 };

static uint64_t event_hash(const struct etl_event *e, uint64_t seed)
{
	const uint64_t head[] = { (uint64_t)e->time, e->pid, e->tid,	 e->type,  e->cpu,
				  e->hook,	     e->id,  e->version, e->header };

	return hash_bytes(e->payload, e->size, hash_bytes(head, sizeof(head), seed));
}

static void events_describe(struct strbuf *text, struct etl_reader *reader, uint64_t most)
{
	uint64_t hash = 0, count = 0;
	struct err err;

	for (const struct etl_event *event; count < most && (event = etl_next(reader)); count++)
		hash = event_hash(event, hash);
	CHECK_INT(etl_reader_close(reader, &err), 0);
	strbuf_addf(text, "%" PRIu64 " events: %" PRIx64 "\n", count, hash);
}

static void model_describe(struct strbuf *text, const struct etl_model *model)
{
	for (const struct etl_process *p = model->processes.v;
	     p && p < model->processes.v + model->processes.n; p++)
		strbuf_addf(text, "process %" PRIu32 " %" PRId64 " %s\n", p->pid, p->from, p->name);
	for (size_t i = 0; i < model->threads.n; i++)
		strbuf_addf(text, "thread %" PRIu32 " %" PRIu32 " %" PRId64 "\n",
			    model->threads.v[i].tid, model->threads.v[i].pid,
			    model->threads.v[i].from);
	for (size_t i = 0; i < model->images.n; i++)
		strbuf_addf(text, "image %" PRIx64 " %s\n", model->images.v[i].base,
			    model->images.v[i].path);
}

/* All that a caller can learn of the trace, as text. */
static char *describe(struct span bytes, unsigned threads, bool splits_finely)
{
	struct strbuf text = { 0 };
	struct err err;

	parallel_set_threads(threads);
	etl_splits_finely = splits_finely;

	struct etl_trace *trace = etl_open_memory(bytes, &err);

	if (!trace)
		return mem_strdup(err.text);

	const struct etl_info *info = etl_info(trace);

	strbuf_addf(&text, "%" PRIx64 " %" PRId64 " %" PRIu64 " %" PRIu64 "\n", info->id, info->end,
		    info->lossy_buffers, info->damages_omitted);
	for (size_t i = 0; i < info->damages.all.n; i++)
		strbuf_addf(&text, "%s\n", info->damages.all.v[i].message);
	for (const struct etl_type *t = info->types; t < info->types + info->type_count; t++)
		strbuf_addf(&text,
			    "type %" PRIu32 " %" PRIu64 " %" PRId64 " %" PRId64 " %" PRIu32 "\n",
			    t->key.id, t->count, t->first_time, t->last_time, t->first_pid);
	model_describe(&text, etl_model(trace));
	events_describe(&text, etl_reader_open(trace, NULL), UINT64_MAX);
	events_describe(&text, etl_reader_open(trace, ETL_WANT(etl_switch_events)), UINT64_MAX);
	events_describe(&text, etl_reader_open(trace, ETL_WANT(etl_sample_events)), 5);
	etl_close(trace);
	CHECK_INT(parallel_borrow(threads), threads - 1); /* all have been given back */
	parallel_give_back(threads - 1);
	return strbuf_detach(&text);
}

/* Gives what one thread makes of it. */
static char *check_alike(struct span bytes, bool splits_finely)
{
	char *alone = describe(bytes, 1, false);

	for (unsigned threads = 2; threads <= 5; threads += 3) {
		char *helped = describe(bytes, threads, splits_finely);

		CHECK_STR(helped, alone);
		free(helped);
	}
	return alone;
}

/* Overwrites stretches with zeros, noise, or other bytes of the trace, and may cut it off. */
static void damage(struct strbuf *bytes)
{
	for (unsigned left = 1 + rng_below(&rng, 14); left; left--) {
		size_t room = bytes->len - 3 * BUFFER_SIZE,
		       len = 1 + rng_below(&rng, 2 * BUFFER_SIZE);
		char *at = bytes->p + BUFFER_SIZE + rng_below(&rng, (uint32_t)room);

		if (left % 3 == 0)
			memset(at, 0, len);
		else if (left % 3 == 1)
			memmove(at, bytes->p + rng_below(&rng, (uint32_t)room), len);
		else
			*at = (char)rng_next(&rng);
	}
	if (rng_below(&rng, 3) == 0)
		strbuf_truncate(bytes, bytes->len - rng_below(&rng, (uint32_t)bytes->len / 4));
}

/* Gives the number of copies whose damage was noticed. */
static unsigned check_damaged(struct span whole, unsigned copies, bool splits_finely)
{
	unsigned noticed = 0;

	while (copies--) {
		struct strbuf bytes = { 0 };

		strbuf_add(&bytes, whole.p, whole.len);
		damage(&bytes);

		char *text = check_alike(strbuf_span(&bytes), splits_finely);

		noticed += strstr(text, "; figures") != NULL;
		free(text);
		strbuf_release(&bytes);
	}
	return noticed;
}

static void busy_write(struct strbuf *bytes, struct etlw_options options)
{
	const uint64_t frames[] = { 0x1010, 0x1020, 0x1030 };

	options.duration = 10 * ROUNDS + 10;
	options.buffer_size = BUFFER_SIZE;

	struct etlw *w = etlw_open_memory(bytes, &options);

	for (uint32_t i = 1; i <= ROUNDS; i++) {
		struct etlw_at at = ETLW_AT(i % CPUS, 10 * i);

		if (i % 10 == 0) {
			etlw_process(w, &(struct etlw_process){ 4 * i, 4, "app.exe", "app", at.time,
								ETLW_AFTER });
			etlw_image(w, &(struct etlw_image){ 4 * i, 0x1000, 0x1000, "\\app.exe",
							    at.time, .end = ETLW_AFTER });
		}
		etlw_switch(w, at, 1000 + i, 1000 + i + CPUS, ETLW_WAITING);
		etlw_sample(w, at, 4 * (i - i % 10), 1000 + i + CPUS, frames, COUNT_OF(frames));
		etlw_record(w, at,
			    &(struct etlw_record){
				    ETLW_EVENT, .id = i % 40, .pid = i,
				    .provider = "01234567-89ab-cdef-0123-456789abcdef" });
	}
	etlw_close(w);
}

static void test_whole_and_damaged_traces(void)
{
	const struct etlw_options kinds[] = {
		{ .compression = ETLW_PLAIN },
		{ .compression = ETLW_XPRESS, .compact_switches = true },
		{ .compression = ETLW_HUFFMAN, .ptr_size = 4 },
	};

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		struct strbuf bytes = { 0 };

		busy_write(&bytes, kinds[i]);

		char *text = check_alike(strbuf_span(&bytes), true);

		CHECK(strstr(text, "\n150 events") && !strstr(text, "; figures"));
		CHECK(check_damaged(strbuf_span(&bytes), DAMAGED_COPIES, true) >
		      DAMAGED_COPIES / 2);
		free(text);
		strbuf_release(&bytes);
	}
}

/* A buffer may be stored with unused bytes after its compressed ones. Here they are a copy of a
 * whole buffer, at which a thread that starts in the middle of the file will guess. */
static void test_bytes_that_only_look_like_a_buffer(void)
{
	struct strbuf bytes = { 0 }, padded = { 0 };

	busy_write(&bytes, (struct etlw_options){ .compression = ETLW_XPRESS });
	for (size_t at = 0, size; at < bytes.len; at += size) {
		size = load_u32((const uint8_t *)bytes.p + at);

		bool is_padded = at && 2 * size <= BUFFER_SIZE;

		etlw_put(&padded, is_padded ? 2 * size : size, 4);
		strbuf_add(&padded, bytes.p + at + 4, size - 4);
		strbuf_add(&padded, bytes.p + at, is_padded ? size : 0);
	}
	CHECK(padded.len > bytes.len + 10 * HEADER_SIZE);

	char *wanted = describe(strbuf_span(&bytes), 1, false);
	char *got = check_alike(strbuf_span(&padded), true);

	CHECK_STR(got, wanted);
	free(got);
	free(wanted);
	strbuf_release(&padded);
	strbuf_release(&bytes);
}

static void check_real_trace(const char *samples, const char *name)
{
	char *path = str_format("%s/etl/%s", samples, name),
	     *sanitized = os_getenv("ETW_SANITIZED");
	struct strbuf bytes = { 0 };
	struct err err;

	CHECK_INT(file_read(path, SIZE_MAX, &bytes, &err), 0);
	if (!sanitized || bytes.len < 4 << 20) { /* larger ones are slow there */
		free(check_alike(strbuf_span(&bytes), false));
		if (bytes.len > 1 << 20 && bytes.len < 5 << 20)
			check_damaged(strbuf_span(&bytes), 1, false);
	}
	strbuf_release(&bytes);
	free(sanitized);
	free(path);
}

static void test_real_traces(void)
{
	samples_check_each(check_real_trace);
}

int main(void)
{
	RUN(test_whole_and_damaged_traces);
	RUN(test_bytes_that_only_look_like_a_buffer);
	RUN(test_real_traces);
	return check_end();
}
