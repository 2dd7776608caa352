/* The one pass: it gives each event to all that listen to its type, and knows none of them. */
#include <stdlib.h>

#include "trace/analysis/scheduler.h"

struct bound_listener {
	struct listener is;
	struct subject *subject;
	bool is_kernel_only;
};

struct dispatch {
	VEC(struct subject *) subjects; /* without those that stay out */
	VEC(struct bound_listener) all;
	VEC(struct bound_listener) by_type; /* each type's, between two that are zero */
	VEC(const struct etl_subscription *) wanted;
};

static void subject_begin(const struct analysis *analysis, struct pass *pass, struct dispatch *d)
{
	struct subject *subject = arena_alloc(&pass->arena, 1, sizeof(*subject));

	*subject = (struct subject){ analysis, pass,
				     .state = arena_alloc(&pass->arena, 1, analysis->state_size) };
	for (size_t i = 0; i < ANALYSIS_MAX_TABLES && analysis->tables[i].name; i++)
		sum_table_init(&subject->tables[i], &analysis->tables[i], pass, subject);
	if (analysis->begin && !analysis->begin(subject))
		return;
	*VEC_PUSH(d->subjects) = subject;
	for (size_t i = 0; i < ANALYSIS_MAX_LISTENERS && analysis->listeners[i].events; i++) {
		const struct listener *listener = &analysis->listeners[i];

		*VEC_PUSH(d->all) =
			(struct bound_listener){ *listener, subject,
						 analysis->has_one_source &&
							 pass_kernel_logs(pass, listener->events) };
		*VEC_PUSH(d->wanted) = listener->events;
	}
	if (analysis->take_intervals)
		*VEC_PUSH(pass->scheduler->listeners) = subject;
}

static void subject_finish(struct subject *subject)
{
	for (size_t i = 0; i < ANALYSIS_MAX_TABLES; i++)
		sum_table_settle(&subject->tables[i]);
	if (subject->analysis->finish)
		subject->analysis->finish(subject);
	else
		for (size_t i = 0; i < ANALYSIS_MAX_TABLES && subject->tables[i].layout; i++)
			sum_table_finish(&subject->tables[i]);
	for (size_t i = 0; i < ANALYSIS_MAX_TABLES; i++)
		sum_table_release(&subject->tables[i]);
}

static bool listener_hears(const struct bound_listener *listener, const struct etl_type *type)
{
	return etl_subscribes_to(listener->is.events, type) &&
	       (!listener->is_kernel_only || type->hook != ETL_NO_HOOK);
}

static void dispatch_events(struct dispatch *d, struct pass *pass)
{
	size_t *starts = arena_alloc(&pass->arena, pass->info->type_count, sizeof(*starts));

	(void)VEC_PUSH(d->by_type);
	for (size_t type = 0; type < pass->info->type_count; type++) {
		starts[type] = d->by_type.n;
		for (size_t i = 0; i < d->all.n; i++)
			if (listener_hears(&d->all.v[i], &pass->info->types[type]))
				*VEC_PUSH(d->by_type) = d->all.v[i];
		(void)VEC_PUSH(d->by_type);
	}
	*VEC_PUSH(d->wanted) = NULL;

	struct etl_reader *reader = etl_reader_open(pass->trace, d->wanted.v);
	const struct bound_listener *by_type = d->by_type.v;
	const struct etl_event *event;

	for (size_t count; (count = etl_next_events(reader, &event));) {
		scheduler_foresee(pass->scheduler, event, count);
		for (; count--; event++)
			for (size_t i = starts[event->type]; by_type[i].subject; i++)
				by_type[i].is.take(by_type[i].subject, event);
	}
	if (etl_reader_close(reader, pass->err) < 0)
		pass->status = -1;
}

int analyses_run(const struct analysis *const *analyses, const struct etl_trace *trace,
		 struct etl_window window, struct native_result *result, struct err *err)
{
	struct pass pass = { trace, etl_info(trace), etl_model(trace), window, result, .err = err };
	struct dispatch d = { 0 };

	if (track_steps_init(&pass.steps, pass.info, window, result->track_request, err) < 0)
		return -1;
	subject_begin(&scheduler_analysis, &pass, &d);
	for (; *analyses; analyses++)
		subject_begin(*analyses, &pass, &d);
	dispatch_events(&d, &pass);
	for (size_t i = 0; i < d.subjects.n; i++)
		subject_finish(d.subjects.v[i]);
	for (size_t i = 0; i < pass.feeds.n; i++)
		track_feed_release(pass.feeds.v[i]);
	free(pass.feeds.v);
	free(d.subjects.v);
	free(d.all.v);
	free(d.by_type.v);
	free(d.wanted.v);
	pass_release(&pass);
	return pass.status;
}
