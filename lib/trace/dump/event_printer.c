#include "trace/dump/event_printer.h"

#include <stdlib.h>

#include "base/num.h"
#include "stream/record/write.h"

enum { ACTIVITY, RELATED_ACTIVITY, ACTIVITY_KINDS };

static const char *const activity_keys[] = { "activity_id", "related_activity_id" };

/* The provider and the name as members of a record, escaped once for the events of a type. */
struct type_name {
	const struct etl_schema *schema; /* NULL if the next event may be named otherwise */
	struct strbuf json;
};

struct event_printer {
	const struct etl_info *info;
	struct etl_decoder *decoder;
	struct stack_printer stacks;
	struct type_name *names; /* by type */
	bool as_text;
	/* Of the present event. */
	struct strbuf fields;
	struct etl_subject subject;
};

struct event_printer *event_printer_new(const struct etl_decoder *decoder,
					const struct event_stacks *stacks, bool as_text)
{
	struct event_printer *printer = mem_alloc(1, sizeof(*printer));

	printer->info = etl_info(stacks->trace);
	printer->decoder = etl_decoder_helper(decoder);
	printer->stacks = (struct stack_printer){ stacks, .as_json = !as_text };
	printer->names = mem_alloc(printer->info->type_count, sizeof(*printer->names));
	printer->as_text = as_text;
	return printer;
}

void event_printer_free(struct event_printer *printer)
{
	if (!printer)
		return;
	for (size_t i = 0; i < printer->info->type_count; i++)
		strbuf_release(&printer->names[i].json);
	free(printer->names);
	etl_decoder_free(printer->decoder);
	stack_printer_release(&printer->stacks);
	strbuf_release(&printer->fields);
	free(printer);
}

static void activities_add(const struct event_printer *printer, const struct etl_event *event,
			   struct strbuf *line)
{
	if (event->header != ETL_HEADER_EVENT)
		return;

	const uint8_t *guids[ACTIVITY_KINDS] = { [ACTIVITY] = etl_event_activity(event) };
	char text[ETL_GUID_TEXT_SIZE];
	struct cursor related;

	if (etl_event_item(event, ETL_ITEM_RELATED_ACTIVITY, &related))
		guids[RELATED_ACTIVITY] = cur_take(&related, ETL_GUID_SIZE);
	for (size_t i = 0; i < ACTIVITY_KINDS; i++) {
		if (!guids[i])
			continue;
		etl_guid_text(guids[i], text);
		if (printer->as_text)
			strbuf_addf(line, " %s=%s", activity_keys[i], text);
		else
			record_put_str(line, activity_keys[i], text);
	}
}

static void json_add_id(struct strbuf *line, uint32_t id)
{
	if (id == ETL_NO_ID)
		strbuf_adds(line, "null");
	else
		num_add_int(line, id);
}

static void json_add_name(struct strbuf *line, struct type_name *name,
			  const struct etl_event *event, const struct etl_identity *identity)
{
	if (name->schema != identity->schema) {
		name->schema = etl_type_names_event(event) ? identity->schema : NULL;
		strbuf_truncate(&name->json, 0);
		record_put_str(&name->json, "provider", identity->provider);
		record_put_str(&name->json, "name", identity->name);
	}
	strbuf_add(line, name->json.p, name->json.len);
}

/* Events come by the million, so the keys that all of them have are written as they stand. */
static void json_add(struct event_printer *printer, const struct etl_event *event,
		     const struct etl_identity *identity, struct strbuf *line)
{
	strbuf_adds(line, "{\"type\":\"event\",\"time_ms\":");
	etl_add_ms(line, etl_time_ms(printer->info, event->time));
	json_add_name(line, &printer->names[event->type], event, identity);
	strbuf_adds(line, ",\"pid\":");
	json_add_id(line, printer->subject.pid);
	strbuf_adds(line, ",\"tid\":");
	json_add_id(line, printer->subject.tid);
	strbuf_adds(line, ",\"cpu\":");
	num_add_int(line, event->cpu);
	strbuf_adds(line, ",\"fields\":");
	strbuf_add(line, printer->fields.p, printer->fields.len);
	activities_add(printer, event, line);
	stack_printer_add(&printer->stacks, event, printer->subject, ",\"stack\":", line);
	strbuf_adds(line, "}\n");
}

/* Columns of a fixed width, since fitting them would mean keeping millions of rows. */
void event_add_headings(struct strbuf *lines)
{
	strbuf_addf(lines, "%14s%4s%8s%8s  provider: name fields\n", "time_ms", "cpu", "pid",
		    "tid");
}

static void text_add_id(struct strbuf *line, uint32_t id)
{
	if (id == ETL_NO_ID)
		strbuf_addf(line, "%8s", "-");
	else
		strbuf_addf(line, "%8lu", (unsigned long)id);
}

static void text_add(struct event_printer *printer, const struct etl_event *event,
		     const struct etl_identity *identity, struct strbuf *line)
{
	strbuf_addf(line, "%14.4f%4d", etl_time_ms(printer->info, event->time), event->cpu);
	text_add_id(line, printer->subject.pid);
	text_add_id(line, printer->subject.tid);
	strbuf_addf(line, "  %s: %s %s", identity->provider, identity->name, printer->fields.p);
	activities_add(printer, event, line);
	stack_printer_add(&printer->stacks, event, printer->subject, " stack: ", line);
	strbuf_addc(line, '\n');
}

void event_printer_add(struct event_printer *printer, const struct etl_event *event,
		       const struct etl_identity *identity, struct strbuf *lines)
{
	strbuf_truncate(&printer->fields, 0);
	printer->subject =
		etl_decoder_add_fields(printer->decoder, identity, event, &printer->fields);
	if (printer->as_text)
		text_add(printer, event, identity, lines);
	else
		json_add(printer, event, identity, lines);
}
