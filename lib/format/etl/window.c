#include "format/etl/window.h"

#include "base/num.h"
#include "format/etl/model.h"
#include "format/providers/dotnet.h"
#include "format/providers/nt_event_trace.h"

#define MAX_MARKS_LISTED 20
#define FROM_START "start+"
#define WPR_STOPS "Wpr_Initiated_Rundown"

bool etl_parse_seconds(const char *text, double *seconds)
{
	static const struct {
		const char *name;
		double per_second;
	} units[] = { { "ms", 1e3 }, { "us", 1e6 }, { "ns", 1e9 }, { "s", 1 }, { "", 1 } };
	size_t unit = 0;

	while (*units[unit].name && !str_ends_nocase(text, units[unit].name))
		unit++;

	struct span number = { text, strlen(text) - strlen(units[unit].name) };

	if (!num_parse(span_trim(number), seconds) || *seconds < 0)
		return false;
	*seconds /= units[unit].per_second;
	return true;
}

static bool is_from_start(const char *time)
{
	return str_starts_nocase(time, FROM_START);
}

bool etl_limits_count_from_start(const struct etl_limits *limits)
{
	return limits->range[0] &&
	       (is_from_start(limits->range[0]) || is_from_start(limits->range[1]));
}

static int range_parse(const struct etl_limits *limits, double seconds[2], struct err *err)
{
	for (size_t i = 0; i < 2; i++) {
		const char *time = limits->range[i];

		if (!etl_parse_seconds(time + (is_from_start(time) ? strlen(FROM_START) : 0),
				       &seconds[i]))
			return err_set(
				err,
				"--range: '%s' is not a time; write 1.5, 1.5s, 1500ms or start+1.5",
				time);
	}
	if (seconds[0] >= seconds[1] &&
	    is_from_start(limits->range[0]) == is_from_start(limits->range[1]))
		return err_set(err, "--range: %s is not before %s", limits->range[0],
			       limits->range[1]);
	return 0;
}

int etl_limits_check(const struct etl_limits *limits, struct err *err)
{
	double seconds[2];

	if (limits->range[0] && limits->marks[0])
		return err_set(err, "give --range or --marks, not both");
	if (limits->whole && (limits->range[0] || limits->marks[0]))
		return err_set(err, "give --whole or %s, not both",
			       limits->range[0] ? "--range" : "--marks");
	return limits->range[0] ? range_parse(limits, seconds, err) : 0;
}

char *etl_limits_text(const struct etl_limits *limits)
{
	double seconds[2];
	struct err ignored;

	if (limits->range[0] && range_parse(limits, seconds, &ignored) == 0)
		return str_format("range %s%.15g %s%.15g",
				  is_from_start(limits->range[0]) ? FROM_START : "", seconds[0],
				  is_from_start(limits->range[1]) ? FROM_START : "", seconds[1]);
	if (limits->marks[0])
		return str_format("marks %s %s", limits->marks[0], limits->marks[1]);
	return mem_strdup(limits->whole ? "whole" : "");
}

/* Within the trace. */
static int64_t time_at(const struct etl_info *info, const char *text, double seconds)
{
	int64_t zero = is_from_start(text) ? info->start : info->origin;
	double ticks = seconds * (double)info->frequency + 0.5;

	if (ticks >= (double)(info->end - zero))
		return info->end;

	int64_t time = zero + (int64_t)ticks;
	return time < info->start ? info->start : time;
}

static int window_of_range(const struct etl_info *info, const struct etl_limits *limits,
			   struct etl_window *window, struct err *err)
{
	double seconds[2];

	if (range_parse(limits, seconds, err) < 0)
		return -1;
	*window = (struct etl_window){ time_at(info, limits->range[0], seconds[0]),
				       time_at(info, limits->range[1], seconds[1]), limits };
	if (window->start < window->end)
		return 0;
	return err_set(err, "--range %s %s is outside the trace, which runs from %.3f s to %.3f s",
		       limits->range[0], limits->range[1], etl_time_ms(info, info->start) / 1000,
		       etl_time_ms(info, info->end) / 1000);
}

static int mark_missing(const struct etl_model *model, const char *name, const char *after,
			struct err *err)
{
	struct strbuf list = { 0 };

	if (!model->marks.n)
		return err_set(
			err,
			"the trace has no marks; set them with wpr -marker TEXT, or use --range");
	for (size_t i = 0; i < model->marks.n && i < MAX_MARKS_LISTED; i++)
		strbuf_addf(&list, "%s'%s'", i ? ", " : "", model->marks.v[i].text);
	if (model->marks.n > MAX_MARKS_LISTED)
		strbuf_addf(&list, " and %zu more", model->marks.n - MAX_MARKS_LISTED);
	if (after)
		err_format(err, "no mark '%s' follows '%s'; the marks are %s", name, after, list.p);
	else
		err_format(err, "there is no mark '%s'; the marks are %s", name, list.p);
	strbuf_release(&list);
	return -1;
}

static const struct etl_mark *mark_after(const struct etl_model *model, const char *name,
					 int64_t time)
{
	for (size_t i = 0; i < model->marks.n; i++) {
		if (model->marks.v[i].time > time && !strcmp(model->marks.v[i].text, name))
			return &model->marks.v[i];
	}
	return NULL;
}

static int window_of_marks(const struct etl_model *model, const struct etl_limits *limits,
			   struct etl_window *window, struct err *err)
{
	const char *const *names = limits->marks;
	const struct etl_mark *first = mark_after(model, names[0], ETL_BEFORE);
	if (!first)
		return mark_missing(model, names[0], NULL, err);

	const struct etl_mark *last = mark_after(model, names[1], first->time);
	if (!last)
		return mark_missing(model, names[1], names[0], err);
	*window = (struct etl_window){ first->time, last->time, limits };
	return 0;
}

/* wpr marks the moment at which it is told to stop. INT64_MAX without that mark. */
static int64_t wpr_stop_time(const struct etl_trace *trace)
{
	const struct etl_model *model = etl_model(trace);

	for (size_t i = model->marks.n; i-- > 0 && model->marks.v[i].time > etl_info(trace)->start;)
		if (!strcmp(model->marks.v[i].text, WPR_STOPS))
			return model->marks.v[i].time;
	return INT64_MAX;
}

int64_t etl_closing_start(const struct etl_trace *trace)
{
	int64_t marked = wpr_stop_time(trace);

	return marked != INT64_MAX ? marked : etl_first_time(etl_info(trace), etl_closing_events);
}

/* PerfView goes on for seconds after the kernel has stopped, to list .NET's methods. A trace with
 * no rundown has nothing to leave out. */
static int64_t measuring_end(const struct etl_trace *trace, int64_t last_measured)
{
	const struct etl_info *info = etl_info(trace);
	int64_t marked = wpr_stop_time(trace), closed = etl_last_time(info, etl_closing_events);
	int64_t end = closed > last_measured ? closed : last_measured;

	if (marked != INT64_MAX)
		end = marked;
	else if (closed == INT64_MIN && !etl_count(info, etl_dotnet_rundown_events))
		return info->end;
	return end > info->start && end < info->end ? end : info->end;
}

int etl_window_find(const struct etl_trace *trace, const struct etl_limits *limits,
		    int64_t last_measured, struct etl_window *window, struct err *err)
{
	const struct etl_info *info = etl_info(trace);

	if (limits->range[0])
		return window_of_range(info, limits, window, err);
	if (limits->marks[0])
		return window_of_marks(etl_model(trace), limits, window, err);
	*window = (struct etl_window){
		info->start, limits->whole ? info->end : measuring_end(trace, last_measured), limits
	};
	return 0;
}
