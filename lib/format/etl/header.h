/* The logfile header: the first record of an .etl file. */
#ifndef FORMAT_ETL_HEADER_H
#define FORMAT_ETL_HEADER_H

#include "base/byte_source.h"
#include "format/etl/expand.h"

#define BUFFER_HEADER_SIZE 72u
#define ETL_HEADER_BYTES 384u /* of the file's start, that hold all that is read of it */
#define FILETIME_SECOND INT64_C(10000000)

struct etl_file_header {
	unsigned os_build, cpus, ptr_size;
	unsigned clock;
	int64_t frequency, origin;
	int64_t start_time, end_time,
		boot_time; /* FILETIMEs; a file that was not closed ends at 0 */
	uint32_t events_lost, buffers_lost;
	uint32_t buffer_size;
	uint32_t buffers_written; /* 0 if that does not tell how many to expect */
	int64_t ring_size;	  /* of a circular file, in bytes; else -1 */
	unsigned algorithm;
	expand_fn *expand; /* NULL if it names no known algorithm */
	bool is_compressed;
};

/* Errors do not name the file, but say what it is if it is an archive that cannot be read. */
int etl_read_header(const struct byte_source *source, struct etl_file_header *header,
		    struct err *err);

/* The same boot of the same machine, and the same clock: their records can be merged. */
bool etl_headers_share_clock(const struct etl_file_header *a, const struct etl_file_header *b);
/* What the file is and what to do with it, if it is an archive of a kind that cannot be read. */
const char *etl_foreign_archive(const struct byte_source *source);

#endif
