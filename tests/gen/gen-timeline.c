/* Writes a trace of any length whose timeline is known. Every second, for the whole trace:
 *   steadyN.exe  (N from 0 below --steady) runs for 30 + N ms
 *   spike.exe    runs for 200 ms, but only in every --period-th second, and reads 1 MiB then
 *   leak.exe     has 10 MiB of commit, and 4 KiB more each second; steadyN.exe have 100 + N
 *   nic.sys      has a DPC of 0.5 ms
 * Memory is read every 10 s, unless --no-memory. The machine has 4096 MiB available, less what
 * leak.exe has gained. --brief adds that many processes of different names, one after the other,
 * which each run once for 0.1 ms. --crowd adds that many which all send a byte every second, but
 * the first sends 1000, and so does the last in the last 10 s. --marks adds that many at the start.
 */
#include <stdlib.h>

#include "base/mem.h"
#include "base/opt.h"
#include "base/os.h"
#include "base/words.h"
#include "support/etl_writer.h"

enum { SPIKE = 100, LEAK = 104, STEADY = 200, CROWD = 10000, BRIEF = 100000 };
enum { PAGES_PER_MIB = 256, MAX_STEADY = 20 };

static long seconds = 60, period = 5, steady = 12, brief, crowd, marks;
static bool no_memory;

static void process_add(struct etlw *w, uint32_t pid, const char *name)
{
	etlw_process(w, &(struct etlw_process){ pid, 4, name, "", ETLW_BEFORE, ETLW_AFTER });
	etlw_thread(w, pid, pid + 1, ETLW_BEFORE, ETLW_AFTER);
}

static void run(struct etlw *w, unsigned cpu, uint32_t pid, double from_ms, double ms)
{
	etlw_switch(w, ETLW_AT(cpu, ETLW_MS(from_ms)), 0, pid + 1, ETLW_PREEMPTED);
	etlw_switch(w, ETLW_AT(cpu, ETLW_MS(from_ms + ms)), pid + 1, 0, ETLW_WAITING);
}

static void memory_add(struct etlw *w, long second)
{
	struct etlw_working_set sets[MAX_STEADY + 1] = { { LEAK, PAGES_PER_MIB,
							   10 * PAGES_PER_MIB + second } };
	struct etlw_at at = ETLW_AT(0, ETLW_MS(1000.0 * second + 1));

	for (long i = 0; i < steady; i++)
		sets[i + 1] = (struct etlw_working_set){ STEADY + 4 * i, 50 * PAGES_PER_MIB,
							 (100 + i) * PAGES_PER_MIB };
	etlw_working_sets(w, at, sets, steady + 1);
	etlw_memory(w, at,
		    &(struct etlw_memory){ .free = 1024 * PAGES_PER_MIB - second,
					   .standby = 3072 * PAGES_PER_MIB,
					   .modified = 77,
					   .paged_pool = 300 * PAGES_PER_MIB,
					   .nonpaged_pool = 200 * PAGES_PER_MIB,
					   .commit = 8000 * PAGES_PER_MIB + second });
}

static void second_add(struct etlw *w, long second)
{
	double start = 1000.0 * second;

	if (!no_memory && second % 10 == 0)
		memory_add(w, second);
	for (long i = 0; i < steady; i++)
		run(w, 1, STEADY + 4 * i, start + 1000.0 * i / steady, 30.0 + i);
	if (second % period == 0) {
		run(w, 2, SPIKE, start + 500, 200);
		etlw_disk(w, ETLW_AT(0, ETLW_MS(start + 600)),
			  &(struct etlw_io){ SPIKE + 1, .bytes = 1 << 20, .duration = ETLW_MS(4) });
	}
	for (long i = 0; i < crowd; i++)
		etlw_send(w, ETLW_AT(0, ETLW_MS(start + 700)), CROWD + 4 * i,
			  !i || (i + 1 == crowd && second + 10 >= seconds) ? 1000 : 1);
	etlw_dpc(w, ETLW_AT(0, ETLW_MS(start + 800)), ETLW_KERNEL_BASE + 16, ETLW_MS(0.5));
}

static void trace_write(const char *path)
{
	struct etlw *w = etlw_open(
		path, &(struct etlw_options){ ETLW_MS(1000.0 * seconds), .ordered = true });

	process_add(w, SPIKE, "spike.exe");
	process_add(w, LEAK, "leak.exe");
	for (long i = 0; i < steady; i++)
		process_add(w, STEADY + 4 * i, words_format("steady%ld.exe", i).text);
	for (long i = 0; i < crowd; i++)
		process_add(w, CROWD + 4 * i, words_format("crowd%ld.exe", i).text);
	for (long i = 0; i < brief; i++)
		process_add(w, BRIEF + 4 * i, words_format("brief%ld.exe", i).text);
	etlw_image(w, &(struct etlw_image){ .base = ETLW_KERNEL_BASE,
					    .size = 0x1000,
					    .path = "\\SystemRoot\\nic.sys",
					    .start = ETLW_BEFORE,
					    .end = ETLW_AFTER });
	for (long i = 0; i < marks; i++)
		etlw_mark(w, i, "<mark>");
	for (long second = 0; second < seconds; second++)
		second_add(w, second);
	for (long i = 0; i < brief; i++)
		run(w, 3, BRIEF + 4 * i, 1000.0 * seconds * i / brief, 0.1);
	etlw_close(w);
}

int main(int argc, char **argv)
{
	const struct opt opts[] = {
		OPT_COUNT(0, "seconds", &seconds, "N", ""),
		OPT_COUNT(0, "period", &period, "N", ""),
		OPT_COUNT(0, "steady", &steady, "N", ""),
		OPT_COUNT(0, "brief", &brief, "N", ""),
		OPT_COUNT(0, "crowd", &crowd, "N", ""),
		OPT_COUNT(0, "marks", &marks, "N", ""),
		OPT_FLAG(0, "no-memory", &no_memory, ""),
		OPT_END,
	};
	struct strlist operands = { 0 };
	struct err err = { "usage: gen-timeline [OPTION...] FILE" };

	os_init(&argc, &argv);
	if (opt_parse(opts, argc, argv, &operands, &err) < 0 || operands.n != 1 ||
	    steady > MAX_STEADY || !period) {
		fprintf(stderr, "%s\n", err.text);
		return 2;
	}
	trace_write(operands.v[0]);
	strlist_release(&operands);
	return 0;
}
