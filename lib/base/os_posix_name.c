#include "base/os_posix.h"
#include "base/utf.h"

char *os_name_from_system(const char *bytes)
{
	struct strbuf name = { 0 };

	if (!bytes)
		return NULL;
	for (struct span rest = span_of(bytes); rest.len;) {
		const char *start = rest.p;
		uint32_t code = utf_next(&rest);

		/* A real character from among the stand-ins would come back as one byte. */
		if (code != UTF_INVALID && !utf_stands_for_byte(code))
			utf_add(&name, code);
		else
			for (; start < rest.p; start++)
				utf_add(&name, UTF_BYTE_BASE + (uint8_t)*start);
	}
	return strbuf_detach(&name);
}

const char *os_name_for_system(const char *name, char buffer[OS_NAME_BYTES])
{
	size_t len = 0;

	for (struct span rest = span_of(name); rest.len;) {
		const char *start = rest.p;
		uint32_t code = utf_next(&rest);

		if (len + (size_t)(rest.p - start) >= OS_NAME_BYTES)
			return name;
		if (utf_stands_for_byte(code))
			buffer[len++] = (char)(code - UTF_BYTE_BASE);
		else
			while (start < rest.p)
				buffer[len++] = *start++;
	}
	buffer[len] = 0;
	return buffer;
}
