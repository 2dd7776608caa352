/* The charts of one run of etw-plot, on their way into the output folder. */
#ifndef VIEW_CHART_CHART_FILES_H
#define VIEW_CHART_CHART_FILES_H

#include "base/map.h"
#include "stream/record/stage.h"
#include "view/chart/image/gnuplot.h"

/* All zero is for a sidecar that is in its file already. */
struct chart_saving {
	bool save;
	bool in_place; /* it was read from that file, so it has the file's edits */
	bool unedited; /* it gets a checksum that says so */
};

struct chart_file {
	json_t *record;	  /* the `chart` record */
	const char *path; /* of the sidecar, as the record has it */
	json_t *sidecar;  /* NULL if it is damaged: its images are only removed */
	struct chart_saving saving;
	bool wanted[IMAGE_FORMAT_COUNT];
	struct scene scene;
};

/* All zero but st is empty. */
struct chart_files {
	struct stage *st;
	bool export_images;
	bool keep_formats; /* also draw each format that a chart already has */
	VEC(struct chart_file) charts;
	struct map paths;
	struct os_lock *lock;
};

/* Makes the output folder, and waits for any other etw-plot in it. -1 after stage_fatal(). */
int chart_files_open(struct chart_files *files);
/* Takes both references. */
void chart_files_add(struct chart_files *files, json_t *record, json_t *sidecar,
		     struct chart_saving saving);
/* sidecar_path is NULL for the usual place. */
json_t *chart_record(const json_t *sidecar, const char *sidecar_path);
/* Writes the sidecars, the images and the `chart` records. */
void chart_files_publish(struct chart_files *files);
/* Removes the images of a sidecar, whose path is relative to the output folder. */
void chart_files_remove_images(struct chart_files *files, const char *sidecar_path);
void chart_files_release(struct chart_files *files);

#endif
