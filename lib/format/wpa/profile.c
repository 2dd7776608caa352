#include "format/wpa/profile.h"

#include <stdint.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/num.h"
#include "base/search.h"
#include "base/text.h"
#include "base/xml.h"

#define XML_SPACE " \t\r\n"

struct wpa_parser {
	struct xml_parser xml;
	struct wpa_profile *profile;
	const char *refusal;
	unsigned depth;
	unsigned views_depth, table_depth; /* 0 outside that element */
	int64_t key_bar;
};

static void parser_refuse(struct wpa_parser *p, const char *why)
{
	if (!p->refusal)
		p->refusal = why;
	XML_StopParser(p->xml.expat, XML_FALSE);
}

static struct span parser_markup(const struct wpa_parser *p)
{
	return (struct span){ p->profile->text.p + XML_GetCurrentByteIndex(p->xml.expat),
			      (size_t)XML_GetCurrentByteCount(p->xml.expat) };
}

/* Where an attribute's value stands in a tag that expat has accepted and that has it. */
static struct span attribute_place(struct span tag, const char *name)
{
	const char *at = tag.p + strcspn(tag.p, XML_SPACE);
	for (;;) {
		at += strspn(at, XML_SPACE);
		struct span found = { at, strcspn(at, "=" XML_SPACE) };
		const char *open = strpbrk(at, "\"'");
		const char *close = strchr(open + 1, *open);
		if (span_is(found, name))
			return (struct span){ open + 1, (size_t)(close - open - 1) };
		at = close + 1;
	}
}

static bool name_is(const char *name, const char *current, const char *old)
{
	return !strcmp(name, current) || !strcmp(name, old);
}

static void table_begin(struct wpa_parser *p, const char *name, const char **attributes)
{
	const char *guid = xml_attribute(attributes, strcmp(name, "Graph") ? "ClsID" : "Guid");

	if (p->profile->tables.n == WPA_MAX_TABLES) {
		parser_refuse(p, "too many tables");
		return;
	}
	*VEC_PUSH(p->profile->tables) = (struct wpa_table){
		.id = arena_strdup(&p->profile->arena, guid[0] ? guid : name),
		.preset = "",
		.element = parser_markup(p),
	};
	p->table_depth = p->depth;
	p->key_bar = INT64_MAX;
}

static void table_add_part(struct wpa_parser *p, const char *name, const char **attributes)
{
	struct wpa_table *table = &p->profile->tables.v[p->profile->tables.n - 1];
	struct arena *arena = &p->profile->arena;

	if (name_is(name, "Preset", "HdvViewModelPreset")) {
		const char *bar = xml_attribute(attributes, "KeyColumnCount");
		table->preset = arena_strdup(arena, xml_attribute(attributes, "Name"));
		if (!num_parse_int(span_of(bar[0] ? bar : "0"), &p->key_bar))
			parser_refuse(p, "KeyColumnCount is not a whole number");
	} else if (name_is(name, "Column", "HdvColumnViewModelPreset")) {
		struct wpa_column column = {
			.name = arena_strdup(arena, xml_attribute(attributes, "Name")),
			.visible =
				!str_compare_nocase(xml_attribute(attributes, "IsVisible"), "true"),
			.is_key = (int64_t)table->columns.n < p->key_bar,
		};
		if (column.visible)
			column.visibility = attribute_place(parser_markup(p), "IsVisible");
		*VEC_PUSH(table->columns) = column;
	}
}

static void XMLCALL element_begin(void *context, const char *name, const char **attributes)
{
	struct wpa_parser *p = context;

	if (++p->depth > WPA_MAX_DEPTH)
		parser_refuse(p, "elements are nested too deeply");
	else if (p->depth == 1 && !name_is(name, "WpaProfileContainer", "WpaProfile"))
		parser_refuse(p, "not a WPA profile");
	else if (p->table_depth)
		table_add_part(p, name, attributes);
	else if (!p->views_depth && name_is(name, "Views", "WpaProfile.Views"))
		p->views_depth = p->depth;
	else if (p->views_depth &&
		 (!strcmp(name, "Graph") || str_ends_nocase(name, "GraphTreeItem")))
		table_begin(p, name, attributes);
	else if (!strcmp(name, "FileReference") && xml_attribute(attributes, "FileName")[0])
		*VEC_PUSH(p->profile->references) = (struct wpa_reference){
			.name = arena_strdup(&p->profile->arena,
					     xml_attribute(attributes, "FileName")),
			.value = attribute_place(parser_markup(p), "FileName"),
		};
}

static void XMLCALL element_end(void *context, const char *name)
{
	struct wpa_parser *p = context;

	(void)name;
	if (p->depth == p->table_depth) {
		struct span *element = &p->profile->tables.v[p->profile->tables.n - 1].element;
		struct span end = parser_markup(p);
		if (end.len) /* an empty element has no end tag */
			element->len = (size_t)(end.p + end.len - element->p);
		p->table_depth = 0;
	}
	if (p->depth == p->views_depth)
		p->views_depth = 0;
	p->depth--;
}

/* The text is UTF-8 by now, whatever the file was, so another declared encoding must go. */
static void XMLCALL declaration_seen(void *context, const char *version, const char *encoding,
				     int standalone)
{
	struct wpa_parser *p = context;

	(void)version;
	(void)standalone;
	if (encoding && str_compare_nocase(encoding, "utf-8") != 0)
		p->profile->declaration = parser_markup(p);
}

static int parser_explain(const struct wpa_parser *p, struct err *err)
{
	const char *why =
		p->xml.has_doctype ? "a profile has no DOCTYPE or entities of its own" : p->refusal;

	return err_set(err, "line %lu: %s", (unsigned long)XML_GetCurrentLineNumber(p->xml.expat),
		       why ? why : XML_ErrorString(XML_GetErrorCode(p->xml.expat)));
}

int wpa_profile_parse(struct wpa_profile *profile, struct span utf8, struct err *err)
{
	if (utf8.len > WPA_MAX_PROFILE_BYTES)
		return err_set(err, "larger than %zu bytes", WPA_MAX_PROFILE_BYTES);
	/* Expat would take these bytes for UTF-16, and the patches assume UTF-8. */
	if (memchr(utf8.p, 0, utf8.len))
		return err_set(err, "not a WPA profile: it holds a NUL byte");

	struct wpa_parser p = { .profile = profile };
	int status = 0;

	strbuf_add(&profile->text, utf8.p, utf8.len);
	xml_open(&p.xml, element_begin, element_end);
	XML_SetXmlDeclHandler(p.xml.expat, declaration_seen);
	if (XML_Parse(p.xml.expat, profile->text.p, (int)utf8.len, XML_TRUE) != XML_STATUS_OK)
		status = parser_explain(&p, err);
	XML_ParserFree(p.xml.expat);
	return status;
}

int wpa_profile_read(struct wpa_profile *profile, const char *path, struct err *err)
{
	struct strbuf text = { 0 };
	int status = text_load(path, WPA_MAX_PROFILE_BYTES, &text, err);

	if (status == 0 && wpa_profile_parse(profile, strbuf_span(&text), err) < 0)
		status = err_prefix(err, "%s", path);
	strbuf_release(&text);
	return status;
}

void wpa_profile_release(struct wpa_profile *profile)
{
	for (size_t i = 0; i < profile->tables.n; i++)
		free(profile->tables.v[i].columns.v);
	free(profile->tables.v);
	free(profile->references.v);
	strbuf_release(&profile->text);
	arena_release(&profile->arena);
	*profile = (struct wpa_profile){ 0 };
}

struct wpa_patch {
	struct span place;
	const char *text;
};

static int patch_compare(const void *left, const void *right)
{
	const struct wpa_patch *a = left, *b = right;
	return ORDER_OF(a->place.p, b->place.p);
}

void wpa_profile_write(const struct wpa_profile *profile, const bool *omit, struct strbuf *out)
{
	VEC(struct wpa_patch) patches = { 0 };
	const char *at = profile->text.p;

	if (profile->declaration.len)
		*VEC_PUSH(patches) = (struct wpa_patch){ profile->declaration, "" };
	for (size_t i = 0; i < profile->references.n; i++) {
		const struct wpa_reference *file = &profile->references.v[i];
		if (file->replacement)
			*VEC_PUSH(patches) = (struct wpa_patch){ file->value, file->replacement };
	}
	for (size_t i = 0; i < profile->tables.n; i++) {
		const struct wpa_table *table = &profile->tables.v[i];
		if (omit && omit[i]) {
			*VEC_PUSH(patches) = (struct wpa_patch){ table->element, "" };
			continue;
		}
		for (size_t j = 0; j < table->columns.n; j++) {
			const struct wpa_column *column = &table->columns.v[j];
			if (column->visible && column->hide)
				*VEC_PUSH(patches) =
					(struct wpa_patch){ column->visibility, "false" };
		}
	}
	VEC_SORT(patches, patch_compare);
	for (size_t i = 0; i < patches.n; i++) {
		strbuf_add(out, at, (size_t)(patches.v[i].place.p - at));
		escape_xml(out, patches.v[i].text);
		at = patches.v[i].place.p + patches.v[i].place.len;
	}
	strbuf_adds(out, at);
	free(patches.v);
}
