/* A tool's settings, and the `study` record that carries them down the pipe. Each part comes from
 * the tool's own options and files, else from the first `study` record that has it. */
#ifndef STREAM_RECORD_SETTINGS_H
#define STREAM_RECORD_SETTINGS_H

#include "stream/config/config.h"
#include "stream/record/command_line.h"

/* All zero has none. */
struct settings {
	char *dir, *baseline;
	char *stream_dir;	/* the folder that the input names, or NULL; dir may override it */
	json_t *source, *style; /* the keys that the user set, of the config and of the style */
	bool dir_given, style_given;
	bool style_named;	/* by --style, here or in an earlier stage */
	bool renews_style;	/* the config's style, or its lack of one, wins over the stream's */
	struct strlist order;	/* of the scenarios, if the operands gave one */
	char *data_note;	/* of a saved stream; it serves where the config has none */
	struct issues warnings; /* about the files, for when the output opens */

	struct config *config;
	VEC(struct config *) retired; /* replaced by a late `study`, and perhaps still in use */
	char *default_dir, *cwd;      /* made when they are first asked for */
};

int settings_load(struct settings *s, const struct command_line *given,
		  const struct stage_spec *spec, struct err *err);
/* Takes what is still missing from a `study`, and lists the parts of it that are unusable. Once the
 * settings have been announced, those that are set stay. */
void settings_adopt(struct settings *s, const struct record *study, bool announced,
		    struct issues *faults);
/* The `study` record, with the original's unknown fields. False if there is nothing to say. */
bool settings_format(const struct settings *s, const struct record *original, struct strbuf *line);
void settings_release(struct settings *s);

#endif
