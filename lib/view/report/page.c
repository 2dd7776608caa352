#include "view/report/page.h"

#include <stdlib.h>

#include "base/embed.h"
#include "base/version.h"
#include "stream/config/style.h"
#include "view/report/dotnet.h"
#include "view/report/section.h"

EMBEDDED(report_html);
EMBEDDED(editor_html);
EMBEDDED(style_yaml);
EMBEDDED(theme_css);
EMBEDDED(report_css);
EMBEDDED(sections_css);
EMBEDDED(tables_css);
EMBEDDED(timeline_css);
EMBEDDED(history_css);
EMBEDDED(hosts_css);
EMBEDDED(media_css);
EMBEDDED(editor_css);
EMBEDDED(dom_js);
EMBEDDED(theme_js);
EMBEDDED(tooltip_js);
EMBEDDED(chart_scale_js);
EMBEDDED(chart_color_js);
EMBEDDED(chart_pen_js);
EMBEDDED(chart_frame_js);
EMBEDDED(chart_hosts_js);
EMBEDDED(chart_marks_js);
EMBEDDED(chart_draw_js);
EMBEDDED(chart_view_js);
EMBEDDED(tables_js);
EMBEDDED(timeline_js);
EMBEDDED(history_js);
EMBEDDED(flames_js);
EMBEDDED(report_js);
EMBEDDED(editor_model_js);
EMBEDDED(editor_style_js);
EMBEDDED(editor_yaml_js);
EMBEDDED(editor_draft_js);
EMBEDDED(editor_form_js);
EMBEDDED(editor_js);

/* What the report and the editor share, and then each one's own. The lists end in NULL. */
static const struct span *const chart_scripts[] = {
	&embedded_dom_js,	  &embedded_theme_js,	    &embedded_tooltip_js,
	&embedded_chart_scale_js, &embedded_chart_color_js, &embedded_chart_pen_js,
	&embedded_chart_frame_js, &embedded_chart_hosts_js, &embedded_chart_marks_js,
	&embedded_chart_draw_js,  &embedded_chart_view_js,  NULL,
};
static const struct span *const report_scripts[] = { &embedded_tables_js,  &embedded_timeline_js,
						     &embedded_history_js, &embedded_flames_js,
						     &embedded_report_js,  NULL };
static const struct span *const editor_scripts[] = { &embedded_editor_model_js,
						     &embedded_editor_style_js,
						     &embedded_editor_yaml_js,
						     &embedded_editor_draft_js,
						     &embedded_editor_form_js,
						     &embedded_editor_js,
						     NULL };

static const struct span *const report_sheets[] = {
	&embedded_theme_css,  &embedded_report_css,   &embedded_sections_css,
	&embedded_tables_css, &embedded_timeline_css, &embedded_history_css,
	&embedded_hosts_css,  &embedded_media_css,    NULL
};

#define SECTION_ADDRESS(name) &name##_section,
static const struct section *const sections[] = { SECTIONS(SECTION_ADDRESS) };

static void files_add(struct strbuf *out, const struct span *const *files)
{
	for (; *files; files++)
		strbuf_add(out, (*files)->p, (*files)->len);
}

static void section_add(const struct section *section, struct strbuf *body, struct strbuf *nav,
			const struct findings *findings)
{
	const char *element = section->heading ? "section" : "header";
	struct strbuf content = { 0 };

	section->add(&content, findings);
	if (content.len) {
		html_add(body, "<%s id=\"%s\">\n", element, section->id);
		if (section->heading) {
			html_add(nav, "<a href=\"#%s\">%s</a>\n", section->id, section->heading);
			html_add(body, "<h2>%s</h2>\n", section->heading);
		}
		strbuf_add(body, content.p, content.len);
		html_add(body, "</%s>\n", element);
	}
	strbuf_release(&content);
}

static void sections_add(struct strbuf *body, struct strbuf *nav, const struct findings *findings)
{
	const struct section *const first[] = {
		&answer_section,
		&gates_section,
		dotnet_leads(findings) ? &dotnet_section : &contents_section,
		&contents_section,
		&diagnoses_section,
		&timeline_section,
		&modules_section,
		&code_section,
		&flames_section,
		&dotnet_section,
	};
	size_t moved = findings_are_of_one_run(findings) ? COUNT_OF(first) : 0, count = 0;
	const struct section *added[COUNT_OF(sections)];

	for (size_t i = 0; i < moved + COUNT_OF(sections); i++) {
		const struct section *next = i < moved ? first[i] : sections[i - moved];
		size_t place = 0;

		while (place < count && added[place] != next)
			place++;
		if (place == count)
			section_add(added[count++] = next, body, nav, findings);
	}
}

void page_add(struct strbuf *out, const struct findings *findings)
{
	char *headline = answer_headline(findings);
	struct strbuf body = { 0 };
	const char *rest = html_add_until(out, embedded_report_html.p, "{{title}}");

	html_add(out, "%s", headline);
	rest = html_add_until(out, rest, "{{style}}");
	files_add(out, report_sheets);
	rest = html_add_until(out, rest, "{{nav}}");
	sections_add(&body, out, findings);
	rest = html_add_until(out, rest, "{{body}}");
	strbuf_add(out, body.p, body.len);
	rest = html_add_until(out, rest, "{{version}}");
	html_add(out, "%s", ETWPIPE_VERSION);
	rest = html_add_until(out, rest, "{{script}}");
	files_add(out, chart_scripts);
	files_add(out, report_scripts);
	strbuf_adds(out, rest);
	strbuf_release(&body);
	free(headline);
}

void page_add_editor(struct strbuf *out)
{
	json_t *keys = style_describe(), *shipped = json_string(embedded_style_yaml.p);
	const char *rest = html_add_until(out, embedded_editor_html.p, "{{theme}}");

	strbuf_adds(out, embedded_theme_css.p);
	rest = html_add_until(out, rest, "{{style}}");
	strbuf_adds(out, embedded_editor_css.p);
	rest = html_add_until(out, rest, "{{keys}}");
	html_add_json(out, keys);
	rest = html_add_until(out, rest, "{{shipped}}");
	html_add_json(out, shipped);
	rest = html_add_until(out, rest, "{{script}}");
	files_add(out, chart_scripts);
	files_add(out, editor_scripts);
	strbuf_adds(out, rest);
	json_decref(shipped);
	json_decref(keys);
}
