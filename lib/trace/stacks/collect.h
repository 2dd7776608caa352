/* Adding a trace's stacks to a profile, weighed by the profile's source. */
#ifndef TRACE_STACKS_COLLECT_H
#define TRACE_STACKS_COLLECT_H

#include "base/issue.h"
#include "format/etl/window.h"
#include "trace/stacks/located.h"
#include "trace/stacks/process_filter.h"
#include "trace/stacks/profile.h"
#include "trace/symbols/symbol_path.h"

struct collect_request {
	const struct etl_trace *trace;
	const char *path; /* where PDB files are sought first; may be NULL */
	struct etl_limits limits;
	struct process_filter *filter;
	struct symbol_path *symbol_path; /* NULL switches PDB files off */
	enum profile_side side;
	bool ignores_loss;  /* no warnings of lost events or damage */
	bool omits_logging; /* a stack of a .NET event ends in the code that caused it */
	bool by_thread;	    /* each has a frame */
	bool by_entity;	    /* processes of one name, or with the same services, share a frame */
	bool keeps_hosts_together; /* and every svchost.exe does, whatever its services */
};

/* Errors and warnings do not name the file. After an error, the profile may hold a part of the
 * trace. */
int collect_trace(struct profile *profile, const struct collect_request *request,
		  struct issues *warnings, struct err *err);
/* Its second half, which needs neither the request's trace nor its limits. It goes by the filter
 * only for threads. archive holds the trace, and perhaps PDB files; it may be NULL. */
int collect_located(struct profile *profile, const struct collect_request *request,
		    const struct located_stacks *located, const struct zip *archive,
		    struct issues *warnings, struct err *err);

#endif
