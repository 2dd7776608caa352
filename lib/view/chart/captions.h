/* The words that say what a chart shows, and what it does not. */
#ifndef VIEW_CHART_CAPTIONS_H
#define VIEW_CHART_CAPTIONS_H

#include "stream/config/config.h"

/* Sets the subtitle, the axis label and the notes, from the rest of the sidecar. chosen counts the
 * entities, which a merged chart does not list, and left_out names the scenarios not drawn. */
void captions_set(json_t *sidecar, const struct metric *metric, size_t chosen,
		  const struct strlist *left_out);

#endif
