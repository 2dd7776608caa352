/* What to quote of wpaexporter's output, which can be megabytes and mentions errors even when all
 * is well. */
#ifndef TRACE_EXPORT_WPAEXPORTER_LOG_H
#define TRACE_EXPORT_WPAEXPORTER_LOG_H

#include "base/str.h"

/* Appends, on one short line, the log's last complaint and its last words. */
void wpaexporter_log_quote(const char *path, struct strbuf *out);

#endif
