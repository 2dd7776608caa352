/* The parts of a sidecar that follow from its style: colours, markers and shortened labels. */
#ifndef VIEW_CHART_APPLY_STYLE_H
#define VIEW_CHART_APPLY_STYLE_H

#include <jansson.h>
#include <stdbool.h>

/* Gives a sidecar the user's style (which may be NULL) in place of its own. */
void sidecar_apply_style(json_t *sidecar, const json_t *user_style);
/* Records that this style came from beside the config, so that the sidecar follows its changes. */
void sidecar_set_base_style(json_t *sidecar, const json_t *user_style);
/* Applies what has changed since the base style, which the sidecar must have, to all that has not
 * been edited in the sidecar itself. False if the style has not changed. */
bool sidecar_follow_style(json_t *sidecar, const json_t *user_style);

#endif
