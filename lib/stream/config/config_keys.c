/* The keys of cfg.yaml, and where their values are kept. */
#include "stream/config/config_keys.h"

const char *const reducer_names[] = { "sum", "max", "mean", NULL };
const char *const better_names[] = { "lower", "higher", "neither", NULL };
static const char *const total_rule_names[] = { "false", "true", "complete", NULL };
const char *const chart_type_names[] = { "ranked", "balls_only", "bar_summary", NULL };
const char *const rank_mode_names[] = { "value_first", "rank_first", "baseline_rank", NULL };
const char *const rank_key_names[] = { "mean_value", "median_value", "peak_value", "appear_count",
				       "process",    "delta",	     "abs_delta",  NULL };
const char *const transform_names[] = { "true", "false", "auto", "us_to_ms", "bytes_to_mib", NULL };
static const char *const resource_names[] = { "startup",	"cpu",	   "disk",  "memory",
					      "responsiveness", "network", "power", "own",
					      "none",		NULL };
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

/* In [cpu_time:svchost (A, B)], YAML takes the comma for the end of an item. */
static const char *check_gate(const char *text)
{
	const char *open = strrchr(text, '(');

	return open && !strchr(open, ')')
		       ? "a gate whose brackets are closed (put one that has a comma in quotes)"
		       : NULL;
}

/* Each key names the member of OWNER that holds it; the compiler checks its type. A key that is
 * only CHECKED has a rule of its own in config.c. */
/* clang-format off */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot stand in parentheses here. */
#define AT(type, m) .offset = _Generic(&((OWNER *)0)->m, type *: offsetof(OWNER, m))
#define BOOL(name, m) { name, KEY_BOOL, AT(bool, m) }
#define TEXT(name, m) { name, KEY_TEXT, AT(const char *, m) }
#define PATH(name, m) { name, KEY_TEXT, .check = check_path, AT(const char *, m) }
#define LIST(name, m) { name, KEY_LIST, AT(struct strlist, m) }
#define NAMES(name, m) { name, KEY_CSV_LIST, AT(struct strlist, m) }
#define CHOICE(name, m, names) { name, KEY_TEXT, .choices = (names), AT(unsigned, m) }
#define CHOICES(name, m, names) { name, KEY_CSV_LIST, .choices = (names), AT(struct strlist, m) }
#define INT(name, m, low, high) { name, KEY_INT, low, high, AT(long, m) }
#define NUMBER(name, m, low, high) { name, KEY_NUMBER, low, high, AT(double, m) }
#define CHECKED(name, ...) { name, .kind = __VA_ARGS__ }
#define END { .kind = KEY_END }
/* clang-format on */

static const struct key any_text = CHECKED(NULL, KEY_TEXT), any_list = CHECKED(NULL, KEY_LIST);
static const struct key any_names = CHECKED(NULL, KEY_CSV_LIST);
static const struct key any_path = CHECKED(NULL, KEY_TEXT, .check = check_path);

#define OWNER struct metric
const struct key metric_keys[] = {
	LIST("aliases", aliases),
	CHOICE("transform", transform, transform_names),
	TEXT("title", title),
	TEXT("total_title", total_title),
	CHOICE("main_for", main_for, resource_names),
	INT("main_rank", main_rank, 0, 1000),
	BOOL("culprits", has_culprits),
	CHECKED("entity", KEY_LIST),
	TEXT("unit", unit),
	CHOICE("reduce", reduce, reducer_names),
	CHOICE("combine", combine, reducer_names),
	LIST("time_column", time_columns),
	CHECKED("missing", KEY_TEXT, .choices = missing_names),
	CHOICE("better", better, better_names),
	CHOICE("total", total, total_rule_names),
	BOOL("on_request", on_request),
	LIST("expected_in", expected_in),
	BOOL("count_rows", count_rows),
	TEXT("only_column", only_column),
	LIST("only_values", only_values),
	LIST("exclude", exclude),
	LIST("order", order),
	LIST("total_without", total_without),
	LIST("neutral", neutral),
	LIST("recorder", recorder),
	LIST("shares", shares),
	END,
};
static const struct key any_metric = { NULL, KEY_MAP, .members = metric_keys,
				       .shorthand = &any_list };

#undef OWNER
#define OWNER struct block
const struct key block_keys[] = {
	LIST("csv_filename_aliases", filename_aliases),
	LIST("match_headers", match_headers),
	BOOL("match_name_only", match_name_only),
	CHECKED("metrics", KEY_MAP_OF, .members = &any_metric),
	CHOICE("chart_type", chart_type, chart_type_names),
	CHECKED("entity", KEY_LIST),
	TEXT("entity_label", entity_label),
	CHOICES("hybrid_metrics", hybrid_metrics, rank_key_names),
	INT("top_n", top_n, 0, 1e9),
	TEXT("subtitle_text", subtitle_text),
	BOOL("autorange_reversed", autorange_reversed),
	BOOL("peakification", peakification),
	BOOL("merge_entities", merge_entities),
	BOOL("stacked", stacked),
	NUMBER("legend_y", legend_y, -10, 10),
	NUMBER("bottom", bottom, 0, 10000),
	NUMBER("left", left, 0, 10000),
	NUMBER("right", right, 0, 10000),
	END,
};
static const struct key any_block = CHECKED(NULL, KEY_MAP, .members = block_keys);

#undef OWNER
#define OWNER struct config
static const struct key wpa_exporter_keys[] = {
	BOOL("enabled", wpa_exporter.enabled),
	PATH("forcepath", wpa_exporter.forcepath),
	INT("workers", wpa_exporter.workers, 0, 1024),
	BOOL("optimize_profile", wpa_exporter.optimize_profile),
	NUMBER("time_limit_s", wpa_exporter.time_limit_s, 0, 1e7),
	END,
};
static const struct key rammap_keys[] = { BOOL("enabled", rammap.enabled),
					  PATH("path", rammap.path),
					  NAMES("hidden_lists", rammap.hidden_lists), END };
static const struct key svchost_keys[] = { BOOL("enabled", svchost.enabled),
					   PATH("profile_path", svchost.profile_path), END };
static const struct key diagnose_keys[] = {
	INT("max_findings", diagnose.max_findings, 1, 1000),
	NUMBER("hang_ms", diagnose.hang_ms, 0, 1e9),
	NUMBER("contention_per_s", diagnose.contention_per_s, 0, 1e9),
	NUMBER("contention_cpu_ms", diagnose.contention_cpu_ms, 0, 1e9),
	NUMBER("contention_s", diagnose.contention_s, 0, 1e6),
	NUMBER("paging_faults_per_s", diagnose.paging_faults_per_s, 0, 1e9),
	NUMBER("paging_disk_pct", diagnose.paging_disk_pct, 0, 100),
	NUMBER("paging_available_pct", diagnose.paging_available_pct, 0, 100),
	NUMBER("paging_s", diagnose.paging_s, 0, 1e6),
	NUMBER("spike_cpu_ms", diagnose.spike_cpu_ms, 0, 1e9),
	NUMBER("growth_mib", diagnose.growth_mib, 0, 1e9),
	NUMBER("growth_s", diagnose.growth_s, 0, 1e6),
	NUMBER("lookup_ms", diagnose.lookup_ms, 0, 1e9),
	INT("loss_retransmits", diagnose.loss_retransmits, 1, 1e9),
	NUMBER("loss_pct", diagnose.loss_pct, 0, 100),
	NUMBER("driver_ms", diagnose.driver_ms, 0, 1e9),
	NUMBER("driver_once_ms", diagnose.driver_once_ms, 0, 1e9),
	NUMBER("gc_pause_pct", diagnose.gc_pause_pct, 0, 100),
	NUMBER("gc_s", diagnose.gc_s, 0, 1e6),
	END,
};

const struct key config_keys[] = {
	CHECKED("trace_metrics", KEY_MAP_OF, .members = &any_names),
	CHECKED("scenarios", KEY_MAP_OF, .members = &any_text, .shorthand = &any_names),
	CHECKED("scenario_labels", KEY_MAP_OF, .members = &any_text),
	CHECKED("trace_path", KEY_MAP_OF, .members = &any_path, .shorthand = &any_path),
	TEXT("baseline_scenario", baseline_scenario),
	{ "fail_on", KEY_LIST, .check = check_gate, AT(struct strlist, fail_on) },
	NUMBER("threshold", threshold, 0, 1e9),
	PATH("base_dir", base_dir),
	PATH("output_dir", output_dir),
	{ "manifests", KEY_LIST, .check = check_path, AT(struct strlist, manifests) },
	NAMES("run_names", run_names),
	BOOL("export_images", export_images),
	TEXT("data_note", data_note),
	CHOICE("hybrid_tiebreaker", hybrid_tiebreaker, rank_mode_names),
	INT("global_top_n", global_top_n, 0, 1e9),
	NAMES("ignore_processes", ignore_processes),
	NAMES("recorder_processes", recorder_processes),
	CHOICES("global_transforms", global_transforms, transform_names + TRANSFORM_AUTO),
	NUMBER("min_numeric_frac", min_numeric_frac, 0, 1),
	INT("min_usable_rows", min_usable_rows, 0, 1e9),
	NUMBER("identifier_uniqueness_threshold", identifier_uniqueness_threshold, 0, 1),
	CHECKED("wpa_exporter", KEY_MAP, .members = wpa_exporter_keys),
	CHECKED("rammap", KEY_MAP, .members = rammap_keys),
	CHECKED("svchost", KEY_MAP, .members = svchost_keys),
	CHECKED("diagnose", KEY_MAP, .members = diagnose_keys),
	CHECKED("entity_column_sets", KEY_MAP_OF, .members = &any_list),
	CHECKED("blocks", KEY_MAP_OF, .members = &any_block),
	CHECKED("*_Hidden", KEY_CSV_LIST),
	END,
};
