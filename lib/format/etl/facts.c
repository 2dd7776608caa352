/* From events to facts, and the order in which they become a model. */
#include <stdlib.h>

#include "base/utf.h"
#include "format/etl/model_index.h"
#include "format/providers/dotnet.h"
#include "format/providers/kernel_process.h"
#include "format/providers/kernel_trace_control.h"
#include "format/providers/nt_event_trace.h"
#include "format/providers/nt_file_io.h"
#include "format/providers/nt_image.h"
#include "format/providers/nt_system_config.h"
#include "format/providers/nt_thread.h"

enum { SYSTEM_PID = 4, MAX_VOLUMES = 256 };

static const char *keep_text(struct etl_facts *facts, struct span text, bool is_wide)
{
	if (!text.len)
		return "";
	etl_add_text(&facts->scratch, text, is_wide);

	const char *kept = map_intern(&facts->model->lookup->texts, strbuf_str(&facts->scratch));

	strbuf_truncate(&facts->scratch, 0);
	return kept;
}

static struct etl_fact fact_of(struct etl_facts *facts, const struct etl_event *event, uint64_t id,
			       enum etl_moment moment)
{
	return (struct etl_fact){ id, event->time, facts->count++, moment };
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
		.name = keep_text(facts, process.name, false),
		.command_line = keep_text(facts, process.wide_command_line, true),
	};
}

static void add_thread(struct etl_facts *facts, const struct etl_event *event)
{
	struct etl_thread_event thread;

	if (!etl_decode_thread(event, &thread))
		return;

	struct thread_fact *fact =
		thread.is_renaming ? VEC_PUSH(facts->thread_names) : VEC_PUSH(facts->threads);

	*fact = (struct thread_fact){ fact_of(facts, event, thread.tid, thread.moment), thread.pid,
				      keep_text(facts, thread.wide_name, true) };
}

static const char *keep_file_name(struct etl_facts *facts, struct span wide_path)
{
	size_t start = wide_path.len;

	while (start && load_u16((const uint8_t *)wide_path.p + start - 2) != '\\')
		start -= 2;
	return keep_text(facts, (struct span){ wide_path.p + start, wide_path.len - start }, true);
}

static void add_provided_process(struct etl_facts *facts, const struct etl_event *event)
{
	struct etl_provided_process process;

	if (!etl_decode_provided_process(event, &process))
		return;
	*VEC_PUSH(facts->provided_processes) = (struct process_fact){
		.is = fact_of(facts, event, process.pid, process.moment),
		.key = process.key,
		.ppid = process.ppid,
		.name = process.name.len ? keep_text(facts, process.name, false)
					 : keep_file_name(facts, process.wide_path),
		.command_line = "",
		.is_provided = true,
	};
}

static void add_provided_thread(struct etl_facts *facts, const struct etl_event *event)
{
	struct etl_thread_event thread;

	if (etl_decode_provided_thread(event, &thread))
		*VEC_PUSH(facts->provided_threads) =
			(struct thread_fact){ fact_of(facts, event, thread.tid, thread.moment),
					      thread.pid, "" };
}

void etl_add_sighting(struct etl_facts *facts, struct sighting seen)
{
	size_t number = intmap_add(&facts->sighting_numbers, (uint64_t)seen.pid << 32 | seen.tid);

	if (number == facts->sightings.n)
		*VEC_PUSH(facts->sightings) =
			(struct thread_fact){ { seen.tid, seen.time, facts->count++,
						ETL_EXISTS_AT_CLOSING },
					      seen.pid,
					      NULL };
	else if (seen.time < facts->sightings.v[number].is.time)
		facts->sightings.v[number].is.time = seen.time;
}

/* The path ends the payload, so most images are passed over unread. */
static void program_add(struct etl_facts *facts, const struct etl_event *event, uint32_t pid,
			struct cursor path)
{
	const uint64_t case_bits = UINT64_C(0x0020002000200000),
		       dot_exe = UINT64_C(0x006500780065002E);

	if (path.left >= 10 && (load_u64(path.p + path.left - 10) | case_bits) == dot_exe)
		*VEC_PUSH(facts->programs) =
			(struct program_fact){ fact_of(facts, event, pid, ETL_STARTS),
					       keep_file_name(facts, etl_take_wide(&path)) };
}

static void add_provided_image(struct etl_facts *facts, const struct etl_event *event)
{
	uint32_t pid;
	struct cursor path;

	if (etl_decode_provided_image(event, &pid, &path))
		program_add(facts, event, pid, path);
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
	program_add(facts, event, image.pid, image.path);
	if (image.pid && facts->wanted_images == ETL_DRIVERS_ONLY)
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
	struct etl_pdb_event pdb;

	if (!etl_decode_pdb(event, &pdb))
		return;

	/* The GUID, the age and the name stand side by side. */
	const char *identity = (const char *)pdb.guid;
	size_t number =
		map_add(&facts->pdb_keys,
			(struct span){ identity, (size_t)(pdb.name.p - identity) + pdb.name.len });

	if (number == facts->pdbs.n) {
		struct etl_pdb_id id = { .name = keep_text(facts, pdb.name, false),
					 .age = pdb.age };

		memcpy(id.guid, pdb.guid, ETL_GUID_SIZE);
		*VEC_PUSH(facts->pdbs) = id;
	}
	*VEC_PUSH(facts->images) = (struct image_fact){
		.is = fact_of(facts, event, pdb.base, ETL_STARTS),
		.pid = image_pid(event, pdb.pid, pdb.base),
		.number = (uint32_t)number,
		.is_pdb = true,
	};
}

static void add_file(struct etl_facts *facts, const struct etl_event *event)
{
	struct etl_file_name file;

	if (etl_decode_file_name(event, &file))
		*VEC_PUSH(facts->files) =
			(struct file_fact){ fact_of(facts, event, file.key, file.moment),
					    (uint32_t)map_add(&facts->paths, file.wide_path) };
}

static void add_service(struct etl_facts *facts, const struct etl_event *event)
{
	struct etl_service_event service;

	facts->count++;
	if (etl_decode_service(event, &service) && service.wide_name.len)
		*VEC_PUSH(facts->services) =
			(struct service_fact){ service.pid, event->time,
					       keep_text(facts, service.wide_name, true) };
}

static void add_volume(struct etl_facts *facts, const struct etl_event *event)
{
	struct etl_volume_event volume;

	etl_decode_volume(event, &volume);
	if (volume.wide_nt_path.len && volume.wide_dos_path.len && facts->volumes.n < MAX_VOLUMES)
		*VEC_PUSH(facts->volumes) =
			(struct volume){ span_of(keep_text(facts, volume.wide_nt_path, true)),
					 span_of(keep_text(facts, volume.wide_dos_path, true)) };
}

static void add_mark(struct etl_facts *facts, const struct etl_event *event)
{
	facts->count++;
	*VEC_PUSH(facts->model->marks) =
		(struct etl_mark){ event->time, keep_text(facts, etl_decode_mark(event), false) };
}

static void add_interval(struct etl_facts *facts, const struct etl_event *event)
{
	struct etl_sample_interval interval;

	if (etl_decode_sample_interval(event, &interval))
		*VEC_PUSH(facts->model->lookup->intervals) =
			(struct interval_change){ fact_of(facts, event, 0, ETL_STARTS), interval };
}

static void add_mask(struct etl_facts *facts, const struct etl_event *event)
{
	facts->info->enabled |= etl_decode_mask(event);
}

static void add_machine(struct etl_facts *facts, const struct etl_event *event)
{
	struct span wide = etl_decode_computer_name(event);
	struct strbuf host = { 0 };

	facts->info->memory_mib = etl_decode_memory_mib(event);
	if (wide.len && !facts->info->host) {
		utf_add_utf16le(&host, wide.p, wide.len);
		facts->info->host = strbuf_detach(&host);
	}
}

fact_adder *etl_fact_adder(const struct etl_type *type)
{
	static const struct {
		const struct etl_subscription *events;
		fact_adder *add;
	} adders[] = {
		{ etl_process_events, add_process },
		{ etl_thread_events, add_thread },
		{ etl_provided_process_events, add_provided_process },
		{ etl_provided_thread_events, add_provided_thread },
		{ etl_provided_image_events, add_provided_image },
		{ etl_image_events, add_image },
		{ etl_pdb_events, add_pdb },
		{ etl_file_name_events, add_file },
		{ etl_service_events, add_service },
		{ etl_volume_events, add_volume },
		{ etl_mark_events, add_mark },
		{ etl_sample_interval_events, add_interval },
		{ etl_mask_events, add_mask },
		{ etl_machine_events, add_machine },
	};

	for (size_t i = 0; i < COUNT_OF(adders); i++)
		if (etl_subscribes_to(adders[i].events, type))
			return adders[i].add;
	return NULL;
}

bool etl_has_wanted_fact(const struct etl_type *type, enum etl_images images)
{
	fact_adder *add = etl_fact_adder(type);

	return add && (add != add_pdb || images == ETL_ALL_IMAGES);
}

bool etl_is_timeless(const struct etl_type *type)
{
	return etl_any_subscribes_to(ETL_WANT(etl_session_events, etl_machine_events,
					      etl_service_events, etl_system_path_events,
					      etl_schema_events, etl_sample_interval_events),
				     type);
}

extern const struct etl_provider nt_system_config;
static ETL_SUBSCRIPTION(descriptions, { .provider = &merged_image_ids },
			{ .provider = &nt_system_config });

bool etl_is_activity(const struct etl_type *type)
{
	return !etl_is_timeless(type) &&
	       !etl_any_subscribes_to(ETL_WANT(etl_opening_events, etl_closing_events,
					       etl_dotnet_rundown_events, descriptions),
				      type);
}

static int mark_compare(const void *left, const void *right)
{
	const struct etl_mark *a = left, *b = right;

	return a->time != b->time ? ORDER_OF(a->time, b->time) : strcmp(a->text, b->text);
}

void etl_model_build(struct etl_facts *facts)
{
	etl_build_processes(facts->model, facts);
	etl_mend_names(facts->model, facts);
	etl_build_paths(facts->model, facts);
	FACTS_SORT(facts->model->lookup->intervals);
	VEC_SORT(facts->model->marks, mark_compare);
}

void etl_facts_release(struct etl_facts *facts)
{
	free(facts->processes.v);
	free(facts->threads.v);
	free(facts->thread_names.v);
	free(facts->provided_processes.v);
	free(facts->provided_threads.v);
	free(facts->sightings.v);
	intmap_release(&facts->sighting_numbers);
	free(facts->programs.v);
	free(facts->images.v);
	free(facts->files.v);
	free(facts->services.v);
	free(facts->volumes.v);
	map_release(&facts->paths);
	free(facts->pdbs.v);
	map_release(&facts->pdb_keys);
	strbuf_release(&facts->scratch);
}
