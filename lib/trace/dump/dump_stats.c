/* etw-dump --stats. */
#include <math.h>

#include "stream/record/write.h"
#include "trace/analysis/event_counts.h"
#include "trace/dump/dump.h"

static bool tally_fill(const struct dump *dump, struct event_tally *tally)
{
	struct err err;

	*tally = (struct event_tally){ dump->filter->decoder, dump->window, event_filter_keeps,
				       dump->filter, .reads_events = dump->options->pid >= 0 };
	if (event_tally_fill(tally, dump->trace, &err) == 0)
		return true;
	stage_fatal(dump->stage, STATUS_ERROR, "bad_trace", "%s: %s", dump->path, err.text);
	return false;
}

uint64_t dump_count_events(const struct dump *dump)
{
	struct event_tally tally;
	uint64_t count = 0;

	if (tally_fill(dump, &tally))
		for (size_t i = 0; i < tally.rows.n; i++)
			count += tally.rows.v[i].count;
	event_tally_release(&tally);
	return count;
}

void dump_stats(const struct dump *dump)
{
	const struct etl_info *info = etl_info(dump->trace);
	struct etl_window whole = { .start = info->start, .end = info->end };
	double seconds =
		etl_window_seconds(info, etl_window_is_open(&dump->window) ? whole : dump->window);
	struct event_tally tally;
	struct strbuf line = { 0 };

	if (tally_fill(dump, &tally) && !tally.rows.n)
		stage_note(dump->stage, "no event matches");
	for (size_t i = 0; i < dump_top_of(dump, tally.rows.n) && stage_ok(dump->stage); i++) {
		const struct event_count *row = &tally.rows.v[i];

		record_begin(&line, "event_count");
		record_put_str(&line, "provider", row->provider);
		record_put_str(&line, "name", row->name);
		record_put_int(&line, "count", (int64_t)row->count);
		record_put_num(&line, "per_second",
			       seconds > 0 ? (double)row->count / seconds : NAN);
		record_end(&line);
		stage_write(dump->stage, strbuf_span(&line));
	}
	strbuf_release(&line);
	event_tally_release(&tally);
}
