#include "format/rmp/snapshot.h"

#include <stdlib.h>

const char *const rmp_section_names[RMP_SECTIONS] = {
	"ProcessList", "FileList", "ListCounts", "PageUseCounts", "PfnDatabase",
};

const char *const rmp_list_names[RMP_LISTS] = {
	"Zeroed", "Free", "Standby", "Modified", "ModifiedNoWrite", "Bad", "Active", "Transition",
};

const char *const rmp_use_names[RMP_USES] = {
	"Process Private", "Mapped File",   "Shareable",     "Page Table",
	"Paged Pool",	   "Nonpaged Pool", "System PTE",    "Session Private",
	"Metafile",	   "AWE",	    "Driver Locked", "Kernel Stack",
	"Unused",	   "Large Page",    "Use 14",	     "Use 15",
};

void rmp_release(struct rmp_snapshot *snapshot)
{
	free(snapshot->processes.listed.v);
	free(snapshot->files.listed.v);
	arena_release(&snapshot->arena);
	*snapshot = (struct rmp_snapshot){ 0 };
}
