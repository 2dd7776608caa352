/* Prints the KEYS section of etw-style(5) from the table of style keys, or with --json the table.
 */
#include <stdio.h>

#include "stream/config/style.h"

static void value_print(const struct key *key)
{
	printf(".Pq ");
	if (key->kind == KEY_INT || key->kind == KEY_NUMBER)
		printf("%g to %g; ", key->min, key->max);
	for (const char *const *choice = key->choices; choice && *choice; choice++)
		printf("%s%s ", *choice, choice[1] ? "," : ";");
	printf("default ");
	for (const char *p = str_equal(key->fallback, "null") ? "automatic" : key->fallback; *p;
	     p++)
		if (!strchr("\"[]", *p))
			putchar(*p);
	putchar('\n');
}

static void keys_print(const struct key *key, const struct key *end)
{
	puts(".Bl -tag -width Ds");
	for (; key != end && key->kind != KEY_END; key++) {
		printf(".It Cm %s\n%s\n", key->name, key->help);
		if (key->kind != KEY_MAP)
			value_print(key);
		else if (key->members !=
			 key[1].members) /* maps with the same keys list them once */
			keys_print(key->members, NULL);
	}
	puts(".El");
}

int main(int argc, char **argv)
{
	if (argc == 2 && str_equal(argv[1], "--json")) {
		json_t *table = style_describe();
		int failed = json_dumpf(table, stdout, JSON_INDENT(1));

		json_decref(table);
		return failed != 0;
	}
	for (const struct key *first = style_keys, *end; first->kind != KEY_END; first = end) {
		for (end = first; str_equal(end->group, first->group);)
			end++;
		printf(".Ss %s\n", first->group);
		keys_print(first, end);
	}
	return 0;
}
