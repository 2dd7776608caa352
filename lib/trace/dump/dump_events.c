/* etw-dump --events. */
#include <stdlib.h>

#include "base/num.h"
#include "stream/record/write.h"
#include "trace/dump/dump.h"
#include "trace/dump/event_stacks.h"

enum { ACTIVITY, RELATED_ACTIVITY, ACTIVITY_KINDS };

static const char *const activity_keys[] = { "activity_id", "related_activity_id" };

/* The provider and the name as members of a record, escaped once for the events of a type. */
struct type_name {
	const struct etl_schema *schema; /* NULL if the next event may be named otherwise */
	struct strbuf json;
};

struct listing {
	const struct dump *dump;
	struct event_stacks stacks;
	struct type_name *namings; /* by type */
	size_t shown;
	struct strbuf line;
	/* Of the present event. */
	struct strbuf fields;
	char activities[ACTIVITY_KINDS][ETL_GUID_TEXT_SIZE]; /* or empty */
};

static void line_add_id(struct strbuf *line, uint32_t id)
{
	if (id == ETL_NO_ID)
		strbuf_addf(line, "%8s", "-");
	else
		strbuf_addf(line, "%8lu", (unsigned long)id);
}

static void line_add_json_id(struct strbuf *line, uint32_t id)
{
	if (id == ETL_NO_ID)
		strbuf_adds(line, "null");
	else
		num_add_int(line, id);
}

static void line_add_naming(struct strbuf *line, struct type_name *naming,
			    const struct etl_event *event, const struct etl_identity *identity)
{
	if (naming->schema != identity->schema) {
		naming->schema = etl_type_names_event(event) ? identity->schema : NULL;
		strbuf_truncate(&naming->json, 0);
		record_put_str(&naming->json, "provider", identity->provider);
		record_put_str(&naming->json, "name", identity->name);
	}
	strbuf_add(line, naming->json.p, naming->json.len);
}

/* Events come by the million, so the keys that all of them have are written as they stand. */
static void listing_write(struct listing *list, const struct etl_event *event,
			  const struct etl_identity *identity, struct etl_subject subject)
{
	struct strbuf *line = &list->line;

	strbuf_truncate(line, 0);
	strbuf_adds(line, "{\"type\":\"event\",\"time_ms\":");
	etl_add_ms(line, etl_time_ms(etl_info(list->dump->trace), event->time));
	line_add_naming(line, &list->namings[event->type], event, identity);
	strbuf_adds(line, ",\"pid\":");
	line_add_json_id(line, subject.pid);
	strbuf_adds(line, ",\"tid\":");
	line_add_json_id(line, subject.tid);
	strbuf_adds(line, ",\"cpu\":");
	num_add_int(line, event->cpu);
	strbuf_adds(line, ",\"fields\":");
	strbuf_add(line, list->fields.p, list->fields.len);
	for (size_t i = 0; i < ACTIVITY_KINDS; i++)
		if (list->activities[i][0])
			record_put_str(line, activity_keys[i], list->activities[i]);
	event_stacks_add(&list->stacks, event, subject, ",\"stack\":", line);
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
	event_stacks_add(&list->stacks, event, subject, " stack: ", line);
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
	if (list->dump->as_text)
		listing_print(list, event, &identity, subject);
	else
		listing_write(list, event, &identity, subject);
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
	size_t types = etl_info(dump->trace)->type_count;
	struct listing list = { dump, .stacks.as_json = !dump->as_text,
				.namings = mem_alloc(types, sizeof(*list.namings)) };

	if (event_stacks_read(&list.stacks, dump->trace, dump->window, &err) < 0 ||
	    listing_run(&list, &err) < 0)
		stage_fatal(dump->stage, STATUS_ERROR, "bad_trace", "%s: %s", dump->path, err.text);
	else if (!list.shown)
		stage_note(dump->stage, "no event matches");
	for (size_t i = 0; i < types; i++)
		strbuf_release(&list.namings[i].json);
	free(list.namings);
	event_stacks_release(&list.stacks);
	strbuf_release(&list.fields);
	strbuf_release(&list.line);
}
