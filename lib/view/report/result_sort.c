#include "view/report/result_sort.h"

#include <math.h>

#include "base/num.h"
#include "base/radix.h"

static int stat_compare_names(const void *left, const void *right)
{
	return str_compare_natural((*(const struct series *const *)left)->entity,
				   (*(const struct series *const *)right)->entity);
}

static int change_compare_names(const void *left, const void *right)
{
	return str_compare_natural((*(const struct change *const *)left)->entity,
				   (*(const struct change *const *)right)->entity);
}

static uint64_t stat_key(const void *item)
{
	return ~num_sort_key((*(const struct series *const *)item)->mean);
}

static uint64_t change_key(const void *item)
{
	return ~num_sort_key(fmax(fabs((*(const struct change *const *)item)->delta), 0));
}

/* Records come nearly in the order of their names, so sorting by those first reads memory in order.
 */
void result_sort(struct result *result)
{
	VEC_SORT(result->stats, stat_compare_names);
	VEC_RADIX_SORT(result->stats, stat_key);
	VEC_SORT(result->changes, change_compare_names);
	VEC_RADIX_SORT(result->changes, change_key);
}
