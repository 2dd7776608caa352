#ifndef STREAM_CONFIG_CONFIG_KEYS_H
#define STREAM_CONFIG_CONFIG_KEYS_H

#include "stream/config/schema.h"

/* In the resolved config: the absolute path of the file that it came from. */
#define CONFIG_PATH_KEY "config_path"

extern const struct key config_keys[], block_keys[], metric_keys[];

#endif
