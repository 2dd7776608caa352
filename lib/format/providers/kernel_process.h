/* Microsoft-Windows-Kernel-Process, which tells of processes and threads without the kernel logger.
 * Layouts: its manifests of Windows 7 to 11. Real traces have checked starts of versions 0 and 1,
 * stops of version 1, threads, images and priorities. */
#ifndef FORMAT_PROVIDERS_KERNEL_PROCESS_H
#define FORMAT_PROVIDERS_KERNEL_PROCESS_H

#include "format/providers/nt_thread.h"

enum { ETL_STOP_NAME_LENGTH = 14 }; /* a stop has no more of the process's name */

/* The key is the time of creation. A stop has no parent, and only a name; the others have a path.
 */
struct etl_provided_process {
	enum etl_moment moment;
	uint64_t key;
	uint32_t pid, ppid;
	struct span name, wide_path;
};

extern const struct etl_subscription etl_provided_process_events[], etl_provided_thread_events[],
	etl_provided_image_events[];
bool etl_decode_provided_process(const struct etl_event *event, struct etl_provided_process *out);
bool etl_decode_provided_thread(const struct etl_event *event, struct etl_thread_event *out);
bool etl_decode_provided_image(const struct etl_event *event, uint32_t *pid, struct cursor *path);

#endif
