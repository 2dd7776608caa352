#include "config/style.h"

const struct key style_keys[] = {
	{ .kind = KEY_END },
};
