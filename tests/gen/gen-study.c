/* Writes the synthetic study, with its config and the answers that the pipe must give. */
#include <stdlib.h>

#include "base/file.h"
#include "base/opt.h"
#include "base/os.h"
#include "base/path.h"
#include "support/study_model.h"

#define MAX_RUNS 10000
#define MIN_SNAPSHOT_MIB 16

static struct study_options options = { .scenarios = 2, .runs = 3, .seed = 1, .snapshot_mib = 64 };
static const char *names = "plain";

static const struct opt opts[] = {
	OPT_FLAG(0, "etl", &options.traces, "traces and snapshots, in place of exported tables"),
	OPT_COUNT(0, "snapshot-mib", &options.snapshot_mib, "N",
		  "shrink the snapshots' machine from 4096 MiB of memory to this (64)"),
	OPT_COUNT(0, "scenarios", &options.scenarios, "N", "1 to 12 scenarios (2)"),
	OPT_COUNT(0, "runs", &options.runs, "N", "runs of each (3)"),
	OPT_COUNT(0, "seed", &options.seed, "N", "other noise and other PIDs (1)"),
	OPT_STR(0, "names", &names, "KIND", "plain, long or hostile programs and scenario labels"),
	OPT_END,
};

static void add_yaml_string(struct strbuf *yaml, const char *text)
{
	strbuf_addc(yaml, '"');
	for (; *text; text++) {
		if (strchr("\"\\\n", *text))
			strbuf_addc(yaml, '\\');
		strbuf_addc(yaml, *text == '\n' ? 'n' : *text);
	}
	strbuf_addc(yaml, '"');
}

static void add_scenarios(struct strbuf *yaml)
{
	strbuf_adds(yaml, "scenarios:\n");
	for (long i = 0; i < options.scenarios; i++) {
		const char *odd = options.odd_names ? options.odd_names[i % STUDY_ODD_NAMES] : NULL;
		char *label = str_format("%s%s%s", odd ? odd : "", odd ? " " : "",
					 study_scenarios[i].label);
		strbuf_addf(yaml, "  %s: ", study_scenarios[i].name);
		add_yaml_string(yaml, label);
		strbuf_addc(yaml, '\n');
		free(label);
	}
}

static void add_config(struct strbuf *yaml)
{
	strbuf_adds(yaml, "data_note: Synthetic data, not measured on any machine\n"
			  "baseline_scenario: Stock\n"
			  "base_dir: export\n"
			  "export_images: false\n");
	add_scenarios(yaml);
	strbuf_addf(yaml,
		    "trace_metrics:\n"
		    "  Boot: [boot_phases, cpu_time, disk_size%s]\n"
		    "  General: [cpu_time, cpu_util, disk_service_time, disk_size_by_file,\n"
		    "    dpc_isr_time, ui_delay, system_commit]\n"
		    "rammap: {enabled: true}\n",
		    options.traces ? "" : ", service_start");
	if (options.traces)
		strbuf_adds(yaml, "trace_path:\n"
				  "  Boot: traces/Boot\n"
				  "  General: traces/General\n");
}

static int write_text(const char *dir, const char *name, struct strbuf *text, struct err *err)
{
	char *path = path_join(dir, name);
	int result = file_write(path, strbuf_span(text), err);
	free(path);
	return result;
}

/* Named and placed as the capture scripts do it. */
static int write_recordings(const struct study_run *run, const char *dir, struct err *err)
{
	struct strbuf path = { 0 };
	strbuf_addf(&path, "%s/traces/%s/%s/%s-%s.etl", dir, run->trace_type, run->scenario,
		    run->trace_type, run->name);
	study_write_trace(run, path.p);
	strbuf_truncate(&path, path.len - strlen("etl"));
	strbuf_adds(&path, "rmp");
	int result = run->is_boot ? 0 : study_write_snapshot(run, path.p, err);
	strbuf_release(&path);
	return result;
}

static int write_exports(const struct study_run *run, const char *dir, struct err *err)
{
	char *path =
		str_format("%s/export/%s/%s/%s", dir, run->trace_type, run->scenario, run->name);
	int result = study_write_tables(run, path, err);
	free(path);
	return result;
}

static int write_study(const char *dir, struct err *err)
{
	struct strbuf answers = { 0 }, yaml = { 0 };
	int result = 0;
	strbuf_adds(&answers, "trace_type\tscenario\trun\tmetric\tentity\tvalue\n");
	long per_type = options.scenarios * options.runs;
	for (long i = 0; i < 2 * per_type && !result; i++) {
		struct study_run run;
		study_run_make(&run, &options, i < per_type, i % per_type / options.runs,
			       i % options.runs);
		study_add_answers(&run, &answers);
		result = (options.traces ? write_recordings : write_exports)(&run, dir, err);
		study_run_release(&run);
	}
	add_config(&yaml);
	if (!result)
		result = write_text(dir, "answers.tsv", &answers, err);
	if (!result)
		result = write_text(dir, "cfg.yaml", &yaml, err);
	strbuf_release(&answers);
	strbuf_release(&yaml);
	return result;
}

static bool settle_options(void)
{
	if (str_equal(names, "long"))
		options.odd_names = study_long_names;
	else if (str_equal(names, "hostile"))
		options.odd_names = study_hostile_names;
	else if (!str_equal(names, "plain"))
		return false;
	return options.scenarios >= 1 && options.scenarios <= STUDY_MAX_SCENARIOS &&
	       options.runs >= 1 && options.runs <= MAX_RUNS &&
	       options.snapshot_mib >= MIN_SNAPSHOT_MIB && options.snapshot_mib <= STUDY_MEMORY_MIB;
}

int main(int argc, char **argv)
{
	struct strlist operands = { 0 };
	struct err err;
	int status = 0;
	os_init(&argc, &argv);
	if (opt_parse(opts, argc, argv, &operands, &err) < 0 || operands.n != 1 ||
	    !settle_options()) {
		struct strbuf help = { 0 };
		opt_add_help(&help, opts);
		fprintf(stderr, "usage: gen-study [OPTION]... DIR\n%s", help.p);
		strbuf_release(&help);
		status = 2;
	} else if (write_study(operands.v[0], &err) < 0) {
		fprintf(stderr, "gen-study: %s\n", err.text);
		status = 1;
	}
	strlist_release(&operands);
	return status;
}
