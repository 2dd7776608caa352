/* Explains the hangs that ui_delays.c has found: what the thread was doing, and which thread and
 * modules had the time. A hang is logged when it is over, so this reads its time again. */
#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/search.h"
#include "format/providers/nt_perf_info.h"
#include "format/providers/nt_thread.h"
#include "stream/record/write.h"
#include "trace/analysis/analysis.h"
#include "trace/analysis/hang_samples.h"
#include "trace/analysis/wait_cause.h"

enum { MODULES_NAMED = 5 };

static int compare_times(const void *a, const void *b)
{
	const struct sampled_page *x = a, *y = b;

	return x->ms != y->ms ? ORDER_OF(y->ms, x->ms) : strcmp(x->module, y->module);
}

static void modules_put(struct strbuf *json, const struct hang_samples *samples,
			const struct etl_thread *thread)
{
	VEC(struct sampled_page) modules = { 0 };

	for (size_t i = 0; i < samples->pages.n; i++) {
		const struct sampled_page *page = &samples->pages.v[i];

		if (page->thread != thread)
			continue;
		if (modules.n && !str_compare_nocase(page[-1].module, page->module))
			modules.v[modules.n - 1].ms += page->ms;
		else
			*VEC_PUSH(modules) = *page;
	}
	VEC_SORT(modules, compare_times);
	record_put_key(json, "modules");
	strbuf_addc(json, '[');
	for (size_t i = 0; i < modules.n && i < MODULES_NAMED; i++) {
		strbuf_adds(json, i ? ",{\"name\":" : "{\"name\":");
		escape_json(json, span_of(modules.v[i].module));
		json_put_ms(json, "ms", modules.v[i].ms);
		strbuf_addc(json, '}');
	}
	strbuf_addc(json, ']');
	free(modules.v);
}

static void blame_put(struct strbuf *fields, const struct wait_cause *cause, double running_ms,
		      const struct hang_samples *samples)
{
	record_put_key(fields, "blamed");
	if (cause->blamed) {
		strbuf_addc(fields, '{');
		thread_add_members(fields, cause->blamed->tid, cause->blamed);
		json_put_ms(fields, "running_ms", running_ms);
		modules_put(fields, samples, cause->blamed);
		strbuf_addc(fields, '}');
	} else {
		strbuf_adds(fields, "null");
	}
	wait_cause_put(fields, cause);
}

static void state_put(struct strbuf *fields, const struct wait_cause *cause, const char *source,
		      const double *ms)
{
	record_put_str(fields, "state",
		       cause->state == THREAD_UNKNOWN ? NULL : thread_state_names[cause->state]);
	record_put_str(fields, "source", source);
	json_put_ms(fields, "running_ms", ms[THREAD_RUNNING]);
	json_put_ms(fields, "ready_ms", ms[THREAD_READY]);
	json_put_ms(fields, "waiting_ms", ms[THREAD_WAITING]);
	record_put_str(fields, "reason",
		       cause->reason == WAIT_UNKNOWN ? NULL : wait_reasons[cause->reason].name);
	record_put_str(fields, "reason_means", wait_reason_meaning(cause->reason));
}

static void explain_by_switches(struct strbuf *fields, const struct etl_info *info,
				const struct wait_cause *cause, const struct hang_samples *samples)
{
	double ms[THREAD_STATES];

	if (cause->state == THREAD_UNKNOWN)
		return;
	for (size_t state = 0; state < THREAD_STATES; state++)
		ms[state] = etl_span_ms(info, (double)cause->ticks[state]);
	/* Without ready-thread events, only the time after a preemption is known to be ready. */
	if (!cause->ticks[THREAD_READY] && !etl_count(info, etl_ready_events))
		ms[THREAD_READY] = NAN;
	state_put(fields, cause, "switches", ms);
	blame_put(fields, cause, etl_span_ms(info, (double)cause->blamed_ticks), samples);
}

/* Samples tell only who ran: the thread itself, or else perhaps another of its process. */
static void explain_by_samples(struct strbuf *fields, const struct etl_info *info,
			       struct wait_cause *cause, const struct hang_samples *samples)
{
	double half = etl_span_ms(info, (double)(cause->end - cause->start)) / 2;
	double own_ms = 0, blamed_ms = half, ms = 0;

	if (etl_first_time(info, etl_sample_events) >
		    cause->start + (cause->end - cause->start) / 2 ||
	    etl_last_time(info, etl_sample_events) < cause->start)
		return;
	for (size_t i = 0; i < samples->pages.n; i++) {
		const struct sampled_page *page = &samples->pages.v[i];

		ms = (i && page[-1].thread == page->thread ? ms : 0) + page->ms;
		if (page->thread == cause->thread)
			own_ms = ms;
		if (ms >= blamed_ms) {
			blamed_ms = ms;
			cause->blamed = page->thread;
		}
	}
	cause->reason = WAIT_UNKNOWN;
	cause->state = own_ms >= half ? THREAD_RUNNING : THREAD_UNKNOWN;
	if (cause->state == THREAD_RUNNING) {
		cause->blamed = cause->thread;
		blamed_ms = own_ms;
	} else if (cause->blamed) {
		cause->chain[cause->links++] =
			(struct waker){ cause->blamed->tid, .thread = cause->blamed };
		cause->is_inferred = true;
	}
	state_put(fields, cause, "samples", (const double[]){ own_ms, NAN, NAN });
	blame_put(fields, cause, blamed_ms, samples);
}

static void hangs_explain(struct pass *pass, struct trace_span **spans, struct wait_cause *causes,
			  size_t count)
{
	bool has_switches = thread_states_are_recorded(pass->info);
	struct hang_samples *samples = mem_alloc(count, sizeof(*samples));

	if (has_switches)
		pass->status = wait_causes_find(pass->trace, causes, count, pass->err);
	for (size_t i = 0; i < count; i++)
		samples[i] =
			(struct hang_samples){ has_switches ? causes[i].blamed : causes[i].thread,
					       !has_switches, causes[i].start,
					       .end = causes[i].end };
	if (!pass->status)
		pass->status = hang_samples_read(pass->trace, samples, count, pass->err);
	for (size_t i = 0; i < count; i++) {
		if (has_switches)
			explain_by_switches(&spans[i]->fields, pass->info, &causes[i], &samples[i]);
		else
			explain_by_samples(&spans[i]->fields, pass->info, &causes[i], &samples[i]);
		free(samples[i].pages.v);
	}
	free(samples);
}

static void finish(struct subject *s)
{
	struct pass *pass = s->pass;
	struct span_list *hangs = &pass->result->spans.of[SPAN_HANG];
	VEC(struct trace_span *) spans = { 0 };
	VEC(struct wait_cause) causes = { 0 };

	for (size_t i = 0; !pass->status && i < hangs->kept.n; i++) {
		struct trace_span *hang = &hangs->kept.v[i];
		const struct etl_thread *thread = etl_thread_at(pass->model, hang->tid, hang->end);
		int64_t start = hang->start > pass->info->start ? hang->start : pass->info->start;

		if (!thread || start >= hang->end || hang->end > pass->info->end)
			continue;
		*VEC_PUSH(spans) = hang;
		*VEC_PUSH(causes) = (struct wait_cause){ thread, start, .end = hang->end };
	}
	if (spans.n)
		hangs_explain(pass, spans.v, causes.v, spans.n);
	free(spans.v);
	free(causes.v);
}

const struct analysis hangs_analysis = { .name = "hangs", .revision = 3, .finish = finish };
