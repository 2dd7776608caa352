/* A sidecar that someone has edited is never replaced or removed, but moved out of the way. */
#ifndef VIEW_CHART_SIDECAR_EDITS_H
#define VIEW_CHART_SIDECAR_EDITS_H

#include "stream/record/stage.h"

#define SIDECAR_EDITED_DIR "edited"
#define SIDECAR_EDITED_ISSUE "edited_sidecar"

/* Moves the file at path, if it may have edits, into SIDECAR_EDITED_DIR beside it. The replacement
 * is NULL if the chart is gone. One with edits gets a warning. One without a checksum may have
 * none, and only adds to *unsure. */
int sidecar_keep_edits(struct stage *st, const char *path, const json_t *replacement,
		       size_t *unsure, struct err *err);
void sidecar_note_unsure(struct stage *st, size_t unsure);

#endif
