/* What is known of a RAMMap snapshot once it is read. All counts are pages. */
#ifndef FORMAT_RMP_SNAPSHOT_H
#define FORMAT_RMP_SNAPSHOT_H

#include <stdint.h>

#include "base/mem.h"
#include "base/str.h"

#define RMP_KB_PER_PAGE 4
#define RMP_USES 16
#define RMP_PRIORITIES 8
#define RMP_MAX_PAGES UINT32_MAX /* processes refer to their pages by 32-bit indexes */
#define RMP_MAX_PROCESSES 2000000
#define RMP_MAX_FILES 4000000
#define RMP_NO_NUMBER UINT32_MAX

enum rmp_list {
	RMP_ZEROED,
	RMP_FREE,
	RMP_STANDBY,
	RMP_MODIFIED,
	RMP_MODIFIED_NO_WRITE,
	RMP_BAD,
	RMP_ACTIVE,
	RMP_TRANSITION,
	RMP_LISTS
};

enum { RMP_USE_PRIVATE = 0, RMP_USE_FILE = 1, RMP_USE_METAFILE = 8, RMP_USE_UNUSED = 12 };

enum rmp_section {
	RMP_PROCESS_LIST,
	RMP_FILE_LIST,
	RMP_LIST_COUNTS,
	RMP_USE_COUNTS,
	RMP_DATABASE,
	RMP_SECTIONS
};

/* In the order of their numbers, which start at 1. */
enum rmp_check {
	RMP_CHECK_WORDS,
	RMP_CHECK_HEADER,
	RMP_CHECK_LIST_SUM,
	RMP_CHECK_LIST_TALLY,
	RMP_CHECK_FLAGS, /* from here on, a failure is only a warning */
	RMP_CHECK_USE_SUMS,
	RMP_CHECK_USE_TALLY,
	RMP_CHECK_FRAMES,
	RMP_CHECK_INDEXES,
	RMP_CHECK_OWNERS,
	RMP_CHECKS
};

enum rmp_outcome { RMP_SKIPPED, RMP_PASSED, RMP_FAILED };

extern const char *const rmp_section_names[RMP_SECTIONS];
extern const char *const rmp_list_names[RMP_LISTS];
extern const char *const rmp_use_names[RMP_USES];

/* A process with its private pages, or a file with its cached ones. */
struct rmp_owner {
	const char *name;
	uint64_t key;	       /* a kernel address; 0 if there is none */
	uint32_t pid, session; /* or RMP_NO_NUMBER */
	uint32_t pages[RMP_LISTS];
};

struct rmp_owners {
	VEC(struct rmp_owner) listed; /* in the snapshot's order */
	struct rmp_owner unknown;     /* the pages that none of them owns; it has no name */
};

/* All zero is empty. */
struct rmp_snapshot {
	char version[24], architecture[24]; /* printable ASCII */
	bool untested;			    /* another version or architecture than is known */
	bool has[RMP_SECTIONS];
	uint64_t records;
	uint64_t lists[RMP_LISTS];
	uint64_t uses[RMP_USES][RMP_LISTS];
	bool uses_recounted; /* from the page records, for want of a sound PageUseCounts */
	uint64_t standby[RMP_PRIORITIES], repurposed[RMP_PRIORITIES];
	struct rmp_owners processes, files;
	struct {
		enum rmp_outcome outcome;
		char found[200]; /* after a failure; never a name or a path */
	} checks[RMP_CHECKS];
	struct arena arena;
};

void rmp_release(struct rmp_snapshot *snapshot);

#endif
