/* Which service groups each scenario has: the `group` records. */
#ifndef STUDY_SERVICES_SERVICE_GROUPS_H
#define STUDY_SERVICES_SERVICE_GROUPS_H

#include "stream/record/run_index.h"
#include "stream/record/series.h"

#define GROUPS_UNDIVIDED "no_service_data" /* the kind of the warning */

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

/* Streams that were resolved apart each know only their own scenarios. This makes the set's groups
 * those of one joint stream. */
void groups_join(struct series_set *set, struct stage *st);
void groups_pass(const struct series_set *set, struct stage *st); /* writes their records */
/* "exact", "regrouped", "absent" or "unknown"; NULL if the entity is no group. */
const char *groups_presence(const struct series_set *set, const char *trace_type,
			    const char *entity, const char *scenario);
/* Says that a run keeps its svchost.exe undivided; why is NULL if it just has no list. */
void groups_warn_of_run(struct stage *st, const struct where *where, const char *why);
/* The same for each such run beside others that have groups, unless it is among the warned. */
void groups_warn_of_undivided(const struct series_set *set, struct run_index *warned,
			      struct stage *st);

#endif
