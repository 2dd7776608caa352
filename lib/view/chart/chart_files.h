/* The charts of one run of etw-plot, on their way into the output folder. */
#ifndef VIEW_CHART_CHART_FILES_H
#define VIEW_CHART_CHART_FILES_H

#include "base/map.h"
#include "stream/record/stage.h"

struct gallery_chart {
	json_t *record;	 /* the `chart` record, which names the sidecar's file */
	json_t *sidecar; /* NULL if it is damaged: its images are only removed */
	bool save;	 /* false if the sidecar is in its file already */
};

/* All zero but st is empty. */
struct gallery {
	struct stage *st;
	bool export_images;
	bool keep_formats; /* also draw each format that a chart already has */
	VEC(struct gallery_chart) charts;
	struct map paths;
	struct os_lock *lock;
};

/* Makes the output folder, and waits until no other etw-plot works in it. -1 after stage_fatal().
 */
int gallery_open(struct gallery *gallery);
/* Takes both references. */
void gallery_add(struct gallery *gallery, struct gallery_chart chart);
json_t *gallery_record(const char *trace_type, const char *metric, const char *sidecar_path);
/* Writes the sidecars, the images and the `chart` records. */
void gallery_publish(struct gallery *gallery);
/* Removes the images of a sidecar, whose path is relative to the output folder. */
void gallery_remove_images(struct gallery *gallery, const char *sidecar_path);
void gallery_release(struct gallery *gallery);

#endif
