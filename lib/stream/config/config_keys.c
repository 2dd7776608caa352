/* The keys of cfg.yaml. */
#include "stream/config/config_keys.h"

const char *const reducer_names[] = { "sum", "max", "mean", NULL };
const char *const better_names[] = { "lower", "higher", "neither", NULL };
const char *const total_rule_names[] = { "false", "true", "complete", NULL };
const char *const chart_type_names[] = { "ranked", "balls_only", "bar_summary", NULL };
const char *const rank_mode_names[] = { "value_first", "rank_first", "baseline_rank", NULL };
const char *const rank_key_names[] = { "mean_value", "median_value", "peak_value", "appear_count",
				       "process",    "delta",	     "abs_delta",  NULL };
const char *const transform_names[] = { "true", "false", "auto", "us_to_ms", "bytes_to_mib", NULL };
static const char *const missing_names[] = { "zero", "skip", NULL };

int name_index(const char *const *names, const char *name)
{
	for (int i = 0; name && names[i]; i++)
		if (!strcmp(names[i], name))
			return i;
	return -1;
}

/* In double quotes, YAML turns the \t of "C:\traces" into a tab. */
static const char *check_path(const char *text)
{
	for (; *text; text++)
		if ((unsigned char)*text < ' ')
			return "a path without control characters (put a Windows path in single quotes)";
	return NULL;
}

/* clang-format off */
#define BOOL(name) { name, KEY_BOOL, .min = 0 }
#define TEXT(name) { name, KEY_TEXT, .min = 0 }
#define PATH(name) { name, KEY_TEXT, .check = check_path }
#define LIST(name) { name, KEY_LIST, .min = 0 }
#define NAMES(name) { name, KEY_CSV_LIST, .min = 0 }
#define CHOICE(name, names) { name, KEY_TEXT, .choices = (names) }
#define INT(name, low, high) { name, KEY_INT, .min = (low), .max = (high) }
#define NUMBER(name, low, high) { name, KEY_NUMBER, .min = (low), .max = (high) }
#define MAP(name, keys) { name, KEY_MAP, .members = (keys) }
#define MAP_OF(name, value) { name, KEY_MAP_OF, .members = &(value) }
#define END { .kind = KEY_END }
/* clang-format on */

static const struct key any_text = TEXT(NULL), any_path = PATH(NULL), any_list = LIST(NULL),
			any_names = NAMES(NULL);

static const struct key metric_keys[] = {
	LIST("aliases"),
	CHOICE("transform", transform_names),
	TEXT("title"),
	LIST("entity"),
	TEXT("unit"),
	CHOICE("reduce", reducer_names),
	CHOICE("combine", reducer_names),
	CHOICE("missing", missing_names),
	CHOICE("better", better_names),
	CHOICE("total", total_rule_names),
	BOOL("count_rows"),
	TEXT("only_column"),
	LIST("only_values"),
	LIST("exclude"),
	LIST("order"),
	LIST("total_without"),
	LIST("neutral"),
	LIST("recorder"),
	LIST("shares"),
	END,
};
static const struct key any_metric = { NULL, KEY_MAP, .members = metric_keys,
				       .shorthand = &any_list };

static const struct key block_keys[] = {
	LIST("csv_filename_aliases"),
	LIST("match_headers"),
	BOOL("match_name_only"),
	MAP_OF("metrics", any_metric),
	CHOICE("chart_type", chart_type_names),
	LIST("entity"),
	TEXT("entity_label"),
	{ "hybrid_metrics", KEY_CSV_LIST, .choices = rank_key_names },
	INT("top_n", 0, 1e9),
	TEXT("subtitle_text"),
	BOOL("autorange_reversed"),
	BOOL("peakification"),
	BOOL("merge_entities"),
	BOOL("stacked"),
	NUMBER("legend_y", -10, 10),
	NUMBER("bottom", 0, 10000),
	NUMBER("left", 0, 10000),
	NUMBER("right", 0, 10000),
	END,
};
static const struct key any_block = MAP(NULL, block_keys);

static const struct key wpa_exporter_keys[] = {
	BOOL("enabled"),
	PATH("forcepath"),
	INT("workers", 0, 1024),
	BOOL("optimize_profile"),
	NUMBER("time_limit_s", 0, 1e7),
	END,
};
static const struct key rammap_keys[] = { BOOL("enabled"), PATH("path"), NAMES("hidden_lists"),
					  END };
static const struct key svchost_keys[] = { BOOL("enabled"), PATH("profile_path"), END };

const struct key config_keys[] = {
	MAP_OF("trace_metrics", any_names),
	{ "scenarios", KEY_MAP_OF, .members = &any_text, .shorthand = &any_names },
	MAP_OF("scenario_labels", any_text),
	{ "trace_path", KEY_MAP_OF, .members = &any_path, .shorthand = &any_path },
	TEXT("baseline_scenario"),
	PATH("base_dir"),
	PATH("output_dir"),
	NAMES("run_names"),
	BOOL("export_images"),
	TEXT("data_note"),
	CHOICE("hybrid_tiebreaker", rank_mode_names),
	INT("global_top_n", 0, 1e9),
	NAMES("ignore_processes"),
	NAMES("recorder_processes"),
	{ "global_transforms", KEY_CSV_LIST, .choices = transform_names + TRANSFORM_AUTO },
	NUMBER("min_numeric_frac", 0, 1),
	INT("min_usable_rows", 0, 1e9),
	NUMBER("identifier_uniqueness_threshold", 0, 1),
	MAP("wpa_exporter", wpa_exporter_keys),
	MAP("rammap", rammap_keys),
	MAP("svchost", svchost_keys),
	MAP_OF("entity_column_sets", any_list),
	MAP_OF("blocks", any_block),
	NAMES("*_Hidden"),
	END,
};
