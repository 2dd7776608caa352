/* Writing HTML in which users' text stays text. */
#ifndef VIEW_REPORT_HTML_H
#define VIEW_REPORT_HTML_H

#include <jansson.h>

#include "base/str.h"

/* Appends markup, which must be a literal. It knows only these conversions:
 *	%s	text, escaped for content or a quoted attribute
 *	%zu	a count, with grouped thousands
 *	%u	an index, in plain digits
 *	%g %+g	a figure for people; the second always has a sign
 *	%.15g	a figure for programs; nothing for NaN
 *	%.1f	a coordinate
 *	%%	a percent sign */
void html_add(struct strbuf *out, const char *markup, ...) PRINTF_LIKE(2, 3);
/* JSON for a <script> element, which nothing in it can close. */
void html_add_json(struct strbuf *out, const json_t *value);
void html_add_data_url(struct strbuf *out, const char *media_type, struct span bytes);
/* Appends what comes before a slot, such as "{{title}}", which the template must have. The caller
 * then adds the slot's content. Gives the rest of the template. */
const char *html_add_until(struct strbuf *out, const char *template_text, const char *slot);

#endif
