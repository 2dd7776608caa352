/* One file from a symbol server, through curl. */
#ifndef TRACE_SYMBOLS_DOWNLOAD_H
#define TRACE_SYMBOLS_DOWNLOAD_H

#include "base/err.h"

enum download_result { DOWNLOAD_DONE, DOWNLOAD_NOT_THERE, DOWNLOAD_FAILED };

/* Fetches SERVER/name/key/name into the file target, in a folder that the caller then removes. */
enum download_result download_symbol_file(const char *server, const char *name, const char *key,
					  const char *target, struct err *err);

#endif
