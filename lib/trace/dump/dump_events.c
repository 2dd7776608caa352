/* etw-dump --events. */
#include "format/etl/decoder.h"
#include "stream/record/write.h"
#include "trace/dump/dump.h"

struct listing {
	const struct dump *dump;
	struct etl_decoder *decoder;
	struct strbuf fields, line;
	int64_t shown;
};

static bool provider_matches(const struct strlist *globs, const struct etl_identity *identity,
			     const struct etl_event *event)
{
	char guid[ETL_GUID_TEXT_SIZE];

	if (!globs->n || strlist_matches(globs, identity->provider))
		return true;
	if (!event->provider)
		return false;
	etl_guid_text(event->provider, guid);
	return strlist_matches(globs, guid);
}

/* By the whole name, or by what follows its last slash. */
static bool name_matches(const struct strlist *globs, const char *name)
{
	const char *slash = globs->n ? strrchr(name, '/') : NULL;

	return !globs->n || strlist_matches(globs, name) ||
	       (slash && strlist_matches(globs, slash + 1));
}

static void line_put_id(struct strbuf *line, const char *key, uint32_t id)
{
	if (id == ETL_NO_ID)
		record_put_str(line, key, NULL);
	else
		record_put_int(line, key, id);
}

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
	line_put_id(line, "pid", subject.pid);
	line_put_id(line, "tid", subject.tid);
	record_put_int(line, "cpu", event->cpu);
	record_put_key(line, "fields");
	strbuf_add(line, list->fields.p, list->fields.len);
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
	strbuf_addf(line, "  %s: %s %s\n", identity->provider, identity->name, list->fields.p);
	stage_print(list->dump->stage, strbuf_span(line));
}

static void listing_consider(struct listing *list, const struct etl_event *event)
{
	const struct dump_options *options = list->dump->options;
	struct etl_identity identity = etl_decoder_identify(list->decoder, event);

	if (!provider_matches(&options->providers, &identity, event) ||
	    !name_matches(&options->names, identity.name))
		return;
	strbuf_truncate(&list->fields, 0);

	struct etl_subject subject =
		etl_decoder_add_fields(list->decoder, &identity, event, &list->fields);
	if (options->pid >= 0 && subject.pid != (uint32_t)options->pid)
		return;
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
	int64_t limit = dump->options->limit > 0 ? dump->options->limit : INT64_MAX;
	const struct etl_event *event;

	while (list->shown < limit && stage_ok(dump->stage) && (event = etl_next(reader)))
		if (etl_window_has(&dump->window, event->time))
			listing_consider(list, event);
	return etl_reader_close(reader, err);
}

void dump_events(const struct dump *dump)
{
	struct err err;
	struct listing list = { .dump = dump, .decoder = etl_decoder_new(dump->trace, &err) };

	if (!list.decoder || listing_run(&list, &err) < 0)
		stage_fatal(dump->stage, STATUS_ERROR, "bad_trace", "%s: %s", dump->path, err.text);
	else if (!list.shown)
		stage_note(dump->stage, "no event matches");
	etl_decoder_free(list.decoder);
	strbuf_release(&list.fields);
	strbuf_release(&list.line);
}
