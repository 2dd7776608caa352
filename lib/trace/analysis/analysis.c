/* The one pass: it gives each event to all that listen to its type, and knows none of them. */
#include "trace/analysis/analysis.h"

#include <stdlib.h>

#include "format/providers/nt_thread.h"

struct bound_listener {
	struct listener is;
	void *state;
};

struct dispatch {
	VEC(struct bound_listener) all;
	VEC(const struct etl_subscription *) wanted;
	VEC(struct bound_listener) by_type; /* each type's, and after them one that is zero */
	size_t *starts;			    /* by type, where its listeners begin */
};

static void dispatch_add(struct dispatch *d, const struct listener *listeners, void *state)
{
	for (; listeners && listeners->events; listeners++) {
		*VEC_PUSH(d->all) = (struct bound_listener){ *listeners, state };
		*VEC_PUSH(d->wanted) = listeners->events;
	}
}

static void dispatch_index(struct dispatch *d, const struct etl_info *info)
{
	*VEC_PUSH(d->wanted) = NULL;
	d->starts = mem_alloc(info->type_count, sizeof(*d->starts));
	for (size_t type = 0; type < info->type_count; type++) {
		d->starts[type] = d->by_type.n;
		for (size_t i = 0; i < d->all.n; i++)
			if (etl_subscribes_to(d->all.v[i].is.events, &info->types[type]))
				*VEC_PUSH(d->by_type) = d->all.v[i];
		(void)VEC_PUSH(d->by_type);
	}
}

static void dispatch_events(const struct dispatch *d, struct pass *pass)
{
	struct etl_reader *reader = etl_reader_open(pass->trace, d->wanted.v);
	const struct bound_listener *by_type = d->by_type.v;
	const size_t *starts = d->starts;

	for (const struct etl_event *event; (event = etl_next(reader));) {
		/* The reader gives only events that have a listener. */
		const struct bound_listener *listener = &by_type[starts[event->type]];

		do
			listener->is.take(listener->state, event);
		while ((++listener)->is.take);
	}
	if (etl_reader_close(reader, pass->err) < 0)
		pass->status = -1;
}

/* Gives the analysis's state, or NULL. */
static void *analysis_join(const struct analysis *analysis, struct pass *pass, struct dispatch *d)
{
	void *state = analysis->begin(pass);

	if (!state)
		return NULL;
	dispatch_add(d, analysis->listeners, state);
	if (analysis->take_run)
		*VEC_PUSH(pass->scheduler->run_listeners) =
			(struct run_listener){ analysis->take_run, state };
	if (analysis->take_wait)
		*VEC_PUSH(pass->scheduler->wait_listeners) =
			(struct wait_listener){ analysis->take_wait, state };
	return state;
}

int analyses_run(const struct analysis *const *analyses, const struct etl_trace *trace,
		 struct etl_window window, struct native_result *result, struct err *err)
{
	static const struct listener of_scheduler[] = {
		{ etl_switch_events, scheduler_take_switch },
		{ etl_ready_events, scheduler_take_ready },
		{ 0 },
	};
	struct scheduler scheduler;
	struct pass pass = { trace,	 etl_info(trace), etl_model(trace), window,
			     &scheduler, result,	  .err = err };
	struct dispatch d = { 0 };
	VEC(void *) states = { 0 };

	scheduler_init(&scheduler, &pass);
	dispatch_add(&d, of_scheduler, &scheduler);
	for (size_t i = 0; analyses[i]; i++)
		*VEC_PUSH(states) = analysis_join(analyses[i], &pass, &d);
	dispatch_index(&d, pass.info);
	dispatch_events(&d, &pass);
	for (size_t i = 0; i < states.n; i++)
		if (states.v[i])
			analyses[i]->finish(states.v[i]);
	free(states.v);
	free(d.all.v);
	free(d.wanted.v);
	free(d.by_type.v);
	free(d.starts);
	scheduler_release(&scheduler);
	pass_release(&pass);
	return pass.status;
}
