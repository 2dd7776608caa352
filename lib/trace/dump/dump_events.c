/* etw-dump --events. */
#include "base/utf.h"
#include "stream/record/write.h"
#include "trace/dump/dump.h"
#include "trace/dump/event_stacks.h"

enum { ACTIVITY, RELATED_ACTIVITY, ACTIVITY_KINDS };

static const char *const activity_keys[] = { "activity_id", "related_activity_id" };

struct listing {
	const struct dump *dump;
	struct event_stacks stacks;
	size_t shown;
	struct strbuf line;
	/* Of the present event. */
	struct strbuf fields;
	char activities[ACTIVITY_KINDS][ETL_GUID_TEXT_SIZE]; /* or empty */
	struct strlist frames;
};

static void line_add_id(struct strbuf *line, uint32_t id)
{
	if (id == ETL_NO_ID)
		strbuf_addf(line, "%8s", "-");
	else
		strbuf_addf(line, "%8lu", (unsigned long)id);
}

static void listing_write(struct listing *list, const struct etl_event *event,
			  const struct etl_identity *identity, struct etl_subject subject)
{
	struct strbuf *line = &list->line;

	record_begin(line, "event");
	record_put_key(line, "time_ms");
	etl_add_ms(line, etl_time_ms(etl_info(list->dump->trace), event->time));
	record_put_str(line, "provider", identity->provider);
	record_put_str(line, "name", identity->name);
	dump_put_id(line, "pid", subject.pid);
	dump_put_id(line, "tid", subject.tid);
	record_put_int(line, "cpu", event->cpu);
	record_put_key(line, "fields");
	strbuf_add(line, list->fields.p, list->fields.len);
	for (size_t i = 0; i < ACTIVITY_KINDS; i++)
		if (list->activities[i][0])
			record_put_str(line, activity_keys[i], list->activities[i]);
	if (list->frames.n)
		record_put_list(line, "stack", &list->frames);
	record_end(line);
	stage_write(list->dump->stage, strbuf_span(line));
}

/* Columns of a fixed width, since fitting them would mean keeping millions of rows. */
static void listing_print(struct listing *list, const struct etl_event *event,
			  const struct etl_identity *identity, struct etl_subject subject)
{
	struct strbuf *line = &list->line;

	strbuf_truncate(line, 0);
	if (!list->shown)
		strbuf_addf(line, "%14s%4s%8s%8s  provider: name fields\n", "time_ms", "cpu", "pid",
			    "tid");
	strbuf_addf(line, "%14.4f%4d", etl_time_ms(etl_info(list->dump->trace), event->time),
		    event->cpu);
	line_add_id(line, subject.pid);
	line_add_id(line, subject.tid);
	strbuf_addf(line, "  %s: %s %s", identity->provider, identity->name, list->fields.p);
	for (size_t i = 0; i < ACTIVITY_KINDS; i++)
		if (list->activities[i][0])
			strbuf_addf(line, " %s=%s", activity_keys[i], list->activities[i]);
	for (size_t i = 0; i < list->frames.n; i++) {
		strbuf_adds(line, i ? " < " : " stack: ");
		utf_add_printable(line, span_of(list->frames.v[i]));
	}
	strbuf_addc(line, '\n');
	stage_print(list->dump->stage, strbuf_span(line));
}

static void activities_find(struct listing *list, const struct etl_event *event)
{
	const uint8_t *guids[ACTIVITY_KINDS] = { [ACTIVITY] = etl_event_activity(event) };
	struct cursor related;

	if (etl_event_item(event, ETL_ITEM_RELATED_ACTIVITY, &related))
		guids[RELATED_ACTIVITY] = cur_take(&related, ETL_GUID_SIZE);
	for (size_t i = 0; i < ACTIVITY_KINDS; i++) {
		list->activities[i][0] = 0;
		if (guids[i])
			etl_guid_text(guids[i], list->activities[i]);
	}
}

static void listing_consider(struct listing *list, const struct etl_event *event)
{
	struct event_filter *filter = list->dump->filter;
	struct etl_identity identity = etl_decoder_identify(filter->decoder, event);

	if (!event_filter_keeps(filter, &identity, event))
		return;
	strbuf_truncate(&list->fields, 0);

	struct etl_subject subject =
		etl_decoder_add_fields(filter->decoder, &identity, event, &list->fields);
	activities_find(list, event);
	event_stacks_list(&list->stacks, event, subject, &list->frames);
	if (list->dump->as_text)
		listing_print(list, event, &identity, subject);
	else
		listing_write(list, event, &identity, subject);
	strlist_release(&list->frames);
	list->shown++;
}

static int listing_run(struct listing *list, struct err *err)
{
	const struct dump *dump = list->dump;
	struct etl_reader *reader = etl_reader_open(dump->trace, NULL);
	size_t limit = dump_top_of(dump, dump->options->limit > 0 ? (size_t)dump->options->limit
								  : SIZE_MAX);
	const struct etl_event *event;

	while (list->shown < limit && stage_ok(dump->stage) && (event = etl_next(reader)))
		if (etl_window_has(&dump->window, event->time))
			listing_consider(list, event);
	return etl_reader_close(reader, err);
}

void dump_events(const struct dump *dump)
{
	struct err err;
	struct listing list = { .dump = dump };

	if (event_stacks_read(&list.stacks, dump->trace, dump->window, &err) < 0 ||
	    listing_run(&list, &err) < 0)
		stage_fatal(dump->stage, STATUS_ERROR, "bad_trace", "%s: %s", dump->path, err.text);
	else if (!list.shown)
		stage_note(dump->stage, "no event matches");
	event_stacks_release(&list.stacks);
	strbuf_release(&list.fields);
	strbuf_release(&list.line);
}
