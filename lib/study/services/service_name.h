/* The services of an svchost.exe, and the name that it goes by. */
#ifndef STUDY_SERVICES_SERVICE_NAME_H
#define STUDY_SERVICES_SERVICE_NAME_H

#include "base/str.h"

#define SERVICE_HOST "svchost.exe"
#define SERVICE_HOST_UNRESOLVED "svchost (unresolved)"
#define SERVICE_HOST_ALL "svchost (all)"

/* Adds a service as recorded, less a per-user suffix, unless the list has it in any case. */
void service_list_add(struct strlist *services, const char *recorded);
/* Adds the NAME in `svchost.exe -k netsvcs -p -s NAME`, if there is one. */
void service_option_add(struct strlist *services, const char *command_line);
/* The GROUP in `svchost.exe -k GROUP`, or NULL; and "svchost (-k GROUP)". The caller frees both. */
char *service_group_of(const char *command_line);
char *service_group_name(const char *group);
/* Sorts the list, and gives "svchost (A, B)". The caller frees it. */
char *service_host_name(struct strlist *services);

#endif
