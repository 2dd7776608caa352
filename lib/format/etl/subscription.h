/* The types of event that a trace holds, and asking for some of them by provider and id. */
#ifndef FORMAT_ETL_SUBSCRIPTION_H
#define FORMAT_ETL_SUBSCRIPTION_H

#include "format/etl/event.h"

/* How records say what they are: by a GUID and an id, by a GUID and an opcode, by one of the
 * kernel's hooks, or as a WPP message. */
enum etl_form { ETL_FORM_MANIFEST, ETL_FORM_CLASSIC, ETL_FORM_HOOK, ETL_FORM_MESSAGE };

/* It has no padding, and what its form lacks is zero. All messages are of one type. */
struct etl_type_key {
	uint8_t guid[ETL_GUID_SIZE];
	uint64_t keywords;
	uint16_t form;
	uint8_t version;
	bool has_items; /* which may name each event differently */
	uint32_t id;	/* or opcode, or hook */
};

struct etl_type {
	struct etl_type_key key;
	uint16_t hook; /* as an event's */
	uint64_t count;
	int64_t first_time, last_time; /* if it has any events */
	uint32_t first_pid;	       /* in the first one's header, or ETL_NO_ID */
};

/* Subscriptions come as lists that end in { 0 }. */
struct etl_subscription {
	const struct etl_provider *provider; /* NULL for any manifest provider */
	const uint16_t *ids;		     /* opcodes, unless it has a manifest; NULL for all */
	size_t id_count;
	uint64_t keywords; /* unless it is 0, only events that have one of these */
};

/* clang-format off */
#define ETL_SUBSCRIPTION(name, ...) const struct etl_subscription name[] = { __VA_ARGS__, { 0 } }
#define ETL_IDS(provider_, ...) \
	{ &(provider_), (const uint16_t[]){ __VA_ARGS__ }, sizeof((uint16_t[]){ __VA_ARGS__ }) / sizeof(uint16_t), 0 }
/* clang-format on */

bool etl_subscribes_to(const struct etl_subscription *list, const struct etl_type *type);

/* Several subscriptions, ending in NULL. */
#define ETL_WANT(...) ((const struct etl_subscription *const[]){ __VA_ARGS__, NULL })
bool etl_any_subscribes_to(const struct etl_subscription *const *lists,
			   const struct etl_type *type);

#endif
