#include "format/etl/window.h"

#include "base/num.h"
#include "format/etl/model.h"

#define MAX_MARKS_LISTED 20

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

static int range_parse(const struct etl_limits *limits, double seconds[2], struct err *err)
{
	for (size_t i = 0; i < 2; i++) {
		if (!etl_parse_seconds(limits->range[i], &seconds[i]))
			return err_set(err,
				       "--range: '%s' is not a time; write 1.5, 1.5s or 1500ms",
				       limits->range[i]);
	}
	if (seconds[0] >= seconds[1])
		return err_set(err, "--range: %s is not before %s", limits->range[0],
			       limits->range[1]);
	return 0;
}

int etl_limits_check(const struct etl_limits *limits, struct err *err)
{
	double seconds[2];

	if (limits->range[0] && limits->marks[0])
		return err_set(err, "give --range or --marks, not both");
	return limits->range[0] ? range_parse(limits, seconds, err) : 0;
}

/* Within the trace. */
static int64_t time_at(const struct etl_info *info, double seconds)
{
	double ticks = seconds * (double)info->frequency + 0.5;

	if (ticks >= (double)(info->end - info->origin))
		return info->end;

	int64_t time = info->origin + (int64_t)ticks;
	return time < info->start ? info->start : time;
}

static int window_of_range(const struct etl_info *info, const struct etl_limits *limits,
			   struct etl_window *window, struct err *err)
{
	double seconds[2];

	if (range_parse(limits, seconds, err) < 0)
		return -1;
	*window = (struct etl_window){ time_at(info, seconds[0]), time_at(info, seconds[1]) };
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

static int window_of_marks(const struct etl_model *model, const char *const names[2],
			   struct etl_window *window, struct err *err)
{
	const struct etl_mark *first = mark_after(model, names[0], ETL_BEFORE);
	if (!first)
		return mark_missing(model, names[0], NULL, err);

	const struct etl_mark *last = mark_after(model, names[1], first->time);
	if (!last)
		return mark_missing(model, names[1], names[0], err);
	*window = (struct etl_window){ first->time, last->time };
	return 0;
}

int etl_window_find(const struct etl_trace *trace, const struct etl_limits *limits,
		    struct etl_window *window, struct err *err)
{
	const struct etl_info *info = etl_info(trace);

	if (limits->range[0])
		return window_of_range(info, limits, window, err);
	if (limits->marks[0])
		return window_of_marks(etl_model(trace), limits->marks, window, err);
	*window = (struct etl_window){ info->start, info->end };
	return 0;
}
