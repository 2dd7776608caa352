#include "format/providers/nt_image.h"

static const struct etl_layout layouts[] = {
	{ "10=Load 2=Unload 3=DCStart 4=DCStop", 1, OLD_IMAGE_FIELDS },
	{ "10=Load 2=Unload 3=DCStart 4=DCStop", 2, IMAGE_FIELDS },
	{ "33=KernelBase", 0, "ImageBase:ptr" },
	{ 0 },
};

const struct etl_provider nt_image = NT_KERNEL_GROUP(
	"Image", 0x14, layouts, ETL_GUID(0x2cb15d1d, 0x5fc1, 0x11d2, 0xabe1, 0x00a0c911f518));
ETL_SUBSCRIPTION(etl_image_events, ETL_IDS(nt_image, 2, 3, 4, 10), ETL_IDS(nt_process, 10));

bool etl_decode_image(const struct etl_event *event, struct etl_image_event *out)
{
	struct cursor c = etl_payload(event);

	out->moment = etl_moment_of(event);
	out->base = cur_ptr(&c, event->ptr_size);
	out->size = cur_ptr(&c, event->ptr_size);
	out->pid = cur_u32(&c);
	if (event->version >= 2)
		cur_skip(&c, 28u + event->ptr_size); /* checksum to reserved fields */
	out->path = c;
	return !c.overrun;
}
