/* What the files that implement stage.h share. */
#ifndef STREAM_RECORD_STAGE_STATE_H
#define STREAM_RECORD_STAGE_STATE_H

#include "base/file.h"
#include "base/table.h"
#include "base/text.h"
#include "stream/record/stage.h"

enum rendering { RENDER_JSON, RENDER_CSV, RENDER_TABLE, RENDER_NOTHING };

/* What a `study` record holds. Any part may be NULL. */
struct study {
	char *dir, *baseline;
	json_t *config, *style;
};

struct stage {
	const struct stage_spec *spec;
	struct {
		const char *config, *style, *dir, *baseline, *input, *output, *format;
		bool quiet, help, version;
	} flags;
	struct strlist operands;
	bool stopped;
	bool usage_failed, error_seen, gate_failed;
	bool progress_shown;

	struct {
		struct strlist paths;
		size_t next_path;
		struct text_reader *reader;
		struct span after_cr; /* the rest of a line in which CR alone ends records */
		const char *name;
		size_t line, records, bad_records;
		struct record record;
		const char *const *skipped_kinds;
		bool ended, broken;
	} in;

	struct {
		enum rendering rendering;
		struct view view;
		bool opened, failed;
		struct outfile file;
		struct strbuf pending;
		struct record record;
		struct strlist columns;
		struct table table;
		size_t rows;
		void (*observer)(void *context, struct span line);
		void *observer_context;
	} out;

	struct study study;
	struct strlist warnings; /* about the config and the style, until the output opens */
	struct config *config;
	VEC(struct config *) retired; /* replaced by a late `study`, and perhaps still in use */
	char *default_dir, *cwd;
};

/* stage.c */
void stage_print_usage(struct stage *st);
/* stage_study.c */
void study_load(struct stage *st);
void study_take(struct stage *st, struct record *rec);
void study_announce(struct stage *st, const struct record *original);
void study_release(struct stage *st);
/* stage_input.c */
void input_release(struct stage *st);
/* stage_output.c */
void output_open(struct stage *st, const struct record *study);
void output_close(struct stage *st);
/* stage_issue.c */
void stage_clear_progress(struct stage *st);
void stage_name_program(const char *name, bool writes_records);

#endif
