#include "view/report/host_table.h"

#include <stdlib.h>

#include "view/chart/sidecar.h"
#include "view/report/widgets.h"

#define MOST_LEVEL_HEADS 3

static const struct {
	const char *glyph, *meaning;
} dots[] = {
	[DOT_EXACT] = { "●", "same services" },
	[DOT_REGROUPED] = { "○", "grouped differently" },
	[DOT_ABSENT] = { "", "none of them" },
	[DOT_UNKNOWN] = { "?", "no service data" },
};

static enum sidecar_dot group_dot(const json_t *group, const char *scenario)
{
	int dot = name_index(sidecar_dot_names,
			     field_text(json_object_get(group, "presence"), scenario));

	return dot < 0 ? DOT_UNKNOWN : (enum sidecar_dot)dot;
}

/* Of a long history, the page has only some builds. */
static bool group_is_shown(const json_t *group, const struct type_findings *type)
{
	if (!str_equal(field_text(group, "trace_type"), type->name) ||
	    !json_array_size(json_object_get(group, "services")))
		return false;
	for (size_t s = 0; s < type->scenarios.n; s++)
		if (group_dot(group, type->scenarios.v[s]) == DOT_EXACT)
			return true;
	return false;
}

static int group_compare(const void *left, const void *right)
{
	return str_compare_natural(field_text(*(const json_t *const *)left, "entity"),
				   field_text(*(const json_t *const *)right, "entity"));
}

/* The services follow the name, unless that lists them all. */
static void add_name(struct strbuf *out, const json_t *group)
{
	const char *entity = field_text(group, "entity");
	struct strbuf list = { 0 };
	const json_t *service;
	size_t i;

	json_array_foreach (json_object_get(group, "services"), i, service)
		if (json_is_string(service))
			strbuf_addf(&list, "%s%s", list.len ? ", " : "",
				    json_string_value(service));
	html_add(out, "<th scope=\"row\"><bdi>%s</bdi>", entity);
	if (!strstr(entity, strbuf_str(&list)))
		html_add(out, "<small>%s</small>", list.p);
	html_add(out, "</th>");
	strbuf_release(&list);
}

static void add_row(struct strbuf *out, const json_t *group, const struct type_findings *type)
{
	html_add(out, "<tr>");
	add_name(out, group);
	for (size_t s = 0; s < type->scenarios.n; s++) {
		enum sidecar_dot dot = group_dot(group, type->scenarios.v[s]);

		html_add(out, "<td aria-label=\"%s\">%s</td>", dots[dot].meaning, dots[dot].glyph);
	}
	html_add(out, "</tr>\n");
}

static void add_head(struct strbuf *out, const struct type_findings *type)
{
	html_add(out, "<thead class=\"%s\"><tr><th>Process</th>",
		 type->scenarios.n > MOST_LEVEL_HEADS ? "upright" : "level");
	for (size_t s = 0; s < type->scenarios.n; s++)
		html_add(out, "<th><bdi>%s</bdi></th>",
			 findings_label(type->findings, type->scenarios.v[s]));
	html_add(out, "</tr></thead>\n<tbody>\n");
}

void host_table_add(struct strbuf *out, const struct type_findings *type)
{
	VEC(const json_t *) groups = { 0 };
	const json_t *group;
	size_t i;

	json_array_foreach (type->findings->series.groups, i, group)
		if (group_is_shown(group, type))
			*VEC_PUSH(groups) = group;
	if (!groups.n)
		return;
	VEC_SORT(groups, group_compare);
	html_add(out,
		 "<details class=\"fold host-groups\"><summary>All svchost service groups "
		 "<span class=\"quiet\">%s, %zu %s</span></summary>\n<p class=\"note\">",
		 type->name, groups.n, words_plural(groups.n, "group", "groups"));
	for (i = 0; i < COUNT_OF(dots); i++)
		html_add(out, "%s%s %s", i ? " · " : "",
			 *dots[i].glyph ? dots[i].glyph : "blank:", dots[i].meaning);
	html_add(out, "</p>\n");
	widget_table_begin(out, "hosts filterable", "svchost service groups");
	add_head(out, type);
	for (i = 0; i < groups.n; i++)
		add_row(out, groups.v[i], type);
	widget_table_end(out);
	html_add(out, "</details>\n");
	free(groups.v);
}
