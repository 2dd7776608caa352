/* Users' text, made to stay text. Each function appends, and repairs invalid UTF-8. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include "base/str.h"

/* For HTML, SVG and XML content or a quoted attribute. No control or directional character stays as
 * it is. */
void escape_xml(struct strbuf *sb, const char *text);
/* A JSON string with its quotes, ASCII only. */
void escape_json(struct strbuf *sb, struct span text);
/* A CSV text cell, quoted as needed. What a spreadsheet would take for a formula gets a leading
 * apostrophe, which unescape_csv_guard() takes off again. Directional characters, and control
 * characters other than tab and line feed, are spelled as in <U+001B>. Not for numbers. */
void escape_csv(struct strbuf *sb, const char *text);
struct span unescape_csv_guard(struct span cell);
/* Turns what escape_csv() spelled back into characters, in the text from start on. */
void unescape_csv_spelling(struct strbuf *sb, size_t start);

#endif
