/* A run's memory as a RAMMap snapshot. */
#include "support/study_model.h"

#define NAME_BYTES 15 /* the kernel keeps no more of a process's name */
#define NORMAL_PRIORITY 5

/* What becomes of other characters than ASCII is unknown, so a cut never splits one. */
static const char *short_name(struct arena *arena, const char *name)
{
	if (strlen(name) <= NAME_BYTES || (name[NAME_BYTES] & 0xC0) == 0x80)
		return name;
	return arena_strndup(arena, name, NAME_BYTES);
}

static void add_pages(struct rmpw *w, size_t use, const int64_t *by_list, uint32_t owner)
{
	for (size_t list = 0; list < RMPW_LISTS; list++)
		*VEC_PUSH(w->pages) =
			(struct rmpw_pages){ use, list, NORMAL_PRIORITY, by_list[list], owner };
}

/* Each cached file gets half of what the earlier ones left. */
static void add_files(struct rmpw *w, const struct study_run *run)
{
	int64_t left[RMPW_LISTS], half[RMPW_LISTS];
	memcpy(left, run->pages[USE_MAPPED_FILE], sizeof left);
	for (size_t i = run->processes.n; i-- > 0;) {
		const struct study_process *p = &run->processes.v[i];
		if (!p->program->file || (i && p[-1].program == p->program))
			continue;
		for (size_t list = 0; list < RMPW_LISTS; list++) {
			half[list] = left[list] / 2;
			left[list] -= half[list];
		}
		add_pages(w, USE_MAPPED_FILE, half, w->files.n);
		*VEC_PUSH(w->files) = p->program->file;
	}
	add_pages(w, USE_MAPPED_FILE, left, RMPW_NOBODY);
}

int study_write_snapshot(const struct study_run *run, const char *path, struct err *err)
{
	struct rmpw w = { 0 };
	struct arena names = { 0 };
	for (size_t i = 0; i < run->processes.n; i++) {
		const struct study_process *p = &run->processes.v[i];
		*VEC_PUSH(w.processes) = (struct rmpw_process){
			.name = short_name(&names, p->name),
			.pid = p->pid,
			.session = p->program->phase > PHASE_WINLOGON && !*p->services,
		};
		add_pages(&w, USE_PRIVATE, p->private_pages, i);
	}
	add_files(&w, run);
	for (size_t use = USE_MAPPED_FILE + 1; use < STUDY_USES; use++)
		add_pages(&w, use, run->pages[use], RMPW_NOBODY);
	int status = rmpw_write(&w, path, err);
	arena_release(&names);
	return status;
}
