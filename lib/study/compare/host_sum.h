/* `svchost (all)`: the sum over every svchost, named or not, which no regrouping of services moves.
 */
#ifndef STUDY_COMPARE_HOST_SUM_H
#define STUDY_COMPARE_HOST_SUM_H

#include "stream/record/grid.h"

/* Does (other) or (seen once) hold an svchost? Then their sum is not known. */
bool hosts_are_folded(const struct grid *grid, size_t scenario);
/* Each run's sum, in the arena. NULL if no run of the scenario has one, or it is not known. */
struct series *host_sum(struct arena *arena, const struct grid *grid, size_t scenario);

#endif
