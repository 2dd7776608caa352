/* Microsoft-Windows-Kernel-Power: sleep, modern standby and the source of power. Layouts: its
 * manifest, in which each version of these events only adds to the one before. No real trace has
 * checked them. */
#ifndef FORMAT_PROVIDERS_KERNEL_POWER_H
#define FORMAT_PROVIDERS_KERNEL_POWER_H

#include "format/providers/provider.h"

struct etl_sleep_event {
	bool is_standby, begins;
	uint64_t duration_us; /* only the end of a standby tells it; else 0 */
};

extern const struct etl_subscription etl_sleep_events[];
struct etl_sleep_event etl_decode_sleep(const struct etl_event *event);

#endif
