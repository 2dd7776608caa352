/* pprof's format: one protocol-buffers message, gzipped. Field numbers: its profile.proto. A
 * frame's number plus 1 is the id of its location, and of its function. */
#include <math.h>
#include <stdlib.h>

#include "base/gzip.h"
#include "trace/stacks/formats.h"
#include "trace/stacks/varint.h"

enum { WIRE_VARINT = 0, WIRE_BYTES = 2 };
enum {
	PB_SAMPLE_TYPE = 1,
	PB_SAMPLE,
	PB_MAPPING,
	PB_LOCATION,
	PB_FUNCTION,
	PB_STRING,
	PB_DURATION = 10
};
enum { PB_ID = 1 }; /* of a mapping, a location or a function */
enum { PB_TYPE_NAME = 1, PB_TYPE_UNIT };
enum { PB_SAMPLE_LOCATIONS = 1, PB_SAMPLE_VALUES, PB_SAMPLE_LABEL };
enum { PB_LABEL_KEY = 1, PB_LABEL_TEXT };
enum { PB_MAPPING_FILE = 5, PB_MAPPING_HAS_FUNCTIONS = 7 };
enum { PB_LOCATION_MAPPING = 2, PB_LOCATION_LINE = 4 };
enum { PB_LINE_FUNCTION = 1, PB_LINE_NUMBER };
enum { PB_FUNCTION_NAME = 2, PB_FUNCTION_FILE = 4 };

enum { ONLY_MAPPING = 1, CHUNK_BYTES = 1 << 15 };

#define NS_PER_MS 1e6
#define NS_PER_S 1e9
#define MAX_VALUE 0x1p62

struct pprof_writer {
	const struct profile *profile;
	struct text_sink sink;
	bool stopped;
	struct gzip_writer *gzip;
	struct strbuf fields, message, part; /* each holds the next */
	struct map strings;
	bool *is_used; /* by frame */
};

static void number_put(struct strbuf *out, unsigned field, uint64_t value)
{
	varint_put(out, field << 3 | WIRE_VARINT);
	varint_put(out, value);
}

static void bytes_put(struct strbuf *out, unsigned field, struct span bytes)
{
	varint_put(out, field << 3 | WIRE_BYTES);
	varint_put(out, bytes.len);
	strbuf_add(out, bytes.p, bytes.len);
}

/* Empties the inner one. */
static void nested_put(struct strbuf *out, unsigned field, struct strbuf *inner)
{
	bytes_put(out, field, strbuf_span(inner));
	strbuf_truncate(inner, 0);
}

static void text_put(struct pprof_writer *w, struct strbuf *out, unsigned field, const char *text)
{
	number_put(out, field, map_add(&w->strings, span_of(text)));
}

static void fields_compress(struct pprof_writer *w, bool is_last)
{
	struct span made = gzip_pack(w->gzip, strbuf_span(&w->fields), is_last);

	w->stopped = w->stopped || (made.len && !w->sink.write(w->sink.context, made));
	strbuf_truncate(&w->fields, 0);
}

static void message_end(struct pprof_writer *w, unsigned field)
{
	nested_put(&w->fields, field, &w->message);
	if (w->fields.len >= CHUNK_BYTES)
		fields_compress(w, false);
}

static bool is_time(const struct stack_source *source)
{
	return !strcmp(source->unit, "ms");
}

static void sample_type_write(struct pprof_writer *w, const char *name, const char *unit)
{
	text_put(w, &w->message, PB_TYPE_NAME, name);
	text_put(w, &w->message, PB_TYPE_UNIT, unit);
	message_end(w, PB_SAMPLE_TYPE);
}

static void label_put(struct pprof_writer *w, const char *key, const char *text)
{
	text_put(w, &w->part, PB_LABEL_KEY, key);
	text_put(w, &w->part, PB_LABEL_TEXT, text);
	nested_put(&w->message, PB_SAMPLE_LABEL, &w->part);
}

static void value_put(struct pprof_writer *w, double sum, enum profile_side side)
{
	int64_t value = llround(fmin(profile_per_trace(w->profile, sum, side), MAX_VALUE));

	varint_put(&w->part, (uint64_t)(side == SIDE_BASE ? -value : value));
}

static void sample_write(struct pprof_writer *w, uint32_t leaf, enum profile_side side)
{
	const struct profile *profile = w->profile;
	struct weight weight = profile_self(profile, leaf)[side];
	uint32_t outermost = 0;

	for (uint32_t node = leaf; node != PROFILE_ROOT; node = profile->nodes.v[node].parent) {
		outermost = profile->nodes.v[node].frame;
		w->is_used[outermost] = true;
		varint_put(&w->part, outermost + 1);
	}
	nested_put(&w->message, PB_SAMPLE_LOCATIONS, &w->part);
	if (!profile->source->is_count)
		value_put(w, (double)weight.count, side);
	value_put(w, weight.amount * (is_time(profile->source) ? NS_PER_MS : 1), side);
	nested_put(&w->message, PB_SAMPLE_VALUES, &w->part);
	label_put(w, "process", profile->frames.v[outermost].name);
	if (side == SIDE_BASE)
		label_put(w, "pprof::base", "true");
	message_end(w, PB_SAMPLE);
}

/* pprof takes functions with one name and file for the same. */
static void frame_write(struct pprof_writer *w, uint32_t number)
{
	const struct profile_frame *frames = w->profile->frames.v, *frame = &frames[number];

	number_put(&w->message, PB_ID, number + 1);
	text_put(w, &w->message, PB_FUNCTION_NAME,
		 frames[frame->line ? frame->function : number].name);
	if (frame->line)
		text_put(w, &w->message, PB_FUNCTION_FILE, frame->file);
	message_end(w, PB_FUNCTION);

	number_put(&w->message, PB_ID, number + 1);
	number_put(&w->message, PB_LOCATION_MAPPING, ONLY_MAPPING);
	number_put(&w->part, PB_LINE_FUNCTION, number + 1);
	number_put(&w->part, PB_LINE_NUMBER, frame->line);
	nested_put(&w->message, PB_LOCATION_LINE, &w->part);
	message_end(w, PB_LOCATION);
}

/* A mapping that claims to have its functions keeps pprof from looking for a binary. */
static void head_write(struct pprof_writer *w, const char *title)
{
	const struct stack_source *source = w->profile->source;
	double seconds =
		profile_per_trace(w->profile, w->profile->sides[SIDE_MAIN].seconds, SIDE_MAIN);

	map_intern(&w->strings, "");
	if (!source->is_count)
		sample_type_write(w, source->counted, "count");
	sample_type_write(w, source->pprof_name,
			  source->is_count  ? "count"
			  : is_time(source) ? "nanoseconds"
					    : source->unit);
	number_put(&w->fields, PB_DURATION, (uint64_t)llround(fmin(seconds * NS_PER_S, MAX_VALUE)));
	number_put(&w->message, PB_ID, ONLY_MAPPING);
	text_put(w, &w->message, PB_MAPPING_FILE, title);
	number_put(&w->message, PB_MAPPING_HAS_FUNCTIONS, true);
	message_end(w, PB_MAPPING);
}

void pprof_write(const struct profile *profile, const char *title, struct text_sink sink)
{
	struct pprof_writer w = { profile, sink, .gzip = gzip_writer_new(GZIP_FAST),
				  .is_used = mem_alloc(profile->frames.n, sizeof(bool)) };

	head_write(&w, title);
	for (uint32_t node = 1; node < profile->nodes.n && !w.stopped; node++)
		for (enum profile_side side = SIDE_MAIN; side < SIDE_COUNT; side++)
			if (profile_self(profile, node)[side].count)
				sample_write(&w, node, side);
	for (uint32_t frame = 0; frame < profile->frames.n; frame++)
		if (w.is_used[frame])
			frame_write(&w, frame);
	for (size_t i = 0; i < w.strings.n; i++) {
		strbuf_add(&w.message, w.strings.keys[i].p, w.strings.keys[i].len);
		message_end(&w, PB_STRING);
	}
	fields_compress(&w, true);
	gzip_writer_free(w.gzip);
	strbuf_release(&w.fields);
	strbuf_release(&w.message);
	strbuf_release(&w.part);
	map_release(&w.strings);
	free(w.is_used);
}
