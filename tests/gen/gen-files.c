/* Writes a synthetic study of disk I/O, with the scenarios A and B, and prints the mean MiB of a
 * run in each. Usage: gen-files FOLDER RUNS SHARED OWN
 *
 * Each run reads SHARED files that all runs read, and writes OWN files that no other run has. A
 * file costs one to eight pages, by chance, and in B the first shared file costs 64 MiB more. */
#include <stdio.h>
#include <stdlib.h>

#include "base/os.h"
#include "support/etl_writer.h"
#include "support/rng.h"

enum { READER = 100, WRITER = 200, PAGE = 4096, MIB = 1 << 20, DURATION_MS = 10000 };

static long shared, own;

static void add_process(struct etlw *w, uint32_t pid, const char *name)
{
	etlw_process(w, &(struct etlw_process){ pid, 4, name, "", ETLW_BEFORE, ETLW_AFTER });
	etlw_thread(w, pid, pid + 1, ETLW_BEFORE, ETLW_AFTER);
}

/* Gives the bytes of its I/O. */
static double write_trace(const char *folder, char scenario, long run, struct rng *rng)
{
	char *path = str_format("%s/%c/Run%ld.etl", folder, scenario, run);
	/* The length differs by a few microseconds, as that of real recordings does. */
	struct etlw *w = etlw_open(
		path, &(struct etlw_options){ .duration = ETLW_MS(DURATION_MS) + 2 * run + scenario,
					      .cpus = 1,
					      .buffer_size = shared + own > 100 ? 65536 : 4096,
					      .enabled = ETLW_DISK });
	double bytes = 0;

	add_process(w, READER, "reader.exe");
	add_process(w, WRITER, "writer.exe");
	for (long i = 0; i < shared + own; i++) {
		bool is_own = i >= shared;
		char *name =
			is_own ? str_format("\\Device\\HarddiskVolume3\\Temp\\%c%ld-%ld.tmp",
					    scenario, run, i - shared + 1)
			       : str_format(
					 "\\Device\\HarddiskVolume3\\Data\\folder%ld\\file%ld.dat",
					 i / 100, i + 1);
		struct etlw_io io = { .tid = (is_own ? WRITER : READER) + 1,
				      .bytes = PAGE * (1 + (uint32_t)rng_below(rng, 8)),
				      .file_key = 0x1000 + 16 * (uint64_t)i,
				      .duration = 50,
				      .is_write = is_own };

		io.bytes += scenario == 'B' && !i && shared ? 64 * MIB : 0;
		etlw_file(w, io.file_key, name, ETLW_AFTER);
		etlw_disk(w, ETLW_AT(0, 100 + ETLW_MS(DURATION_MS - 1) / (shared + own) * i), &io);
		bytes += io.bytes;
		free(name);
	}
	etlw_close(w);
	free(path);
	return bytes;
}

int main(int argc, char **argv)
{
	struct rng rng = { 1 };

	os_init(&argc, &argv);
	if (argc != 5) {
		fputs("usage: gen-files FOLDER RUNS SHARED OWN\n", stderr);
		return 2;
	}
	long runs = strtol(argv[2], NULL, 10);

	shared = strtol(argv[3], NULL, 10);
	own = strtol(argv[4], NULL, 10);
	for (const char *scenario = "AB"; *scenario; scenario++) {
		double bytes = 0;

		for (long run = 1; run <= runs; run++)
			bytes += write_trace(argv[1], *scenario, run, &rng);
		printf("%c %.4f\n", *scenario, bytes / (double)runs / MIB);
	}
	return 0;
}
