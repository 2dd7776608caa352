/* svc-resolve: naming each svchost sample by its services. */
#ifndef STUDY_RESOLVE_H
#define STUDY_RESOLVE_H

#include "record/stage.h"

void resolve_run(struct stage *st);

#endif
