/* How libraries report failure: they fill an err and return -1 (or NULL). */
#ifndef BASE_ERR_H
#define BASE_ERR_H

#include <errno.h>
#include <stdio.h>
#include <string.h>

#if defined(__MINGW_PRINTF_FORMAT)
#define PRINTF_LIKE(fmt, args) __attribute__((format(__MINGW_PRINTF_FORMAT, fmt, args)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(fmt, args) __attribute__((format(printf, fmt, args)))
#else
#define PRINTF_LIKE(fmt, args)
#endif

/* One line for the user: the file, the place, the cause and what to do. */
struct err {
	char text[2048];
};

/* Sets "TEXT: cause", or TEXT alone if the cause is empty. errno stays as it is. */
void err_format_cause(struct err *err, const char *cause, const char *fmt, ...) PRINTF_LIKE(3, 4);
#define err_format(err, ...) err_format_cause(err, "", __VA_ARGS__)
#define err_format_errno(err, ...) err_format_cause(err, strerror(errno), __VA_ARGS__)
#define err_format_prefix(err, ...) err_format_cause(err, (err)->text, __VA_ARGS__)

static inline int err_failure(void)
{
	return -1;
}

/* Each is -1, so that `return err_set(...)` works. */
#define err_set(...) (err_format(__VA_ARGS__), err_failure())
#define err_sys(...) (err_format_errno(__VA_ARGS__), err_failure())	/* "TEXT: errno's text" */
#define err_prefix(...) (err_format_prefix(__VA_ARGS__), err_failure()) /* "TEXT: earlier text" */

#endif
