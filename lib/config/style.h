/* style.yaml: how charts look. etw-style(5) describes every key. */
#ifndef CONFIG_STYLE_H
#define CONFIG_STYLE_H

#include "config/schema.h"

extern const struct key style_keys[];

#endif
