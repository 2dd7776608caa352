/* For the users of expat. */
#ifndef BASE_XML_H
#define BASE_XML_H

#include <expat.h>
#include <stdbool.h>
#include <string.h>

#include "base/mem.h"

/* Make it the first member of the struct that the handlers are to get. */
struct xml_parser {
	XML_Parser expat;
	bool has_doctype; /* which stopped it */
};

/* Without a DOCTYPE there are no entities, so nothing expands and no other file is opened. */
static inline void XMLCALL xml_refuse_doctype(void *data, const char *name, const char *system_id,
					      const char *public_id, int has_subset)
{
	struct xml_parser *xml = data;

	(void)name;
	(void)system_id;
	(void)public_id;
	(void)has_subset;
	xml->has_doctype = true;
	XML_StopParser(xml->expat, XML_FALSE);
}

/* For UTF-8. end may be NULL. Release it with XML_ParserFree(). */
static inline void xml_open(struct xml_parser *xml, XML_StartElementHandler start,
			    XML_EndElementHandler end)
{
	xml->expat = mem_check(XML_ParserCreate("UTF-8"));
	XML_SetUserData(xml->expat, xml);
	XML_SetElementHandler(xml->expat, start, end);
	XML_SetStartDoctypeDeclHandler(xml->expat, xml_refuse_doctype);
}

/* From the list that a start tag's handler gets. */
static inline const char *xml_attribute_or(const char **attributes, const char *name,
					   const char *otherwise)
{
	for (; attributes[0]; attributes += 2)
		if (!strcmp(attributes[0], name))
			return attributes[1];
	return otherwise;
}

static inline const char *xml_attribute(const char **attributes, const char *name)
{
	return xml_attribute_or(attributes, name, "");
}

#endif
