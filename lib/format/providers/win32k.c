#include "format/providers/win32k.h"

#define INPUT_AGES                                                                                 \
	"TimeSinceInputRemoveMs:u32 TimeSinceOldestInputMs:u32 ClassName:wstr "                    \
	"TopLevelClassName:wstr ImagePath:wstr MessageId:u32 WParam:x64"

enum { UI_KEYWORD = 0x40000, INPUT_DELAY = 37, MESSAGE_CHECK_DELAY = 38 };

static const struct etl_layout layouts[] = {
	{ "37=InputProcessDelay", 0, "Flags:u32 " INPUT_AGES },
	{ "38=MessageCheckDelay", 0, "Flags:u32 DelayTimeMs:u32 " INPUT_AGES },
	{ 0 },
};

const struct etl_provider win32k =
	ETL_MANIFEST("Microsoft-Windows-Win32k", layouts,
		     ETL_GUID(0x8c416c79, 0xd49b, 0x4f01, 0xa467, 0xe56d3aa8234c));
const struct etl_provider win32k_of_windows_7 =
	ETL_MANIFEST("Microsoft-Windows-Win32k", layouts,
		     ETL_GUID(0xe7ef96be, 0x969f, 0x414f, 0x97d7, 0x3ddb7b558ccc));
ETL_SUBSCRIPTION(etl_ui_events, { .provider = &win32k, .keywords = UI_KEYWORD },
		 { .provider = &win32k_of_windows_7, .keywords = UI_KEYWORD });

static bool delay_decode(const struct etl_event *event, uint32_t *ms)
{
	struct cursor c = etl_payload(event);

	cur_skip(&c, 4); /* flags */
	*ms = cur_u32(&c);
	return !c.overrun;
}

bool etl_decode_message_check_delay(const struct etl_event *event, uint32_t *ms)
{
	return event->id == MESSAGE_CHECK_DELAY && delay_decode(event, ms);
}

bool etl_decode_input_delay(const struct etl_event *event, uint32_t *ms)
{
	return event->id == INPUT_DELAY && delay_decode(event, ms);
}
