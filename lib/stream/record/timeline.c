#include "stream/record/timeline.h"

#include <math.h>
#include <stdlib.h>

#include "stream/record/write.h"

enum { MAX_CPUS = 1 << 20 };

static void take_run(struct timeline *timeline, struct record *rec)
{
	struct span rest = record_raw(rec, "recorded"), item;
	int64_t cpus = record_int(rec, "cpus", 0);
	double start_ms = record_num(rec, "start_ms"), end_ms = record_num(rec, "end_ms");

	timeline->cpus = cpus > 0 && cpus <= MAX_CPUS ? (unsigned)cpus : 0;
	timeline->memory_mib = fmax(0, record_num(rec, "memory_mib"));
	if (start_ms <= end_ms && !timeline->tracks.all.n) {
		timeline->start_ms = start_ms;
		timeline->end_ms = end_ms;
		timeline->has_window = true;
	}
	if (!rest.len || rest.p[0] != '[')
		return;
	while (record_next_item(&rest, &item))
		if (record_text(rec, item))
			strlist_add_once(&timeline->recorded, record_text(rec, item));
}

static int take_track(struct timeline *timeline, struct record *rec, struct err *err)
{
	if (track_list_read(&timeline->tracks, rec, err) < 0)
		return -1;
	timeline->start_ms = timeline->tracks.all.v->start_ms;
	timeline->end_ms = timeline->tracks.all.v->end_ms;
	timeline->has_window = true;
	return 0;
}

static int take_span(struct timeline *timeline, struct record *rec, struct err *err)
{
	json_t *record = record_json(rec);
	const char *name = json_string_value(json_object_get(record, "name"));
	struct timeline_span span = {
		.kind = json_string_value(json_object_get(record, "kind")),
		.name = name ? name : "",
		.process = json_string_value(json_object_get(record, "process")),
		.pid = record_int(rec, "pid", -1),
		.tid = record_int(rec, "tid", -1),
		.start_ms = record_num(rec, "start_ms"),
		.end_ms = record_num(rec, "end_ms"),
		.kind_count = record_int(rec, "kind_count", 0),
		.fields = json_object_get(record, "fields"),
		.record = record,
	};

	if (!span.kind || span.start_ms > span.end_ms) {
		json_decref(record);
		return err_set(err, "a span needs a kind, and cannot end before it starts");
	}
	if (!timeline->has_window)
		timeline->end_ms = fmax(timeline->end_ms, fmax(span.start_ms, span.end_ms));
	json_object_del(record, "trace_type");
	json_object_del(record, "scenario");
	json_object_del(record, "run");
	*VEC_PUSH(timeline->spans) = span;
	return 0;
}

/* Takes a `run`, a `track` or a `span`, and passes over any other record. */
static int timeline_take(struct timeline *timeline, struct record *rec, struct err *err)
{
	if (record_is(rec, "track"))
		return take_track(timeline, rec, err);
	if (record_is(rec, "span"))
		return take_span(timeline, rec, err);
	if (record_is(rec, "run"))
		take_run(timeline, rec);
	return 0;
}

int timeline_parse(struct timeline *timeline, struct span lines, struct err *err)
{
	struct record rec = { 0 };
	int status = 0;

	for (size_t number = 1; lines.len && status == 0; number++) {
		const char *end = memchr(lines.p, '\n', lines.len);
		struct span line = { lines.p, end ? (size_t)(end - lines.p) : lines.len };

		if (record_parse(&rec, line, err) < 0 || timeline_take(timeline, &rec, err) < 0)
			status = err_prefix(err, "line %zu", number);
		lines.p += line.len + (end != NULL);
		lines.len -= line.len + (end != NULL);
	}
	record_release(&rec);
	return status;
}

void timeline_write(const struct timeline *timeline, struct stage *st)
{
	struct strbuf line = { 0 };

	for (size_t i = 0; i < timeline->tracks.all.n && stage_ok(st); i++) {
		track_format(&line, &timeline->tracks.all.v[i], &timeline->where);
		stage_write(st, strbuf_span(&line));
	}
	for (size_t i = 0; i < timeline->spans.n && stage_ok(st); i++) {
		record_format_object(&line, timeline->spans.v[i].record, &timeline->where);
		stage_write(st, strbuf_span(&line));
	}
	strbuf_release(&line);
}

void timeline_release(struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->spans.n; i++)
		json_decref(timeline->spans.v[i].record);
	free(timeline->spans.v);
	track_list_release(&timeline->tracks);
	strlist_release(&timeline->recorded);
	*timeline = (struct timeline){ 0 };
}

void timeline_set_take(struct timeline_set *set, struct stage *st, struct record *rec)
{
	struct err err;

	if (!record_is(rec, "run") && !record_is(rec, "track") && !record_is(rec, "span"))
		return;

	size_t number = run_index_of(&set->index, rec);

	if (number == set->all.n)
		VEC_PUSH(set->all)->where = set->index.all.v[number];
	if (timeline_take(&set->all.v[number], rec, &err) < 0)
		stage_bad_record(st, "%s", err.text);
}

void timeline_set_release(struct timeline_set *set)
{
	for (size_t i = 0; i < set->all.n; i++)
		timeline_release(&set->all.v[i]);
	free(set->all.v);
	run_index_release(&set->index);
}
