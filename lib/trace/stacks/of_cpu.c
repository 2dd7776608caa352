/* CPU time, from the kernel's profile samples. */
#include "trace/stacks/source.h"

const struct stack_source cpu_stack_source = {
	.name = "cpu",
	.title = "CPU time",
	.quantity = "time",
	.unit = "ms",
	.counted = "samples",
	.absence = "it has no CPU samples; record with SampledProfile and its stacks, "
		   "as `wpr -start CPU` does",
	.decimals = 1,
	.is_sampled = true,
};
