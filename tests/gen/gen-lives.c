/* Writes traces in which it matters which processes lived at the same time.
 *
 *	gen-lives snapshots|counters|hosts FILE
 *
 * Each is 10 s long, and wpr begins to stop at 9 s. */
#include <stdio.h>

#include "support/etl_writer.h"

#define S(seconds) ETLW_MS((seconds)*1000.0)
#define AT(seconds) ETLW_AT(0, S(seconds))

enum { MIB = 1 << 20, PAGES = MIB / 4096 };

static void add_process(struct etlw *w, struct etlw_process process)
{
	etlw_process(w, &process);
}

/* Three job.exe of 100 MiB never meet. Two tab.exe have 30 + 10, then 20 + 25, then 5 + 5 MiB.
 * Commit is twice the working set. The second snapshot is logged in two parts. */
static void write_snapshots(struct etlw *w)
{
	static const uint64_t first_tab[] = { 30, 20, 5 }, second_tab[] = { 10, 25, 5 };

	add_process(w, (struct etlw_process){ 20, 4, "tab.exe", "", ETLW_BEFORE, ETLW_AFTER });
	add_process(w, (struct etlw_process){ 24, 4, "tab.exe", "", ETLW_BEFORE, ETLW_AFTER });
	add_process(w, (struct etlw_process){ 28, 4, "cmd.exe", "", ETLW_BEFORE, ETLW_AFTER });
	for (uint32_t i = 0; i < 3; i++) {
		uint32_t pid = 100 + 4 * i;
		double time = 2 + 2.0 * i;
		struct etlw_working_set sets[] = { { pid, 100, 0 },
						   { 20, first_tab[i], 0 },
						   { 24, second_tab[i], 0 },
						   { 28, i == 2 ? 500 : 1, 0 } };

		for (size_t k = 0; k < 4; k++) {
			sets[k].working_set *= PAGES;
			sets[k].commit = 2 * sets[k].working_set;
		}
		add_process(w, (struct etlw_process){ pid, 4, "job.exe", "", S(time - 0.5),
						      S(time + 0.5) });
		etlw_working_sets(w, AT(time), sets, i == 1 ? 2 : 4);
		if (i == 1)
			etlw_working_sets(w, AT(time + 0.001), sets + 2, 2);
	}
}

/* Sizes are the working set in MiB, and commit is twice that. */
static void add_counters(struct etlw *w, double time, uint16_t hook, uint32_t pid, uint64_t peak,
			 uint64_t now)
{
	const uint64_t sizes[] = {
		999, peak, 2 * peak, 999, 999, 999, now, 2 * now, 999, 999, 999
	};
	struct strbuf payload = { 0 };

	etlw_put(&payload, pid, 16);
	for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
		etlw_put(&payload, sizes[i] * MIB, 8);
	etlw_record(w, AT(time),
		    &(struct etlw_record){ ETLW_SYSTEM, hook, .version = 2,
					   .payload = strbuf_span(&payload) });
	strbuf_release(&payload);
}

static void write_counters(struct etlw *w)
{
	enum { AT_EXIT = 0x0320, IN_RUNDOWN = 0x0321 };

	add_process(w, (struct etlw_process){ 20, 4, "job.exe", "", S(1), S(2) });
	add_counters(w, 2, AT_EXIT, 20, 17, 0);
	add_process(w, (struct etlw_process){ 24, 4, "job.exe", "", S(3), S(4) });
	add_counters(w, 4, AT_EXIT, 24, 3, 0);
	add_process(w, (struct etlw_process){ 28, 4, "young.exe", "", S(5), ETLW_AFTER });
	add_counters(w, 9.5, IN_RUNDOWN, 28, 40, 30);
	add_process(w, (struct etlw_process){ 32, 4, "old.exe", "", ETLW_BEFORE, ETLW_AFTER });
	add_counters(w, 9.5, IN_RUNDOWN, 32, 600, 80);
	add_process(w, (struct etlw_process){ 36, 4, "late.exe", "", S(9.2), ETLW_AFTER });
	add_counters(w, 9.5, IN_RUNDOWN, 36, 7, 6);
}

/* Three svchost.exe hold PID 200 in turn, and send 1, 2 and 4 MiB. */
static void write_hosts(struct etlw *w)
{
	add_process(w, (struct etlw_process){ 200, 4, "svchost.exe", "svchost.exe -k a -s wuauserv",
					      ETLW_BEFORE, S(2) });
	add_process(w,
		    (struct etlw_process){ 200, 4, "svchost.exe", "svchost.exe -k b", S(3), S(4) });
	add_process(w, (struct etlw_process){ 200, 4, "svchost.exe", "svchost.exe -k c", S(5),
					      ETLW_AFTER });
	etlw_service(w, 200, "Dhcp");
	etlw_send(w, AT(1), 200, MIB);
	etlw_send(w, AT(3.5), 200, 2 * MIB);
	etlw_send(w, AT(6), 200, 4 * MIB);
}

int main(int argc, char **argv)
{
	void (*write)(struct etlw *) = argc != 3		       ? NULL
				       : !strcmp(argv[1], "snapshots") ? write_snapshots
				       : !strcmp(argv[1], "counters")  ? write_counters
				       : !strcmp(argv[1], "hosts")     ? write_hosts
								       : NULL;

	if (!write) {
		fputs("usage: gen-lives snapshots|counters|hosts FILE\n", stderr);
		return 2;
	}

	struct etlw *w = etlw_open(argv[2], &(struct etlw_options){ .duration = S(10) });

	write(w);
	etlw_mark(w, S(9), "Wpr_Initiated_Rundown");
	etlw_close(w);
	return 0;
}
