/* Boot phases, after Microsoft's descriptions of them. They ignore the window. */
#include "trace/analysis/pass.h"

enum {
	SYSTEM_PID = 4,
	SLOTS_A_SECOND = 10,
	MAX_SLOTS = 3600 * SLOTS_A_SECOND,
	IDLE_SLOTS_NEEDED = 10 * SLOTS_A_SECOND,
};

#define MAX_IDLE_LOAD 0.2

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

void native_boot_begin(struct pass *pass)
{
	int64_t *ends = pass->boot.ends;

	ends[PHASE_PRE_SESSION] = kernel_done(pass->model);
	ends[PHASE_SESSION] = first_start(pass->model, "winlogon.exe", ends[PHASE_PRE_SESSION]);
	ends[PHASE_WINLOGON] = first_start(pass->model, "explorer.exe", ends[PHASE_SESSION]);
	ends[PHASE_EXPLORER] = NOT_YET;
	ends[PHASE_POST_BOOT] = NOT_YET;
	pass->boot.slot_ticks = pass->info->frequency / SLOTS_A_SECOND;
}

void native_on_desktop_ready(struct pass *pass, const struct etl_event *event)
{
	struct boot_state *boot = &pass->boot;
	int64_t explorer = boot->ends[PHASE_WINLOGON];

	if (boot->cpu_busy || explorer == NOT_YET || event->time < explorer)
		return;
	boot->ends[PHASE_EXPLORER] = event->time;
	boot->cpu_busy = mem_alloc(MAX_SLOTS, sizeof(*boot->cpu_busy));
	boot->disk_busy = mem_alloc(MAX_SLOTS, sizeof(*boot->disk_busy));
}

static void slots_add(const struct boot_state *boot, uint64_t *slots, int64_t start, int64_t end)
{
	int64_t ready = boot->ends[PHASE_EXPLORER];
	int64_t at = start > ready ? start - ready : 0;

	end -= ready;
	for (int64_t slot = at / boot->slot_ticks; at < end && slot < MAX_SLOTS; slot++) {
		int64_t slot_end = (slot + 1) * boot->slot_ticks;

		slots[slot] += (uint64_t)((end < slot_end ? end : slot_end) - at);
		at = slot_end;
	}
}

void native_boot_cpu_busy(struct pass *pass, int64_t start, int64_t end)
{
	slots_add(&pass->boot, pass->boot.cpu_busy, start, end);
}

/* Disks that work at the same time count once. */
void native_boot_disk_busy(struct pass *pass, int64_t start, int64_t end)
{
	struct boot_state *boot = &pass->boot;

	if (end <= boot->disk_busy_until)
		return;
	slots_add(boot, boot->disk_busy,
		  start > boot->disk_busy_until ? start : boot->disk_busy_until, end);
	boot->disk_busy_until = end;
}

static int64_t post_boot_end(const struct pass *pass)
{
	const struct boot_state *boot = &pass->boot;
	double allowed = MAX_IDLE_LOAD * (double)boot->slot_ticks;
	int64_t time = boot->ends[PHASE_EXPLORER];
	unsigned idle_slots = 0;

	for (size_t slot = 0; boot->cpu_busy && slot < MAX_SLOTS; slot++) {
		time += boot->slot_ticks;
		if (time > pass->cpu.last_switch)
			break;
		idle_slots += (double)boot->cpu_busy[slot] <= allowed * pass->info->cpus &&
			      (double)boot->disk_busy[slot] <= allowed;
		if (idle_slots == IDLE_SLOTS_NEEDED)
			return time;
	}
	return NOT_YET;
}

void native_boot_table(struct pass *pass)
{
	static const char *const names[PHASE_COUNT] = {
		"Pre Session Init", "Session Init", "Winlogon Init", "Explorer Init", "Post Boot",
	};
	int64_t *ends = pass->boot.ends;
	int64_t start = pass->info->origin;

	if (ends[PHASE_PRE_SESSION] < start)
		return;
	ends[PHASE_POST_BOOT] = post_boot_end(pass);
	native_table_begin(pass, "Boot_Phases_Summary_Table_Timeline_by_Phase.csv",
			   "Phase Name,Start Time (s),End Time (s),Duration (ms)");
	for (size_t phase = 0; phase < PHASE_COUNT && ends[phase] != NOT_YET; phase++) {
		native_cell_text(pass, names[phase]);
		native_cell_real(pass, etl_time_ms(pass->info, start) / 1000, 9);
		native_cell_real(pass, etl_time_ms(pass->info, ends[phase]) / 1000, 9);
		native_cell_ms(pass, (uint64_t)(ends[phase] - start));
		native_row_end(pass);
		start = ends[phase];
	}
	native_recorded(pass, "boot_phases");
	native_note_unverified(pass, "boot_phases", "boot phases");
	native_note_approximation(
		pass, "boot_phases",
		"an approximation of WPA's boot phases, whose exact rules are not published");
}
