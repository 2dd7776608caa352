#include "study/services/service_name.h"

#include <stdlib.h>

#include "base/mem.h"

enum { MIN_SUFFIX_DIGITS = 5, MAX_SUFFIX_DIGITS = 8 };

void service_list_add(struct strlist *services, const char *recorded)
{
	struct span trimmed = span_trim(span_of(recorded));
	char *name = mem_strndup(trimmed.p, trimmed.len), *suffix = strrchr(name, '_');

	/* A per-user service ends in its logon session's id, which changes with every logon. */
	if (suffix && suffix > name) {
		size_t len = strspn(suffix + 1, "0123456789abcdefABCDEF");
		if (!suffix[1 + len] && len >= MIN_SUFFIX_DIGITS && len <= MAX_SUFFIX_DIGITS)
			*suffix = 0;
	}
	long known = strlist_find_nocase(services, name);
	if (known >= 0 && strcmp(name, services->v[known]) < 0) {
		free(services->v[known]);
		services->v[known] = name;
	} else if (known < 0 && *name) {
		strlist_take(services, name);
	} else {
		free(name);
	}
}

char *service_host_name(struct strlist *services)
{
	if (!services->n)
		return mem_strdup(SERVICE_HOST_UNRESOLVED);

	strlist_sort(services, str_compare_nocase);
	char *list = strlist_join(services, ", "), *name = str_format("svchost (%s)", list);
	free(list);
	return name;
}

/* The word after -LETTER or /LETTER, or NULL. The caller frees it. */
static char *option_value(const char *command_line, const char *letter)
{
	struct strlist words = { 0 };
	char *value = NULL;

	strlist_split(&words, command_line, " \t\"");
	for (size_t i = 0; !value && i + 1 < words.n; i++)
		if (strchr("-/", words.v[i][0]) && !str_compare_nocase(words.v[i] + 1, letter))
			value = mem_strdup(words.v[i + 1]);
	strlist_release(&words);
	return value;
}

void service_option_add(struct strlist *services, const char *command_line)
{
	char *service = option_value(command_line, "s");

	if (service)
		strlist_take(services, service);
}

char *service_group_of(const char *command_line)
{
	return option_value(command_line, "k");
}

char *service_group_name(const char *group)
{
	return str_format("svchost (-k %s)", group);
}
