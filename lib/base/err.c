#include "base/err.h"

#include <stdarg.h>

/* Builds the text aside, since the arguments may point into err. */
void err_format_cause(struct err *err, const char *cause, const char *fmt, ...)
{
	int number = errno;
	struct err result;
	va_list args;

	va_start(args, fmt);
	vsnprintf(result.text, sizeof result.text, fmt, args);
	va_end(args);
	if (*cause) {
		size_t len = strlen(result.text);
		size_t room = sizeof result.text - len;
		snprintf(result.text + len, room, ": %.*s", room > 3 ? (int)room - 3 : 0, cause);
	}
	*err = result;
	errno = number;
}
