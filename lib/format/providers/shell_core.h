/* Microsoft-Windows-Shell-Core. Ids: its manifest. Its names are left to the trace's schemas. */
#ifndef FORMAT_PROVIDERS_SHELL_CORE_H
#define FORMAT_PROVIDERS_SHELL_CORE_H

#include "format/providers/provider.h"

extern const struct etl_subscription etl_desktop_ready_events[];

#endif
