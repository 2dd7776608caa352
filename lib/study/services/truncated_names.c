#include "study/services/truncated_names.h"

#include <stdlib.h>

#define ANY_RUN SIZE_MAX

bool name_may_be_truncated(const char *name)
{
	size_t len = strlen(name);

	return len >= TRUNCATED_NAME_MIN && len <= TRUNCATED_NAME_MAX &&
	       !str_ends_nocase(name, ".exe");
}

static struct span make_key(struct truncated_names *names, size_t run, int64_t pid,
			    const char *name)
{
	strbuf_truncate(&names->key, 0);
	strbuf_add(&names->key, &run, sizeof run);
	strbuf_add(&names->key, &pid, sizeof pid);
	strbuf_add_folded(&names->key, (struct span){ name, TRUNCATED_NAME_MIN });
	return strbuf_span(&names->key);
}

void truncated_names_learn(struct truncated_names *names, size_t run, int64_t pid, const char *name)
{
	if (strlen(name) <= TRUNCATED_NAME_MIN)
		return;

	size_t at = map_add(&names->keys, make_key(names, run, pid, name));
	if (at == names->whole.n)
		*VEC_PUSH(names->whole) = map_intern(&names->names, name);

	const char **known = &names->whole.v[at];
	if (!*known || !strcmp(*known, name))
		return;
	if (str_compare_nocase(*known, name) != 0)
		*known = NULL;
	else if (strcmp(name, *known) < 0)
		*known = map_intern(&names->names, name);
}

static const char *look_up(struct truncated_names *names, size_t run, int64_t pid, const char *cut)
{
	size_t at = map_find(&names->keys, make_key(names, run, pid, cut));
	const char *whole = at == MAP_NONE ? NULL : names->whole.v[at];

	return whole && str_starts_nocase(whole, cut) ? whole : NULL;
}

void truncated_names_match(struct truncated_names *names, size_t run, int64_t pid, const char *cut)
{
	const char *whole = look_up(names, run, pid, cut);

	if (whole)
		truncated_names_learn(names, ANY_RUN, 0, whole);
}

const char *truncated_names_restore(struct truncated_names *names, size_t run, int64_t pid,
				    const char *cut)
{
	const char *whole = look_up(names, run, pid, cut);

	if (!whole)
		whole = look_up(names, ANY_RUN, 0, cut);
	return whole ? whole : cut;
}

void truncated_names_release(struct truncated_names *names)
{
	map_release(&names->keys);
	map_release(&names->names);
	free(names->whole.v);
	strbuf_release(&names->key);
}
