/* svc-resolve: naming each svchost sample by its services. */
#ifndef STUDY_SERVICES_RESOLVE_H
#define STUDY_SERVICES_RESOLVE_H

#include "stream/record/stage.h"

void resolve_run(struct stage *st);

#endif
