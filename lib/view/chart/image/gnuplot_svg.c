/* Finishing gnuplot's SVG. gnuplot neither escapes text fully nor takes a list of fonts, so it is
 * given numbers to place, and the texts go in here. */
#include <stdlib.h>

#include "base/escape.h"
#include "view/chart/image/gnuplot.h"

static void add_element(struct strbuf *svg, const char *name, const char *text)
{
	strbuf_addf(svg, "<%s>", name);
	escape_xml(svg, text);
	strbuf_addf(svg, "</%s>", name);
}

static void add_text(struct strbuf *svg, const struct scene_text *text)
{
	char *family = label_clean(text->pen.font.family, LABEL_MAX_CHARS);

	if (text->tip)
		add_element(svg, "title", text->tip);
	strbuf_addf(svg, "<text class=\"%s\" font-family=\"", text->pen.role);
	escape_xml(svg, family);
	strbuf_adds(svg, text->pen.font.bold ? "\" font-weight=\"bold\">" : "\">");
	escape_xml(svg, text->text);
	strbuf_adds(svg, "</text>");
	free(family);
}

/* If text starts with open, what follows the next close; else NULL. */
static const char *past(const char *text, const char *open, const char *close)
{
	const char *end = str_starts(text, open) ? strstr(text + strlen(open), close) : NULL;

	return end ? end + strlen(close) : NULL;
}

/* An image begins with empty groups, whose attributes are left from the one drawn before it. */
static const char *past_empty_group(const char *text)
{
	const char *content = past(text, "<g fill=", ">");

	return content && str_starts(content, "\n</g>") ? content + strlen("\n</g>") : NULL;
}

bool gnuplot_finish_svg(struct strbuf *svg, const char *drawn, const struct scene *scene)
{
	size_t texts = 0, titles = 0, rects = 0;

	while (*drawn) {
		const char *next;

		if (texts < scene->texts.n && (next = past(drawn, "<text", "</text>"))) {
			/* Labels come out in the order of their numbers. */
			add_text(svg, &scene->texts.v[texts++]);
		} else if ((next = past(drawn, "<title>", "</title>"))) {
			/* The others would show the names of data blocks on hover. */
			if (!titles++)
				add_element(svg, "title", scene->title);
		} else if (scene->transparent && !rects && (next = past(drawn, "<rect ", "/>"))) {
			rects++; /* the background */
		} else if (!(next = past_empty_group(drawn)) &&
			   !(next = past(drawn, " shape-rendering='crispEdges", "'"))) {
			next = drawn + 1 + strcspn(drawn + 1, "< ");
			strbuf_add(svg, drawn, (size_t)(next - drawn));
		}
		drawn = next;
	}
	return texts == scene->texts.n;
}
