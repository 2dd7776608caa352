#include "stream/record/record_types.h"

/* A field is TEXT, which etw-redact replaces whole, unless it is a PLAIN number, truth value or
 * word of our own, or another kind of text. Each may be a list or a map of such values. */
/* clang-format off */
#define TEXT(...) { .is_private = true, .name = __VA_ARGS__ }
#define NAME(...) TEXT(__VA_ARGS__, .text = TEXT_NAME)
#define PATH(...) TEXT(__VA_ARGS__, .text = TEXT_PATH)
#define PAYLOAD(...) TEXT(__VA_ARGS__, .text = TEXT_PAYLOAD)
#define PLAIN(...) { .name = __VA_ARGS__ }
#define KEY .is_key = true
#define MADE_FILE .is_file = true
#define EXACT .is_exact = true
#define WHERE NAME("trace_type"), NAME("scenario"), NAME("run")
#define WHERE_KEY NAME("trace_type", KEY), NAME("scenario", KEY), NAME("run", KEY)
#define FIELDS(...) (const struct field_type[]){ __VA_ARGS__, { 0 } }

/* One list serves both, so that a stage never takes a field of the other for somebody else's. */
static const struct field_type stat_and_total[] = {
	NAME("trace_type", KEY), NAME("metric", KEY), NAME("entity", KEY), NAME("scenario", KEY),
	NAME("unit"), PLAIN("missing"), NAME("runs"), PLAIN("values"), PLAIN("present"),
	PLAIN("mean"), PLAIN("median"), PLAIN("peak"), PLAIN("min"), PLAIN("stddev"), PLAIN("rank"),
	PLAIN("position"), PLAIN("value"), PLAIN("plotted"), PLAIN("removed"), NAME("rigs"),
	PLAIN("pooled"), PLAIN("sorted_by"), PLAIN("score"), PLAIN("folded"),
	PLAIN("fold_id", EXACT), PLAIN("folds_hosts"), { 0 }
};

const struct record_type record_types[] = {
	{ "study", FIELDS(PLAIN("version"), PATH("dir"), NAME("baseline"), NAME("config"),
		NAME("style"), PLAIN("style_named"), NAME("order"), NAME("data_note"), PLAIN("redacted")),
		.is_evidence = true },
	{ "file", FIELDS(WHERE, PLAIN("kind"), PATH("path", KEY), PLAIN("engine"), PLAIN("recorded"),
		PLAIN("services_only"), PLAIN("shared"), PLAIN("hash"), PLAIN("named_first"),
		PATH("parts"), NAME("cached_as")), .is_evidence = true },
	{ "run", FIELDS(WHERE_KEY, PLAIN("engine"), PLAIN("duration_s"), PLAIN("os_build", EXACT),
		PLAIN("cpus"), PLAIN("memory_mib"), PLAIN("events"), PLAIN("events_lost"),
		PLAIN("buffers_lost"), PLAIN("processes"), PLAIN("recorded"), PLAIN("not_recorded"),
		NAME("marks"), NAME("window"), PLAIN("start_ms"), PLAIN("end_ms"), PLAIN("trace_id"),
		PLAIN("overwritten"), PLAIN("timeline"), PLAIN("start_time"), TEXT("host"), NAME("rig"),
		PAYLOAD("tags"), PLAIN("saved"), PLAIN("sample_ms"), NAME("named_code"),
		NAME("unnamed_code")), .is_evidence = true },
	{ "sample", FIELDS(WHERE, NAME("block"), NAME("metric"), NAME("entity"), PLAIN("pid", EXACT),
		PLAIN("value"), NAME("unit"), PLAIN("rows"), PLAIN("holder", EXACT), PLAIN("times_ms"),
		PLAIN("levels"), NAME("rig")), .is_evidence = true },
	{ "coverage", FIELDS(WHERE_KEY, NAME("metric", KEY), PATH("csv_path"), PLAIN("rows"),
		PLAIN("ignored"), NAME("unit"), NAME("ignore_list"), NAME("ignored_by"), NAME("rig"),
		PLAIN("saved"), PLAIN("foreign"), PLAIN("origin"), PLAIN("total"), PLAIN("total_of")),
		.is_evidence = true, .is_result = true },
	{ "service", FIELDS(WHERE_KEY, PLAIN("shared"), PLAIN("pid", KEY, EXACT), NAME("process"),
		NAME("services"), PLAIN("holder", KEY, EXACT), NAME("group")), .is_evidence = true },
	{ "group", FIELDS(NAME("trace_type", KEY), NAME("entity", KEY), NAME("services"),
		NAME("presence")), .is_evidence = true },
	{ "stat", stat_and_total, .is_evidence = true, .is_result = true },
	{ "total", stat_and_total, .is_evidence = true, .is_result = true },
	{ "change", .fields = FIELDS(NAME("trace_type"), NAME("metric"), NAME("entity"),
		NAME("scenario"), NAME("baseline"), NAME("unit"), PLAIN("better"), PLAIN("mean"),
		PLAIN("baseline_mean"), PLAIN("n"), PLAIN("baseline_n"), PLAIN("delta"),
		PLAIN("delta_pct"), PLAIN("ci_low"), PLAIN("ci_high"), PLAIN("p"), PLAIN("q"),
		PLAIN("verdict"), PLAIN("runs_needed"), PLAIN("presence"), PLAIN("threshold_pct"),
		NAME("reason"), PLAIN("unequal_lengths"), PLAIN("combined"), PLAIN("unlike"),
		NAME("by_rig"), NAME("rigs_disagree"), NAME("rigs_left_out"),
		NAME("baseline_builds"), PLAIN("folded")) },
	{ "gate", .fields = FIELDS(NAME("spec"), NAME("trace_type"), NAME("scenario"),
		NAME("metric"), NAME("entity"), PLAIN("passed"), PLAIN("judged"), NAME("reason"),
		PLAIN("trend")) },
	{ "chart", FIELDS(NAME("trace_type"), NAME("metric"), NAME("sidecar", KEY, MADE_FILE),
		NAME("images", MADE_FILE)), .is_result = true },
	{ "flame", .fields = FIELDS(WHERE, NAME("entity"), PLAIN("pid", EXACT), PLAIN("samples"),
		NAME("svg", KEY, MADE_FILE), NAME("modules")) },
	{ "issue", FIELDS(PLAIN("severity"), PLAIN("kind"), NAME("message"), WHERE, NAME("block"),
		NAME("metric"), PATH("csv_path"), PLAIN("tool"), PLAIN("fatal"), PLAIN("saved"),
		PLAIN("was")),
		.is_evidence = true },
	{ "hotspot", .fields = FIELDS(NAME("name"), NAME("module"), PLAIN("samples"),
		PLAIN("exclusive_ms"), PLAIN("inclusive_ms"), PLAIN("base_exclusive_ms"),
		PLAIN("base_inclusive_ms"), NAME("no_symbols"), PLAIN("waits"), NAME("process"),
		PLAIN("tid", EXACT), PLAIN("events"), PLAIN("exclusive_bytes"), PLAIN("inclusive_bytes"),
		PLAIN("base_exclusive_bytes"), PLAIN("base_inclusive_bytes"), PLAIN("exclusive_events"),
		PLAIN("inclusive_events"), PLAIN("base_exclusive_events"),
		PLAIN("base_inclusive_events"), PLAIN("relation"), NAME("file"), PLAIN("line", EXACT)) },
	{ "thread", .fields = FIELDS(PLAIN("pid", EXACT), PLAIN("tid", EXACT), NAME("process"),
		NAME("name"), PLAIN("start_ms", EXACT), PLAIN("end_ms", EXACT), PLAIN("cpu_ms"),
		PLAIN("ready_ms"), PLAIN("wait_ms"), PLAIN("unknown_ms"), PLAIN("waits"),
		PLAIN("wait_includes_ready")) },
	{ "wait", .fields = FIELDS(PLAIN("pid", EXACT), PLAIN("tid", EXACT), NAME("process"),
		PLAIN("start_ms", EXACT), PLAIN("end_ms", EXACT), PLAIN("duration_ms"), PLAIN("open"),
		PLAIN("reason"), NAME("chain"), PLAIN("inferred"), PLAIN("cause")) },
	{ "process", .fields = FIELDS(PLAIN("pid", EXACT), PLAIN("ppid", EXACT), NAME("name"),
		TEXT("command_line"), PLAIN("start_ms"), PLAIN("end_ms"), NAME("services"),
		PLAIN("cpu_ms"), PLAIN("cpu_pct"), PLAIN("cpu_source"), PLAIN("depth"),
		PLAIN("cpu_share")) },
	{ "event", .fields = FIELDS(PLAIN("time_ms", EXACT), NAME("provider"), NAME("name"),
		PLAIN("pid", EXACT), PLAIN("tid", EXACT), PLAIN("cpu"), PAYLOAD("fields"),
		PLAIN("activity_id"), PLAIN("related_activity_id"), NAME("stack")) },
	{ "span", FIELDS(WHERE, PLAIN("kind"), NAME("name"), NAME("process"), PLAIN("pid", EXACT),
		PLAIN("tid", EXACT), PLAIN("start_ms", EXACT), PLAIN("end_ms", EXACT),
		PLAIN("duration_ms"), PLAIN("open"), PAYLOAD("fields"), PLAIN("kind_count")), .is_evidence = true },
	{ "track", FIELDS(WHERE_KEY, PLAIN("metric", KEY), NAME("entity", KEY), PLAIN("pid", EXACT),
		PLAIN("unit"), PLAIN("reduce"), PLAIN("start_ms", EXACT), PLAIN("end_ms", EXACT),
		PLAIN("step_ms"), PLAIN("values")), .is_evidence = true },
	{ "diagnosis", FIELDS(WHERE_KEY, PLAIN("pattern"), PLAIN("rank", KEY), NAME("entity"),
		PLAIN("pid", EXACT), PLAIN("tid", EXACT), PLAIN("start_ms", EXACT),
		PLAIN("end_ms", EXACT), PLAIN("inferred"), PLAIN("unverified"), NAME("evidence"),
		NAME("message"), NAME("next"), PLAIN("saved")), .is_evidence = true },
	{ "diagnosis_count", FIELDS(NAME("trace_type", KEY), NAME("scenario", KEY),
		PLAIN("pattern", KEY), PLAIN("found"), PLAIN("checked"), PLAIN("runs"), PLAIN("saved")),
		.is_evidence = true },
	{ "span_count", .fields = FIELDS(WHERE_KEY, PLAIN("kind", KEY), NAME("name", KEY),
		PLAIN("count"), PLAIN("open"), PLAIN("median_ms"), PLAIN("longest_ms"),
		PLAIN("unverified"), PLAIN("doubtful")) },
	{ "event_count", .fields = FIELDS(WHERE_KEY, NAME("provider", KEY), NAME("name", KEY),
		PLAIN("count"), PLAIN("per_second")) },
	{ "shift", .fields = FIELDS(NAME("trace_type"), NAME("metric"), NAME("entity"), NAME("unit"),
		PLAIN("kind"), NAME("scenario"), NAME("previous"), NAME("last"), PLAIN("before"),
		PLAIN("after"), PLAIN("delta"), PLAIN("delta_pct"), PLAIN("verdict"), PLAIN("lasts"),
		NAME("movers"), NAME("reason"), NAME("rigs_disagree")) },
	{ "trend", .fields = FIELDS(NAME("trace_type", KEY), NAME("metric", KEY), NAME("entity", KEY),
		NAME("unit"), PLAIN("order"), NAME("scenarios"), PLAIN("times"), PLAIN("values"),
		PLAIN("fit"), NAME("stray")) },
	{ "alloc_flame", .fields = FIELDS(WHERE, NAME("entity"), PLAIN("pid", EXACT), PLAIN("bytes"),
		PLAIN("events"), NAME("svg", KEY, MADE_FILE), NAME("methods"), NAME("types")) },
	{ "heap", .fields = FIELDS(PATH("path"), PATH("base"), NAME("process"), PLAIN("objects"),
		PLAIN("bytes"), PLAIN("live_bytes"), PLAIN("delta_objects"), PLAIN("delta_bytes"),
		PLAIN("sampled")) },
	{ "heap_type", .fields = FIELDS(NAME("name"), PLAIN("objects"), PLAIN("bytes"),
		PLAIN("live_bytes"), PLAIN("retained_bytes"), PLAIN("delta_objects"),
		PLAIN("delta_bytes"), NAME("root"), PLAIN("is_root"), PLAIN("sampled")) },
	{ "heap_root", .fields = FIELDS(NAME("name"), PLAIN("objects"), PLAIN("bytes"),
		PLAIN("delta_objects"), PLAIN("delta_bytes"), PLAIN("sampled")) },
	{ "heap_path", .fields = FIELDS(NAME("name"), NAME("root"), NAME("path"), PLAIN("objects"),
		PLAIN("bytes"), PLAIN("delta_objects"), PLAIN("delta_bytes"), PLAIN("sampled")) },
	{ "snapshot_row", .fields = FIELDS(PATH("snapshot"), PLAIN("table"), NAME("name"),
		PLAIN("session", EXACT), PLAIN("pid", EXACT), PLAIN("total_kb"), PLAIN("private_kb"),
		PLAIN("active_kb"), PLAIN("standby_kb"), PLAIN("modified_kb"),
		PLAIN("modified_no_write_kb"), PLAIN("transition_kb"), PLAIN("zeroed_kb"),
		PLAIN("free_kb"), PLAIN("bad_kb"), PLAIN("size_kb"), PLAIN("repurposed_kb")) },
	{ 0 }
};
/* clang-format on */

static bool is_named(const char *known, struct span name)
{
	size_t i = 0;

	while (i < name.len && known[i] && known[i] == name.p[i])
		i++;
	return i == name.len && !known[i];
}

const struct record_type *record_type_find(struct span name)
{
	for (const struct record_type *type = record_types; type->name; type++)
		if (is_named(type->name, name))
			return type;
	return NULL;
}

const struct field_type *record_type_field(const struct record_type *type, struct span name)
{
	for (size_t i = 0; type && type->fields[i].name; i++)
		if (is_named(type->fields[i].name, name))
			return &type->fields[i];
	return NULL;
}

const struct field_type *record_type_field_after(const struct record_type *type,
						 const struct field_type *last, struct span name)
{
	for (const struct field_type *field = last; field && field->name; field++)
		if (is_named(field->name, name))
			return field;
	return record_type_field(type, name);
}
