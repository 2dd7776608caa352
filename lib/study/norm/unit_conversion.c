#include "study/norm/unit_conversion.h"

static const struct conversion impossible = { .times = 1, .per = 1, .impossible = true };

static struct conversion unchanged(const char *unit)
{
	return (struct conversion){ .unit = unit, .times = 1, .per = 1 };
}

static struct conversion between(const struct unit *from, const struct unit *to)
{
	if (from->kind != to->kind)
		return impossible;
	if (from->size < to->size)
		return (struct conversion){ .unit = to->name,
					    .times = 1,
					    .per = to->size / from->size };
	return (struct conversion){ .unit = to->name, .times = from->size / to->size, .per = 1 };
}

static bool is_global(const struct config *cfg, enum transform transform)
{
	return strlist_find(&cfg->global_transforms, transform_names[transform]) >= 0;
}

static enum transform global_transform(const struct config *cfg, const struct unit *found)
{
	if (found && found->kind == UNIT_TIME && is_global(cfg, TRANSFORM_AUTO))
		return TRANSFORM_AUTO;
	if (found == unit_named("us") && is_global(cfg, TRANSFORM_US_TO_MS))
		return TRANSFORM_US_TO_MS;
	if (found && found->kind == UNIT_SIZE && is_global(cfg, TRANSFORM_BYTES_TO_MIB))
		return TRANSFORM_BYTES_TO_MIB;
	return TRANSFORM_NONE;
}

/* The header's unit beats the one in the transform's name, so nothing is converted twice. */
static struct conversion transformed(enum transform transform, const struct unit *found)
{
	if (transform == TRANSFORM_US_TO_MS)
		return between(found ? found : unit_named("us"), unit_named("ms"));
	if (transform == TRANSFORM_BYTES_TO_MIB)
		return between(found ? found : unit_named("b"), unit_named("mib"));
	if (transform == TRANSFORM_AUTO && found && found->kind == UNIT_TIME)
		return between(found, unit_named("ms"));
	return unchanged(found ? found->name : NULL);
}

struct conversion conversion_choose(const struct config *cfg, const struct metric *metric,
				    const struct unit *wanted, const struct unit *found)
{
	enum transform transform = metric->transform;

	if (transform == TRANSFORM_NONE)
		return unchanged(found ? found->name : metric->unit);
	if (wanted && found)
		return between(found, wanted);
	if (wanted && (transform == TRANSFORM_US_TO_MS || transform == TRANSFORM_BYTES_TO_MIB))
		return between(unit_named(transform == TRANSFORM_US_TO_MS ? "us" : "b"), wanted);
	/* WPA writes times and sizes in several units, so these are not guessed. */
	if (wanted && (wanted->kind == UNIT_TIME || wanted->kind == UNIT_SIZE))
		return impossible;
	if (transform == TRANSFORM_GLOBAL)
		transform = metric->unit ? TRANSFORM_NONE : global_transform(cfg, found);

	struct conversion conversion = transformed(transform, found);
	if (metric->unit)
		conversion.unit = metric->unit;
	return conversion;
}
