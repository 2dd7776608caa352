/* For the users of expat. */
#ifndef BASE_XML_H
#define BASE_XML_H

#include <string.h>

/* From the list that a start tag's handler gets; "" if the tag lacks it. */
static inline const char *xml_attribute(const char **attributes, const char *name)
{
	for (; attributes[0]; attributes += 2)
		if (!strcmp(attributes[0], name))
			return attributes[1];
	return "";
}

#endif
