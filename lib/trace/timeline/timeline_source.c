#include "trace/timeline/timeline_source.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "stream/cache/table_file.h"
#include "stream/record/write.h"

#define TIMELINE_FILE "Timeline.ndjson"
#define MAX_FILE_BYTES (INT64_C(256) << 20)

static void line_add(struct strbuf *text, const struct strbuf *line)
{
	strbuf_add(text, line->p, line->len);
	strbuf_addc(text, '\n');
}

static void records_format(struct strbuf *text, const struct etl_trace *trace,
			   const struct native_result *result)
{
	const struct etl_info *info = etl_info(trace);
	struct strbuf line = { 0 };

	record_begin(&line, "run");
	record_put_int(&line, "cpus", info->cpus);
	record_put_int(&line, "memory_mib", info->memory_mib);
	record_put_num(&line, "start_ms", etl_time_ms(info, result->window.start));
	record_put_num(&line, "end_ms", etl_time_ms(info, result->window.end));
	record_put_list(&line, "recorded", &result->recorded);
	record_end(&line);
	line_add(text, &line);
	for (size_t i = 0; i < result->tracks.all.n; i++) {
		track_format(&line, &result->tracks.all.v[i], NULL);
		line_add(text, &line);
	}
	for (size_t kind = 0; kind < SPAN_KINDS; kind++) {
		const struct span_list *list = &result->spans.of[kind];

		for (size_t i = 0; i < list->kept.n; i++) {
			span_format(&line, &list->kept.v[i], info, NULL);
			if (list->count > list->kept.n) {
				strbuf_truncate(&line, line.len - strlen("}"));
				record_put_int(&line, "kind_count", (int64_t)list->count);
				record_end(&line);
			}
			line_add(text, &line);
		}
	}
	strbuf_release(&line);
}

void timeline_of_result(struct timeline *timeline, const struct etl_trace *trace,
			const struct native_result *result)
{
	struct strbuf text = { 0 };
	struct err impossible;

	records_format(&text, trace, result);
	(void)timeline_parse(timeline, strbuf_span(&text), &impossible);
	strbuf_release(&text);
}

int timeline_cache(const struct etl_trace *trace, const struct native_result *result, json_t *run,
		   const char *staging, struct cache_entry *entry, struct err *err)
{
	struct strbuf text = { 0 };
	char *path = path_join(staging, TIMELINE_FILE);
	uint64_t hash;
	int status;

	records_format(&text, trace, result);
	status = file_write(path, strbuf_span(&text), err);
	if (status == 0 && cache_table_hash(staging, TIMELINE_FILE, &hash, err) < 0)
		status = -1;
	if (status == 0) {
		cache_add_table(entry, TIMELINE_FILE, true);
		json_object_set_new(run, "timeline", json_text(cache_hash_text(hash).text));
	}
	strbuf_release(&text);
	free(path);
	return status;
}

static struct timeline_source *source_of(struct timeline_sources *sources, struct record *rec)
{
	size_t number = run_index_of(&sources->index, rec);

	if (number == sources->all.n)
		VEC_PUSH(sources->all)->where = sources->index.all.v[number];
	return &sources->all.v[number];
}

static void take_file(struct timeline_sources *sources, struct record *rec)
{
	const char *kind = record_str(rec, "kind"), *path = record_str(rec, "path");

	if (!path || record_flag(rec, "shared") ||
	    !(str_equal(kind, "csv") || str_equal(kind, "etl")))
		return;

	struct timeline_source *source = source_of(sources, rec);

	if (str_equal(kind, "etl")) {
		source->trace = map_intern(&sources->texts, path);
	} else if (str_equal(record_str(rec, "engine"), "native")) {
		char *dir = path_dir(path);

		source->dir = map_intern(&sources->texts, dir);
		free(dir);
	}
}

void timeline_sources_take(struct timeline_sources *sources, struct record *rec)
{
	if (record_is(rec, "file")) {
		take_file(sources, rec);
	} else if (record_is(rec, "run")) {
		struct timeline_source *source = source_of(sources, rec);

		source->engine = map_intern(&sources->texts, record_str(rec, "engine"));
		source->hash = map_intern(&sources->texts, record_str(rec, "timeline"));
	}
}

void timeline_sources_release(struct timeline_sources *sources)
{
	free(sources->all.v);
	run_index_release(&sources->index);
	map_release(&sources->texts);
}

const char *timeline_source_lack(const struct timeline_source *source)
{
	if (source->hash && source->dir)
		return NULL;
	if (!source->engine)
		return source->trace ? "its trace has not been exported" : "it has no trace";
	if (strcmp(source->engine, "native") != 0)
		return "wpaexporter made its tables";
	return source->dir ? "an earlier release exported its tables"
			   : "the stream has no table of its trace";
}

int timeline_load(struct timeline *timeline, const struct timeline_source *source, struct err *err)
{
	const char *lack = timeline_source_lack(source);

	if (lack)
		return err_set(err, "no timeline, since %s", lack);

	struct byte_source bytes = { 0 };
	char *path = path_join(source->dir, TIMELINE_FILE), *text = NULL;
	char *place = cache_table_open(path, source->hash, &bytes, err);
	int status = place ? 0 : -1;

	timeline->where = source->where;
	if (status == 0 && bytes.size > MAX_FILE_BYTES)
		status = err_set(err, "too large for a timeline");
	if (status == 0) {
		text = mem_resize(NULL, (size_t)bytes.size + 1, 1);
		status = byte_source_read(&bytes, 0, text, (size_t)bytes.size, err);
	}
	if (status == 0)
		status = timeline_parse(timeline, (struct span){ text, (size_t)bytes.size }, err);
	if (status < 0)
		err_format_prefix(err, "%s", path);
	byte_source_close(&bytes);
	free(text);
	free(place);
	free(path);
	return status;
}
