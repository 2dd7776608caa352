/* Taking the trace out of an .etl.zip. Readers jump between buffers, which deflated data does not
 * allow, so a small trace is unpacked into memory and a large one into a temporary file. */
#include <inttypes.h>

#include "format/etl/container.h"

#define MAX_SIZE_IN_MEMORY (32u << 20)

struct spool {
	struct etl_trace *trace;
	bool failed; /* through no fault of the archive */
};

static int spool_write(struct spool *spool, struct span bytes, struct err *err)
{
	struct tempfile *temp = &spool->trace->spool;

	spool->failed =
		(!temp->file && tempfile_open(temp, err) < 0) || tempfile_add(temp, bytes, err) < 0;
	return spool->failed ? err_prefix(err, "cannot unpack it") : 0;
}

static int spool_to_file(struct spool *spool, struct err *err)
{
	struct etl_trace *trace = spool->trace;

	/* What is no trace should not get as far as filling the disk. */
	trace->source = byte_source_of(strbuf_span(&trace->unzipped));
	spool->failed = etl_read_header(trace, err) < 0;
	if (spool->failed || spool_write(spool, strbuf_span(&trace->unzipped), err) < 0)
		return -1;
	trace->source.file = trace->spool.file;
	strbuf_release(&trace->unzipped);
	return 0;
}

static int spool_take(void *context, struct span piece, struct err *err)
{
	struct spool *spool = context;
	struct etl_trace *trace = spool->trace;

	if (!trace->spool.file && trace->unzipped.len + piece.len > MAX_SIZE_IN_MEMORY &&
	    spool_to_file(spool, err) < 0)
		return -1;
	trace->source.size += (int64_t)piece.len;
	if (trace->spool.file)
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
	trace->source = (struct byte_source){ 0 };

	int status =
		zip_extract(&trace->archive, member, (struct zip_sink){ spool_take, &spool }, err);

	if (spool.failed || (status < 0 && !trace->source.size))
		return -1;
	trace->source.bytes = (const uint8_t *)trace->unzipped.p;
	if (trace->archive.cut_off)
		etl_add_damage(trace, true, "the zip archive is cut off at offset %" PRId64,
			       trace->file.size);
	else if (status < 0)
		etl_add_damage(trace, false, "%s", err->text);
	return 0;
}
