#include "format/providers/shell_core.h"

enum { START_MENU_READY = 9602, DESKTOP_READY = 27231 };

const struct etl_provider shell_core =
	ETL_MANIFEST(NULL, NULL, ETL_GUID(0x30336ed4, 0xe327, 0x447c, 0x9de0, 0x51b652c86108));
ETL_SUBSCRIPTION(etl_desktop_ready_events, ETL_IDS(shell_core, START_MENU_READY, DESKTOP_READY));
