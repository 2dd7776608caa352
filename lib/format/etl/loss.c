/* Each session has a ring of its own, unless it writes a plain file. The kernel's fills in seconds,
 * while a quiet provider's keeps the whole recording, and so makes the trace look whole. Nothing
 * records that a ring in memory has wrapped: it shows only in steady events that begin late. */
#include "format/etl/loss.h"

#include <inttypes.h>
#include <stdlib.h>

#include "format/etl/facts.h"
#include "format/etl/sleep.h"
#include "format/providers/nt_perf_info.h"
#include "format/providers/nt_thread.h"

#define TOLERANCE 0.10	     /* of the window */
#define MAX_STARTUP_S 2	     /* wpr starts the kernel's session a moment after the others */
#define MIN_MISSED_EVENTS 20 /* at their later rate; fewer could be absent by chance */

/* Before that time, a session's events are gone. */
struct overwrite {
	int64_t until;	 /* INT64_MIN if none are */
	bool is_certain; /* else other events of such a session are there from the start */
};

static bool is_activity_of(enum etl_session session, const struct etl_type *type, int64_t closing)
{
	return type->count && type->first_time < closing && etl_is_activity(type) &&
	       (session == ETL_KERNEL_SESSION ? type->hook != ETL_NO_HOOK
					      : type->key.form == ETL_FORM_MANIFEST);
}

static int64_t first_activity(const struct etl_info *info, enum etl_session session,
			      int64_t closing)
{
	int64_t first = INT64_MAX;

	for (size_t i = 0; i < info->type_count; i++)
		if (is_activity_of(session, &info->types[i], closing) &&
		    info->types[i].first_time < first)
			first = info->types[i].first_time;
	return first;
}

static bool has_wrapped(const struct etl_info *info, enum etl_session session)
{
	return session == ETL_KERNEL_SESSION ? info->kernel_wrapped : info->user_wrapped;
}

static bool is_late(const struct etl_info *info, int64_t time)
{
	return time != INT64_MAX && time > info->origin + MAX_STARTUP_S * info->frequency;
}

/* Events that keep coming until the end, so often that their absence before is no chance, nor
 * explained by the start of their process. */
static bool begins_abruptly(const struct etl_trace *trace, const struct etl_type *type,
			    int64_t closing)
{
	const struct etl_info *info = etl_info(trace);
	const struct etl_process *process =
		etl_process_at(etl_model(trace), type->first_pid, type->first_time);
	int64_t end = closing < info->end ? closing : info->end;
	double span = (double)(type->last_time - type->first_time);

	if (process && is_late(info, process->start))
		return false;
	return is_late(info, type->first_time) && 2 * span >= (double)(end - type->first_time) &&
	       (double)(type->count - 1) * (double)(type->first_time - info->origin) >=
		       MIN_MISSED_EVENTS * span &&
	       span > 0;
}

/* The first time of such events in a session, or INT64_MAX. A provider with any early event is
 * only quiet. */
static int64_t abrupt_start(const struct etl_trace *trace, enum etl_session session,
			    int64_t closing)
{
	const struct etl_info *info = etl_info(trace);
	struct map early = { 0 };
	int64_t first = INT64_MAX;

	for (const struct etl_type *type = info->types; type < info->types + info->type_count;
	     type++)
		if (is_activity_of(session, type, closing) && !is_late(info, type->first_time))
			map_add(&early,
				(struct span){ (const char *)type->key.guid, ETL_GUID_SIZE });
	for (const struct etl_type *type = info->types; type < info->types + info->type_count;
	     type++)
		if (is_activity_of(session, type, closing) && type->first_time < first &&
		    map_find(&early, (struct span){ (const char *)type->key.guid,
						    ETL_GUID_SIZE }) == MAP_NONE &&
		    begins_abruptly(trace, type, closing))
			first = type->first_time;
	map_release(&early);
	return first;
}

/* Switches and samples never pause. Quiet processors keep older buffers, so other events of the
 * kernel can be there before them. */
static int64_t first_steady_event(const struct etl_info *info)
{
	const struct etl_subscription *const *kinds =
		ETL_WANT(etl_switch_events, etl_compact_switch_events, etl_sample_events);
	int64_t first = INT64_MAX;

	for (; *kinds && first == INT64_MAX; kinds++)
		first = etl_first_time(info, *kinds);
	return first;
}

static struct overwrite overwrite_find(const struct etl_trace *trace, enum etl_session session)
{
	const struct etl_info *info = etl_info(trace);
	const struct etl_model *model = etl_model(trace);
	int64_t closing = etl_closing_start(trace);
	int64_t first = first_activity(info, session, closing);
	bool was_ring = closing != INT64_MAX && !model->has_opening_rundown;

	if (session == ETL_KERNEL_SESSION && model->has_opening_rundown)
		return (struct overwrite){ INT64_MIN, false };
	if (session == ETL_KERNEL_SESSION && first_steady_event(info) != INT64_MAX)
		first = first_steady_event(info);
	else if (!has_wrapped(info, session)) {
		int64_t abrupt = was_ring ? abrupt_start(trace, session, closing) : INT64_MAX;

		if (abrupt == INT64_MAX)
			return (struct overwrite){ INT64_MIN, false };
		if (session == ETL_USER_SESSION && !is_late(info, first))
			return (struct overwrite){ abrupt, false };
	}
	return (struct overwrite){ is_late(info, first) ? first : INT64_MIN, true };
}

/* The share of the window that is gone. The default window starts after a long silence, and that
 * silence is what was overwritten. */
static double share_missed(const struct etl_info *info, struct etl_window window,
			   struct overwrite overwrite)
{
	int64_t start = etl_window_is_open(&window) ? info->origin : window.start;
	int64_t until = overwrite.until < window.end ? overwrite.until : window.end;

	return until > start ? (double)(until - start) / (double)(window.end - start) : 0;
}

unsigned etl_overwritten_sessions(const struct etl_trace *trace, struct etl_window window)
{
	unsigned sessions = 0;

	for (enum etl_session session = ETL_KERNEL_SESSION; session <= ETL_USER_SESSION;
	     session++) {
		struct overwrite overwrite = overwrite_find(trace, session);

		if (overwrite.is_certain &&
		    share_missed(etl_info(trace), window, overwrite) > TOLERANCE)
			sessions |= session;
	}
	return sessions;
}

unsigned etl_sessions_of(const struct etl_info *info, const struct etl_subscription *events)
{
	unsigned sessions = 0;

	for (size_t i = 0; i < info->type_count; i++)
		if (info->types[i].count && etl_subscribes_to(events, &info->types[i]))
			sessions |= info->types[i].hook != ETL_NO_HOOK ? ETL_KERNEL_SESSION
								       : ETL_USER_SESSION;
	return sessions & ETL_KERNEL_SESSION ? ETL_KERNEL_SESSION : sessions;
}

static void ring_warn(const struct etl_trace *trace, struct etl_window window, struct issues *list)
{
	const struct etl_info *info = etl_info(trace);

	for (enum etl_session session = ETL_KERNEL_SESSION; session <= ETL_USER_SESSION;
	     session++) {
		struct overwrite overwrite = overwrite_find(trace, session);
		double missed = share_missed(info, window, overwrite);

		if (missed > TOLERANCE)
			issues_warn(
				list, "self_check",
				"%s events before %.3f s %s overwritten, so figures %smiss %.0f%% of the time; record %s, or choose a later --range",
				session == ETL_KERNEL_SESSION ? "the kernel's"
				: overwrite.is_certain	      ? "the user-mode providers'"
							      : "a user-mode provider's",
				etl_time_ms(info, overwrite.until) / 1000,
				overwrite.is_certain ? "were" : "seem to be",
				overwrite.is_certain ? "" : "may ", 100 * missed,
				has_wrapped(info, session) ? "to a larger file"
							   : "with wpr -filemode");
	}
}

void etl_add_warnings(const struct etl_trace *trace, struct etl_window window, struct issues *list)
{
	const struct etl_info *info = etl_info(trace);

	if (info->events_lost || info->buffers_lost)
		issues_warn(
			list, "events_lost",
			"Windows lost %" PRIu32 " events and %" PRIu32
			" buffers while recording, so figures may be too low; record fewer kinds of events, or to a faster disk",
			info->events_lost, info->buffers_lost);
	else if (info->lossy_buffers)
		issues_warn(
			list, "events_lost",
			"%" PRIu64
			" buffers say that Windows lost events while recording, so figures may be too low",
			info->lossy_buffers);
	for (size_t i = 0; i < info->damages.all.n; i++)
		issues_add(list, &info->damages.all.v[i], "%s", info->damages.all.v[i].message);
	if (info->damages_omitted)
		issues_warn(list, "trace_damaged", "it is damaged in %" PRIu64 " more places",
			    info->damages_omitted);
	ring_warn(trace, window, list);
	etl_warn_of_sleep(trace, window, list);
	if (info->repeated)
		issues_warn(
			list, "repeated_events",
			"%" PRIu64
			" events are left out, since another of its files has such events at that time",
			info->repeated);
	if (info->kernel_file)
		issues_warn(
			list, "part_left_out",
			"%s is a part of the same recording, and is not read; name their folder, or both with --merge",
			info->kernel_file);
	if (info->joined.n) {
		char *names = strlist_join(&info->joined, ", ");

		issues_add(list, &(struct issue){ SEVERITY_INFO, .kind = "joined" },
			   "merged %zu files as one recording: %s", info->joined.n, names);
		free(names);
	}
}
