/* The part of the first pass that any thread can do: it goes through the buffers in one piece of a
 * file, and notes what scan.c needs of them. Private to format/etl. */
#ifndef FORMAT_ETL_PIECE_H
#define FORMAT_ETL_PIECE_H

#include "format/etl/container.h"
#include "format/etl/record.h"

/* The records of one type in one part of a buffer. */
struct type_tally {
	struct etl_type_key key;
	int64_t first_time, last_time;
	uint32_t count, first_pid;
	uint32_t type; /* for scan.c: its number in the trace */
};

struct piece_part {
	struct buffer_part is; /* without its types */
	size_t tallies_end;    /* in the piece */
};

/* What stands at one offset: a buffer, or a gap of bytes that are no buffer header. */
struct piece_step {
	struct etl_buffer buffer; /* without its parts; of a gap, only the offset */
	int64_t next;		  /* the offset after it, which can be past the end of the file */
	uint64_t digest;
	uint32_t loaded;	     /* bytes of records */
	uint32_t repeated;	     /* records that an earlier file stands for */
	size_t parts_end, facts_end; /* in the piece */
	bool is_gap, is_blank;	     /* the second: a gap that starts with zeros */
	bool is_lossy, has_two_lengths, is_cut_off, runs_backwards;
};

struct file_piece {
	int64_t start, end; /* offsets; the second can be past the end of the file */
	VEC(struct piece_step) steps;
	VEC(struct piece_part) parts;
	VEC(struct type_tally) tallies; /* each part's, in the order of their first records */
	/* Copies of the records that hold facts. Each follows a struct record_frame, whose type is
	 * the number of its tally, and is padded as in a buffer. A frame of size 0 stands before a
	 * struct sighting instead. */
	struct etl_room facts;
	size_t facts_size;
	bool failed; /* after its last step */
	struct err err;
};

/* What the threads share while they scan one file. */
struct piece_source {
	struct etl_trace *trace; /* only its spare and kept memory changes */
	const struct etl_file *file;
	const struct map *earlier_types; /* their keys, numbered as in the file's taken */
	enum etl_images images;
};

struct piece_reader *piece_reader_new(const struct piece_source *source); /* one for each thread */
void piece_reader_free(struct piece_reader *reader);			  /* NULL is harmless */

/* Reads the buffers that begin from start on and before limit, or only the first of them if those
 * take much memory. */
void piece_read(struct piece_reader *reader, struct file_piece *piece, int64_t start,
		int64_t limit);
/* The same from the first bytes there that look like a buffer header. They may be a record's, so
 * the piece only counts if the one before it ends at its start. */
void piece_read_guessing(struct piece_reader *reader, struct file_piece *piece, int64_t from,
			 int64_t limit);
void piece_release(struct file_piece *piece);

#endif
