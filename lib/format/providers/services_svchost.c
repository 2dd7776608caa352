/* Microsoft-Windows-Services-Svchost. Layouts: its manifest. No real trace has checked them. */
#include "format/providers/provider.h"

static const struct etl_layout layouts[] = {
	{ "101=ServiceMain/Start 102=ServiceMain/Stop", 0, "ServiceName:wstr" },
	{ 0 },
};

const struct etl_provider services_svchost_provider =
	ETL_MANIFEST("Microsoft-Windows-Services-Svchost", layouts,
		     ETL_GUID(0x06184c97, 0x5201, 0x480e, 0x92af, 0x3a3626c5b140));
