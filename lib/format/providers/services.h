/* Microsoft-Windows-Services, the service control manager. Layouts: its manifest. No real trace
 * has checked them. */
#ifndef FORMAT_PROVIDERS_SERVICES_H
#define FORMAT_PROVIDERS_SERVICES_H

#include "format/providers/provider.h"

enum { ETL_SERVICE_STARTING = 2, ETL_SERVICE_RUNNING = 4 };

struct etl_service_status {
	uint32_t state, pid;
	struct span wide_name;
};

extern const struct etl_subscription etl_service_status_events[];
bool etl_decode_service_status(const struct etl_event *event, struct etl_service_status *out);

#endif
