#include "study/services/service_option.h"

static bool is_service_option(const char *word)
{
	return !str_compare_nocase(word, "-s") || !str_compare_nocase(word, "/s");
}

void service_option_add(struct strlist *services, const char *command_line)
{
	struct strlist words = { 0 };
	size_t name = 1;

	strlist_split(&words, command_line, " \t\"");
	while (name < words.n && !is_service_option(words.v[name - 1]))
		name++;
	if (name < words.n)
		strlist_add(services, words.v[name]);
	strlist_release(&words);
}
