/* The first pass. Threads read pieces of a file, and here their results are taken in file order, to
 * list the buffers, report damage and feed the model. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/os.h"
#include "base/progress.h"
#include "base/relay.h"
#include "format/etl/piece.h"
#include "format/providers/nt_thread.h"

enum {
	REPEAT_SLACK_MS = 10, /* two sessions log one occurrence at slightly different times */
	PIECE_SIZE = 256 << 10,
	PACKED_PIECE_SIZE = 128 << 10,
	PIECES_FOR_A_HELPER = 4,
	BYTES_AHEAD = 32 << 20, /* of pieces, if buffers are so large */
	MAX_KEPT = 64 << 20,	/* expanded bytes */
	USUAL_EXPANSION = 8,	/* at most */
};

/* Any file may expand to this much, whatever its size. */
#define EXPANSION_ALLOWANCE (UINT64_C(256) << 20)

struct file_scan {
	struct etl_trace *trace;
	struct etl_facts facts;
	VEC(fact_adder *) adders; /* by type; NULL for most */
	/* The rest is about the file being scanned. */
	struct etl_file *file;
	uint64_t claimed_size; /* of all its buffers, damaged or not */
	struct piece_source source;
	int64_t piece_size;
	struct file_piece *pieces; /* by slot */
	struct piece_reader *readers[RELAY_MAX_THREADS];
};

static uint32_t type_add(struct file_scan *scan, struct etl_type_key key)
{
	struct type_index *types = &scan->trace->types;
	uint32_t number = type_index_add(types, &key);

	if (number == scan->adders.n)
		*VEC_PUSH(scan->adders) = etl_fact_adder(&types->all.v[number]);
	return number;
}

static void tally_take(struct file_scan *scan, struct type_tally *tally, struct buffer_part *part)
{
	tally->type = type_index_find(&scan->trace->types, &tally->key);
	if (tally->type == TYPE_UNSEEN)
		tally->type = type_add(scan, tally->key);

	struct etl_type *type = &scan->trace->types.all.v[tally->type];

	type_set_add(&part->types, tally->type);
	type->count += tally->count;
	scan->trace->info.events += tally->count;
	if (tally->last_time > type->last_time)
		type->last_time = tally->last_time;
	if (tally->first_time < type->first_time) {
		type->first_time = tally->first_time;
		type->first_pid = tally->first_pid;
	}
}

static void part_take(struct file_scan *scan, struct file_piece *piece, size_t number)
{
	struct piece_part *part = &piece->parts.v[number];

	for (size_t i = number ? part[-1].tallies_end : 0; i < part->tallies_end; i++)
		tally_take(scan, &piece->tallies.v[i], &part->is);
	*VEC_PUSH(scan->trace->parts) = part->is;
}

static void facts_take(struct file_scan *scan, const struct file_piece *piece, size_t at,
		       size_t end)
{
	while (at < end) {
		struct record_frame frame;
		struct etl_event event;
		struct sighting seen;

		memcpy(&frame, piece->facts.p + at, sizeof(frame));
		at += sizeof(frame);
		if (!frame.size) {
			memcpy(&seen, piece->facts.p + at, sizeof(seen));
			at += sizeof(seen);
			etl_add_sighting(&scan->facts, seen);
			continue;
		}
		frame.type = piece->tallies.v[frame.type].type;
		etl_record_decode(&scan->trace->types, piece->facts.p + at, &frame, &event);
		scan->adders.v[frame.type](&scan->facts, &event);
		at += etl_record_stride(&frame);
	}
}

static void records_take(struct file_scan *scan, struct file_piece *piece, struct piece_step *step)
{
	bool is_first = step == piece->steps.v;

	step->buffer.first_part = scan->trace->parts.n;
	for (size_t i = is_first ? 0 : step[-1].parts_end; i < step->parts_end; i++)
		part_take(scan, piece, i);
	step->buffer.end_part = scan->trace->parts.n;
	facts_take(scan, piece, is_first ? 0 : step[-1].facts_end, step->facts_end);
	scan->file->repeated += step->repeated;
	scan->trace->info.id += step->digest * (2u * step->buffer.cpu + 1);
	if (step->buffer.good_size)
		*VEC_PUSH(scan->trace->buffers) = step->buffer;
}

static int limits_check(struct file_scan *scan, const struct etl_buffer *buffer, struct err *err)
{
	scan->claimed_size += buffer->size;
	if (scan->claimed_size > EXPANSION_ALLOWANCE &&
	    scan->claimed_size / ETL_MAX_EXPANSION > (uint64_t)scan->file->packed_size)
		return err_set(err,
			       "by offset %" PRId64
			       " it has expanded to over %d times its size, which is the limit",
			       buffer->offset, ETL_MAX_EXPANSION);
	if (scan->facts.count > ETL_MAX_MODEL_RECORDS)
		return err_set(
			err,
			"by offset %" PRId64
			" it has over %u records about processes, threads, images and files, which is the limit",
			buffer->offset, ETL_MAX_MODEL_RECORDS);
	if (scan->adders.n > ETL_MAX_TYPES)
		return err_set(err,
			       "by offset %" PRId64
			       " it has over %u types of event, which is the limit",
			       buffer->offset, ETL_MAX_TYPES);
	return 0;
}

static void buffer_report(struct file_scan *scan, const struct piece_step *step)
{
	const struct etl_buffer *buffer = &step->buffer;

	if (step->runs_backwards)
		etl_add_damage(scan->trace, scan->file, false,
			       "time runs backwards in the buffer at offset %" PRId64,
			       buffer->offset);
	if (step->is_cut_off)
		return;
	if (step->loaded < buffer->size)
		etl_add_damage(scan->trace, scan->file, false,
			       "the buffer at offset %" PRId64
			       " does not decompress, and is left out",
			       buffer->offset);
	else if (buffer->good_size < step->loaded)
		etl_add_damage(scan->trace, scan->file, false,
			       "the buffer at offset %" PRId64
			       " has a damaged record; its last %" PRIu32 " bytes are left out",
			       buffer->offset, step->loaded - buffer->good_size);
}

static int buffer_take(struct file_scan *scan, struct file_piece *piece, struct piece_step *step,
		       struct err *err)
{
	scan->trace->info.lossy_buffers += step->is_lossy;
	if (step->has_two_lengths)
		etl_add_damage(scan->trace, scan->file, false,
			       "the buffer header at offset %" PRId64
			       " gives two different lengths",
			       step->buffer.offset);
	if (limits_check(scan, &step->buffer, err) < 0)
		return -1;
	scan->file->buffers++;
	records_take(scan, piece, step);
	buffer_report(scan, step);
	return 0;
}

static void gap_report(struct file_scan *scan, const struct piece_step *gap)
{
	/* A file that was given its full size in advance ends in zeros. */
	if (gap->next < scan->file->source.size ||
	    scan->file->buffers < scan->file->header.buffers_written || !gap->is_blank)
		etl_add_damage(scan->trace, scan->file, false,
			       "the buffer header at offset %" PRId64 " is damaged; %" PRId64
			       " bytes are left out",
			       gap->buffer.offset, gap->next - gap->buffer.offset);
}

/* The offset after it, or -1. */
static int64_t piece_take(struct file_scan *scan, struct file_piece *piece, struct err *err)
{
	for (size_t i = 0; i < piece->steps.n; i++) {
		if (piece->steps.v[i].is_gap)
			gap_report(scan, &piece->steps.v[i]);
		else if (buffer_take(scan, piece, &piece->steps.v[i], err) < 0)
			return -1;
	}
	return piece->failed ? err_set(err, "%s", piece->err.text) : piece->end;
}

/* A whole number of buffers, so that the pieces of a plain file start with one. */
static int64_t piece_size_of(const struct etl_file_header *header)
{
	if (header->is_compressed)
		return etl_splits_finely ? 2 * BUFFER_HEADER_SIZE : PACKED_PIECE_SIZE;
	if (etl_splits_finely || header->buffer_size > PIECE_SIZE)
		return header->buffer_size;
	return PIECE_SIZE - PIECE_SIZE % header->buffer_size;
}

static int64_t piece_limit(const struct file_scan *scan, size_t number)
{
	int64_t limit = (int64_t)(number + 1) * scan->piece_size;

	return limit < scan->file->source.size ? limit : scan->file->source.size;
}

static struct piece_reader *reader_of(struct file_scan *scan, unsigned thread)
{
	if (!scan->readers[thread])
		scan->readers[thread] = piece_reader_new(&scan->source);
	return scan->readers[thread];
}

static bool piece_work(void *context, struct relay_job job)
{
	struct file_scan *scan = context;

	piece_read_guessing(reader_of(scan, job.thread), &scan->pieces[job.slot],
			    (int64_t)job.number * scan->piece_size, piece_limit(scan, job.number));
	return true;
}

/* The offset after the file's last buffer, or -1. Without a relay, no piece has been read ahead. */
static int64_t pieces_take(struct file_scan *scan, struct relay *relay, struct err *err)
{
	struct progress_meter meter = { .step = "scanning",
					.total_bytes = (uint64_t)scan->file->source.size };
	int64_t offset = 0;
	unsigned slot = 0;

	for (size_t number = 0; offset >= 0 && offset < scan->file->source.size; number++) {
		bool is_read = relay && relay_take(relay, &slot);
		struct file_piece *piece = &scan->pieces[slot];
		int64_t limit = piece_limit(scan, number);

		while (offset >= 0 && offset < limit) {
			if (!is_read || piece->start != offset)
				piece_read(reader_of(scan, 0), piece, offset, limit);
			offset = piece_take(scan, piece, err);
		}
		progress_advance(&meter, (uint64_t)limit);
	}
	progress_end(&meter);
	return offset;
}

static int64_t pieces_scan(struct file_scan *scan, struct err *err)
{
	scan->piece_size = piece_size_of(&scan->file->header);

	size_t count = (size_t)((scan->file->source.size - 1) / scan->piece_size + 1);
	size_t affordable = BYTES_AHEAD / scan->file->header.buffer_size;
	size_t wanted = etl_splits_finely ? count : count / PIECES_FOR_A_HELPER;
	struct relay *relay = relay_new(wanted < affordable / 2 ? wanted : affordable / 2);
	unsigned helpers = relay_helpers(relay);
	unsigned slots = helpers ? RELAY_SLOTS_FOR_A_THREAD * (helpers + 1) : 1;

	slots = slots < affordable ? slots : (unsigned)affordable;
	scan->pieces = mem_alloc(slots, sizeof(*scan->pieces));
	relay_start(relay, (struct relay_plan){ count, slots, false, scan, piece_work });

	int64_t end = pieces_take(scan, helpers ? relay : NULL, err);

	relay_free(relay);
	for (unsigned i = 0; i < slots; i++)
		piece_release(&scan->pieces[i]);
	free(scan->pieces);
	for (unsigned i = 0; i <= helpers; i++) {
		piece_reader_free(scan->readers[i]);
		scan->readers[i] = NULL;
	}
	return end;
}

static int scan_file(struct file_scan *scan, struct err *err)
{
	struct etl_trace *trace = scan->trace;
	uint32_t written = scan->file->header.buffers_written;
	size_t damages = trace->info.damages.all.n;
	int64_t offset = pieces_scan(scan, err), size = scan->file->source.size;

	if (offset < 0)
		return -1;
	if (offset > size)
		etl_add_damage(trace, scan->file, true,
			       "the trace is cut off at offset %" PRId64 ", within a buffer", size);
	else if (scan->file->buffers < written && trace->info.damages.all.n == damages)
		etl_add_damage(trace, scan->file, true,
			       "the trace is cut off at offset %" PRId64 ", after %" PRIu64
			       " of its %" PRIu32 " buffers",
			       size, scan->file->buffers, written);
	return 0;
}

static uint64_t activity_count(const struct type_index *types, bool of_kernel)
{
	uint64_t count = 0;

	for (size_t i = 0; i < types->all.n; i++)
		if ((!of_kernel || types->all.v[i].hook != ETL_NO_HOOK) &&
		    etl_is_activity(&types->all.v[i]))
			count += types->all.v[i].count;
	return count;
}

static bool is_of_known_provider(const struct etl_type *type)
{
	return type->hook != ETL_NO_HOOK || etl_provider_of_guid(type->key.guid);
}

/* Where files overlap, each kind of event is taken from the first that has it. Rundowns only
 * describe, so all of them are read. So is a lone event of a provider that feeds no metric, as
 * Visual Studio logs one into each session. */
static void taken_find(const struct etl_trace *trace, struct etl_file *file, struct map *keys)
{
	int64_t slack = trace->info.frequency * REPEAT_SLACK_MS / 1000;

	for (size_t i = 0; i < trace->types.all.n; i++) {
		const struct etl_type *type = &trace->types.all.v[i];

		map_add(keys, type_key_bytes(&type->key));
		*VEC_PUSH(file->taken) =
			type->count > !is_of_known_provider(type) && etl_is_activity(type)
				? (struct etl_stretch){ type->first_time - slack,
							type->last_time + slack }
				: ETL_NEVER;
	}
}

static int scan_next_file(struct file_scan *scan, struct etl_file *file, struct err *err)
{
	struct etl_trace *trace = scan->trace;
	uint64_t events = activity_count(&trace->types, false);
	uint64_t kernel_events = activity_count(&trace->types, true);
	struct map earlier_types = { 0 };

	if (file > trace->files.v)
		taken_find(trace, file, &earlier_types);
	scan->file = file;
	scan->source =
		(struct piece_source){ trace, file, &earlier_types, scan->facts.wanted_images };
	scan->claimed_size = 0;

	int status = scan_file(scan, err);

	map_release(&earlier_types);
	if (status < 0)
		return trace->files.n > 1 ? err_prefix(err, "%s", file->name) : -1;
	trace->info.repeated += file->repeated;
	file->has_activity = activity_count(&trace->types, false) > events;
	file->has_kernel = activity_count(&trace->types, true) > kernel_events;
	return 0;
}

/* Expanding takes longer than all the rest of reading, so a small trace is expanded only once. */
static void kept_reserve(struct etl_trace *trace)
{
	int64_t packed = 0;

	for (size_t i = 0; i < trace->files.n; i++)
		packed +=
			trace->files.v[i].header.is_compressed ? trace->files.v[i].source.size : 0;
	if (!packed || packed > MAX_KEPT / 2)
		return;
	trace->kept.size =
		packed < MAX_KEPT / USUAL_EXPANSION ? (size_t)packed * USUAL_EXPANSION : MAX_KEPT;
	trace->kept.p = os_alloc_scattered(trace->kept.size, 1);
}

int etl_scan(struct etl_trace *trace, enum etl_images images, struct err *err)
{
	struct file_scan scan = { trace, .facts = { &trace->info, &trace->model,
						    .wanted_images = images } };
	int status = 0;

	kept_reserve(trace);
	type_add(&scan, TYPE_UNSEEN_KEY);
	for (size_t i = 0; i < trace->files.n && !status; i++)
		status = scan_next_file(&scan, &trace->files.v[i], err);
	if (!status) {
		/* Compact switches are given as this type, even if the trace has no record of it.
		 */
		type_add(&scan,
			 (struct etl_type_key){ .form = ETL_FORM_HOOK, .id = ETL_HOOK_SWITCH });
		trace->info.types = trace->types.all.v;
		trace->info.type_count = trace->types.all.n;
		status = etl_order_buffers(trace, err);
	}
	if (!status)
		etl_model_build(&scan.facts);
	free(scan.adders.v);
	etl_facts_release(&scan.facts);
	return status;
}
