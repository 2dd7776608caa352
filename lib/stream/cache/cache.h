/* The tables made from one source (a trace or a snapshot), kept for as long as they are true.
 *
 * A hidden manifest beside the tables says what they were made from and what their bytes were.
 * Whenever a run is cut short, each table of ours in the folder is whole and is the one that the
 * manifest describes. A file that is not as we wrote it is never replaced or removed, unless it is
 * the request's shortcut. */
#ifndef STREAM_CACHE_CACHE_H
#define STREAM_CACHE_CACHE_H

#include "base/map.h"
#include "stream/record/stage.h"

#define CACHE_TRACE_SLOT "trace" /* of a trace's tables */
/* Below a trace's tables: the slot of its list of services, where that is an export of its own. */
#define CACHE_SERVICES_DIR "svchost"

enum cache_owner {
	CACHE_OURS,
	CACHE_EDITED,  /* we wrote it, and it has changed since */
	CACHE_FOREIGN, /* the user's own, under a name that we would have used */
};

struct cache_table {
	char *name;
	bool recorded; /* if it is empty, that means zero */
	enum cache_owner owner;
	uint64_t hash;
};

/* All zero is empty. */
struct cache_entry {
	char *dir, *engine;
	VEC(struct cache_table) tables;
	json_t *records;  /* an array of whole records without where, such as `run` and `issue` */
	json_t *origin;	  /* the cache's own; see origin.h */
	bool provisional; /* a producer sets it: serve these tables now, and try again next time */
	bool reused;	  /* the source was not read */
	bool is_orphan;	  /* the source is gone */
};

struct cache_request {
	const char *source, *dir; /* absolute; dir is made if need be */
	/* Tells apart the sources that share dir: any text, such as the prefix of their tables. A
	 * new source in a slot takes the place of the old one. */
	const char *slot;
	const char *engine;
	const char *options; /* whatever else decides the tables, or NULL */
	/* Of the code that makes the tables, or NULL. Unlike other options, another revision is no
	 * reason to warn of tables whose source is gone. */
	const char *revision;
	const struct strlist *parts; /* the other files of the recording, absolute; or NULL */
	bool force;
	/* The tables that another export of the same recording displaces are kept for the streams
	 * that describe them; see table_file.h. The slot must have its folder to itself. */
	bool keeps_displaced;
	/* The name of a table that only saves time, or NULL. It is never kept when displaced, nor
	 * missed once the source is gone, and it is made again if it has changed. */
	const char *shortcut;
	/* Writes tables into the empty folder staging, checks that they were written, and names
	 * them with cache_add_table(). Other files there are discarded. NULL makes no tables. */
	int (*produce)(void *context, const char *staging, struct cache_entry *entry,
		       struct err *err);
	void *context;
};

/* Fills a zeroed entry from the cache, after calling produce if the source, the engine, the
 * options, the revision or our version differ, or a table is missing. If the source is gone, its
 * tables serve as they are, unless they were left out; see leftover.h. Safe on any thread and in
 * several processes. Release the entry also after a failure. */
int cache_fetch(const struct cache_request *request, struct cache_entry *entry, struct err *err);
/* Fills a zeroed entry with what the slot holds, whatever it was made from. False if that is
 * nothing, or lacks a table. Release the entry either way. */
bool cache_recall(const char *dir, const char *slot, struct cache_entry *entry);
/* Fills an empty buffer with one table of a slot, whatever engine and options made it. False unless
 * it is as we wrote it, from the request's source and parts as they are. */
bool cache_read_table(const struct cache_request *request, const char *name, size_t limit,
		      struct strbuf *bytes);
bool cache_has_slot(const char *dir, const char *slot); /* whether it was ever filled */
void cache_entry_release(struct cache_entry *entry);
/* Writes one of an entry's records, which may be an issue. */
void cache_announce_record(struct stage *st, json_t *record, const struct where *where);

/* For producers */

void cache_add_table(struct cache_entry *entry, const char *name, bool recorded);
void cache_add_record(struct cache_entry *entry, json_t *record); /* takes the reference */
void cache_add_issue(struct cache_entry *entry, enum severity severity, const char *kind,
		     const char *fmt, ...) PRINTF_LIKE(4, 5);
/* Keeps the severity, kind, metric and message of each. Warnings and errors reach the terminal,
 * where nothing else names their source, so it goes before their messages. */
void cache_add_issues(struct cache_entry *entry, const struct issues *list, const char *source);

#endif
