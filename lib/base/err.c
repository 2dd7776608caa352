#include "base/err.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

static void format_with_cause(struct err *err, const char *cause, const char *fmt, va_list args)
	PRINTF_LIKE(3, 0);

/* Builds the text aside, since the arguments may point into err. */
static void format_with_cause(struct err *err, const char *cause, const char *fmt, va_list args)
{
	struct err result;

	vsnprintf(result.text, sizeof result.text, fmt, args);
	if (*cause) {
		size_t len = strlen(result.text);
		size_t room = sizeof result.text - len;
		snprintf(result.text + len, room, ": %.*s", room > 3 ? (int)room - 3 : 0, cause);
	}
	*err = result;
}

void err_format(struct err *err, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	format_with_cause(err, "", fmt, args);
	va_end(args);
}

void err_format_errno(struct err *err, const char *fmt, ...)
{
	int number = errno;
	va_list args;

	va_start(args, fmt);
	format_with_cause(err, strerror(number), fmt, args);
	va_end(args);
	errno = number;
}

void err_format_prefix(struct err *err, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	format_with_cause(err, err->text, fmt, args);
	va_end(args);
}
