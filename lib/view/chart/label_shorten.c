/* Shortening names so that they can still be told apart. */
#include <stdlib.h>

#include "base/map.h"
#include "base/utf.h"
#include "view/chart/label.h"

#define ELLIPSIS "…"
#define HOST_PREFIX "svchost ("
#define HOST_MIN_CHARS 20 /* with fewer there is no room for a service and a count */
#define PATH_HEAD_CHARS 4 /* a drive and the ellipsis */
#define NO_FOCUS SIZE_MAX

static size_t text_chars(const char *text)
{
	size_t chars = 0;

	for (struct span rest = span_of(text); rest.len; utf_next(&rest))
		chars++;
	return chars;
}

static const char *text_skip(const char *text, size_t chars)
{
	struct span rest = span_of(text);

	for (; chars && rest.len; chars--)
		utf_next(&rest);
	return rest.p;
}

/* Adds at most max_chars, of which the last is an ellipsis if the text goes on. */
static void add_head(struct strbuf *sb, const char *text, size_t max_chars)
{
	if (text_chars(text) <= max_chars) {
		strbuf_adds(sb, text);
		return;
	}
	strbuf_add(sb, text, (size_t)(text_skip(text, max_chars - 1) - text));
	strbuf_adds(sb, ELLIPSIS);
}

/* The start and the end; of a path the drive and the last parts. With a focus, the start and what
 * is there. */
static void add_plain(struct strbuf *sb, const char *name, size_t max_chars, size_t focus)
{
	bool is_path = strchr(name, '\\') || name[0] == '/';
	size_t head = is_path ? PATH_HEAD_CHARS : max_chars * (focus == NO_FOCUS ? 2 : 1) / 3;
	const char *tail = text_skip(name, text_chars(name) - (max_chars - head));

	if (focus < (size_t)(tail - name))
		tail = name + focus;
	else if (is_path && focus == NO_FOCUS && strpbrk(tail, "\\/"))
		tail = strpbrk(tail, "\\/");
	add_head(sb, name, head);
	add_head(sb, tail, max_chars - head);
}

/* As many services as fit, from the one at the focus on, and a count of the others. */
static void add_host(struct strbuf *sb, const char *name, size_t max_chars, size_t focus)
{
	const size_t prefix = strlen(HOST_PREFIX);
	char *inner = mem_strndup(name + prefix, strlen(name) - prefix - 1);
	struct strlist services = { 0 };
	size_t first = 0, shown = 1;

	strlist_split(&services, inner, ",");
	for (size_t i = 0; focus != NO_FOCUS && i <= focus && name[i]; i++)
		first += name[i] == ',' && first + 1 < services.n;

	size_t count_chars =
		services.n > 1 ? (size_t)snprintf(NULL, 0, " +%zu", services.n - 1) : 0;
	size_t room = max_chars - 1 - count_chars;

	strbuf_adds(sb, HOST_PREFIX);
	add_head(sb, services.v[first], room - prefix);
	for (; first + shown < services.n; shown++) {
		if (text_chars(sb->p) + 2 + text_chars(services.v[first + shown]) > room)
			break;
		strbuf_addf(sb, ", %s", services.v[first + shown]);
	}
	if (shown < services.n)
		strbuf_addf(sb, " +%zu", services.n - shown);
	strbuf_addc(sb, ')');
	strlist_release(&services);
	free(inner);
}

static bool name_lists_services(const char *name)
{
	return str_starts(name, HOST_PREFIX) && str_ends_nocase(name, ")") &&
	       !strchr(", )", name[strlen(HOST_PREFIX)]);
}

/* focus is the offset of a character that should show. */
static char *name_shorten(const char *name, size_t max_chars, size_t focus)
{
	struct strbuf sb = { 0 };

	if (text_chars(name) <= max_chars)
		strbuf_adds(&sb, *name ? name : "(no name)");
	else if (max_chars >= HOST_MIN_CHARS && name_lists_services(name))
		add_host(&sb, name, max_chars, focus);
	else
		add_plain(&sb, name, max_chars, focus);
	return strbuf_detach(&sb);
}

static size_t first_difference(const char *a, const char *b)
{
	size_t i = 0;

	while (a[i] && a[i] == b[i])
		i++;
	while (i && (a[i] & 0xc0) == 0x80)
		i--;
	return i;
}

/* Names that shorten alike are shortened again around the place where they differ. */
static void labels_refocus(const struct strlist *names, size_t max_chars, char **labels)
{
	struct label_clash {
		const char *first;
		size_t focus;
	} *clashes = mem_alloc(names->n, sizeof(*clashes));
	struct map seen = { 0 };

	for (size_t i = 0; i < names->n; i++) {
		struct label_clash *clash = &clashes[map_add(&seen, span_of(labels[i]))];

		if (!clash->first)
			*clash = (struct label_clash){ names->v[i], NO_FOCUS };
		else if (first_difference(clash->first, names->v[i]) < clash->focus)
			clash->focus = first_difference(clash->first, names->v[i]);
	}
	for (size_t i = 0; i < names->n; i++) {
		size_t focus = clashes[map_find(&seen, span_of(labels[i]))].focus;

		if (focus != NO_FOCUS) {
			free(labels[i]);
			labels[i] = name_shorten(names->v[i], max_chars, focus);
		}
	}
	map_release(&seen);
	free(clashes);
}

/* The last resort: a number, which starts as the label's place in the list. */
static void labels_number(char **labels, size_t count, size_t max_chars)
{
	struct map taken = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct strbuf sb = { 0 };

		strbuf_adds(&sb, labels[i]);
		for (size_t n = i + 1; map_find(&taken, strbuf_span(&sb)) != MAP_NONE; n += count) {
			size_t digits = (size_t)snprintf(NULL, 0, " #%zu", n);

			strbuf_truncate(&sb, 0);
			add_head(&sb, labels[i], max_chars > digits ? max_chars - digits : 1);
			strbuf_addf(&sb, " #%zu", n);
		}
		map_add(&taken, strbuf_span(&sb));
		free(labels[i]);
		labels[i] = strbuf_detach(&sb);
	}
	map_release(&taken);
}

void label_shorten_all(const struct strlist *names, size_t max_chars, struct strlist *labels)
{
	struct strlist clean = { 0 };

	if (!max_chars)
		max_chars = LABEL_MAX_CHARS;
	else if (max_chars < LABEL_MIN_CHARS)
		max_chars = LABEL_MIN_CHARS;
	for (size_t i = 0; i < names->n; i++) {
		strlist_take(&clean, label_clean(names->v[i], SIZE_MAX));
		strlist_take(labels, name_shorten(clean.v[i], max_chars, NO_FOCUS));
	}
	labels_refocus(&clean, max_chars, labels->v);
	labels_number(labels->v, names->n, max_chars);
	strlist_release(&clean);
}
