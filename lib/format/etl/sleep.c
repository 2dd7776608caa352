#include "format/etl/sleep.h"

#include <stdlib.h>

#include "format/providers/kernel_power.h"

enum { SLEEPS_NAMED = 3 };

struct sleeps {
	VEC(struct etl_window) all; /* in order, and apart */
	/* Sleep and standby each have their own start, since standby can turn into hibernation. */
	int64_t since[2];
	bool is_asleep[2];
};

static void sleep_add(struct sleeps *sleeps, int64_t start, int64_t end)
{
	for (; sleeps->all.n && sleeps->all.v[sleeps->all.n - 1].end >= start; sleeps->all.n--)
		if (sleeps->all.v[sleeps->all.n - 1].start < start)
			start = sleeps->all.v[sleeps->all.n - 1].start;
	*VEC_PUSH(sleeps->all) = (struct etl_window){ .start = start, .end = end };
}

static void sleep_take(struct sleeps *sleeps, const struct etl_info *info,
		       const struct etl_event *event)
{
	struct etl_sleep_event sleep = etl_decode_sleep(event);
	bool *is_asleep = &sleeps->is_asleep[sleep.is_standby];
	int64_t *since = &sleeps->since[sleep.is_standby];
	double told = (double)sleep.duration_us / 1e6 * (double)info->frequency;

	if (sleep.begins && !*is_asleep)
		*since = event->time;
	else if (!sleep.begins && *is_asleep)
		sleep_add(sleeps, *since, event->time);
	else if (!sleep.begins && told > 0)
		sleep_add(sleeps,
			  told < (double)(event->time - info->start) ? event->time - (int64_t)told
								     : info->start,
			  event->time);
	*is_asleep = sleep.begins;
}

/* A file that can no longer be read fails the reader of the figures too. */
static void sleeps_find(struct sleeps *sleeps, const struct etl_trace *trace)
{
	const struct etl_info *info = etl_info(trace);
	struct etl_reader *reader = etl_reader_open(trace, ETL_WANT(etl_sleep_events));
	struct err ignored;

	for (const struct etl_event *event; (event = etl_next(reader));)
		sleep_take(sleeps, info, event);
	(void)etl_reader_close(reader, &ignored);
	for (size_t kind = 0; kind < COUNT_OF(sleeps->since); kind++)
		if (sleeps->is_asleep[kind])
			sleep_add(sleeps, sleeps->since[kind], info->end);
}

void etl_warn_of_sleep(const struct etl_trace *trace, struct etl_window window, struct issues *list)
{
	const struct etl_info *info = etl_info(trace);
	struct sleeps sleeps = { 0 };
	struct strbuf when = { 0 };
	size_t count = 0;
	double seconds = 0;

	if (etl_count(info, etl_sleep_events))
		sleeps_find(&sleeps, trace);
	for (size_t i = 0; i < sleeps.all.n; i++) {
		struct etl_window sleep = sleeps.all.v[i];

		sleep.start = sleep.start > window.start ? sleep.start : window.start;
		sleep.end = sleep.end < window.end ? sleep.end : window.end;
		if (sleep.start >= sleep.end)
			continue;
		seconds += etl_window_seconds(info, sleep);
		if (count++ < SLEEPS_NAMED)
			strbuf_addf(&when, "%sfrom %.3f s to %.3f s", count > 1 ? ", " : "",
				    etl_time_ms(info, sleep.start) / 1000,
				    etl_time_ms(info, sleep.end) / 1000);
	}
	if (count > SLEEPS_NAMED)
		strbuf_addf(&when, ", and %zu more", count - SLEEPS_NAMED);
	if (count)
		issues_warn(
			list, "slept",
			"the machine slept for %.3f s of %.3f s (%s), which counts as measured time; keep it awake, or choose a --range",
			seconds, etl_window_seconds(info, window), when.p);
	strbuf_release(&when);
	free(sleeps.all.v);
}
