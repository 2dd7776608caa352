/* cfg.yaml, checked and merged with the built-in blocks. etw-config(5) describes every key.
 * Strings that were not set are NULL, and numbers NaN, unless a default is noted. */
#ifndef STREAM_CONFIG_CONFIG_H
#define STREAM_CONFIG_CONFIG_H

#include <jansson.h>

#include "base/issue.h"

#define BASELINE_PREVIOUS "previous"
#define BASELINE_LAST "last:"

enum reducer { REDUCE_SUM, REDUCE_MAX, REDUCE_MEAN };
enum better { BETTER_LOWER, BETTER_HIGHER, BETTER_NEITHER };
enum total_rule { TOTAL_NONE, TOTAL_ALWAYS, TOTAL_COMPLETE /* only of runs with every entity */ };
/* What a metric may be the main one for, in the order in which headlines show them. */
enum resource {
	RESOURCE_STARTUP,
	RESOURCE_CPU,
	RESOURCE_DISK,
	RESOURCE_MEMORY,
	RESOURCE_RESPONSIVENESS,
	RESOURCE_NETWORK,
	RESOURCE_POWER,
	RESOURCE_OWN, /* it counts by itself */
	RESOURCE_NONE,
};
enum chart_type { CHART_RANKED, CHART_BALLS_ONLY, CHART_BAR_SUMMARY };
enum rank_mode { MODE_VALUE_FIRST, MODE_RANK_FIRST, MODE_BASELINE_RANK };
enum rank_key {
	RANK_MEAN,
	RANK_MEDIAN,
	RANK_PEAK,
	RANK_APPEAR_COUNT,
	RANK_PROCESS,
	RANK_DELTA,
	RANK_ABS_DELTA,
	RANK_KEY_COUNT
};
enum transform {
	TRANSFORM_GLOBAL, /* whichever of global_transforms fits the header */
	TRANSFORM_NONE,
	TRANSFORM_AUTO,
	TRANSFORM_US_TO_MS,
	TRANSFORM_BYTES_TO_MIB,
};

/* The spellings, in the order of the enums, each ending in NULL. */
extern const char *const reducer_names[], *const better_names[], *const chart_type_names[];
extern const char *const rank_mode_names[], *const rank_key_names[], *const transform_names[];
int name_index(const char *const *names, const char *name); /* or -1 */

struct metric {
	const struct block *block;
	const char *key;
	const char *title;	 /* the key by default */
	const char *total_title; /* if its total has a better name than that */
	size_t place;		 /* among all metrics, in the order of the blocks */
	long main_rank;		 /* of the metrics of one resource, the lowest is main */
	struct strlist aliases;	 /* headers, the first that the table has wins */
	enum resource main_for;
	enum transform transform;
	const char *unit; /* if set, a column in any unit of its kind is converted to it */
	/* Headers of the entity column, the first that the table has wins. Empty: no entity. */
	struct strlist entity_columns;
	bool entity_given; /* else the columns are a default, and a table may lack them */
	enum reducer reduce, combine;
	bool combine_given; /* else it is a sum only by default */
	/* Headers of the column that times a table's snapshots, for the peak of a sum. */
	struct strlist time_columns;
	bool zero_filled;
	bool has_culprits; /* false if its entities are only parts of a whole, as processors are */
	enum better better;
	enum total_rule total;
	bool on_request; /* read only if it is asked for by name, or a run has nothing else */
	struct strlist expected_in;   /* trace types that are told of its absence; empty for all */
	bool count_rows;	      /* without a value column, each row counts 1 */
	const char *only_column;      /* if the table has this column, ... */
	struct strlist only_values;   /* ... only rows where it matches one of these globs count */
	struct strlist exclude;	      /* globs of entities that are dropped */
	struct strlist order;	      /* entities that are shown in this order */
	struct strlist total_without; /* entities left out of the total */
	struct strlist neutral;	      /* entities that are neither better nor worse */
	struct strlist recorder;      /* globs of entities that are the cost of recording */
	struct strlist shares;	      /* headers in % of all entities together, not of each */
};

struct block {
	const char *name;
	bool built_in;
	struct strlist filename_aliases; /* stems, which may hold `*` */
	/* A file of another name belongs to the block if it has one of these headers. Empty: if it
	 * has a metric's columns. */
	struct strlist match_headers;
	bool match_name_only;
	VEC(struct metric) metrics;
	enum chart_type chart_type;
	struct strlist hybrid_metrics; /* of rank_key_names, each at most once */
	long top_n;		       /* global_top_n by default */
	const char *subtitle_text;
	const char *entity_label; /* a plural for charts, such as "processes"; may be NULL */
	bool autorange_reversed, peakification, merge_entities, stacked;
	double legend_y, bottom, left, right;
};

struct trace_type {
	const char *name;
	struct strlist metrics;
	const char *trace_path; /* absolute, as all paths here are */
	/* Those of the metrics that are listed under NAME_Hidden: processed, but neither announced
	 * on the terminal nor missed. */
	struct strlist hidden_metrics;
	bool hidden; /* it has only such a key */
};

/* What etw-diagnose takes for a finding. */
struct diagnose_limits {
	long max_findings;
	double hang_ms;
	double contention_per_s, contention_cpu_ms, contention_s;
	double paging_faults_per_s, paging_available_pct, paging_disk_pct, paging_s;
	double spike_cpu_ms;
	double growth_mib, growth_s;
	double lookup_ms;
	long loss_retransmits;
	double loss_pct;
	double driver_ms, driver_once_ms;
	double gc_pause_pct, gc_s;
};

struct config {
	const char *path; /* NULL without a config file */
	const char *dir;  /* the file's folder */
	VEC(struct trace_type) trace_types;
	struct strlist scenarios; /* the active ones, in order; empty for all that are found */
	struct strlist order;	  /* of the scenarios, from the operands; it outranks that one */
	struct strlist run_names;
	struct strlist manifests; /* paths */
	const char *trace_path;	  /* when given as one string */
	const char *base_dir, *output_dir;
	const char *baseline_scenario;
	struct strlist fail_on; /* gates, as for --fail-on */
	double threshold;	/* in percent; 5 by default */
	const char *data_note;	/* shown on every chart and on the report */
	enum rank_mode hybrid_tiebreaker;
	bool export_images;
	long global_top_n;
	struct strlist ignore_processes, recorder_processes;
	struct strlist global_transforms;
	double min_numeric_frac, identifier_uniqueness_threshold;
	long min_usable_rows;
	struct {
		bool enabled; /* true by default */
		const char *forcepath;
		long workers; /* 0: one for each processor */
		bool optimize_profile;
		double time_limit_s;
	} wpa_exporter;
	struct {
		bool enabled; /* without a config file, true */
		const char *path;
		struct strlist hidden_lists; /* else RamMap_Hidden */
	} rammap;
	struct {
		bool enabled; /* true by default */
		const char *profile_path;
	} svchost;
	struct diagnose_limits diagnose;
	VEC(struct block *) blocks; /* the user's first */
	size_t metric_count;	    /* of all of them */
	struct block *fallback;	    /* for metrics that no block has */
	json_t *source, *defaults;
};

/* Checks the text of a YAML file and gives it as the `config` of a `study` record. What is wrong in
 * it without stopping its use goes to warnings, which may be NULL. */
json_t *config_parse(struct span yaml, const char *path, struct issues *warnings, struct err *err);
/* From such a value, which is checked again; NULL gives the defaults. */
struct config *config_new(const json_t *source, struct err *err);
void config_free(struct config *cfg);

/* Never NULL: an unknown key gives a summed, zero-filled metric whose key and title are NULL. */
const struct metric *config_metric(const struct config *cfg, const char *key);
const char *config_metric_title(const struct config *cfg, const char *key);
const struct trace_type *config_trace_type(const struct config *cfg, const char *name);
/* Is the metric used for this trace type, by trace_metrics? */
bool config_wants(const struct config *cfg, const char *trace_type, const char *metric);
/* Is a trace of this type to be told that it did not record the metric? */
bool config_expects(const struct config *cfg, const char *trace_type, const char *metric);
/* Is it listed under a _Hidden key? Then it is processed, but not announced on the terminal. */
bool config_is_hidden(const struct config *cfg, const char *trace_type, const char *metric);
const char *config_scenario_label(const struct config *cfg, const char *scenario);
/* The one of the scenarios that a baseline stands for: that of its name, else that of its label,
 * else for "previous" the build before the newest. NULL if there is none. */
const char *config_find_baseline(const struct config *cfg, const char *baseline,
				 const struct strlist *scenarios);
/* How many builds before the newest a baseline asks for: 1 for "previous", N for "last:N", and 0
 * for any other. */
size_t baseline_builds(const char *baseline);
/* The same, but 0 if a scenario has that name or label. */
size_t config_baseline_builds(const struct config *cfg, const char *baseline,
			      const struct strlist *scenarios);
/* Builds are the scenarios but the pool (which may be NULL), in config_sort_scenarios() order. This
 * is the newest for an age of 0, and the one before it for 1. NULL if there are too few. */
const char *config_find_build(const struct config *cfg, const struct strlist *scenarios,
			      const char *pool, size_t age);
/* The config's order, else the baseline (which may be NULL) and then natural order. */
void config_sort_scenarios(const struct config *cfg, const char *baseline, struct strlist *names);
/* As listed in trace_metrics, then as in the blocks, then natural order. */
void config_sort_metrics(const struct config *cfg, const char *trace_type, struct strlist *keys);
bool config_is_recorder(const struct config *cfg, const char *metric, const char *entity);
enum better config_better(const struct config *cfg, const char *metric, const char *entity);

#endif
