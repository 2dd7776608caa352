#include "base/opt.h"

#include "base/num.h"

enum { HELP_COLUMN = 28 };

struct arguments {
	char **next, **end;
};

static const char *take(struct arguments *args)
{
	return args->next < args->end ? *args->next++ : NULL;
}

/* attached is the value from "--name=value" or "-nvalue", if any. */
static int opt_store(const struct opt *opt, const char *attached, struct arguments *args,
		     struct err *err)
{
	if (opt->kind == OPT_KIND_FLAG) {
		*(bool *)opt->target = true;
		return attached ? err_set(err, "--%s takes no value", opt->name) : 0;
	}

	const char *value = attached ? attached : take(args);
	const char *second = opt->kind == OPT_KIND_PAIR ? take(args) : value;
	int64_t count;
	double number;

	if (!value || !second)
		return err_set(err, "--%s needs %s", opt->name, opt->argument);
	switch (opt->kind) {
	case OPT_KIND_COUNT:
		if (!num_parse_int(span_of(value), &count) || count < 0 || count > INT32_MAX)
			return err_set(err, "--%s needs a whole number from 0 up, not '%s'",
				       opt->name, value);
		*(long *)opt->target = (long)count;
		break;
	case OPT_KIND_NUMBER:
		if (!num_parse(span_of(value), &number) || number < 0)
			return err_set(err, "--%s needs a number from 0 up, such as 2.5, not '%s'",
				       opt->name, value);
		*(double *)opt->target = number;
		break;
	case OPT_KIND_LIST:
		strlist_add(opt->target, value);
		break;
	case OPT_KIND_PAIR:
		((const char **)opt->target)[0] = value;
		((const char **)opt->target)[1] = second;
		break;
	default:
		*(const char **)opt->target = value;
	}
	return 0;
}

static int parse_long(const struct opt *opts, const char *text, struct arguments *args,
		      struct err *err)
{
	struct span name = { text, strcspn(text, "=") };

	for (const struct opt *opt = opts; opt->kind != OPT_KIND_END; opt++)
		if (span_is(name, opt->name))
			return opt_store(opt, text[name.len] ? text + name.len + 1 : NULL, args,
					 err);
	for (const struct opt *opt = opts; opt->kind != OPT_KIND_END; opt++)
		if (str_edit_distance(text, opt->name) <= 2)
			return err_set(err, "unknown option --%s; did you mean --%s?", text,
				       opt->name);
	return err_set(err, "unknown option --%.*s", (int)name.len, name.p);
}

static int parse_letters(const struct opt *opts, const char *text, struct arguments *args,
			 struct err *err)
{
	for (; *text; text++) {
		const struct opt *opt = opts;
		while (opt->kind != OPT_KIND_END && opt->letter != *text)
			opt++;
		if (opt->kind == OPT_KIND_END)
			return err_set(err, "unknown option -%c", *text);
		if (opt->kind != OPT_KIND_FLAG)
			return opt_store(opt, text[1] ? text + 1 : NULL, args, err);
		*(bool *)opt->target = true;
	}
	return 0;
}

int opt_parse(const struct opt *opts, int argc, char **argv, struct strlist *operands,
	      struct err *err)
{
	struct arguments args = { argv + (argc > 0), argv + argc };
	bool only_operands = false;
	int status = 0;

	for (const char *arg; status == 0 && (arg = take(&args));) {
		if (only_operands || arg[0] != '-' || !arg[1])
			strlist_add(operands, arg);
		else if (!strcmp(arg, "--"))
			only_operands = true;
		else if (arg[1] == '-')
			status = parse_long(opts, arg + 2, &args, err);
		else
			status = parse_letters(opts, arg + 1, &args, err);
	}
	return status;
}

void opt_add_help(struct strbuf *sb, const struct opt *opts)
{
	for (const struct opt *opt = opts; opt->kind != OPT_KIND_END; opt++) {
		size_t start = sb->len;

		if (opt->letter)
			strbuf_addf(sb, "  -%c, --%s", opt->letter, opt->name);
		else
			strbuf_addf(sb, "      --%s", opt->name);
		if (opt->argument)
			strbuf_addf(sb, " %s", opt->argument);
		int width = (int)(sb->len - start);
		if (width > HELP_COLUMN - 2) {
			strbuf_addc(sb, '\n');
			width = 0;
		}
		for (const char *line = opt->help; *line; width = 0) {
			int len = (int)strcspn(line, "\n");
			strbuf_addf(sb, "%*s%.*s\n", HELP_COLUMN - width, "", len, line);
			line += len + (line[len] != 0);
		}
	}
}
