/* When the machine slept during a trace, from Kernel-Power's events. */
#ifndef FORMAT_ETL_SLEEP_H
#define FORMAT_ETL_SLEEP_H

#include "format/etl/window.h"

/* Adds the warning `slept` if sleep, hibernation or modern standby reaches into the window. */
void etl_warn_of_sleep(const struct etl_trace *trace, struct etl_window window,
		       struct issues *list);

#endif
