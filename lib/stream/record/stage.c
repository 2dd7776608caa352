/* A stage's start and end: options, help and the exit status. */
#include <stdlib.h>

#include "base/os.h"
#include "base/version.h"
#include "stream/record/stage_state.h"

enum { MAX_COMMON_OPTIONS = 11 };

static void *json_allocate(size_t size)
{
	return mem_resize(NULL, size, 1);
}

static bool reads_records(const struct stage *st)
{
	return !(st->spec->flags & STAGE_NO_RECORDS_IN);
}

static void list_formats(const struct stage *st, struct strlist *formats)
{
	if (st->spec->flags & STAGE_OWN_OUTPUT) {
		strlist_split(formats, st->spec->formats ? st->spec->formats : "", ",");
		strlist_add_once(formats, "json");
	} else {
		strlist_split(formats, "json,csv,table", ",");
		strlist_split(formats, st->spec->formats ? st->spec->formats : "", ",");
	}
}

/* The tool's own options and then the common ones. The caller frees the table. */
static struct opt *all_options(struct stage *st, const char *format_help)
{
	const struct opt *own = st->spec->opts;
	unsigned flags = st->spec->flags;
	size_t n = 0;

	while (own && own[n].kind != OPT_KIND_END)
		n++;
	struct opt *opts = mem_alloc(n + MAX_COMMON_OPTIONS, sizeof *opts);
	if (n)
		memcpy(opts, own, n * sizeof *opts);
	if (flags & STAGE_BASELINE)
		opts[n++] = (struct opt)OPT_STR('b', "baseline", &st->flags.baseline, "SCENARIO",
						"the scenario that the others are compared with");
	if (!(flags & STAGE_NO_CONFIG))
		opts[n++] = (struct opt)OPT_STR('c', "config", &st->flags.config, "FILE",
						"read settings from this cfg.yaml");
	if (flags & STAGE_STYLE)
		opts[n++] = (struct opt)OPT_STR(0, "style", &st->flags.style, "FILE",
						"read the charts' style from this style.yaml");
	if (flags & STAGE_DIR)
		opts[n++] =
			(struct opt)OPT_STR('d', "dir", &st->flags.dir, "DIR", "the output folder");
	if (reads_records(st))
		opts[n++] = (struct opt)OPT_STR('i', "input", &st->flags.input, "FILE",
						"read records from FILE, not from stdin");
	opts[n++] = (struct opt)OPT_STR('o', "output", &st->flags.output, "FILE",
					"write to FILE, not to stdout");
	opts[n++] = (struct opt)OPT_STR(0, "format", &st->flags.format, "FORMAT", format_help);
	opts[n++] =
		(struct opt)OPT_FLAG('q', "quiet", &st->flags.quiet, "print only errors on stderr");
	opts[n++] = (struct opt)OPT_FLAG('h', "help", &st->flags.help, "show this help");
	opts[n++] = (struct opt)OPT_FLAG(0, "version", &st->flags.version, "show the version");
	return opts;
}

static void add_usage(struct strbuf *text, const struct stage_spec *spec)
{
	strbuf_addf(text, "Usage: %s [OPTION...] %s\n%s\n", spec->name, spec->operands,
		    spec->summary);
}

void stage_print_usage(struct stage *st)
{
	struct strbuf text = { 0 };

	add_usage(&text, st->spec);
	strbuf_addf(&text, "Try '%s --help'.\n", st->spec->name);
	os_write_text(stderr, strbuf_span(&text));
	strbuf_release(&text);
	st->usage_failed = st->stopped = true;
}

static void print_information(struct stage *st, const struct opt *opts)
{
	struct strbuf text = { 0 };
	struct strlist examples = { 0 };

	if (st->flags.help) {
		add_usage(&text, st->spec);
		strbuf_adds(&text, "\nOptions:\n");
		opt_add_help(&text, opts);
		strbuf_adds(&text, "\nExamples:\n");
		strlist_split(&examples, st->spec->examples ? st->spec->examples : "", "\n");
		for (size_t i = 0; i < examples.n; i++)
			strbuf_addf(&text, "  %s\n", examples.v[i]);
	} else {
		strbuf_addf(&text, "%s (etwpipe) %s\n", st->spec->name, ETWPIPE_VERSION);
	}
	os_write_text(stdout, strbuf_span(&text));
	st->error_seen = fflush(stdout) != 0;
	st->stopped = true;
	strlist_release(&examples);
	strbuf_release(&text);
}

static void choose_rendering(struct stage *st)
{
	const char *format = stage_format(st);
	bool own = st->spec->flags & STAGE_OWN_OUTPUT;

	if (!strcmp(format, "json"))
		st->out.rendering = own && !st->flags.format ? RENDER_NOTHING : RENDER_JSON;
	else if (own || !st->out.view.type)
		st->out.rendering = RENDER_NOTHING;
	else if (!strcmp(format, "csv"))
		st->out.rendering = RENDER_CSV;
	else
		st->out.rendering = strcmp(format, "table") ? RENDER_NOTHING : RENDER_TABLE;
	stage_name_program(st->spec->name, st->out.rendering == RENDER_JSON && !st->flags.output);
}

static void sort_operands(struct stage *st, const struct strlist *operands)
{
	bool of_records = reads_records(st) && !(st->spec->flags & STAGE_FILE_OPERANDS);

	if (st->flags.input)
		strlist_add(&st->in.paths, st->flags.input);
	for (size_t i = 0; i < operands->n; i++) {
		const char *operand = operands->v[i];
		if (!strcmp(operand, "-")) {
			if (!reads_records(st))
				stage_usage(st, "stdin cannot be read here; name a file");
			strlist_add_once(&st->in.paths, operand);
			continue;
		}
		os_expand_operand(operand, &st->operands);
		if (of_records)
			os_expand_operand(operand, &st->in.paths);
	}
	st->in.ended = !reads_records(st) || (operands->n && !st->in.paths.n);
}

struct stage *stage_begin(const struct stage_spec *spec, int argc, char **argv)
{
	struct stage *st = mem_alloc(1, sizeof *st);
	struct strlist formats = { 0 }, operands = { 0 };
	struct err err;

	os_init(&argc, &argv);
	json_set_alloc_funcs(json_allocate, free);
	st->spec = spec;
	st->out.view = spec->view;
	list_formats(st, &formats);
	char *format_names = strlist_join(&formats, ", ");
	struct opt *opts = all_options(st, format_names);
	int status = opt_parse(opts, argc, argv, &operands, &err);

	if (str_equal(st->flags.output, "-"))
		st->flags.output = NULL;
	if (status == 0 && st->flags.format && strlist_find(&formats, st->flags.format) < 0) {
		status = err_set(&err, "--format is one of %s, not '%s'", format_names,
				 st->flags.format);
		st->flags.format = NULL;
	}
	choose_rendering(st);
	if (status < 0) {
		stage_usage(st, "%s; see '%s --help'", err.text, spec->name);
	} else if (st->flags.help || st->flags.version) {
		print_information(st, opts);
	} else {
		sort_operands(st, &operands);
		study_load(st);
	}
	free(opts);
	free(format_names);
	strlist_release(&formats);
	strlist_release(&operands);
	return st;
}

bool stage_ok(const struct stage *st)
{
	return !st->stopped;
}

int stage_end(struct stage *st)
{
	enum status status = STATUS_OK;

	stage_clear_progress(st);
	output_close(st);
	if (st->usage_failed)
		status = STATUS_USAGE;
	else if (st->error_seen)
		status = STATUS_ERROR;
	else if (st->gate_failed)
		status = STATUS_GATE;
	input_release(st);
	study_release(st);
	strlist_release(&st->operands);
	free(st);
	return (int)status;
}

const struct strlist *stage_operands(const struct stage *st)
{
	return &st->operands;
}

const char *stage_format(const struct stage *st)
{
	if (st->flags.format)
		return st->flags.format;
	return stage_output_is_terminal(st) ? "table" : "json";
}

bool stage_format_given(const struct stage *st)
{
	return st->flags.format != NULL;
}

bool stage_output_is_terminal(const struct stage *st)
{
	return !st->flags.output && os_is_terminal(stdout);
}

bool stage_style_given(const struct stage *st)
{
	return st->flags.style != NULL;
}

bool stage_dir_given(const struct stage *st)
{
	return st->flags.dir != NULL;
}

const char *stage_output_path(const struct stage *st)
{
	return st->flags.output;
}

bool stage_quiet(const struct stage *st)
{
	return st->flags.quiet;
}

void stage_set_view(struct stage *st, struct view view)
{
	st->out.view = view;
	choose_rendering(st);
}

void stage_set_text_output(struct stage *st)
{
	st->out.rendering = RENDER_NOTHING;
	stage_name_program(st->spec->name, false);
}

void stage_set_record_output(struct stage *st)
{
	st->out.rendering = RENDER_JSON;
	stage_name_program(st->spec->name, !st->flags.output);
}
