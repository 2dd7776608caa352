/* The parts of a sidecar that follow from its style: colours, markers and shortened labels. */
#ifndef VIEW_CHART_APPLY_STYLE_H
#define VIEW_CHART_APPLY_STYLE_H

#include <jansson.h>

/* Gives a sidecar the user's style (which may be NULL) in place of its own. */
void sidecar_apply_style(json_t *sidecar, const json_t *user_style);

#endif
