/* Opening and closing a trace, and what can be said of it without reading events. */
#include <stdlib.h>

#include "base/path.h"
#include "format/etl/belonging.h"
#include "format/etl/container.h"

/* Takes over the source, also on failure. */
static int input_add(struct etl_trace *trace, struct byte_source source, const char *name,
		     struct err *err)
{
	struct etl_input *input = mem_alloc(1, sizeof(*input));

	*VEC_PUSH(trace->inputs) = input;
	input->source = source;
	if (zip_is_archive(&source))
		return etl_unzip(trace, input, err);

	struct etl_file *file = etl_file_add(trace, name, input, err);

	if (!file)
		return -1;
	file->source = source;
	return etl_read_header(&source, &file->header, err);
}

static int file_open(struct etl_trace *trace, const char *path, struct err *err)
{
	struct byte_source source;

	if (byte_source_open(&source, path, "trace", err) < 0 ||
	    input_add(trace, source, path, err) < 0)
		return err_prefix(err, "%s", path);
	return 0;
}

static int folder_open(struct etl_trace *trace, const char *dir, struct err *err)
{
	struct strlist names = { 0 };
	size_t first = trace->files.n;
	int status = dir_list(dir, &names, err);

	for (size_t i = 0; i < names.n && !status; i++) {
		char *path = path_join(dir, names.v[i]);

		if (names.v[i][0] != '.' && str_ends_nocase(path, ".etl"))
			status = file_open(trace, path, err);
		free(path);
	}
	strlist_release(&names);
	if (!status && trace->files.n == first)
		return err_set(err, "%s: it is a folder without any .etl file, not a trace", dir);
	if (!status &&
	    etl_files_check_headers(trace->files.v + first, trace->files.n - first, err) < 0)
		return err_prefix(err, "%s", dir);
	return status;
}

static int file_compare(const void *left, const void *right)
{
	const struct etl_file *a = left, *b = right;

	if (a->header.origin != b->header.origin)
		return ORDER_OF(a->header.origin, b->header.origin);
	return a->source.size != b->source.size ? ORDER_OF(b->source.size, a->source.size)
						: strcmp(a->name, b->name);
}

/* Times count from the start of the earliest file. */
static int files_join(struct etl_trace *trace, struct err *err)
{
	struct etl_info *info = &trace->info;

	VEC_SORT(trace->files, file_compare);

	const struct etl_file *first = trace->files.v;

	info->os_build = first->header.os_build;
	info->cpus = first->header.cpus;
	info->frequency = first->header.frequency;
	info->origin = first->header.origin;
	info->start_time = first->header.start_time;
	info->id = (uint64_t)info->start_time;
	for (const struct etl_file *file = first; file < first + trace->files.n; file++) {
		if (!etl_headers_share_clock(&first->header, &file->header))
			return err_set(
				err,
				"%s and %s cannot be merged: they differ in their machine, boot or clock",
				first->name, file->name);
		info->ptr_size = file->header.ptr_size > info->ptr_size ? file->header.ptr_size
									: info->ptr_size;
		info->events_lost += file->header.events_lost;
		info->buffers_lost += file->header.buffers_lost;
		if (trace->files.n > 1)
			strlist_add(&info->joined, file->name);
	}
	strlist_sort(&info->joined, str_compare_natural);
	return 0;
}

static int trace_load(struct etl_trace *trace, enum etl_images images, bool must_be_one,
		      struct err *err)
{
	if (files_join(trace, err) < 0 || etl_scan(trace, images, err) < 0)
		return -1;
	return must_be_one ? etl_files_check_events(trace, err) : 0;
}

static struct etl_trace *trace_new(void)
{
	struct etl_trace *trace = mem_alloc(1, sizeof(*trace));

	trace->spares = mem_alloc(1, sizeof(*trace->spares));
	atomic_flag_clear(&trace->spares->is_busy);
	trace->model.lookup = &trace->lookup;
	return trace;
}

static int path_open(struct etl_trace *trace, const char *path, struct err *err)
{
	return dir_exists(path) ? folder_open(trace, path, err) : file_open(trace, path, err);
}

struct etl_trace *etl_open_parts(const char *path, const struct strlist *parts,
				 enum etl_images images, struct err *err)
{
	struct etl_trace *trace = trace_new();
	int status = path_open(trace, path, err);
	size_t own = trace->files.n;

	for (size_t i = 0; parts && i < parts->n && !status; i++)
		if (strcmp(parts->v[i], path) != 0)
			status = path_open(trace, parts->v[i], err);
	if (!status && trace_load(trace, images, trace->files.n == own, err) < 0)
		status = err_prefix(err, "%s", path);
	if (!status && trace->files.n == 1)
		trace->info.kernel_file = etl_kernel_file_beside(path);
	if (!status)
		return trace;
	etl_close(trace);
	return NULL;
}

struct etl_trace *etl_open(const char *path, enum etl_images images, struct err *err)
{
	return etl_open_parts(path, NULL, images, err);
}

struct etl_trace *etl_open_memory(struct span bytes, struct err *err)
{
	struct etl_trace *trace = trace_new();

	if (input_add(trace, byte_source_of(bytes), "", err) == 0 &&
	    trace_load(trace, ETL_ALL_IMAGES, true, err) == 0)
		return trace;
	etl_close(trace);
	return NULL;
}

void etl_close(struct etl_trace *trace)
{
	if (!trace)
		return;
	for (size_t i = 0; i < trace->files.n; i++) {
		free(trace->files.v[i].name);
		tempfile_release(&trace->files.v[i].spool);
		strbuf_release(&trace->files.v[i].unzipped);
		free(trace->files.v[i].taken.v);
	}
	for (size_t i = 0; i < trace->inputs.n; i++) {
		zip_release(&trace->inputs.v[i]->archive);
		byte_source_close(&trace->inputs.v[i]->source);
		free(trace->inputs.v[i]);
	}
	for (size_t i = 0; i < trace->spares->all.n; i++)
		free(trace->spares->all.v[i].p);
	free(trace->spares->all.v);
	free(trace->spares);
	free(trace->kept.p);
	free(trace->files.v);
	free(trace->inputs.v);
	etl_model_release(&trace->model);
	free(trace->buffers.v);
	free(trace->parts.v);
	type_index_release(&trace->types);
	issues_release(&trace->info.damages);
	strlist_release(&trace->info.joined);
	free(trace->info.host);
	free(trace->info.kernel_file);
	free(trace);
}

void etl_set_manifests(struct etl_trace *trace, const struct etl_manifests *manifests)
{
	trace->info.manifests = manifests;
}

const struct etl_info *etl_info(const struct etl_trace *trace)
{
	return &trace->info;
}

const struct etl_model *etl_model(const struct etl_trace *trace)
{
	return &trace->model;
}

const struct zip *etl_archive(const struct etl_trace *trace)
{
	for (size_t i = 0; i < trace->inputs.n; i++)
		if (trace->inputs.v[i]->archive.source)
			return &trace->inputs.v[i]->archive;
	return NULL;
}
