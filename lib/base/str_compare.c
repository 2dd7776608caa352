/* The comparing and matching half of str.h. */
#include <stdlib.h>

#include "base/mem.h"
#include "base/str.h"
#include "base/utf.h"

static char ascii_lower(char c)
{
	if (c >= 'A' && c <= 'Z')
		return (char)(c + 'a' - 'A');
	return c;
}

static uint32_t next_folded_beyond_ascii(const char **text)
{
	struct span rest = { *text, 1 };
	while (rest.len < 4 && rest.p[rest.len])
		rest.len++;
	uint32_t code = utf_next(&rest);
	code = code == UTF_INVALID ? UTF_INVALID + (unsigned char)**text : utf_fold(code);
	*text = rest.p;
	return code;
}

/* Takes one character off a string; 0 at its end. */
static inline uint32_t next_folded(const char **text)
{
	if ((unsigned char)**text >= 0x80)
		return next_folded_beyond_ascii(text);
	return **text ? (unsigned char)ascii_lower(*(*text)++) : 0;
}

bool str_equal(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

bool str_starts(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

bool str_starts_nocase(const char *text, const char *prefix)
{
	for (; *prefix; text++, prefix++)
		if (*text != *prefix && ascii_lower(*text) != ascii_lower(*prefix))
			return false;
	return true;
}

bool str_ends_nocase(const char *text, const char *suffix)
{
	size_t len = strlen(text), suffix_len = strlen(suffix);

	return len >= suffix_len && str_starts_nocase(text + len - suffix_len, suffix);
}

bool span_is_any_nocase(struct span s, const char *const *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (s.len == strlen(words[i]) && str_starts_nocase(s.p, words[i]))
			return true;
	return false;
}

/* How many bytes both begin with, up to the start of a character. Paths share many. */
static size_t common_start(const char *a, const char *b)
{
	size_t len = 0;

	while (a[len] && a[len] == b[len])
		len++;
	while (len && (unsigned char)a[len - 1] >= 0x80)
		len--;
	return len;
}

int str_compare_nocase(const char *a, const char *b)
{
	size_t common = common_start(a, b);

	for (a += common, b += common;;) {
		uint32_t x = next_folded(&a), y = next_folded(&b);
		if (x != y)
			return x < y ? -1 : 1;
		if (!x)
			return 0;
	}
}

void strbuf_add_folded(struct strbuf *sb, struct span text)
{
	size_t ascii = 0;

	strbuf_reserve(sb, text.len);
	char *out = sb->p + sb->len;
	for (; ascii < text.len && (unsigned char)text.p[ascii] < 0x80; ascii++)
		out[ascii] = ascii_lower(text.p[ascii]);
	out[ascii] = 0;
	sb->len += ascii;
	for (text = (struct span){ text.p + ascii, text.len - ascii }; text.len;)
		utf_add(sb, utf_fold(utf_next(&text)));
}

/* Takes a run of digits off a string, and gives it without its leading zeros. */
static struct span next_number(const char **text)
{
	while (**text == '0')
		++*text;
	const char *start = *text;
	while (char_is_digit(**text))
		++*text;
	return (struct span){ start, (size_t)(*text - start) };
}

int str_compare_natural(const char *a, const char *b)
{
	size_t common = common_start(a, b);

	while (common && char_is_digit(a[common - 1]))
		common--;
	for (const char *left = a + common, *right = b + common; *left || *right;) {
		if (char_is_digit(*left) && char_is_digit(*right)) {
			struct span x = next_number(&left), y = next_number(&right);
			if (x.len != y.len)
				return x.len < y.len ? -1 : 1;
			int order = memcmp(x.p, y.p, x.len);
			if (order)
				return order;
		} else {
			uint32_t x = next_folded(&left), y = next_folded(&right);
			if (x != y)
				return x < y ? -1 : 1;
		}
	}
	return strcmp(a, b);
}

bool str_glob(const char *pattern, const char *text)
{
	const char *after_star = NULL, *retry = NULL;

	while (*text) {
		if (*pattern == '*') {
			after_star = ++pattern;
			retry = text;
			continue;
		}
		uint32_t wanted = next_folded(&pattern), got = next_folded(&text);
		if (wanted == got || wanted == '?')
			continue;
		if (!after_star)
			return false;
		next_folded(&retry);
		pattern = after_star;
		text = retry;
	}
	return !pattern[strspn(pattern, "*")];
}

long strlist_find_nocase(const struct strlist *list, const char *text)
{
	for (size_t i = 0; i < list->n; i++)
		if (!str_compare_nocase(list->v[i], text))
			return (long)i;
	return -1;
}

bool strlist_matches(const struct strlist *globs, const char *text)
{
	for (size_t i = 0; i < globs->n; i++)
		if (str_glob(globs->v[i], text))
			return true;
	return false;
}

size_t str_edit_distance(const char *a, const char *b)
{
	size_t len = strlen(b);
	size_t *row = mem_alloc(len + 1, sizeof *row);

	for (size_t j = 0; j <= len; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;
		for (size_t j = 1; j <= len; j++) {
			size_t replaced = diagonal + (ascii_lower(*a) != ascii_lower(b[j - 1]));
			size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
			diagonal = row[j];
			row[j] = replaced < shifted ? replaced : shifted;
		}
	}
	size_t distance = row[len];
	free(row);
	return distance;
}
