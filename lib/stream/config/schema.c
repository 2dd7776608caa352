#include "stream/config/schema.h"

#include <math.h>

#include "base/num.h"
#include "stream/config/yaml_tree.h"

enum { NEAR_MISS_EDITS = 2, MAX_KEY_BYTES = 200 };

/* The check functions give a new value, or NULL with err set. */
struct schema_check {
	const struct yaml_tree *tree; /* NULL for JSON */
	const char *file;
	struct issues *warnings;
	struct strbuf path; /* of the key being checked, as in a.b.c */
	struct err *err;
};

static void add_place(const struct schema_check *c, const json_t *value, struct err *err)
{
	if (c->tree)
		err_format_prefix(err, "%s: line %zu", c->file, yaml_tree_line(c->tree, value));
}

static json_t *refuse(struct schema_check *c, const json_t *value, const char *expected)
{
	const char *name = c->path.len ? c->path.p : "the file";

	if (json_is_string(value))
		err_format(c->err, "%s must be %s, not '%.200s'", name, expected,
			   json_string_value(value));
	else if (json_is_array(value) || json_is_object(value))
		err_format(c->err, "%s must be %s, not a %s", name, expected,
			   json_is_array(value) ? "list" : "map");
	else
		err_format(c->err, "%s must be %s", name, expected);
	add_place(c, value, c->err);
	return NULL;
}

static bool is_unset(const json_t *value)
{
	return !value || json_is_null(value) ||
	       (json_is_string(value) && !json_string_length(value));
}

/* 1, 0, or -1 if it is neither. The words are YAML 1.1's, which Python's reader follows. */
static int truth_of(const json_t *value)
{
	static const char *const words[] = { "false", "true", "no", "yes", "off", "on" };

	if (json_is_boolean(value))
		return json_is_true(value);
	for (size_t i = 0; json_is_string(value) && i < COUNT_OF(words); i++)
		if (!str_compare_nocase(json_string_value(value), words[i]))
			return (int)(i % 2);
	return -1;
}

static json_t *check_number(struct schema_check *c, const struct key *key, const json_t *value)
{
	double number = json_number_value(value);
	bool valid =
		json_is_number(value) ||
		(json_is_string(value) && num_parse(span_of(json_string_value(value)), &number));
	bool whole = number == floor(number) && fabs(number) < 1e15;
	char expected[96];

	if (valid && number >= key->min && number <= key->max && (whole || key->kind != KEY_INT))
		return whole ? json_integer((json_int_t)number) : json_real(number);
	snprintf(expected, sizeof expected, "a %snumber from %.15g to %.15g",
		 key->kind == KEY_INT ? "whole " : "", key->min, key->max);
	return refuse(c, value, expected);
}

/* origin is the value that the text came from. */
static json_t *check_text(struct schema_check *c, const struct key *key, const char *text,
			  const json_t *origin)
{
	struct strbuf expected = { 0 };

	if (!key->choices) {
		const char *wanted = !text ? "text" : key->check ? key->check(text) : NULL;
		if (!wanted && key->check && c->tree && yaml_tree_is_misread_path(c->tree, origin))
			wanted =
				"text without backslash escapes (put a Windows path in single quotes)";
		return wanted ? refuse(c, origin, wanted) : json_string(text);
	}
	int truth = truth_of(origin);
	for (const char *const *choice = key->choices; *choice; choice++) {
		if ((text && !str_compare_nocase(text, *choice)) ||
		    (truth >= 0 && !strcmp(*choice, truth ? "true" : "false"))) {
			strbuf_release(&expected);
			return json_string(*choice);
		}
		strbuf_addf(&expected, "%s%s", expected.len ? ", " : "one of ", *choice);
	}
	refuse(c, origin, strbuf_str(&expected));
	strbuf_release(&expected);
	return NULL;
}

static json_t *append_checked(json_t *list, json_t *item)
{
	if (json_array_append_new(list, item) == 0)
		return list;
	json_decref(list);
	return NULL;
}

static json_t *check_list(struct schema_check *c, const struct key *key, const json_t *value)
{
	struct strlist pieces = { 0 };

	if (!json_is_array(value) && !json_is_string(value))
		return refuse(c, value, "a list");
	if (json_is_string(value))
		strlist_split(&pieces, json_string_value(value),
			      key->kind == KEY_CSV_LIST ? "," : "");

	json_t *list = json_array();
	for (size_t i = 0; list && i < pieces.n; i++)
		list = append_checked(list, check_text(c, key, pieces.v[i], value));
	for (size_t i = 0; list && i < json_array_size(value); i++) {
		const json_t *item = json_array_get(value, i);
		if (!is_unset(item))
			list = append_checked(list,
					      check_text(c, key, json_string_value(item), item));
	}
	strlist_release(&pieces);
	return list;
}

static const struct key *find_key(const struct key *keys, const char *name)
{
	for (; keys->kind != KEY_END; keys++)
		if (keys->name[0] == '*' ? str_glob(keys->name, name) : !strcmp(keys->name, name))
			return keys;
	return NULL;
}

static int report_unknown(struct schema_check *c, const struct key *keys, const char *name,
			  const json_t *value)
{
	const struct key *nearest = NULL;
	size_t fewest = NEAR_MISS_EDITS + 1;
	struct err warning;

	if (!c->tree)
		return 0;
	for (; keys->kind != KEY_END && strlen(name) < MAX_KEY_BYTES; keys++) {
		size_t edits = str_edit_distance(name, keys->name);
		if (edits < fewest) {
			fewest = edits;
			nearest = keys;
		}
	}
	if (nearest) {
		err_format(c->err, "unknown key '%s'; did you mean '%s'?", c->path.p,
			   nearest->name);
		add_place(c, value, c->err);
		return -1;
	}
	err_format(&warning, "unknown key '%s' is ignored", c->path.p);
	add_place(c, value, &warning);
	if (c->warnings)
		issues_warn(c->warnings, "unknown_key", "%s", warning.text);
	return 0;
}

static json_t *check_value(struct schema_check *c, const struct key *key, const json_t *value);

static int check_member(struct schema_check *c, const struct key *map, const char *name,
			const json_t *value, json_t *result)
{
	const struct key *key =
		map->kind == KEY_MAP_OF ? map->members : find_key(map->members, name);

	if (!key)
		return report_unknown(c, map->members, name, value);
	/* In a map of names, the name itself says something. */
	if (is_unset(value))
		return map->kind == KEY_MAP_OF ? json_object_set_new(result, name, json_null()) : 0;
	return json_object_set_new(result, name, check_value(c, key, value));
}

static json_t *check_map(struct schema_check *c, const struct key *key, const json_t *value)
{
	const char *name;
	json_t *member;

	if (!json_is_object(value))
		return key->shorthand ? check_value(c, key->shorthand, value)
				      : refuse(c, value, "a map of keys and values");

	json_t *result = json_object();
	size_t parent = c->path.len;
	json_object_foreach ((json_t *)value, name, member) {
		strbuf_addf(&c->path, "%s%.200s", parent ? "." : "", name);
		if (check_member(c, key, name, member, result) < 0) {
			json_decref(result);
			return NULL;
		}
		strbuf_truncate(&c->path, parent);
	}
	return result;
}

static json_t *check_value(struct schema_check *c, const struct key *key, const json_t *value)
{
	switch (key->kind) {
	case KEY_BOOL:
		return truth_of(value) < 0 ? refuse(c, value, "true or false")
					   : json_boolean(truth_of(value));
	case KEY_INT:
	case KEY_NUMBER:
		return check_number(c, key, value);
	case KEY_TEXT:
		return check_text(c, key, json_string_value(value), value);
	case KEY_LIST:
	case KEY_CSV_LIST:
		return check_list(c, key, value);
	default:
		return check_map(c, key, value);
	}
}

static json_t *check_root(struct schema_check *c, const struct key *keys, const json_t *value)
{
	const struct key root = { .kind = KEY_MAP, .members = keys };
	json_t *result = is_unset(value) ? json_object() : check_map(c, &root, value);

	strbuf_release(&c->path);
	return result;
}

static json_t *check_yaml(struct schema_check c, const struct key *keys, struct span yaml,
			  bool is_built_in)
{
	struct yaml_tree tree;
	json_t *result = NULL;

	c.tree = &tree;
	if (yaml_tree_parse(&tree, yaml, is_built_in, c.err) < 0)
		err_format_prefix(c.err, "%s", c.file);
	else
		result = check_root(&c, keys, tree.root);
	yaml_tree_release(&tree);
	return result;
}

json_t *schema_parse_yaml(const struct key *keys, struct span yaml, const char *path,
			  struct issues *warnings, struct err *err)
{
	return check_yaml((struct schema_check){ .file = path, .warnings = warnings, .err = err },
			  keys, yaml, false);
}

json_t *schema_parse_built_in(const struct key *keys, struct span yaml, const char *name,
			      struct err *err)
{
	return check_yaml((struct schema_check){ .file = name, .err = err }, keys, yaml, true);
}

json_t *schema_check_json(const struct key *keys, const json_t *value, struct err *err)
{
	struct schema_check c = { .err = err };

	return check_root(&c, keys, value);
}
