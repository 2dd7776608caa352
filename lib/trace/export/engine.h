/* Which engine exports a trace type, and with which profiles. */
#ifndef TRACE_EXPORT_ENGINE_H
#define TRACE_EXPORT_ENGINE_H

#include "format/wpa/profile.h"
#include "stream/record/stage.h"

enum engine_kind { ENGINE_AUTO, ENGINE_NATIVE, ENGINE_WPA };

extern const char *const engine_names[]; /* in that order, ending in NULL */

struct engine_profile {
	struct wpa_profile profile; /* optimised, if the config says so */
	bool built_in;
	uint64_t hash; /* of its text and of the exporter's version, for the cache */
};

struct engine {
	const char *trace_type;
	enum engine_kind kind; /* never ENGINE_AUTO */
	/* The rest is for ENGINE_WPA. */
	const char *program;
	struct engine_profile tables, services;
	bool has_services;
};

/* Set the first three; the rest starts as zero. */
struct engines {
	struct stage *stage;
	enum engine_kind asked;
	bool is_terse; /* the native reader goes without saying, unless it lacks a metric */
	bool searched;
	char *program;	   /* wpaexporter, or NULL */
	bool is_forced;	   /* by forcepath */
	char *profile_dir; /* wpaProfiles beside the config, or NULL */
	VEC(struct engine *) chosen;
};

/* Decides once for each trace type, and says what it chose. NULL after stage_fatal(). */
const struct engine *engines_choose(struct engines *engines, const char *trace_type);
void engines_release(struct engines *engines);

/* The headers that any block, or the resolution of services, reads. */
void engine_headers_read(const struct config *cfg, struct strlist *headers);

#endif
