#include "format/etl/belonging.h"

#include <stdlib.h>

#include "format/etl/container.h"

/* The length of X. */
static size_t family_length(const char *name)
{
	const char *dot = strchr(name, '.');

	for (; dot; dot = strchr(dot + 1, '.'))
		if (str_starts_nocase(dot, ".kernel") || str_starts_nocase(dot, ".clr") ||
		    str_starts_nocase(dot, ".user") || !str_compare_nocase(dot, ".etl"))
			return (size_t)(dot - name);
	return strlen(name);
}

bool etl_named_like_parts(const char *a, const char *b)
{
	return family_length(a) == family_length(b) && !memcmp(a, b, family_length(a)) &&
	       strcmp(a, b) != 0;
}

bool etl_peek_header(const char *path, struct etl_file_header *header)
{
	struct byte_source source;
	struct err ignored;

	if (byte_source_open(&source, path, "trace", &ignored) < 0)
		return false;

	bool is_read = etl_read_header(&source, header, &ignored) == 0;

	byte_source_close(&source);
	return is_read;
}

char *etl_kernel_file_beside(const char *path)
{
	if (!str_ends_nocase(path, ".etl"))
		return NULL;

	char *kernel = str_format("%.*s.kernel.etl", (int)(strlen(path) - strlen(".etl")), path);
	struct etl_file_header own, other;

	if (file_exists(kernel) && etl_peek_header(path, &own) && etl_peek_header(kernel, &other) &&
	    etl_headers_share_clock(&own, &other) && own.start_time <= etl_header_end(&other) &&
	    other.start_time <= etl_header_end(&own))
		return kernel;
	free(kernel);
	return NULL;
}

static int refuse(const struct etl_file *a, const struct etl_file *b, struct err *err)
{
	bool is_swapped = str_compare_natural(a->name, b->name) > 0;

	return err_set(
		err,
		"it holds several traces (%s, %s) that are not one recording; unpack it if it is an archive, and name the one you want",
		(is_swapped ? b : a)->name, (is_swapped ? a : b)->name);
}

/* Of the files that start before this one, the one that ends last; NULL if there is none. */
static const struct etl_file *latest_before(const struct etl_file *files, size_t count,
					    const struct etl_file *file)
{
	const struct etl_file *latest = NULL;

	for (const struct etl_file *other = files; other < files + count; other++)
		if (other->header.start_time < file->header.start_time &&
		    (!latest || etl_header_end(&other->header) > etl_header_end(&latest->header)))
			latest = other;
	return latest;
}

int etl_files_check_headers(const struct etl_file *files, size_t count, struct err *err)
{
	for (const struct etl_file *file = files; file < files + count; file++) {
		const struct etl_file *before = latest_before(files, count, file);

		if (!etl_headers_share_clock(&files->header, &file->header))
			return refuse(files, file, err);
		if (before &&
		    file->header.start_time > etl_header_end(&before->header) + MAX_RUNDOWN_DELAY)
			return refuse(before, file, err);
	}
	return 0;
}

int etl_files_check_events(const struct etl_trace *trace, struct err *err)
{
	const struct etl_file *files = trace->files.v;

	for (const struct etl_file *file = files + 1; file < files + trace->files.n; file++) {
		const struct etl_file *before = latest_before(files, trace->files.n, file);
		bool follows = before && file->header.start_time > etl_header_end(&before->header);

		if ((file->repeated || (follows && file->has_activity)) &&
		    !etl_named_like_parts(files->name, file->name))
			return refuse(files, file, err);
	}
	return 0;
}
