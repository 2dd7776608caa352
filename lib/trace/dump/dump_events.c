/* etw-dump --events. Threads take turns to read and choose a page of events, and then print their
 * pages at the same time. The pages are written in order. */
#include <stdlib.h>

#include "base/os.h"
#include "base/relay.h"
#include "format/etl/event_copy.h"
#include "trace/dump/dump.h"
#include "trace/dump/event_printer.h"

enum {
	PAGE_EVENTS = 1024,
	PAGE_BYTES = 128 << 10,	   /* of their records */
	PAGE_READ = 1 << 16,	   /* events, chosen or not, so that rare ones appear soon */
	PAGE_TEXT_BYTES = 1 << 20, /* past them, its other events wait until that is written */
	PAGES_FOR_A_THREAD = 4,
};

struct chosen_event {
	struct etl_event event;
	struct etl_identity identity;
};

struct event_page {
	struct chosen_event events[PAGE_EVENTS];
	size_t count, printed;
	uint8_t records[PAGE_BYTES + ETL_MAX_RECORD_SIZE];
	struct arena providers; /* the names that the decoder does not keep */
	struct strbuf text;
};

struct listing {
	const struct dump *dump;
	struct event_stacks stacks;
	struct event_page *pages;			   /* by slot */
	struct event_printer *printers[RELAY_MAX_THREADS]; /* by thread */

	struct os_monitor *monitor; /* guards the turn */
	size_t turn;		    /* the job that may use the rest, and the filter */
	struct etl_reader *reader;
	size_t left; /* to be chosen at most; 0 after the last event */
};

static void page_fill(struct listing *list, struct event_page *page)
{
	struct event_filter *filter = list->dump->filter;
	size_t used = 0;

	page->count = page->printed = 0;
	arena_release(&page->providers);
	for (size_t read = 0;
	     list->left && read < PAGE_READ && page->count < PAGE_EVENTS && used <= PAGE_BYTES;
	     read++) {
		const struct etl_event *event = etl_next(list->reader);

		if (!event)
			list->left = 0;
		if (!event || !etl_window_has(&list->dump->window, event->time))
			continue;

		struct etl_identity identity = etl_decoder_identify(filter->decoder, event);

		if (!event_filter_keeps(filter, &identity, event))
			continue;
		if (!etl_type_names_event(event))
			identity.provider = arena_strdup(&page->providers, identity.provider);
		page->events[page->count] = (struct chosen_event){ *event, identity };
		used += etl_event_move(&page->events[page->count++].event, page->records + used);
		list->left--;
	}
}

static void page_print(struct listing *list, struct event_page *page, unsigned thread)
{
	struct event_printer **printer = &list->printers[thread];

	if (!*printer)
		*printer = event_printer_new(list->dump->filter->decoder, &list->stacks,
					     list->dump->as_text);
	strbuf_truncate(&page->text, 0);
	for (; page->printed < page->count && page->text.len < PAGE_TEXT_BYTES; page->printed++)
		event_printer_add(*printer, &page->events[page->printed].event,
				  &page->events[page->printed].identity, &page->text);
}

static bool page_make(void *context, struct relay_job job)
{
	struct listing *list = context;

	os_monitor_enter(list->monitor);
	while (list->turn != job.number)
		os_monitor_wait(list->monitor);
	page_fill(list, &list->pages[job.slot]);

	bool has_more = list->left > 0;

	list->turn++;
	os_monitor_wake_all(list->monitor);
	os_monitor_leave(list->monitor);
	page_print(list, &list->pages[job.slot], job.thread);
	return has_more;
}

static void lines_write(const struct dump *dump, struct span lines)
{
	struct stage *st = dump->stage;

	if (dump->as_text || (st->out.rendering == RENDER_JSON && !st->given.only.n)) {
		stage_print(st, lines);
		return;
	}
	for (size_t at = 0; at < lines.len && stage_ok(st);) {
		const char *start = lines.p + at, *end = memchr(start, '\n', lines.len - at);

		stage_write(st, (struct span){ start, (size_t)(end - start) });
		at += (size_t)(end - start) + 1;
	}
}

static void headings_write(const struct dump *dump)
{
	struct strbuf line = { 0 };

	event_add_headings(&line);
	lines_write(dump, strbuf_span(&line));
	strbuf_release(&line);
}

/* Says whether any had an event. */
static bool pages_write(struct listing *list, struct relay *relay)
{
	const struct dump *dump = list->dump;
	bool has_any = false;

	for (unsigned slot; stage_ok(dump->stage) && relay_take(relay, &slot);) {
		struct event_page *page = &list->pages[slot];

		if (page->count && !has_any && dump->as_text)
			headings_write(dump);
		has_any |= page->count > 0;
		for (; page->text.len && stage_ok(dump->stage); page_print(list, page, 0))
			lines_write(dump, strbuf_span(&page->text));
	}
	return has_any;
}

/* Printing takes far longer than reading, so it borrows the spare threads before the reader can. */
static int listing_run(struct listing *list, bool *has_any, struct err *err)
{
	const struct dump *dump = list->dump;
	struct relay *relay = relay_new(etl_info(dump->trace)->events / PAGE_EVENTS);
	unsigned slots = PAGES_FOR_A_THREAD * (1 + relay_helpers(relay));

	list->left = dump_top_of(dump, dump->options->limit > 0 ? (size_t)dump->options->limit
								: SIZE_MAX);
	list->pages = mem_alloc(slots, sizeof(*list->pages));
	list->monitor = os_monitor_new();
	list->reader = etl_reader_open(dump->trace, NULL);
	relay_start(relay, (struct relay_plan){ SIZE_MAX, slots, false, list, page_make });
	*has_any = pages_write(list, relay);
	relay_free(relay);
	for (size_t i = 0; i < slots; i++) {
		arena_release(&list->pages[i].providers);
		strbuf_release(&list->pages[i].text);
	}
	for (size_t i = 0; i < RELAY_MAX_THREADS; i++)
		event_printer_free(list->printers[i]);
	free(list->pages);
	os_monitor_free(list->monitor);
	return etl_reader_close(list->reader, err);
}

void dump_events(const struct dump *dump)
{
	struct listing list = { .dump = dump };
	struct err err;
	bool has_any;

	if (event_stacks_read(&list.stacks, dump->trace, dump->window, &err) < 0 ||
	    listing_run(&list, &has_any, &err) < 0)
		stage_fatal(dump->stage, STATUS_ERROR, "bad_trace", "%s: %s", dump->path, err.text);
	else if (!has_any)
		stage_note(dump->stage, "no event matches");
	event_stacks_release(&list.stacks);
}
