/* The battery event of UIforETW's provider Multi-Main. Layout: its etwproviders.man. No real
 * trace has checked it. */
#include "format/providers/provider.h"

static const struct etl_layout layouts[] = {
	{ "109=BatteryStatus/Information", 0, "Power state:astr Battery percentage:f32 Rate:astr" },
	{ 0 },
};

const struct etl_provider uiforetw_provider = ETL_MANIFEST(
	"Multi-Main", layouts, ETL_GUID(0x231cf54b, 0x22a0, 0x49e4, 0xa59a, 0x47052a30ffed));
