/* Events by provider and name. Opening the trace has counted them by type, so records are read
 * again only where a type's name varies or its events cross an end of the window. */
#include "trace/analysis/event_counts.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/search.h"
#include "trace/analysis/analysis.h"

struct counting {
	struct event_tally *tally;
	const struct etl_trace *trace;
	size_t *rows;	   /* by type: its row, or MAP_NONE if each event has to be identified */
	bool *is_crossing; /* by type: it has a row, and events on both sides of a window's end */
	bool *is_read;	   /* by type: it has no row, or is counted by reading the window */
};

/* MAP_NONE for an event that is not counted. */
static size_t row_of(struct event_tally *tally, const struct etl_event *event)
{
	struct etl_identity identity = etl_decoder_identify(tally->decoder, event);
	size_t name_at = strlen(identity.provider) + 1;

	if (tally->rows.n > EVENT_MAX_NAMES ||
	    (tally->keeps && !tally->keeps(tally->context, &identity, event)))
		return MAP_NONE;
	strbuf_truncate(&tally->key, 0);
	strbuf_add(&tally->key, identity.provider, name_at);
	strbuf_adds(&tally->key, identity.name);

	size_t row = map_add(&tally->keys, strbuf_span(&tally->key));
	const char *key = tally->keys.keys[row].p;

	if (row == tally->rows.n)
		*VEC_PUSH(tally->rows) = (struct event_count){ key, key + name_at, 0 };
	return row;
}

static struct etl_event event_of_type(const struct etl_type *type, size_t number)
{
	static const enum etl_header headers[] = { [ETL_FORM_MANIFEST] = ETL_HEADER_EVENT,
						   [ETL_FORM_CLASSIC] = ETL_HEADER_FULL,
						   [ETL_FORM_HOOK] = ETL_HEADER_SYSTEM };

	return (struct etl_event){ .provider =
					   type->key.form == ETL_FORM_HOOK ? NULL : type->key.guid,
				   .type = (uint32_t)number,
				   .header = headers[type->key.form],
				   .hook = type->hook,
				   .id = (uint16_t)type->key.id,
				   .opcode = (uint8_t)type->key.id,
				   .version = type->key.version };
}

static void type_count(struct counting *c, const struct etl_type *type, size_t number,
		       bool window_is_short)
{
	struct event_tally *tally = c->tally;

	if (!type->count || type->last_time < tally->window.start ||
	    type->first_time > tally->window.end)
		return;
	if (tally->reads_events || type->key.has_items || type->key.form == ETL_FORM_MESSAGE) {
		c->rows[number] = MAP_NONE;
		c->is_read[number] = true;
		return;
	}

	struct etl_event event = event_of_type(type, number);
	bool crosses =
		type->first_time < tally->window.start || type->last_time > tally->window.end;
	size_t row = c->rows[number] = row_of(tally, &event);

	if (row == MAP_NONE)
		return;
	c->is_read[number] = crosses && window_is_short;
	c->is_crossing[number] = crosses && !window_is_short;
	if (!c->is_read[number])
		tally->rows.v[row].count += type->count;
}

/* Adds the events of the types between the two times, or takes them away. */
static int part_count(struct counting *c, const bool *types, int64_t start, int64_t end, bool adds,
		      struct err *err)
{
	struct etl_reader *reader = etl_reader_open_part(c->trace, types, start, end);
	const struct etl_event *event;

	while ((event = etl_next(reader))) {
		size_t row = c->rows[event->type];

		if (event->time < start || event->time > end)
			continue;
		if (row == MAP_NONE)
			row = row_of(c->tally, event);
		if (row >= c->tally->rows.n)
			continue;
		if (adds)
			c->tally->rows.v[row].count++;
		else
			c->tally->rows.v[row].count--;
	}
	return etl_reader_close(reader, err);
}

static int parts_count(struct counting *c, struct err *err)
{
	struct etl_window window = c->tally->window;

	if (window.start > INT64_MIN &&
	    part_count(c, c->is_crossing, INT64_MIN, window.start - 1, false, err) < 0)
		return -1;
	if (window.end < INT64_MAX &&
	    part_count(c, c->is_crossing, window.end + 1, INT64_MAX, false, err) < 0)
		return -1;
	if (part_count(c, c->is_read, window.start, window.end, true, err) < 0)
		return -1;
	if (c->tally->rows.n <= EVENT_MAX_NAMES)
		return 0;
	c->tally->is_over_limit = true;
	c->tally->rows.n = 0;
	return err_set(err, "its events have more than %u names", EVENT_MAX_NAMES);
}

static int row_compare(const void *left, const void *right)
{
	const struct event_count *a = left, *b = right;
	int by_provider = strcmp(a->provider, b->provider);

	if (a->count != b->count)
		return ORDER_OF(b->count, a->count);
	return by_provider ? by_provider : strcmp(a->name, b->name);
}

int event_tally_fill(struct event_tally *tally, const struct etl_trace *trace, struct err *err)
{
	const struct etl_info *info = etl_info(trace);
	struct counting c = { tally, trace, mem_alloc(info->type_count, sizeof(*c.rows)),
			      mem_alloc(info->type_count, sizeof(bool)),
			      mem_alloc(info->type_count, sizeof(bool)) };
	bool window_is_short = window_overlap(tally->window, info->start, info->end) <
			       (info->end - info->start) / 2;

	for (size_t i = 0; i < info->type_count; i++)
		type_count(&c, &info->types[i], i, window_is_short);

	int status = parts_count(&c, err);

	VEC_SORT(tally->rows, row_compare);
	while (tally->rows.n && !tally->rows.v[tally->rows.n - 1].count)
		tally->rows.n--;
	free(c.rows);
	free(c.is_crossing);
	free(c.is_read);
	return status;
}

void event_tally_release(struct event_tally *tally)
{
	free(tally->rows.v);
	map_release(&tally->keys);
	strbuf_release(&tally->key);
}

static void table_write(struct subject *s, const struct event_tally *tally)
{
	struct strbuf *csv = pass_add_table(s->pass, "Events_by_Name.csv");

	strbuf_adds(csv, "Event,Count\n");
	for (size_t i = 0; i < tally->rows.n; i++) {
		const struct event_count *row = &tally->rows.v[i];
		char *label = str_format("%s: %s", row->provider, row->name);

		escape_csv(csv, label);
		strbuf_addf(csv, ",%" PRIu64 "\n", row->count);
		free(label);
	}
	pass_recorded(s->pass, &s->analysis->more_metrics);
}

/* A search for spans makes no use of the table. */
static bool begin(struct subject *s)
{
	return !s->pass->result->spans.request;
}

static void finish(struct subject *s)
{
	struct pass *pass = s->pass;
	struct etl_decoder *own = pass->decoder || pass->status
					  ? NULL
					  : etl_decoder_for_names(pass->trace, pass->err);
	struct event_tally *tally = &pass->result->events;

	*tally = (struct event_tally){ own ? own : pass->decoder, .window = pass->window };
	if (!pass->status && tally->decoder && event_tally_fill(tally, pass->trace, pass->err) == 0)
		table_write(s, tally);
	else if (tally->is_over_limit)
		pass_left_out(pass, &s->analysis->more_metrics, pass->err);
	else
		pass->status = -1;
	tally->decoder = NULL;
	etl_decoder_free(own);
}

/* It has no listener, so that it neither slows the pass nor lengthens the default window. */
const struct analysis event_counts_analysis = {
	.name = "event_counts",
	.revision = 1,
	.begin = begin,
	.finish = finish,
	.more_metrics = { "event_rate", "events", .advice = "any session records them" },
};
