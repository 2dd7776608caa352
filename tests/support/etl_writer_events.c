/* Payloads, as Windows 10 and 11 write them. */
#include "support/etl_writer_state.h"

#define IMAGE_ID "b3e675d7-2554-4f18-830b-2762732560de"
#define SYSTEM_PATHS "9b79ee91-b5fd-41c0-a243-4248e266e9d0"
#define WIN32K "8c416c79-d49b-4f01-a467-e56d3aa8234c"
#define KERNEL_MEMORY "d1d93ef7-e1f2-4f45-9943-03d245fe6c00"
#define SHELL_CORE "30336ed4-e327-447c-9de0-51b652c86108"
#define DOTNET "e13c0d23-ccbc-4e12-931b-d9cc2eee27e4"
#define STILL_RUNNING 259

static void put32(struct etlw *w, uint32_t value)
{
	etlw_put(&w->payload, value, 4);
}

static void put_ptr(struct etlw *w, uint64_t value)
{
	etlw_put(&w->payload, value, w->options.ptr_size);
}

static void put_zeros(struct etlw *w, size_t pointers, size_t bytes)
{
	etlw_put(&w->payload, 0, pointers * w->options.ptr_size + bytes);
}

static void log_kernel(struct etlw *w, struct etlw_at at, uint16_t hook, uint16_t version)
{
	etlw_log(w, at, (struct etlw_record){ .hook = hook, .version = version });
}

static void log_classic(struct etlw *w, struct etlw_at at, const char *provider, uint8_t opcode)
{
	etlw_log(w, at,
		 (struct etlw_record){
			 .header = ETLW_FULL, .provider = provider, .opcode = opcode });
}

static struct etlw_record manifest(const char *provider, uint16_t id, uint64_t keywords,
				   uint32_t pid)
{
	return (struct etlw_record){ .header = ETLW_EVENT,
				     .provider = provider,
				     .id = id,
				     .version = 1,
				     .keywords = keywords,
				     .pid = pid };
}

static struct etlw_at closing(const struct etlw *w)
{
	return ETLW_AT(0, w->options.duration);
}

/* The two records of a process, thread or image. */
struct moment {
	struct etlw_at at;
	uint8_t opcode;
};

static struct moment moment_of(const struct etlw *w, int64_t start, int64_t end, bool is_last)
{
	if (is_last)
		return end < 0 ? (struct moment){ closing(w), 4 }
			       : (struct moment){ { 0, end }, 2 };
	return start < 0 ? (struct moment){ { 0, 0 }, 3 } : (struct moment){ { 0, start }, 1 };
}

void etlw_log_opening(struct etlw *w)
{
	const struct etlw_options *o = &w->options;

	etlw_put(&w->payload, 0x7 | o->enabled, 36);
	log_kernel(w, ETLW_AT(0, 0), 0x0005, 2);
	etlw_put_wide(&w->payload, "\\Device\\HarddiskVolume3\\");
	etlw_put_wide(&w->payload, "C:\\");
	log_classic(w, ETLW_AT(0, 0), SYSTEM_PATHS, 35);
	put32(w, 3000);
	put32(w, o->cpus);
	put32(w, o->memory_mib);
	put32(w, 4096);
	put32(w, 65536);
	put_zeros(w, 2, 792);
	log_kernel(w, closing(w), 0x0B0A, 3);
	etlw_process(w, &(struct etlw_process){ 0, 0, "Idle", "", ETLW_BEFORE, ETLW_AFTER });
	etlw_thread(w, 0, 0, ETLW_BEFORE, ETLW_AFTER);
}

void etlw_process(struct etlw *w, const struct etlw_process *process)
{
	static const char local_system[] = { 1, 1, 0, 0, 0, 0, 0, 5, 18, 0, 0, 0 };
	uint64_t key = ETLW_KERNEL_BASE + 16 * (uint64_t)++w->serial;

	for (int is_last = 0; is_last < 2; is_last++) {
		struct moment moment = moment_of(w, process->start, process->end, is_last);

		if (w->options.is_ring && moment.opcode == 3)
			continue;
		put_ptr(w, key);
		put32(w, process->pid);
		put32(w, process->ppid);
		put32(w, 1);
		put32(w, moment.opcode == 2 ? 0 : STILL_RUNNING);
		put_zeros(w, 1, 4);
		put_ptr(w, key);
		put_ptr(w, 0);
		strbuf_add(&w->payload, local_system, sizeof(local_system));
		etlw_put_narrow(&w->payload, process->name);
		etlw_put_wide(&w->payload, process->command_line ? process->command_line : "");
		put_zeros(w, 0, 4);
		etlw_log(w, moment.at,
			 (struct etlw_record){ .header = ETLW_SYSTEM,
					       .hook = 0x0300 | moment.opcode,
					       .version = 4,
					       .pid = process->ppid });
	}
}

void etlw_thread(struct etlw *w, uint32_t pid, uint32_t tid, int64_t start, int64_t end)
{
	for (int is_last = 0; is_last < 2; is_last++) {
		struct moment moment = moment_of(w, start, end, is_last);

		put32(w, pid);
		put32(w, tid);
		put_zeros(w, 7, 10);
		etlw_log(w, moment.at,
			 (struct etlw_record){ .header = ETLW_SYSTEM,
					       .hook = 0x0500 | moment.opcode,
					       .version = 3,
					       .pid = pid,
					       .tid = tid });
	}
}

void etlw_image(struct etlw *w, const struct etlw_image *image)
{
	for (int is_last = 0; is_last < 2; is_last++) {
		struct moment moment = moment_of(w, image->start, image->end, is_last);

		if (image->pdb_name) {
			put_ptr(w, image->base);
			put32(w, image->pid);
			strbuf_add(&w->payload, image->pdb_guid, sizeof(image->pdb_guid));
			put32(w, image->pdb_age);
			etlw_put_narrow(&w->payload, image->pdb_name);
			log_classic(w, moment.at, IMAGE_ID, 36);
		}
		put_ptr(w, image->base);
		put_ptr(w, image->size);
		put32(w, image->pid);
		put_zeros(w, 1, 28);
		etlw_put_wide(&w->payload, image->path);
		log_kernel(w, moment.at, moment.opcode == 1 ? 0x030A : 0x1400 | moment.opcode, 3);
	}
}

void etlw_service(struct etlw *w, uint32_t pid, const char *name)
{
	put32(w, pid);
	put32(w, pid ? 4 : 1); /* running, or stopped */
	put32(w, ++w->serial);
	etlw_put_wide(&w->payload, name);
	etlw_put_wide(&w->payload, name);
	put_zeros(w, 0, 6);
	log_kernel(w, closing(w), 0x0B0F, 3);
}

void etlw_file(struct etlw *w, uint64_t key, const char *path, int64_t end)
{
	put_ptr(w, key);
	etlw_put_wide(&w->payload, path);
	log_kernel(w, end < 0 ? closing(w) : ETLW_AT(0, end), end < 0 ? 0x0424 : 0x0423, 2);
}

void etlw_mark(struct etlw *w, int64_t time, const char *text)
{
	etlw_put_narrow(&w->payload, text);
	log_classic(w, ETLW_AT(0, time), "ce1dbfb4-137e-4da6-87b0-3f59aa102cbc", 34);
}

void etlw_sample_interval(struct etlw *w, int64_t time, double ms)
{
	put32(w, 0);
	put32(w, ETLW_MS(ms));
	put32(w, ETLW_MS(ms));
	log_kernel(w, ETLW_AT(0, time), 0x0F49, 2);
}

void etlw_ready(struct etlw *w, struct etlw_at at, uint32_t tid)
{
	etlw_put(&w->payload, tid, 8);
	log_kernel(w, at, 0x0532, 2);
}

void etlw_sample(struct etlw *w, struct etlw_at at, uint32_t pid, uint32_t tid,
		 const uint64_t *frames, size_t count)
{
	put_ptr(w, count ? frames[0] : 0);
	put32(w, tid);
	put32(w, 1);
	log_kernel(w, at, 0x0F2E, 2);
	if (count < 2)
		return;
	etlw_put(&w->payload, etlw_stamp(w, at.time), 8);
	put32(w, pid);
	put32(w, tid);
	for (size_t i = 0; i < count; i++)
		put_ptr(w, frames[i]);
	log_kernel(w, at, 0x1820, 2);
}

void etlw_disk(struct etlw *w, struct etlw_at at, const struct etlw_io *io)
{
	etlw_put(&w->payload, io->disk, 8);
	etlw_put(&w->payload, io->bytes, 16);
	put_ptr(w, io->file_key);
	put_ptr(w, 0);
	etlw_put(&w->payload, io->duration, 8);
	put32(w, io->tid);
	log_kernel(w, at, io->is_write ? 0x010B : 0x010A, 3);
}

void etlw_flush(struct etlw *w, struct etlw_at at, uint32_t tid, uint32_t disk, int64_t duration)
{
	etlw_put(&w->payload, disk, 8);
	etlw_put(&w->payload, duration, 8);
	put_ptr(w, 0);
	put32(w, tid);
	log_kernel(w, at, 0x010E, 3);
}

void etlw_hard_fault(struct etlw *w, struct etlw_at at, const struct etlw_io *io)
{
	etlw_put(&w->payload, etlw_stamp(w, at.time - io->duration), 16);
	put_ptr(w, 0);
	put_ptr(w, io->file_key);
	put32(w, io->tid);
	put32(w, io->bytes);
	log_kernel(w, at, 0x0220, 2);
}

void etlw_dpc(struct etlw *w, struct etlw_at at, uint64_t routine, int64_t duration)
{
	etlw_put(&w->payload, etlw_stamp(w, at.time - duration), 8);
	put_ptr(w, routine);
	log_kernel(w, at, 0x0F44, 2);
}

void etlw_isr(struct etlw *w, struct etlw_at at, uint64_t routine, int64_t duration)
{
	etlw_put(&w->payload, etlw_stamp(w, at.time - duration), 8);
	put_ptr(w, routine);
	put32(w, 1);
	log_kernel(w, at, 0x0F43, 2);
}

static void log_ui(struct etlw *w, struct etlw_at at, uint32_t pid, uint32_t tid, uint16_t id)
{
	struct etlw_record record = manifest(WIN32K, id, 0x40000, pid);

	record.tid = tid;
	record.version = 0;
	etlw_log(w, at, record);
}

void etlw_ui_delay(struct etlw *w, struct etlw_at at, uint32_t pid, uint32_t tid, uint32_t ms)
{
	for (uint16_t id = 38; id >= 37; id--) {
		put32(w, 0);
		for (int times = id == 38 ? 3 : 2; times; times--)
			put32(w, ms);
		log_ui(w, at, pid, tid, id);
	}
}

void etlw_ui_focus(struct etlw *w, struct etlw_at at, uint32_t pid, uint32_t tid)
{
	put32(w, 0);
	put32(w, pid);
	log_ui(w, at, pid, tid, 26);
}

static void log_packet(struct etlw *w, struct etlw_at at, uint32_t pid, uint32_t bytes,
		       uint16_t hook)
{
	put32(w, pid);
	put32(w, bytes);
	put_zeros(w, 1, 24);
	log_kernel(w, at, hook, 2);
}

void etlw_send(struct etlw *w, struct etlw_at at, uint32_t pid, uint32_t bytes)
{
	log_packet(w, at, pid, bytes, 0x060A);
}

void etlw_receive(struct etlw *w, struct etlw_at at, uint32_t pid, uint32_t bytes)
{
	log_packet(w, at, pid, bytes, 0x060B);
}

void etlw_memory(struct etlw *w, struct etlw_at at, const struct etlw_memory *memory)
{
	etlw_put(&w->payload, 8, 1); /* priorities */
	put_ptr(w, 0);
	put_ptr(w, memory->free);
	put_ptr(w, memory->modified);
	put_zeros(w, 2, 0);
	put_ptr(w, memory->standby);
	put_zeros(w, 7 + 8 + 1, 0);
	put_ptr(w, memory->paged_pool);
	put_ptr(w, memory->nonpaged_pool);
	put_ptr(w, 0);
	put_ptr(w, memory->commit);
	etlw_log(w, at, manifest(KERNEL_MEMORY, 1, 0x20, 4));
}

void etlw_working_sets(struct etlw *w, struct etlw_at at, const struct etlw_working_set *sets,
		       size_t count)
{
	put32(w, count);
	for (size_t i = 0; i < count; i++) {
		put32(w, sets[i].pid);
		put_ptr(w, sets[i].working_set);
		put_ptr(w, sets[i].commit);
		put_zeros(w, 6, 0);
	}
	etlw_log(w, at, manifest(KERNEL_MEMORY, 2, 0x40, 4));
}

void etlw_gc(struct etlw *w, struct etlw_at at, uint32_t pid, unsigned generation, int64_t pause)
{
	etlw_put(&w->payload, 1, 10); /* suspended for a collection */
	etlw_log(w, at, manifest(DOTNET, 9, 1, pid));
	put32(w, ++w->serial);
	etlw_put(&w->payload, generation, 14);
	etlw_log(w, at, manifest(DOTNET, 1, 1, pid));
	put_zeros(w, 0, 2);
	etlw_log(w, ETLW_AT(at.cpu, at.time + pause), manifest(DOTNET, 3, 1, pid));
}

void etlw_desktop_ready(struct etlw *w, struct etlw_at at, uint32_t pid)
{
	etlw_log(w, at, manifest(SHELL_CORE, 9602, 0x4000000, pid));
}
