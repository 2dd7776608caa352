#include "format/etl/facts.h"

#include <stdlib.h>

#include "base/utf.h"

enum {
	HOOK_SERVICE = 0x0B0F,
	OPCODE_FILE_DELETED = 0x23,
	OPCODE_FILE_RUNDOWN = 0x24,
	OPCODE_INTERVAL_CHANGE = 0x48,
	OPCODE_PDB = 36,
	OPCODE_VOLUME = 35,
	SOURCE_TIMER = 0,
	SYSTEM_PID = 4,
	MAX_VOLUMES = 256,
};

static const char *scratch_keep(struct etl_facts *facts)
{
	size_t number = map_add(&facts->texts, strbuf_span(&facts->scratch));

	strbuf_truncate(&facts->scratch, 0);
	return facts->texts.keys[number].p;
}

static const char *keep_wide(struct etl_facts *facts, struct span text)
{
	if (!text.len)
		return "";
	utf_add_utf16le(&facts->scratch, text.p, text.len);
	return scratch_keep(facts);
}

/* The trace does not name its code page. */
const char *etl_facts_narrow(struct etl_facts *facts, struct span text)
{
	if (utf_is_valid(text))
		strbuf_add(&facts->scratch, text.p, text.len);
	else
		utf_add_cp1252(&facts->scratch, text);
	return scratch_keep(facts);
}

static struct fact fact_of(const struct etl_facts *facts, const struct etl_event *event,
			   uint64_t id, enum etl_moment moment)
{
	return (struct fact){ id, event->time, facts->count, moment };
}

static void add_process(struct etl_facts *facts, const struct etl_event *event)
{
	struct etl_process_event process;

	if (!etl_decode_process(event, &process) || process.defunct)
		return;
	*VEC_PUSH(facts->processes) = (struct process_fact){
		.is = fact_of(facts, event, process.pid, process.moment),
		.key = process.key,
		.ppid = process.ppid,
		.name = etl_facts_narrow(facts, process.name),
		.command_line = keep_wide(facts, process.wide_command_line),
	};
}

static void add_thread(struct etl_facts *facts, const struct etl_event *event)
{
	struct etl_thread_event thread;

	if (!etl_decode_thread(event, &thread))
		return;
	*VEC_PUSH(facts->threads) = (struct thread_fact){
		.is = fact_of(facts, event, thread.tid, thread.moment),
		.pid = thread.pid,
		.name = keep_wide(facts, thread.wide_name),
	};
}

static void add_thread_name(struct etl_facts *facts, const struct etl_event *event)
{
	struct cursor c = etl_payload(event);
	struct thread_fact fact = { .pid = cur_u32(&c) };

	fact.is = fact_of(facts, event, cur_u32(&c), ETL_STARTS);
	fact.name = keep_wide(facts, etl_take_wide(&c));
	if (!c.overrun)
		*VEC_PUSH(facts->thread_names) = fact;
}

/* A driver that loads during the trace is logged under the process that loaded it. */
static uint32_t image_pid(const struct etl_event *event, uint32_t pid, uint64_t base)
{
	bool is_driver = event->ptr_size == 8 ? base >> 63 : pid == SYSTEM_PID && base >> 31;

	return is_driver ? 0 : pid;
}

static void add_image(struct etl_facts *facts, const struct etl_event *event)
{
	struct etl_image_event image;

	if (!etl_decode_image(event, &image))
		return;
	image.pid = image_pid(event, image.pid, image.base);
	if (image.pid && facts->drivers_only)
		return;
	*VEC_PUSH(facts->images) = (struct image_fact){
		.is = fact_of(facts, event, image.base, image.moment),
		.size = image.size,
		.pid = image.pid,
		.number = (uint32_t)map_add(&facts->paths, etl_take_wide(&image.path)),
	};
}

static void add_pdb(struct etl_facts *facts, const struct etl_event *event)
{
	struct cursor c = etl_payload(event);
	uint64_t base = cur_ptr(&c, event->ptr_size);
	uint32_t pid = cur_u32(&c);

	if (event->opcode != OPCODE_PDB || facts->drivers_only || c.left < ETL_GUID_SIZE + 4)
		return;
	*VEC_PUSH(facts->images) = (struct image_fact){
		.is = fact_of(facts, event, base, ETL_STARTS),
		.pid = image_pid(event, pid, base),
		.number =
			(uint32_t)map_add(&facts->pdbs, (struct span){ (const char *)c.p, c.left }),
		.is_pdb = true,
	};
}

static void add_file(struct etl_facts *facts, const struct etl_event *event)
{
	struct cursor c = etl_payload(event);
	uint64_t key = cur_ptr(&c, event->ptr_size);
	enum etl_moment moment = ETL_STARTS;

	if (c.overrun)
		return;
	if (event->opcode == OPCODE_FILE_DELETED)
		moment = ETL_ENDS;
	if (event->opcode == OPCODE_FILE_RUNDOWN)
		moment = ETL_EXISTS_AT_CLOSING;
	*VEC_PUSH(facts->files) = (struct file_fact){
		.is = fact_of(facts, event, key, moment),
		.path = (uint32_t)map_add(&facts->paths, etl_take_wide(&c)),
	};
}

static void add_service(struct etl_facts *facts, const struct etl_event *event)
{
	struct cursor c = etl_payload(event);
	struct etl_service service = { .time = event->time };

	if (event->hook != HOOK_SERVICE)
		return;
	service.pid = cur_u32(&c);
	cur_skip(&c, 8); /* state, tag */
	service.name = keep_wide(facts, etl_take_wide(&c));
	if (*service.name)
		*VEC_PUSH(facts->services) = service;
}

static void add_volume(struct etl_facts *facts, const struct etl_event *event)
{
	struct cursor c = etl_payload(event);
	struct volume volume;

	if (event->opcode != OPCODE_VOLUME || facts->volumes.n == MAX_VOLUMES)
		return;
	volume.nt_prefix = keep_wide(facts, etl_take_wide(&c));
	volume.dos_prefix = keep_wide(facts, etl_take_wide(&c));
	if (*volume.nt_prefix && *volume.dos_prefix)
		*VEC_PUSH(facts->volumes) = volume;
}

static void add_mark(struct etl_facts *facts, const struct etl_event *event)
{
	struct cursor c = etl_payload(event);
	const char *text = etl_facts_narrow(facts, etl_take_narrow(&c));

	*VEC_PUSH(facts->marks) = (struct etl_mark){ event->time, text };
}

static void add_interval(struct etl_facts *facts, const struct etl_event *event)
{
	struct cursor c = etl_payload(event);
	uint32_t source = cur_u32(&c);
	uint32_t after = cur_u32(&c);
	uint32_t before = cur_u32(&c);

	if (source != SOURCE_TIMER || !after)
		return;
	if (event->opcode != OPCODE_INTERVAL_CHANGE || !before)
		before = after;
	*VEC_PUSH(facts->intervals) = (struct interval_fact){
		.is = fact_of(facts, event, 0, ETL_STARTS),
		.before_ms = before / 1e4,
		.after_ms = after / 1e4,
	};
}

void etl_facts_add(struct etl_facts *facts, const struct etl_event *event)
{
	static void (*const adders[ETL_KIND_COUNT])(struct etl_facts *,
						    const struct etl_event *) = {
		[ETL_PROCESS] = add_process,
		[ETL_THREAD] = add_thread,
		[ETL_THREAD_NAME] = add_thread_name,
		[ETL_IMAGE] = add_image,
		[ETL_IMAGE_ID] = add_pdb,
		[ETL_FILE_NAME] = add_file,
		[ETL_CONFIG] = add_service,
		[ETL_SYSTEM_PATH] = add_volume,
		[ETL_MARK] = add_mark,
		[ETL_SAMPLE_INTERVAL] = add_interval,
	};

	if (!adders[event->kind])
		return;
	adders[event->kind](facts, event);
	facts->count++;
}

int etl_fact_compare(const void *left, const void *right)
{
	const struct fact *a = left, *b = right;

	if (a->id != b->id)
		return ORDER_OF(a->id, b->id);
	if (a->time != b->time)
		return ORDER_OF(a->time, b->time);
	return ORDER_OF(a->serial, b->serial);
}

void etl_facts_release(struct etl_facts *facts)
{
	free(facts->processes.v);
	free(facts->threads.v);
	free(facts->thread_names.v);
	free(facts->images.v);
	free(facts->files.v);
	free(facts->intervals.v);
	free(facts->services.v);
	free(facts->marks.v);
	free(facts->volumes.v);
	map_release(&facts->paths);
	map_release(&facts->pdbs);
	map_release(&facts->texts);
	strbuf_release(&facts->scratch);
}
