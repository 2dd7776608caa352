#include "stream/record/read_ahead.h"

#include <stdlib.h>

#include "base/relay.h"

enum { BATCH_BYTES = 1 << 17, BATCH_LINES = 1024, SLOTS = 8 };

struct indexed_line {
	size_t start, len;
	size_t first_field, field_count; /* it has none if it is not in the form the tools write */
};

struct line_batch {
	struct strbuf text;
	VEC(struct indexed_line) lines;
	VEC(struct record_field) fields;
	struct record scratch;
	int status; /* of reading on after its lines */
	struct err err;
};

struct read_ahead {
	struct text_reader *text;
	struct relay *relay;
	struct line_batch slots[SLOTS];
	const struct line_batch *batch; /* that is being handed out, or NULL */
	size_t next;
};

static void index_line(struct line_batch *batch, struct indexed_line *line)
{
	const struct record *rec = &batch->scratch;

	if (!record_parse_plain(&batch->scratch,
				(struct span){ batch->text.p + line->start, line->len }))
		return;
	line->first_field = batch->fields.n;
	line->field_count = rec->fields.n;
	batch->fields.n += rec->fields.n;
	if (batch->fields.n > batch->fields.cap) {
		batch->fields.cap = 2 * batch->fields.n;
		batch->fields.v =
			mem_resize(batch->fields.v, batch->fields.cap, sizeof *batch->fields.v);
	}
	memcpy(batch->fields.v + line->first_field, rec->fields.v,
	       rec->fields.n * sizeof *rec->fields.v);
}

static bool fill_batch(void *context, struct relay_job job)
{
	struct read_ahead *ahead = context;
	struct line_batch *batch = &ahead->slots[job.slot];
	struct span line;

	/* Otherwise every slot could come to keep the room of a huge line. */
	if (batch->text.len > (size_t)2 * BATCH_BYTES)
		strbuf_release(&batch->text);
	batch->text.len = batch->lines.n = batch->fields.n = 0;
	while (batch->text.len < BATCH_BYTES && batch->lines.n < BATCH_LINES &&
	       (batch->status = text_read_line(ahead->text, RECORD_MAX_LINE, &line, &batch->err)) >
		       0) {
		*VEC_PUSH(batch->lines) = (struct indexed_line){ batch->text.len, .len = line.len };
		strbuf_add(&batch->text, line.p, line.len);
	}
	/* Fields point into the text, which no longer moves. */
	for (size_t i = 0; i < batch->lines.n; i++)
		index_line(batch, &batch->lines.v[i]);
	return batch->status > 0;
}

struct read_ahead *read_ahead_start(struct text_reader *text)
{
	struct relay *relay = relay_new(1);

	if (!relay_helpers(relay)) {
		relay_free(relay);
		return NULL;
	}

	struct read_ahead *ahead = mem_alloc(1, sizeof *ahead);

	ahead->text = text;
	ahead->relay = relay;
	relay_start(relay, (struct relay_plan){ SIZE_MAX, SLOTS, true, ahead, fill_batch });
	return ahead;
}

int read_ahead_line(struct read_ahead *ahead, struct span *line, struct err *err)
{
	while (!ahead->batch || ahead->next == ahead->batch->lines.n) {
		unsigned slot;

		if (ahead->batch && ahead->batch->status < 0)
			return err_set(err, "%s", ahead->batch->err.text);
		if (!relay_take(ahead->relay, &slot))
			return 0;
		ahead->batch = &ahead->slots[slot];
		ahead->next = 0;
	}

	const struct indexed_line *next = &ahead->batch->lines.v[ahead->next++];

	*line = (struct span){ ahead->batch->text.p + next->start, next->len };
	return 1;
}

bool read_ahead_record(const struct read_ahead *ahead, struct span text, struct record *rec)
{
	const struct line_batch *batch = ahead->batch;
	const struct indexed_line *last = batch ? &batch->lines.v[ahead->next - 1] : NULL;

	if (!last || !last->field_count || text.p != batch->text.p + last->start ||
	    text.len != last->len)
		return false;
	record_adopt(rec, text, batch->fields.v + last->first_field, last->field_count);
	return true;
}

void read_ahead_free(struct read_ahead *ahead)
{
	if (!ahead)
		return;
	relay_free(ahead->relay);
	for (struct line_batch *batch = ahead->slots; batch < ahead->slots + SLOTS; batch++) {
		strbuf_release(&batch->text);
		free(batch->lines.v);
		free(batch->fields.v);
		record_release(&batch->scratch);
	}
	free(ahead);
}
