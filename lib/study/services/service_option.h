/* The service that an svchost.exe was started for. */
#ifndef STUDY_SERVICES_SERVICE_OPTION_H
#define STUDY_SERVICES_SERVICE_OPTION_H

#include "base/str.h"

/* Adds the NAME in `svchost.exe -k netsvcs -p -s NAME`, if there is one. */
void service_option_add(struct strlist *services, const char *command_line);

#endif
