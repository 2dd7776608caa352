#include "base/progress.h"

#include <stddef.h>

enum { LONG_STEP_BYTES = 48 << 20 };

static _Thread_local struct progress_listener own_listener;

void progress_listen(struct progress_listener listener)
{
	own_listener = listener;
}

void progress_tell(struct progress progress)
{
	if (own_listener.hear)
		own_listener.hear(own_listener.context, progress);
}

void progress_advance(struct progress_meter *meter, uint64_t bytes_done)
{
	if (meter->total_bytes < LONG_STEP_BYTES || bytes_done >= meter->total_bytes)
		return;

	unsigned percent = (unsigned)(bytes_done * 100 / meter->total_bytes);

	if (percent > meter->percent)
		progress_tell((struct progress){ meter->step, meter->percent = percent });
}

void progress_end(struct progress_meter *meter)
{
	if (meter->percent)
		progress_tell((struct progress){ NULL, 0 });
}
