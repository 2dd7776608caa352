/* What a user's metric takes over from the built-in metric of its key. For config.c only. */
#ifndef STREAM_CONFIG_CONFIG_INHERIT_H
#define STREAM_CONFIG_CONFIG_INHERIT_H

#include "stream/config/config.h"

/* The block of the defaults that has this metric, or NULL. */
const json_t *inherit_block_of(const struct config *cfg, const char *key);
/* A new object of the keys that serve where `own` does not set them. The metric's key, block and
 * entity columns are set. Its values are those of the defaults, and last as long. */
json_t *inherit_rules(const struct config *cfg, const struct metric *metric, const json_t *own);
/* Is the user's block the built-in one, but for rules that it would inherit? So a copy of an older
 * cfg_default.yaml still changes nothing. */
bool inherit_is_copy(const json_t *users, const json_t *ours);

#endif
