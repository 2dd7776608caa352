/* Adding a trace's CPU samples to a profile. */
#ifndef TRACE_STACKS_COLLECT_H
#define TRACE_STACKS_COLLECT_H

#include "format/etl/window.h"
#include "trace/stacks/process_filter.h"
#include "trace/stacks/profile.h"
#include "trace/symbols/symbol_path.h"

#define COLLECT_NO_SAMPLES                                                                         \
	"it has no CPU samples; record with SampledProfile and its stacks, as `wpr -start CPU` does"

#define COLLECT_INCOMPLETE "trace_incomplete" /* the kind of a note on loss or damage */

struct collect_request {
	const struct etl_trace *trace;
	const char *path; /* where PDB files are sought first; may be NULL */
	struct etl_limits limits;
	struct choice *choice;
	struct symbol_path *symbol_path; /* NULL switches PDB files off */
	enum side side;
	bool by_entity; /* processes of one name, or with the same services, share a frame */
	bool keeps_hosts_together; /* and every svchost.exe does, whatever its services */
};

struct collect_note {
	const char *kind; /* for an issue of severity warning */
	char *message;	  /* without the trace's name */
};

/* All zero is empty. */
struct collect_notes {
	VEC(struct collect_note) all;
	bool server_failed;
};

/* Errors do not name the file. After one, the profile may hold a part of the trace. */
int collect_trace(struct profile *profile, const struct collect_request *request,
		  struct collect_notes *notes, struct err *err);
void collect_notes_release(struct collect_notes *notes);

#endif
