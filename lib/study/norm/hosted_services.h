/* Which services a process hosts, from a Processes table. */
#ifndef STUDY_NORM_HOSTED_SERVICES_H
#define STUDY_NORM_HOSTED_SERVICES_H

#include "study/norm/run_output.h"
#include "study/norm/sheet.h"

struct host {
	int64_t pid;
	char *process;
	int trust; /* of two answers for one PID, the higher wins and equals are joined */
	struct strlist services;
	char *group;	/* the name after -k, if the table cannot tell its services; else NULL */
	bool is_reused; /* by svchosts that differ, which the other tables do not tell apart */
};

/* One for each PID. All zero is empty. */
struct hosts {
	VEC(struct host) all;
	struct intmap pids;
	/* These are listed even without services: any svchost.exe; names that a snapshot cuts. */
	bool with_unresolved, with_long_names;
	size_t unlisted; /* svchosts whose Hosted Services are blank, and which have no -s */
};

bool services_are_in(const struct sheet *sheet);
/* Adds to what other tables of the run have told. Errors name the line, but not the file. */
int services_read(const struct sheet *sheet, struct hosts *hosts, struct err *err);
void hosts_write(struct hosts *hosts, struct run_output *out); /* read no more afterwards */
void hosts_release(struct hosts *hosts);

#endif
