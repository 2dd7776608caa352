/* Writes a trace of two seconds for each pair of operands, FILE and MS. In it app.exe runs for MS
 * milliseconds from the start, which may be up to 2,000. All such traces have one size. */
#include <stdlib.h>

#include "base/os.h"
#include "support/etl_writer.h"

enum { PID = 100, TID = 101, DURATION_MS = 2000 };

/* The length differs by a few microseconds, as that of real recordings does. */
static void trace_write(const char *path, double ms)
{
	struct etlw *w = etlw_open(
		path, &(struct etlw_options){ .duration = ETLW_MS(DURATION_MS) + (int64_t)ms,
					      .cpus = 1,
					      .buffer_size = 4096 });

	etlw_process(w, &(struct etlw_process){ PID, 4, "app.exe", "", ETLW_BEFORE, ETLW_AFTER });
	etlw_thread(w, PID, TID, ETLW_BEFORE, ETLW_AFTER);
	etlw_switch(w, ETLW_AT(0, 0), 0, TID, ETLW_PREEMPTED);
	etlw_switch(w, ETLW_AT(0, ETLW_MS(ms)), TID, 0, ETLW_WAITING);
	etlw_switch(w, ETLW_AT(0, ETLW_MS(DURATION_MS)), 0, TID, ETLW_PREEMPTED);
	etlw_close(w);
}

int main(int argc, char **argv)
{
	os_init(&argc, &argv);
	if (argc % 2 == 0) {
		fputs("usage: gen-runs [FILE MS]...\n", stderr);
		return 2;
	}
	for (int i = 1; i < argc; i += 2)
		trace_write(argv[i], strtod(argv[i + 1], NULL));
	return 0;
}
