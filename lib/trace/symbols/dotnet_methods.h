/* The .NET methods that a trace describes. The runtime logs where it put the code of each, so they
 * need no PDB file. Everything here lasts until dotnet_methods_free(). */
#ifndef TRACE_SYMBOLS_DOTNET_METHODS_H
#define TRACE_SYMBOLS_DOTNET_METHODS_H

#include "format/etl/model.h"
#include "format/etl/trace.h"

#define DOTNET_MAX_RECORDS 10000000u /* about methods and modules */

struct dotnet_method {
	size_t index;	    /* counts the distinct methods from 0 */
	const char *module; /* the assembly's file name; empty if the trace does not give it */
	const char *name;   /* Namespace.Class.Method(parameters) */
};

struct dotnet_methods;

/* Errors do not name the file. */
struct dotnet_methods *dotnet_methods_read(const struct etl_trace *trace, struct err *err);
void dotnet_methods_free(struct dotnet_methods *methods); /* NULL is harmless */

size_t dotnet_method_count(const struct dotnet_methods *methods);

/* Whether the runtime has listed the methods of that process: it was in the rundown, or it started
 * while their loading was recorded. */
bool dotnet_methods_cover(const struct dotnet_methods *methods, const struct etl_process *process);

/* NULL if no method's code is at that address then. Each narrows same, as etl_image_during() does.
 */
const struct dotnet_method *dotnet_method_at(const struct dotnet_methods *methods,
					     const struct etl_process *process, uint64_t address,
					     int64_t time, struct etl_period *same);
/* The same for a process that the model lacks, as in a recording of the runtime's events alone. */
const struct dotnet_method *dotnet_method_of_pid(const struct dotnet_methods *methods, uint32_t pid,
						 uint64_t address, int64_t time,
						 struct etl_period *same);

#endif
