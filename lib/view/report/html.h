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

struct html_slot {
	const char *name;
	struct strbuf markup;
};

/* Appends the template with each {{name}} replaced. Releases the slots' markup. */
void html_fill(struct strbuf *out, const char *template_text, struct html_slot *slots,
	       size_t count);

#endif
