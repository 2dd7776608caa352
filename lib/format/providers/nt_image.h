/* The kernel logger's images. Layouts: the MOF class Image_Load. */
#ifndef FORMAT_PROVIDERS_NT_IMAGE_H
#define FORMAT_PROVIDERS_NT_IMAGE_H

#include "format/providers/nt_process.h"

struct etl_image_event {
	enum etl_moment moment;
	uint64_t base, size;
	uint32_t pid;
	struct cursor path; /* for etl_take_wide(): most images are passed over unread */
};

extern const struct etl_subscription etl_image_events[];
bool etl_decode_image(const struct etl_event *event, struct etl_image_event *out);

#endif
