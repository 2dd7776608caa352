/* YAML as a tree of JSON objects, arrays and strings, with each value's line. */
#ifndef STREAM_CONFIG_YAML_TREE_H
#define STREAM_CONFIG_YAML_TREE_H

#include <jansson.h>

#include "base/map.h"

/* Scalars are not typed here: all are strings, and YAML's null is the empty one. */
struct yaml_tree {
	json_t *root;
	struct intmap addresses;
	VEC(size_t) lines;
	struct intmap misread; /* the addresses for which yaml_tree_is_misread_path() holds */
	json_t *all;	       /* holds every value, so that no address is used twice */
};

/* Errors start with the line. Release the tree in either case. Built-in text is spared the checks
 * that guard against a user's mistakes, which take a parse of their own. */
int yaml_tree_parse(struct yaml_tree *tree, struct span text, bool is_built_in, struct err *err);
size_t yaml_tree_line(const struct yaml_tree *tree, const json_t *value); /* of its key, if any */
/* Is the value in double quotes, with a backslash that YAML took for an escape although it more
 * likely parts a Windows path, as in "D:\Perf" or "out\x64"? */
bool yaml_tree_is_misread_path(const struct yaml_tree *tree, const json_t *value);
void yaml_tree_release(struct yaml_tree *tree);

#endif
