/* How libraries report failure: they fill an err and return -1 (or NULL). */
#ifndef BASE_ERR_H
#define BASE_ERR_H

#include <stdio.h>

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

void err_format(struct err *err, const char *fmt, ...) PRINTF_LIKE(2, 3);
void err_format_errno(struct err *err, const char *fmt, ...) PRINTF_LIKE(2, 3);
void err_format_prefix(struct err *err, const char *fmt, ...) PRINTF_LIKE(2, 3);

static inline int err_failure(void)
{
	return -1;
}

/* Each is -1, so that `return err_set(...)` works. */
#define err_set(...) (err_format(__VA_ARGS__), err_failure())
#define err_sys(...) (err_format_errno(__VA_ARGS__), err_failure())	/* "TEXT: errno's text" */
#define err_prefix(...) (err_format_prefix(__VA_ARGS__), err_failure()) /* "TEXT: earlier text" */

#endif
