/* Boot phases, after Microsoft's descriptions of them. Their table ignores the window. */
#include <stdlib.h>

#include "format/providers/nt_disk_io.h"
#include "format/providers/shell_core.h"
#include "trace/analysis/scheduler.h"

enum {
	SYSTEM_PID = 4,
	SLOTS_A_SECOND = 10,
	MAX_SLOTS = 3600 * SLOTS_A_SECOND,
	IDLE_SLOTS_NEEDED = 10 * SLOTS_A_SECOND,
};

#define MAX_IDLE_LOAD 0.2

enum { PHASE_PRE_SESSION, PHASE_SESSION, PHASE_WINLOGON, PHASE_EXPLORER, PHASE_POST_BOOT, PHASES };

struct boot {
	int64_t ends[PHASES];
	int64_t slot_ticks, disk_busy_until;
	int64_t *cpu_busy, *disk_busy; /* by slot, since the desktop was ready */
	etl_disk_times completed_at;
};

/* The first start of a program from that time on. */
static int64_t first_start(const struct etl_model *model, const char *name, int64_t from)
{
	int64_t first = NOT_YET;

	for (size_t i = 0; from != NOT_YET && i < model->processes.n; i++) {
		const struct etl_process *process = &model->processes.v[i];

		if (process->start >= from && (first == NOT_YET || process->start < first) &&
		    !str_compare_nocase(process->name, name))
			first = process->start;
	}
	return first;
}

/* Every logon session starts an smss.exe. Only at boot does the kernel itself start one. */
static int64_t kernel_done(const struct etl_model *model)
{
	int64_t start = first_start(model, "smss.exe", 0);

	for (size_t i = 0; i < model->processes.n; i++) {
		const struct etl_process *process = &model->processes.v[i];

		if (process->start == start && process->ppid == SYSTEM_PID)
			return start;
	}
	return NOT_YET;
}

static bool begin(struct subject *s)
{
	const struct etl_model *model = s->pass->model;
	struct boot *boot = s->state;
	int64_t *ends = boot->ends;

	boot->slot_ticks = s->pass->info->frequency / SLOTS_A_SECOND;
	ends[PHASE_PRE_SESSION] = kernel_done(model);
	ends[PHASE_SESSION] = first_start(model, "winlogon.exe", ends[PHASE_PRE_SESSION]);
	ends[PHASE_WINLOGON] = first_start(model, "explorer.exe", ends[PHASE_SESSION]);
	ends[PHASE_EXPLORER] = NOT_YET;
	if (ends[PHASE_PRE_SESSION] < s->pass->info->origin)
		return false;
	boot->cpu_busy = arena_alloc(&s->pass->arena, MAX_SLOTS, sizeof(*boot->cpu_busy));
	boot->disk_busy = arena_alloc(&s->pass->arena, MAX_SLOTS, sizeof(*boot->disk_busy));
	return true;
}

static void take_desktop_ready(struct subject *s, const struct etl_event *event)
{
	int64_t *ends = ((struct boot *)s->state)->ends;

	if (ends[PHASE_EXPLORER] == NOT_YET && ends[PHASE_WINLOGON] != NOT_YET &&
	    event->time >= ends[PHASE_WINLOGON])
		ends[PHASE_EXPLORER] = event->time;
}

static void slots_add(const struct boot *boot, int64_t *slots, int64_t start, int64_t end)
{
	int64_t ready = boot->ends[PHASE_EXPLORER];
	int64_t at = start > ready ? start - ready : 0;

	end -= ready;
	for (int64_t slot = at / boot->slot_ticks; at < end && slot < MAX_SLOTS; slot++) {
		int64_t slot_end = (slot + 1) * boot->slot_ticks;

		slots[slot] += (end < slot_end ? end : slot_end) - at;
		at = slot_end;
	}
}

static void take_intervals(struct subject *s, const struct run_interval *run,
			   const struct wait_interval *wait)
{
	struct boot *boot = s->state;

	(void)wait;
	if (run->tid != IDLE_TID && boot->ends[PHASE_EXPLORER] != NOT_YET)
		slots_add(boot, boot->cpu_busy, run->start, run->end);
}

/* Disks that work at the same time count once. */
static void take_io(struct subject *s, const struct etl_event *event)
{
	struct boot *boot = s->state;
	struct etl_disk_io io;

	if (!etl_decode_disk(event, &io))
		return;

	int64_t start = event->time - etl_service_time(&boot->completed_at, &io, event->time);

	if (boot->ends[PHASE_EXPLORER] == NOT_YET || event->time <= boot->disk_busy_until)
		return;
	slots_add(boot, boot->disk_busy,
		  start > boot->disk_busy_until ? start : boot->disk_busy_until, event->time);
	boot->disk_busy_until = event->time;
}

static int64_t post_boot_end(const struct boot *boot, const struct pass *pass)
{
	double allowed = MAX_IDLE_LOAD * (double)boot->slot_ticks;
	int64_t time = boot->ends[PHASE_EXPLORER];
	unsigned idle_slots = 0;

	for (size_t slot = 0; time != NOT_YET && slot < MAX_SLOTS; slot++) {
		time += boot->slot_ticks;
		if (time > pass->scheduler->last_switch)
			break;
		idle_slots += (double)boot->cpu_busy[slot] <= allowed * pass->info->cpus &&
			      (double)boot->disk_busy[slot] <= allowed;
		if (idle_slots == IDLE_SLOTS_NEEDED)
			return time;
	}
	return NOT_YET;
}

static void finish(struct subject *s)
{
	static const char *const names[PHASES] = {
		"Pre Session Init", "Session Init", "Winlogon Init", "Explorer Init", "Post Boot",
	};
	struct boot *boot = s->state;
	const struct etl_info *info = s->pass->info;
	const struct sum_layout *layout = s->tables->layout;
	struct strbuf *csv = pass_add_table(s->pass, layout->name);
	int64_t start = info->origin;

	boot->ends[PHASE_POST_BOOT] = post_boot_end(boot, s->pass);
	strbuf_addf(csv, "%s\n", layout->key_headers);
	for (size_t phase = 0; phase < PHASES; phase++) {
		int64_t end = boot->ends[phase] == NOT_YET ? ETL_AFTER : boot->ends[phase];

		span_add(s->pass, &(struct trace_span){ SPAN_BOOT_PHASE, names[phase], ETL_NO_ID,
							ETL_NO_ID, .start = start, .end = end });
		if (end == ETL_AFTER)
			break;
		strbuf_addf(csv, "%s,%.9f,%.9f,%.6f\n", names[phase],
			    etl_time_ms(info, start) / 1000, etl_time_ms(info, end) / 1000,
			    etl_span_ms(info, (double)(end - start)));
		start = end;
	}
	s->pass->result->spans.of[SPAN_BOOT_PHASE].is_unverified =
		s->analysis->more_metrics.unverified;
	pass_recorded(s->pass, &s->analysis->more_metrics);
	free(boot->completed_at.v);
}

const struct analysis boot_analysis = {
	.name = "boot",
	.revision = 2,
	.state_size = sizeof(struct boot),
	.begin = begin,
	.listeners = { { etl_desktop_ready_events, take_desktop_ready },
		       { etl_disk_events, take_io } },
	.take_intervals = take_intervals,
	.finish = finish,
	.tables[0] = { "Boot_Phases_Summary_Table_Timeline_by_Phase.csv",
		       .key_headers = "Phase Name,Start Time (s),End Time (s),Duration (ms)" },
	.more_metrics = { "boot_phases", "boot", TRACE_BOOT " records one" OR_WPR_BOOT,
			  .unverified = "boot phases",
			  .approximation =
				  "an approximation of WPA's boot phases, whose exact rules are not published" },
};
