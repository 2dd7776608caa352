/* The two engines, as the producers of a cache_request. The context is a cache_job whose data is a
 * struct export_job. */
#ifndef TRACE_EXPORT_PRODUCE_H
#define TRACE_EXPORT_PRODUCE_H

#include "trace/export/job.h"

#define WPA_REVISION "window 1" /* change it when wpaexporter is asked for other tables */

int produce_native(void *context, const char *staging, struct cache_entry *entry, struct err *err);
int produce_wpa(void *context, const char *staging, struct cache_entry *entry, struct err *err);

#endif
