/* Driving Microsoft's wpaexporter.exe. Neither its status nor its messages say whether it worked,
 * so an export is judged by the files that it leaves. */
#ifndef TRACE_EXPORT_WPAEXPORTER_H
#define TRACE_EXPORT_WPAEXPORTER_H

#include "format/etl/window.h"
#include "format/wpa/profile.h"
#include "stream/cache/cache.h"

/* On PATH, else where the ADK installs it; NULL if it is not there. The caller frees it. */
char *wpaexporter_find(void);

struct wpaexporter_job {
	const char *program, *trace;
	const struct wpa_profile *profile;
	/* The profile is ours, so its tables get the names that the built-in blocks expect,
	 * whatever this version of WPA calls them. */
	bool usual_names;
	const struct etl_limits *limits;
	double time_limit_s; /* for all attempts together; 0 for none */
};

/* As a cache_request's produce. Errors and warnings quote the exporter. */
int wpaexporter_run(const struct wpaexporter_job *job, const char *staging,
		    struct cache_entry *entry, struct err *err);

#endif
