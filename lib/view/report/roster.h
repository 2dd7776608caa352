/* The processes and services that one scenario has and its baseline has not, and the reverse. */
#ifndef VIEW_REPORT_ROSTER_H
#define VIEW_REPORT_ROSTER_H

#include "view/report/findings.h"

enum roster_kind { ROSTER_GONE, ROSTER_NEW, ROSTER_REGROUPED, ROSTER_KINDS };

struct roster_entry {
	const char *name; /* borrowed from the findings */
	bool is_service;
	size_t present, runs; /* a process: seen in so many of so many runs; else 0 */
};

/* All zero is empty. Processes come first, and each sort is in natural order. */
struct roster {
	VEC(struct roster_entry) of[ROSTER_KINDS];
};

void roster_make(struct roster *roster, const struct findings *findings,
		 const struct section *section, size_t scenario);
void roster_release(struct roster *roster);

#endif
