/* Which service groups each scenario has: the `group` records. */
#ifndef STUDY_SERVICES_SERVICE_GROUPS_H
#define STUDY_SERVICES_SERVICE_GROUPS_H

#include "stream/record/stage.h"

/* All zero is empty. */
struct service_groups {
	json_t *by_type;
};

void groups_add_scenario(struct service_groups *groups, const struct where *where);
/* Says that the scenario has service data. services may be NULL, or those of one svchost. */
void groups_add(struct service_groups *groups, const struct where *where, struct strlist *services);
bool groups_has_type(const struct service_groups *groups,
		     const char *trace_type); /* with service data */
void groups_write(const struct service_groups *groups, struct stage *st);
void groups_release(struct service_groups *groups);

#endif
