/* The export keeps the longest spans of a kind, and counts all. */
#include "support/check.h"
#include "support/etl_writer.h"
#include "trace/analysis/native.h"

enum { HANGS = 4 * SPANS_KEPT_BY_EXPORT, PRIME = 7919 };

static void test_longest_are_kept(void)
{
	struct strbuf file = { 0 };
	struct etlw *w = etlw_open_memory(
		&file, &(struct etlw_options){ .duration = ETLW_MS(HANGS * 5000.0) });
	struct native_result result;
	struct err err;

	/* Each length from 1 to HANGS ms once, out of order. */
	for (uint32_t i = 0; i < HANGS; i++)
		etlw_ui_delay(w, ETLW_AT(0, ETLW_MS(i * 5000.0 + 4000)), 100, 101,
			      i * PRIME % HANGS + 1);
	etlw_close(w);

	struct etl_trace *trace = etl_open_memory(strbuf_span(&file), &err);
	const struct span_list *hangs = &result.spans.of[SPAN_HANG];

	CHECK_INT(native_analyse(trace, &(struct etl_limits){ 0 }, &result, &err), 0);
	CHECK_INT(hangs->count, HANGS);
	CHECK_INT(hangs->ticks, ETLW_MS(HANGS * (HANGS + 1) / 2.0));
	CHECK_INT(hangs->kept.n, SPANS_KEPT_BY_EXPORT);
	for (size_t i = 0; i < hangs->kept.n; i++) {
		CHECK(span_length(&hangs->kept.v[i]) > ETLW_MS(HANGS - SPANS_KEPT_BY_EXPORT));
		CHECK(!i || hangs->kept.v[i - 1].start < hangs->kept.v[i].start);
	}
	native_release(&result);
	etl_close(trace);
	strbuf_release(&file);
}

int main(void)
{
	RUN(test_longest_are_kept);
	return check_end();
}
