/* Prints each native metric with what its analysis declares: real, synthetic, or mixed if only
 * some traces give unverified figures. */
#include <stdio.h>

#include "trace/analysis/pass.h"

int main(void)
{
	struct strlist keys = { 0 };

	native_list_metrics(&keys);
	for (size_t i = 0; i < keys.n; i++) {
		const struct metric_info *metric = native_find_metric(keys.v[i]);

		printf("%s %s\n", keys.v[i],
		       !metric->unverified     ? "real"
		       : metric->is_unverified ? "mixed"
					       : "synthetic");
	}
	strlist_release(&keys);
	return 0;
}
