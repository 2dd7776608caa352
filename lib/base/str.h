/* Strings. Text is UTF-8 everywhere. */
#ifndef BASE_STR_H
#define BASE_STR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/err.h"

/* Borrowed bytes, not NUL-terminated. */
struct span {
	const char *p;
	size_t len;
};

static inline struct span span_of(const char *text)
{
	return (struct span){ text, strlen(text) };
}

static inline bool span_is(struct span s, const char *text)
{
	return s.len == strlen(text) && (!s.len || !memcmp(s.p, text, s.len));
}

static inline bool char_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

struct span span_trim(struct span s); /* without ASCII white space at either end */

/* A growing string. All zero is empty; p is NUL-terminated once anything was added. */
struct strbuf {
	char *p;
	size_t len, cap;
};

void strbuf_reserve(struct strbuf *sb, size_t more);

static inline void strbuf_add(struct strbuf *sb, const void *bytes, size_t len)
{
	if (!sb->p || len >= sb->cap - sb->len)
		strbuf_reserve(sb, len);

	char *end = sb->p + sb->len; /* for all the compiler knows, writing text changes sb */

	sb->len += len;
	if (len)
		memcpy(end, bytes, len);
	end[len] = 0;
}

static inline void strbuf_addc(struct strbuf *sb, char c)
{
	strbuf_add(sb, &c, 1);
}

static inline void strbuf_adds(struct strbuf *sb, const char *text)
{
	strbuf_add(sb, text, strlen(text));
}

static inline const char *strbuf_str(const struct strbuf *sb)
{
	return sb->p ? sb->p : "";
}

static inline struct span strbuf_span(const struct strbuf *sb)
{
	return (struct span){ strbuf_str(sb), sb->len };
}

void strbuf_addf(struct strbuf *sb, const char *fmt, ...) PRINTF_LIKE(2, 3);
void strbuf_vaddf(struct strbuf *sb, const char *fmt, va_list args) PRINTF_LIKE(2, 0);
/* In a function whose last parameters are `fmt, ...`: adds the text that they give. */
#define STRBUF_ADD_VARARGS(sb, fmt)                                                                \
	do {                                                                                       \
		va_list varargs;                                                                   \
		va_start(varargs, fmt);                                                            \
		strbuf_vaddf(sb, fmt, varargs);                                                    \
		va_end(varargs);                                                                   \
	} while (0)
void strbuf_truncate(struct strbuf *sb, size_t len);
char *strbuf_detach(struct strbuf *sb); /* never NULL; the caller frees it */
void strbuf_release(struct strbuf *sb);

/* A list that owns its strings. All zero is empty. */
struct strlist {
	char **v;
	size_t n, cap;
};

void strlist_add(struct strlist *list, const char *text);
void strlist_take(struct strlist *list, char *text);
void strlist_add_once(struct strlist *list, const char *text);
/* Adds the trimmed, non-empty pieces between any of the separators. */
void strlist_split(struct strlist *list, const char *text, const char *separators);
long strlist_find(const struct strlist *list, const char *text); /* the index, or -1 */
long strlist_find_nocase(const struct strlist *list, const char *text);
bool strlist_matches(const struct strlist *globs, const char *text); /* by str_glob() */
void strlist_sort(struct strlist *list, int (*compare)(const char *, const char *));
char *strlist_join(const struct strlist *list, const char *separator);
void strlist_release(struct strlist *list);

char *str_format(const char *fmt, ...) PRINTF_LIKE(1, 2); /* the caller frees it */
bool str_equal(const char *a, const char *b);		  /* either may be NULL */
bool str_starts(const char *text, const char *prefix);
bool str_starts_nocase(const char *text, const char *prefix);			/* ASCII prefix */
bool str_ends_nocase(const char *text, const char *suffix);			/* ASCII suffix */
bool span_is_any_nocase(struct span s, const char *const *words, size_t count); /* ASCII case */

/* "Without case" follows utf_fold(). */
int str_compare_nocase(const char *a, const char *b);
void strbuf_add_folded(struct strbuf *sb, struct span text);
/* Without case and with digits as numbers (Run2 before Run10); 0 only for equal bytes. */
int str_compare_natural(const char *a, const char *b);
/* `*` and `?` only, without case. */
bool str_glob(const char *pattern, const char *text);
/* Insertions, deletions and replacements that turn one into the other, without ASCII case. */
size_t str_edit_distance(const char *a, const char *b);

#endif
