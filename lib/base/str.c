#include "base/str.h"

#include <stdlib.h>

#include "base/mem.h"

static bool is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

struct span span_trim(struct span s)
{
	while (s.len && is_space(s.p[0])) {
		s.p++;
		s.len--;
	}
	while (s.len && is_space(s.p[s.len - 1]))
		s.len--;
	return s;
}

void strbuf_reserve(struct strbuf *sb, size_t more)
{
	if (sb->p && more < sb->cap - sb->len)
		return;
	sb->cap = sb->len + more + sb->len / 2 + 64;
	sb->p = mem_resize(sb->p, sb->cap, 1);
	sb->p[sb->len] = 0;
}

void strbuf_vaddf(struct strbuf *sb, const char *fmt, va_list args)
{
	va_list again;

	strbuf_reserve(sb, 64);
	va_copy(again, args);
	int len = vsnprintf(sb->p + sb->len, sb->cap - sb->len, fmt, args);
	if (len > 0 && (size_t)len >= sb->cap - sb->len) {
		strbuf_reserve(sb, (size_t)len);
		vsnprintf(sb->p + sb->len, sb->cap - sb->len, fmt, again);
	}
	va_end(again);
	if (len > 0)
		sb->len += (size_t)len;
}

void strbuf_addf(struct strbuf *sb, const char *fmt, ...)
{
	STRBUF_ADD_VARARGS(sb, fmt);
}

void strbuf_truncate(struct strbuf *sb, size_t len)
{
	if (len < sb->len) {
		sb->len = len;
		sb->p[len] = 0;
	}
}

char *strbuf_detach(struct strbuf *sb)
{
	char *text = sb->p ? sb->p : mem_strdup("");

	*sb = (struct strbuf){ 0 };
	return text;
}

void strbuf_release(struct strbuf *sb)
{
	free(sb->p);
	*sb = (struct strbuf){ 0 };
}

char *str_format(const char *fmt, ...)
{
	struct strbuf sb = { 0 };

	STRBUF_ADD_VARARGS(&sb, fmt);
	return strbuf_detach(&sb);
}

void strlist_take(struct strlist *list, char *text)
{
	*VEC_PUSH(*list) = text;
}

void strlist_add(struct strlist *list, const char *text)
{
	strlist_take(list, mem_strdup(text));
}

void strlist_add_once(struct strlist *list, const char *text)
{
	if (strlist_find(list, text) < 0)
		strlist_add(list, text);
}

void strlist_split(struct strlist *list, const char *text, const char *separators)
{
	while (*text) {
		size_t len = strcspn(text, separators);
		struct span piece = span_trim((struct span){ text, len });
		if (piece.len)
			strlist_take(list, mem_strndup(piece.p, piece.len));
		text += len + (text[len] != 0);
	}
}

long strlist_find(const struct strlist *list, const char *text)
{
	for (size_t i = 0; i < list->n; i++)
		if (!strcmp(list->v[i], text))
			return (long)i;
	return -1;
}

/* qsort() passes no context, so each item carries the comparison. */
struct sort_item {
	char *text;
	int (*compare)(const char *, const char *);
};

static int compare_items(const void *left, const void *right)
{
	const struct sort_item *a = left, *b = right;
	int order = a->compare(a->text, b->text);

	return order ? order : strcmp(a->text, b->text);
}

void strlist_sort(struct strlist *list, int (*compare)(const char *, const char *))
{
	struct sort_item *items = mem_alloc(list->n, sizeof *items);

	for (size_t i = 0; i < list->n; i++)
		items[i] = (struct sort_item){ list->v[i], compare };
	mem_sort(items, list->n, sizeof *items, compare_items);
	for (size_t i = 0; i < list->n; i++)
		list->v[i] = items[i].text;
	free(items);
}

char *strlist_join(const struct strlist *list, const char *separator)
{
	struct strbuf sb = { 0 };

	for (size_t i = 0; i < list->n; i++) {
		strbuf_adds(&sb, i ? separator : "");
		strbuf_adds(&sb, list->v[i]);
	}
	return strbuf_detach(&sb);
}

void strlist_release(struct strlist *list)
{
	for (size_t i = 0; i < list->n; i++)
		free(list->v[i]);
	free(list->v);
	*list = (struct strlist){ 0 };
}
