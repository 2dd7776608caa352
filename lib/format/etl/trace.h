/* Reading a Windows event trace: an .etl file, or the several that make one recording.
 *
 * Opening reads the file once, to find its buffers and to build the model of what ran. Readers then
 * give its events in time order. An open trace never changes, so threads may share it.
 *
 * Both steps use spare threads (see base/parallel.h), and no result depends on how many there are.
 */
#ifndef FORMAT_ETL_TRACE_H
#define FORMAT_ETL_TRACE_H

#include "base/issue.h"
#include "format/etl/subscription.h"

/* Limits on what a file can ask for. */
#define ETL_MAX_BUFFER_SIZE (16u << 20) /* the most that Windows allows */
#define ETL_MAX_CPUS 2048u
#define ETL_MAX_READER_MEMORY (1024u << 20) /* one buffer of each processor, together */
#define ETL_MAX_EXPANSION 1000		    /* expanded bytes for each byte of a large file */
#define ETL_MAX_MODEL_RECORDS 20000000u	    /* about processes, threads, images and files */
#define ETL_MAX_TYPES 1000000u
#define ETL_MAX_FILES 256u /* of one recording */
#define ETL_MAX_DAMAGES 10 /* further ones are only counted */

struct etl_info {
	unsigned os_build;
	unsigned cpus, ptr_size;
	uint32_t memory_mib; /* 0 if the trace does not say */
	char *host;	     /* the computer's name, or NULL */
	int64_t frequency;   /* ticks a second */
	int64_t origin;	     /* the time that is shown as 0 */
	int64_t start, end;  /* the stretch that holds the events */
	uint64_t events;     /* every record in the file */
	uint64_t id;	     /* a hash of the header's times and the records' */
	int64_t start_time;  /* the FILETIME of the origin */
	bool kernel_wrapped,
		user_wrapped;  /* the oldest buffers of a circular file are overwritten */
	struct strlist joined; /* the names of its files, if it has several */
	char *kernel_file; /* one beside it that was not opened, though it belongs to it; or NULL */
	uint64_t repeated; /* records left out, since another file has such events then */
	const struct etl_type *types; /* by an event's type */
	size_t type_count;
	uint32_t events_lost, buffers_lost;
	uint64_t lossy_buffers; /* those that say that something was lost near them */
	uint32_t enabled;	/* what the kernel was told to record: see nt_event_trace.h */
	/* Where the file is cut off or damaged. What could be read around each place is used. */
	struct issues damages;
	uint64_t damages_omitted;
	const struct etl_manifests *manifests; /* the user's, or NULL */
};

struct etl_trace;
struct etl_model;
struct zip;

/* Those in the model. Each is quicker than the one before. */
enum etl_images {
	ETL_ALL_IMAGES,
	ETL_IMAGES_IF_SAMPLED, /* without their PDB files, and only drivers without CPU samples */
	ETL_DRIVERS_ONLY,
};

/* Errors name the file. Damage is no error, as long as the trace's header can be read. The .etl
 * files in an archive or a folder must be those of one recording. */
struct etl_trace *etl_open(const char *path, enum etl_images images, struct err *err);
/* The same, joined with other files that share its clock. parts may be NULL, or hold path too. */
struct etl_trace *etl_open_parts(const char *path, const struct strlist *parts,
				 enum etl_images images, struct err *err);
struct etl_trace *etl_open_memory(struct span bytes, struct err *err); /* borrows them */
void etl_close(struct etl_trace *trace);			       /* NULL is harmless */
/* For every decoder of the trace; borrows them. Call it before the trace is shared. */
void etl_set_manifests(struct etl_trace *trace, const struct etl_manifests *manifests);

/* For tests: even the smallest trace is shared among threads, in the smallest pieces. */
extern bool etl_splits_finely;

const struct etl_info *etl_info(const struct etl_trace *trace);
const struct etl_model *etl_model(const struct etl_trace *trace);
const struct zip *etl_archive(const struct etl_trace *trace); /* NULL for a bare .etl */

uint64_t etl_count(const struct etl_info *info, const struct etl_subscription *events);
/* The time of the first or the last such event; INT64_MAX or INT64_MIN without any. */
int64_t etl_first_time(const struct etl_info *info, const struct etl_subscription *events);
int64_t etl_last_time(const struct etl_info *info, const struct etl_subscription *events);

static inline double etl_span_ms(const struct etl_info *info, double ticks)
{
	return ticks * 1000 / (double)info->frequency;
}

static inline double etl_time_ms(const struct etl_info *info, int64_t time)
{
	return etl_span_ms(info, (double)(time - info->origin));
}

struct etl_reader;

/* The events of a list of subscriptions that ends in NULL, by time and then by processor; those of
 * one processor keep their order. A compact context switch comes as an ordinary one, at its own
 * time. Without a list, every record comes as it is stored: exactly info.events of them. */
struct etl_reader *etl_reader_open(const struct etl_trace *trace,
				   const struct etl_subscription *const *wanted);
/* The records of the types that are true, as they are stored. Only buffers that reach into the
 * time from start to end are read, so some records outside it come too. */
struct etl_reader *etl_reader_open_part(const struct etl_trace *trace, const bool *types,
					int64_t start, int64_t end);
const struct etl_event *etl_next(struct etl_reader *reader); /* NULL at the end */
/* In its place, and quicker: some events in a row. 0 at the end. */
size_t etl_next_events(struct etl_reader *reader, const struct etl_event **events);
/* Fails if the events ended early because the file could no longer be read. */
int etl_reader_close(struct etl_reader *reader, struct err *err);

#endif
