/* What the synthetic study is made of. Every figure in it is invented. */
#ifndef TESTS_STUDY_CATALOG_H
#define TESTS_STUDY_CATALOG_H

#include <stdbool.h>
#include <stddef.h>

#include "support/rmp_writer.h"

enum study_phase {
	PHASE_PRE_SESSION,
	PHASE_SESSION,
	PHASE_WINLOGON,
	PHASE_EXPLORER,
	PHASE_POST_BOOT,
	STUDY_PHASES
};

enum study_trait {
	TRAIT_SPLIT = 1,     /* exists only where each service has a host of its own */
	TRAIT_MERGED = 2,    /* exists only where services share hosts */
	TRAIT_TRANSIENT = 4, /* starts during a General trace */
	TRAIT_WINDOW = 8,    /* has a window that can hang */
	TRAIT_DOTNET = 16,
	TRAIT_PER_USER = 32, /* its services carry a suffix that changes with each logon */
	TRAIT_APP = 64,	     /* opened by the user, so it is not in a boot trace */
};

/* One program's cost in a General run of Stock, over all its instances. */
struct study_program {
	const char *name; /* of a service host: its services in sorted order, after a '+' */
	enum study_phase phase;
	int instances;
	double cpu_ms, disk_mib, private_mib, net_kib;
	double noise; /* the relative deviation between runs */
	double tuned; /* what full tuning multiplies the cost by; 0 removes the program */
	unsigned traits;
	const char *file; /* what it reads most, or NULL */
};

struct study_scenario {
	const char *name, *label;
	double tuning; /* from 0, as installed, to 1 */
	bool merged_hosts;
};

/* A cost that is no process's: a driver's DPCs, a boot phase, a use of memory. */
struct study_cost {
	const char *name;
	double amount, noise, tuned;
};

#define STUDY_MAX_SCENARIOS 12
#define STUDY_DRIVERS 8
#define STUDY_USES 14
#define STUDY_ODD_NAMES 6

extern const struct study_program study_programs[];
extern const size_t study_program_count;
extern const struct study_scenario study_scenarios[STUDY_MAX_SCENARIOS];
extern const struct study_cost study_drivers[STUDY_DRIVERS]; /* ms */
extern const struct study_cost study_phases[STUDY_PHASES];   /* ms */
extern const struct study_cost study_uses[STUDY_USES];	     /* active MiB, by RAMMap's code */
extern const char *const study_list_names[RMPW_LISTS];
/* Each serves as a program's name and as a scenario's label. */
extern const char *const study_long_names[STUDY_ODD_NAMES];
extern const char *const study_hostile_names[STUDY_ODD_NAMES];

#endif
