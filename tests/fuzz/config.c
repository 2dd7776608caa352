/* cfg.yaml and style.yaml. What is accepted must also be accepted from a `study` record. */
#include <stdint.h>
#include <stdlib.h>

#include "stream/config/style.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span yaml = { (const char *)data, size };
	struct err err;
	json_t *source = config_parse(yaml, "/study/cfg.yaml", NULL, &err);

	if (source) {
		struct config *cfg = config_new(source, &err);
		if (!cfg)
			abort();
		config_free(cfg);
	}
	json_decref(source);
	json_decref(schema_parse_yaml(style_keys, yaml, "style.yaml", NULL, &err));
	return 0;
}
