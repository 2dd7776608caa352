/* Taking the trace out of an .etl.zip. Readers jump between buffers, which deflated data does not
 * allow, so a small trace is unpacked into memory and a large one into a temporary file. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "etl/container.h"

#define MAX_SIZE_IN_MEMORY (32u << 20)

struct spool {
	struct etl_trace *trace;
	FILE *stream; /* once it has outgrown the memory */
	bool failed;
};

static int spool_fail(struct spool *spool, struct err *err)
{
	spool->failed = true;
	return err_sys(err, "cannot unpack it into the temporary file %s",
		       spool->trace->unzipped_path);
}

static int spool_write(struct spool *spool, struct span bytes, struct err *err)
{
	return fwrite(bytes.p, 1, bytes.len, spool->stream) == bytes.len ? 0
									 : spool_fail(spool, err);
}

static int spool_to_file(struct spool *spool, struct err *err)
{
	struct etl_trace *trace = spool->trace;
	char *dir = os_temp_dir();
	char *name = path_join(dir, "etwpipe-unzipped.etl");

	trace->unzipped_path = file_aside_name(name);
	free(name);
	free(dir);
	spool->stream = os_fopen(trace->unzipped_path, "wb");
	trace->unzipped_has_name = spool->stream;
	if (!spool->stream)
		return spool_fail(spool, err);
	trace->source.file = os_file_open(trace->unzipped_path);
	if (!trace->source.file)
		return spool_fail(spool, err);
	/* Without a name it cannot be left behind. Where an open file must keep it, etl_close()
	 * removes it. */
	trace->unzipped_has_name = os_is_windows || os_remove(trace->unzipped_path) < 0;

	int status = spool_write(spool, strbuf_span(&trace->unzipped), err);

	strbuf_release(&trace->unzipped);
	return status;
}

/* What is no trace should not get as far as filling the disk. */
static int spool_check(struct spool *spool, struct err *err)
{
	struct etl_layout layout;

	spool->trace->source = etl_source_of(strbuf_span(&spool->trace->unzipped));
	spool->failed = etl_read_header(spool->trace, &layout, err) < 0;
	return spool->failed ? -1 : 0;
}

static int spool_take(void *context, struct span piece, struct err *err)
{
	struct spool *spool = context;
	struct etl_trace *trace = spool->trace;

	if (!spool->stream && trace->unzipped.len + piece.len > MAX_SIZE_IN_MEMORY &&
	    (spool_check(spool, err) < 0 || spool_to_file(spool, err) < 0))
		return -1;
	trace->source.size += (int64_t)piece.len;
	if (spool->stream)
		return spool_write(spool, piece, err);
	strbuf_add(&trace->unzipped, piece.p, piece.len);
	return 0;
}

/* Folders that macOS adds hold small files of the same names. */
static bool is_trace(const struct zip_member *member)
{
	return str_ends_nocase(member->name, ".etl") && !str_starts(member->name, "__MACOSX/");
}

static const struct zip_member *member_choose(const struct zip *zip, struct err *err)
{
	const struct zip_member *chosen = NULL;

	for (size_t i = 0; i < zip->members.n; i++) {
		const struct zip_member *member = &zip->members.v[i];

		if (!is_trace(member))
			continue;
		if (chosen) {
			err_format(
				err,
				"the zip archive holds several traces (%s, %s); unzip the one you want",
				chosen->name, member->name);
			return NULL;
		}
		chosen = member;
	}
	if (!chosen && zip->cut_off)
		err_format(err,
			   "the zip archive is cut off at offset %" PRId64
			   ", and does not begin with an .etl file",
			   zip->source->size);
	else if (!chosen)
		err_format(err, "the zip archive holds no .etl file");
	return chosen;
}

int etl_unzip(struct etl_trace *trace, struct err *err)
{
	struct spool spool = { .trace = trace };

	if (zip_open(&trace->archive, &trace->file, err) < 0)
		return -1;

	const struct zip_member *member = member_choose(&trace->archive, err);
	if (!member)
		return -1;
	trace->source = (struct etl_source){ 0 };

	int status =
		zip_extract(&trace->archive, member, (struct zip_sink){ spool_take, &spool }, err);

	if (spool.stream && fclose(spool.stream) && !spool.failed)
		spool_fail(&spool, err);
	if (spool.failed || (status < 0 && !trace->source.size))
		return -1;
	trace->source.bytes = (const uint8_t *)trace->unzipped.p;
	if (trace->archive.cut_off)
		etl_add_problem(trace, trace->file.size, true,
				"the zip archive is cut off at offset %" PRId64, trace->file.size);
	else if (status < 0)
		etl_add_problem(trace, (int64_t)member->header_offset, false, "%s", err->text);
	return 0;
}
