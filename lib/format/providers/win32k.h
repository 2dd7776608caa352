/* Microsoft-Windows-Win32k, which has another GUID on Windows 7. Layouts: its manifest. */
#ifndef FORMAT_PROVIDERS_WIN32K_H
#define FORMAT_PROVIDERS_WIN32K_H

#include "format/providers/provider.h"

extern const struct etl_subscription etl_ui_events[]; /* all of the keyword that delays have */
/* How long a thread had not looked at its messages. False for the keyword's other events. */
bool etl_decode_message_check_delay(const struct etl_event *event, uint32_t *ms);
/* The same for how long it had not taken any input. */
bool etl_decode_input_delay(const struct etl_event *event, uint32_t *ms);

#endif
