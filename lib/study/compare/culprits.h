/* The entities that a summary may blame. A study tests hundreds of them over all its metrics, so
 * some pass any test that looks at one metric alone. */
#ifndef STUDY_COMPARE_CULPRITS_H
#define STUDY_COMPARE_CULPRITS_H

#include "study/compare/comparison.h"

/* The least part of a total's change for which an entity is named. */
#define CULPRIT_PART_OF_CHANGE 0.1
/* The least part of a total for which one is named, where the total did not get worse. */
#define CULPRIT_PART_OF_TOTAL 0.01

struct culprit {
	const struct change *entity;
	const struct change *total; /* NULL if it has none, or that is not worse */
	const struct change *code; /* the function, or else the module, that slowed down; or NULL */
};

/* All zero is empty. */
struct culprits {
	VEC(struct culprit)
	all; /* in the order of the changes, with code last; the largest first in a metric */
	struct intmap blamed; /* the addresses of their changes */
};

/* Is the entity of a kind that can explain its total? */
bool culprit_is_possible(const struct metric *rules, const struct change *entity);
/* It reads only the changes. */
struct culprits culprits_find(const struct comparison *all, const struct config *cfg);
/* The same for changes that lie anywhere. Those of one trace type, metric and scenario follow each
 * other in the list, with their total first. */
struct culprits culprits_find_among(const struct change *const *changes, size_t count,
				    const struct config *cfg);
const struct change *culprit_code(const struct culprit *culprit); /* its code, itself, or NULL */
bool culprits_have(const struct culprits *culprits, const struct change *change);
void culprits_release(struct culprits *culprits);

#endif
