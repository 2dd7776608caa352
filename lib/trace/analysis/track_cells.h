/* What a track_feed holds. Only track_*.c use this. */
#ifndef TRACE_ANALYSIS_TRACK_CELLS_H
#define TRACE_ANALYSIS_TRACK_CELLS_H

#include "trace/analysis/pass.h"

struct track_cell {
	size_t step;
	double amount;
};

struct track_entity {
	VEC(struct track_cell) cells; /* by step; only those with amounts */
	size_t steps_reached;	      /* 1 more than the last cell's step, or 0 */
	size_t known_from;	      /* earlier steps were given up for lack of room */
	int64_t moment;		      /* of a level's last reading */
	double reading;
	const char *name;
	size_t largest_key;
	bool is_wanted;
};

struct track_key {
	uint32_t entity; /* its number, or one of the KEY_ values of track_feed.c */
	float size;	 /* its amounts, reduced as the steps' are */
};

struct track_feed {
	const struct track_layout *layout;
	struct pass *pass;
	struct track_entity machine;
	VEC(struct track_entity) entities;
	struct map names; /* numbers the entities */
	VEC(struct track_key) keys;
	size_t cell_count;
};

uint32_t track_owner_pid(const struct pass *pass, size_t owner); /* or ETL_NO_ID */

#endif
