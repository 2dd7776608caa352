#include "stream/config/yaml_tree.h"

#include <yaml.h>

#include "base/utf.h"

#define PATH_ADVICE "; put a Windows path in single quotes, or write it with forward slashes"

/* The value count includes what aliases expand to. */
enum { MAX_DEPTH = 32, MAX_VALUES = 200000, MAX_ANCHORS = 1000, MAX_TEXT_BYTES = 16 << 20 };

struct yaml_builder {
	struct yaml_tree *tree;
	yaml_document_t document;
	struct intmap misread; /* where such scalars start */
	size_t text_bytes;
	struct err *err;
};

static int syntax_error(const yaml_parser_t *parser, struct span text, struct err *err)
{
	const char *problem = parser->problem ? parser->problem : "not YAML", *hint = "";
	size_t line = parser->problem_mark.line + 1;

	if (parser->error == YAML_READER_ERROR)
		for (size_t i = 0; i < parser->problem_offset && i < text.len; i++)
			line += text.p[i] == '\n';
	if (strstr(problem, "escape") || strstr(problem, "hexdecimal"))
		hint = PATH_ADVICE;
	else if (strstr(problem, "cannot start any token") || strstr(problem, "tab character"))
		hint = "; indent with spaces, not tabs, and quote a value that starts with % @ or `";
	return err_set(err, "line %zu: %s%s", line, problem, hint);
}

/* libyaml counts characters. This moves through the text with it, and only forward. */
struct yaml_source {
	struct span rest;
	size_t index;
};

static const char *source_at(struct yaml_source *source, yaml_mark_t mark)
{
	for (; source->index < mark.index && source->rest.len; source->index++)
		utf_next(&source->rest);
	return source->rest.p;
}

/* Programs that write YAML escape a path's backslashes and quotes, fold its lines, and give letters
 * beyond ASCII by number. Any other escape is an accident, as is a letter right after "D:". */
static bool has_accidental_escape(struct yaml_source *source, const yaml_event_t *event)
{
	const char *p = source_at(source, event->start_mark);
	const char *end = source_at(source, event->end_mark);

	for (; (p = memchr(p, '\\', (size_t)(end - p))) && end - p > 2; p += 2) {
		bool gives_letter = strchr("uU", p[1]) || (p[1] == 'x' && !char_is_digit(p[2]));
		if (gives_letter ? p[-1] == ':' : !strchr("\\\"/ \r\n", p[1]))
			return true;
	}
	return false;
}

/* Text copied from a web page may have a no-break space after a key. To YAML that is no space, so
 * the whole line would be one value. */
static bool is_key_with_hard_space(struct yaml_source *source, const yaml_event_t *event,
				   const char *text)
{
	const char *colon = strchr((const char *)event->data.scalar.value, ':');

	if (event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE || !colon ||
	    !str_starts(colon, ":\xC2\xA0"))
		return false;

	const char *p = source_at(source, event->start_mark);
	while (p > text && p[-1] == ' ')
		p--;
	return p == text || p[-1] == '\n';
}

/* Before loading, since libyaml's time grows with the square of the depth and of the anchors. */
static int check_shape(struct span text, struct intmap *misread, struct err *err)
{
	struct yaml_source source = { text, 0 };
	yaml_parser_t parser;
	int status = 0, depth = 0, documents = 0, anchors = 0;

	if (!yaml_parser_initialize(&parser))
		mem_check(NULL);
	yaml_parser_set_input_string(&parser, (const unsigned char *)text.p, text.len);
	for (bool more = true; more && status == 0;) {
		yaml_event_t event;
		if (!yaml_parser_parse(&parser, &event)) {
			status = syntax_error(&parser, text, err);
			break;
		}
		yaml_event_type_t type = event.type;
		size_t line = event.start_mark.line + 1;
		bool has_content = type == YAML_SCALAR_EVENT && event.data.scalar.length;
		bool opens = type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT;

		anchors += (type == YAML_SCALAR_EVENT && event.data.scalar.anchor) ||
			   (type == YAML_MAPPING_START_EVENT && event.data.mapping_start.anchor) ||
			   (type == YAML_SEQUENCE_START_EVENT && event.data.sequence_start.anchor);
		depth +=
			opens - (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT);
		documents += type == YAML_DOCUMENT_START_EVENT;
		if (has_content && event.data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE &&
		    has_accidental_escape(&source, &event))
			intmap_add(misread, event.start_mark.index);
		if (has_content && memchr(event.data.scalar.value, 0, event.data.scalar.length))
			status = err_set(err, "line %zu: in double quotes, \\0 ends the text%s",
					 line, PATH_ADVICE);
		else if (has_content && is_key_with_hard_space(&source, &event, text.p))
			status = err_set(
				err,
				"line %zu: a no-break space follows the colon; type a plain one",
				line);
		else if (depth > MAX_DEPTH)
			status = err_set(err, "line %zu: nested deeper than the limit of %d levels",
					 line, MAX_DEPTH);
		else if (anchors > MAX_ANCHORS)
			status = err_set(err, "line %zu: more than the limit of %d anchors", line,
					 MAX_ANCHORS);
		else if (documents > 1 && (opens || has_content))
			status = err_set(
				err, "line %zu: a second document; remove the --- above it", line);
		more = type != YAML_STREAM_END_EVENT;
		yaml_event_delete(&event);
	}
	yaml_parser_delete(&parser);
	return status;
}

static const char *scalar_text(const yaml_node_t *node)
{
	const char *text = (const char *)node->data.scalar.value;
	bool is_null = !strcmp(text, "~") || !str_compare_nocase(text, "null");

	return is_null && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? "" : text;
}

static json_t *build_value(struct yaml_builder *b, const yaml_node_t *node, size_t line, int depth);

/* The merge key, as PyYAML reads it. The merged keys come first. Of `<<: [*a, *b]` the keys of b
 * come before those of a, and the values of a win. */
static int merge(struct yaml_builder *b, json_t *object, json_t *other, size_t line)
{
	if (json_is_object(other))
		return json_object_update(object, other);
	if (!json_is_array(other))
		return err_set(b->err, "line %zu: << needs a map", line);
	for (size_t i = json_array_size(other); i--;)
		if (merge(b, object, json_array_get(other, i), line) < 0)
			return -1;
	return 0;
}

/* Merged keys go to object, and the map's own keys to own. */
static int add_pair(struct yaml_builder *b, json_t *object, json_t *own,
		    const yaml_node_pair_t *pair, int depth)
{
	const yaml_node_t *key = yaml_document_get_node(&b->document, pair->key);
	size_t line = key->start_mark.line + 1;

	if (key->type != YAML_SCALAR_NODE)
		return err_set(b->err, "line %zu: a key must be plain text", line);
	const char *name = (const char *)key->data.scalar.value;
	const json_t *earlier = json_object_get(own, name);
	if (earlier)
		return err_set(b->err, "line %zu: '%s' was already set on line %zu", line, name,
			       yaml_tree_line(b->tree, earlier));
	b->text_bytes += key->data.scalar.length;
	json_t *value =
		build_value(b, yaml_document_get_node(&b->document, pair->value), line, depth + 1);
	if (!value)
		return -1;
	if (!strcmp(name, "<<") && key->data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
		return merge(b, object, value, line);
	json_object_set(own, name, value);
	return 0;
}

static int fill_object(struct yaml_builder *b, json_t *object, const yaml_node_t *node, int depth)
{
	json_t *own = json_object();
	int status = 0;

	for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
	     status == 0 && pair < node->data.mapping.pairs.top; pair++)
		status = add_pair(b, object, own, pair, depth);
	json_object_update(object, own);
	json_decref(own);
	return status;
}

static int fill_array(struct yaml_builder *b, json_t *array, const yaml_node_t *node, int depth)
{
	for (const yaml_node_item_t *item = node->data.sequence.items.start;
	     item < node->data.sequence.items.top; item++) {
		const yaml_node_t *child = yaml_document_get_node(&b->document, *item);
		json_t *value = build_value(b, child, child->start_mark.line + 1, depth + 1);
		if (!value)
			return -1;
		json_array_append(array, value);
	}
	return 0;
}

/* The result is borrowed from the tree. */
static json_t *build_value(struct yaml_builder *b, const yaml_node_t *node, size_t line, int depth)
{
	struct yaml_tree *tree = b->tree;
	json_t *value;

	if (depth > MAX_DEPTH || tree->lines.n == MAX_VALUES || b->text_bytes > MAX_TEXT_BYTES) {
		err_format(
			b->err,
			"line %zu: with its aliases expanded the file passes the limit of %d values, %d levels or %d MiB",
			line, MAX_VALUES, MAX_DEPTH, MAX_TEXT_BYTES >> 20);
		return NULL;
	}
	if (node->type == YAML_SCALAR_NODE) {
		b->text_bytes += node->data.scalar.length;
		value = json_string(scalar_text(node));
	} else {
		value = node->type == YAML_MAPPING_NODE ? json_object() : json_array();
	}
	if (!value) {
		err_format(b->err, "line %zu: the text is not valid Unicode", line);
		return NULL;
	}
	json_array_append_new(tree->all, value);
	intmap_add(&tree->addresses, (uintptr_t)value);
	*VEC_PUSH(tree->lines) = line;
	if (node->type == YAML_SCALAR_NODE &&
	    intmap_find(&b->misread, node->start_mark.index) != MAP_NONE)
		intmap_add(&tree->misread, (uintptr_t)value);
	if (node->type == YAML_MAPPING_NODE && fill_object(b, value, node, depth) < 0)
		return NULL;
	if (node->type == YAML_SEQUENCE_NODE && fill_array(b, value, node, depth) < 0)
		return NULL;
	return value;
}

int yaml_tree_parse(struct yaml_tree *tree, struct span text, bool is_built_in, struct err *err)
{
	struct yaml_builder b = { .tree = tree, .err = err };
	yaml_parser_t parser;
	int status = 0;

	*tree = (struct yaml_tree){ .all = json_array() };
	if (!is_built_in && check_shape(text, &b.misread, err) < 0) {
		intmap_release(&b.misread);
		return -1;
	}
	if (!yaml_parser_initialize(&parser))
		mem_check(NULL);
	yaml_parser_set_input_string(&parser, (const unsigned char *)text.p, text.len);
	if (yaml_parser_load(&parser, &b.document)) {
		const yaml_node_t *root = yaml_document_get_root_node(&b.document);
		if (root && !(tree->root = build_value(&b, root, root->start_mark.line + 1, 0)))
			status = -1;
		yaml_document_delete(&b.document);
	} else {
		status = syntax_error(&parser, text, err);
	}
	yaml_parser_delete(&parser);
	intmap_release(&b.misread);
	return status;
}

size_t yaml_tree_line(const struct yaml_tree *tree, const json_t *value)
{
	size_t number = intmap_find(&tree->addresses, (uintptr_t)value);

	return number == MAP_NONE ? 0 : tree->lines.v[number];
}

bool yaml_tree_is_misread_path(const struct yaml_tree *tree, const json_t *value)
{
	return intmap_find(&tree->misread, (uintptr_t)value) != MAP_NONE;
}

void yaml_tree_release(struct yaml_tree *tree)
{
	intmap_release(&tree->misread);
	json_decref(tree->all);
	intmap_release(&tree->addresses);
	free(tree->lines.v);
	*tree = (struct yaml_tree){ 0 };
}
