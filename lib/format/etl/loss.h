/* What a trace lacks: events that Windows lost, damage, and the start that a ring overwrote. */
#ifndef FORMAT_ETL_LOSS_H
#define FORMAT_ETL_LOSS_H

#include "format/etl/window.h"

/* Adds warnings, which do not name the file: events_lost, trace_cut_off, trace_damaged,
 * self_check for a ring, repeated_events and part_left_out; and the notice joined. */
void etl_add_warnings(const struct etl_trace *trace, struct etl_window window, struct issues *list);

enum etl_session { ETL_KERNEL_SESSION = 1, ETL_USER_SESSION = 2 };

/* Each gives a set of those: the sessions whose part of the window a ring has surely overwritten,
 * and the one whose events of these types count, which is the kernel's if both have some. */
unsigned etl_overwritten_sessions(const struct etl_trace *trace, struct etl_window window);
unsigned etl_sessions_of(const struct etl_info *info, const struct etl_subscription *events);

#endif
