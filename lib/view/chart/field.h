/* The fields of a checked sidecar or a resolved style, whose types are known. */
#ifndef VIEW_CHART_FIELD_H
#define VIEW_CHART_FIELD_H

#include <jansson.h>
#include <math.h>
#include <stdbool.h>

/* Each is "", NaN or false for a null. */

static inline const char *field_text(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}

static inline double field_number(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	return json_is_number(value) ? json_number_value(value) : NAN;
}

static inline bool field_flag(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

#endif
