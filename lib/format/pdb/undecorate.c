#include "format/pdb/undecorate.h"

#include "base/mem.h"

enum { MAX_SCOPES = 32, MAX_NESTING = 64, REMEMBERED_NAMES = 10 };

#define DIGITS "0123456789"

enum name_part_kind { PART_PLAIN, PART_CONSTRUCTOR, PART_DESTRUCTOR };

struct name_part {
	struct span text;
	enum name_part_kind kind;
	bool is_template;
};

struct undecorator {
	const char *p;
	unsigned nesting;
	struct name_part remembered[REMEMBERED_NAMES]; /* a digit repeats one of them */
	size_t remembered_count;
};

static const struct {
	const char *code, *text;
} operators[] = {
	{ "2", "operator new" },       { "3", "operator delete" },
	{ "4", "operator=" },	       { "5", "operator>>" },
	{ "6", "operator<<" },	       { "7", "operator!" },
	{ "8", "operator==" },	       { "9", "operator!=" },
	{ "A", "operator[]" },	       { "C", "operator->" },
	{ "D", "operator*" },	       { "E", "operator++" },
	{ "F", "operator--" },	       { "G", "operator-" },
	{ "H", "operator+" },	       { "K", "operator/" },
	{ "M", "operator<" },	       { "N", "operator<=" },
	{ "O", "operator>" },	       { "P", "operator>=" },
	{ "R", "operator()" },	       { "Y", "operator+=" },
	{ "Z", "operator-=" },	       { "_E", "`vector deleting destructor'" },
	{ "_U", "operator new[]" },    { "_G", "`scalar deleting destructor'" },
	{ "_V", "operator delete[]" },
};

static bool accept(struct undecorator *ps, const char *text)
{
	if (!str_starts(ps->p, text))
		return false;
	ps->p += strlen(text);
	return true;
}

static bool accept_any(struct undecorator *ps, const char *letters)
{
	if (!*ps->p || !strchr(letters, *ps->p))
		return false;
	ps->p++;
	return true;
}

static bool word_parse(struct undecorator *ps, struct span *word)
{
	*word = (struct span){ ps->p, strcspn(ps->p, "@?") };
	ps->p += word->len;
	return word->len && accept(ps, "@");
}

/* Template arguments are only stepped over, which needs their grammar but not their meaning. */

static bool type_skip(struct undecorator *ps);

static bool number_skip(struct undecorator *ps)
{
	(void)accept(ps, "?");
	if (accept_any(ps, DIGITS))
		return true;
	ps->p += strspn(ps->p, "ABCDEFGHIJKLMNOP");
	return accept(ps, "@");
}

static bool arguments_skip(struct undecorator *ps)
{
	while (!accept(ps, "@"))
		if (!type_skip(ps))
			return false;
	return true;
}

static bool type_name_skip(struct undecorator *ps)
{
	struct span word;

	while (!accept(ps, "@")) {
		if (accept_any(ps, DIGITS))
			continue;

		bool is_template = accept(ps, "?$");
		if (!is_template && str_starts(ps->p, "?A"))
			ps->p++; /* an anonymous namespace */
		if (!word_parse(ps, &word) || (is_template && !arguments_skip(ps)))
			return false;
	}
	return true;
}

/* A calling convention, a result, the parameters (X for none), and Z. */
static bool signature_skip(struct undecorator *ps)
{
	return accept_any(ps, "ACEGIQ") && type_skip(ps) &&
	       (accept(ps, "X") || arguments_skip(ps)) && accept(ps, "Z");
}

static bool pointee_skip(struct undecorator *ps)
{
	if (accept(ps, "6"))
		return signature_skip(ps);
	ps->p += strspn(ps->p, "EFI"); /* 64-bit, unaligned, restrict */
	return accept_any(ps, "ABCD") && type_skip(ps);
}

static bool type_skip_unguarded(struct undecorator *ps)
{
	if (accept_any(ps, DIGITS "CDEFGHIJKMNOX") || accept(ps, "$$V") || accept(ps, "$$Z") ||
	    accept(ps, "$$T") || accept(ps, "$S"))
		return true;
	if (accept(ps, "_"))
		return accept_any(ps, "JKNQSUW");
	if (accept_any(ps, "TUV") || accept(ps, "W4"))
		return type_name_skip(ps);
	if (accept_any(ps, "ABPQRS") || accept(ps, "$$Q") || accept(ps, "$$C") ||
	    accept(ps, "$$A") || accept(ps, "?"))
		return pointee_skip(ps);
	return accept(ps, "$0") && number_skip(ps);
}

static bool type_skip(struct undecorator *ps)
{
	bool ok = ++ps->nesting <= MAX_NESTING && type_skip_unguarded(ps);

	ps->nesting--;
	return ok;
}

static bool special_parse(struct undecorator *ps, struct name_part *part)
{
	if (accept_any(ps, "01")) {
		part->kind = ps->p[-1] == '0' ? PART_CONSTRUCTOR : PART_DESTRUCTOR;
		return true;
	}
	for (size_t i = 0; i < COUNT_OF(operators); i++) {
		if (accept(ps, operators[i].code)) {
			part->text = span_of(operators[i].text);
			return true;
		}
	}
	return false;
}

static void part_remember(struct undecorator *ps, struct name_part part)
{
	if (ps->remembered_count < REMEMBERED_NAMES)
		ps->remembered[ps->remembered_count++] = part;
}

/* The name of the function itself, which comes first. */
static bool function_parse(struct undecorator *ps, struct name_part *part)
{
	part->is_template = accept(ps, "?$");

	bool is_special = accept(ps, "?");
	if (!(is_special ? special_parse(ps, part) : word_parse(ps, &part->text)))
		return false;
	if (part->is_template)
		return arguments_skip(ps);
	if (!is_special)
		part_remember(ps, *part);
	return true;
}

static bool scope_parse(struct undecorator *ps, struct name_part *part)
{
	if (accept_any(ps, DIGITS)) {
		size_t index = (size_t)(ps->p[-1] - '0');
		*part = ps->remembered[index];
		return index < ps->remembered_count;
	}
	part->is_template = accept(ps, "?$");

	bool is_anonymous = !part->is_template && accept(ps, "?A");
	if (!word_parse(ps, &part->text) || (part->is_template && !arguments_skip(ps)))
		return false;
	if (is_anonymous)
		part->text = span_of("`anonymous namespace'");
	part_remember(ps, *part);
	return true;
}

static void part_add(struct strbuf *out, const struct name_part *part)
{
	strbuf_add(out, part->text.p, part->text.len);
	if (part->is_template)
		strbuf_adds(out, "<...>");
}

static bool cpp_name_add(struct strbuf *out, const char *name)
{
	struct undecorator ps = { .p = name };
	struct name_part function = { 0 }, scopes[MAX_SCOPES] = { 0 }; /* innermost first */
	size_t count = 0;

	if (!accept(&ps, "?") || !function_parse(&ps, &function))
		return false;
	while (!accept(&ps, "@"))
		if (count == MAX_SCOPES || !scope_parse(&ps, &scopes[count++]))
			return false;
	if (function.kind != PART_PLAIN) {
		if (!count)
			return false;
		function.text = scopes[0].text;
	}
	while (count) {
		part_add(out, &scopes[--count]);
		strbuf_adds(out, "::");
	}
	if (function.kind == PART_DESTRUCTOR)
		strbuf_addc(out, '~');
	part_add(out, &function);
	return true;
}

/* _name, _name@8 or @name@8, by calling convention. */
static struct span x86_c_name(const char *name)
{
	if ((name[0] != '_' && name[0] != '@') || !name[1])
		return span_of(name);

	struct span plain = span_of(name + 1);
	const char *at = strrchr(plain.p, '@');
	if (at && at > plain.p && at[1] && !at[1 + strspn(at + 1, DIGITS)])
		plain.len = (size_t)(at - plain.p);
	return plain;
}

void pdb_undecorate(struct strbuf *out, const char *name, bool is_x86)
{
	if (cpp_name_add(out, name))
		return;

	struct span plain = is_x86 ? x86_c_name(name) : span_of(name);
	strbuf_add(out, plain.p, plain.len);
}
