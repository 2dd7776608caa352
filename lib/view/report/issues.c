#include "view/report/issues.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/path.h"

static const char *problem_field(struct problems *problems, struct record *rec, const char *key)
{
	const char *text = record_str(rec, key);

	return map_intern(&problems->strings, text ? text : "");
}

/* The folder, with its last slash, of a path that stands before the first colon. Or NULL. */
static char *message_folder(const char *message)
{
	const char *colon = strstr(message, ": ");

	for (const char *start = message; colon && start < colon;
	     start += strcspn(start, " ") + 1) {
		if (!path_is_absolute(start))
			continue;
		char *folder = mem_strndup(start, (size_t)(colon - start));

		folder[path_name(folder) - folder] = 0;
		return folder;
	}
	return NULL;
}

static const char *problem_brief(struct problems *problems, const struct problem *problem)
{
	const char *rest = problem->message;
	char *folder = *problem->scenario ? message_folder(rest) : NULL;
	struct strbuf brief = { 0 };

	if (!folder)
		return rest;
	for (const char *found; strlen(folder) > 1 && (found = strstr(rest, folder));
	     rest = found + strlen(folder))
		strbuf_add(&brief, rest, (size_t)(found - rest));
	strbuf_adds(&brief, rest);
	const char *interned = map_intern(&problems->strings, brief.p);

	free(folder);
	strbuf_release(&brief);
	return interned;
}

void problems_take(struct problems *problems, struct record *rec)
{
	if (map_add(&problems->seen, rec->line) < problems->all.n)
		return;
	int named = name_index(severity_names, problem_field(problems, rec, "severity"));
	enum severity severity = named < 0 ? SEVERITY_WARNING : (enum severity)named;

	problems->count[severity]++;
	struct problem problem = {
		.severity = severity,
		.kind = problem_field(problems, rec, "kind"),
		.message = problem_field(problems, rec, "message"),
		.scenario = problem_field(problems, rec, "scenario"),
		.trace_type = problem_field(problems, rec, "trace_type"),
		.run = problem_field(problems, rec, "run"),
		.block = problem_field(problems, rec, "block"),
		.csv_path = problem_field(problems, rec, "csv_path"),
		.metric = problem_field(problems, rec, "metric"),
	};

	problem.brief = problem_brief(problems, &problem);
	*VEC_PUSH(problems->all) = problem;
}

static int problem_compare(const void *left, const void *right)
{
	const struct problem *a = left;
	const struct problem *b = right;
	const char *const pairs[][2] = {
		{ a->kind, b->kind },	      { a->trace_type, b->trace_type },
		{ a->scenario, b->scenario }, { a->run, b->run },
		{ a->message, b->message },   { a->metric, b->metric },
		{ a->block, b->block },	      { a->csv_path, b->csv_path },
	};
	int order = (int)b->severity - (int)a->severity;

	for (size_t i = 0; !order && i < COUNT_OF(pairs); i++)
		order = str_compare_natural(pairs[i][0], pairs[i][1]);
	return order;
}

void problems_sort(struct problems *problems)
{
	VEC_SORT(problems->all, problem_compare);
}

void problems_add_csv(const struct problems *problems, struct strbuf *csv)
{
	strbuf_adds(csv, "severity,kind,message,scenario,trace_type,run,block,csv_path\n");
	for (size_t i = 0; i < problems->all.n; i++) {
		const struct problem *p = &problems->all.v[i];
		const char *const cells[] = { p->kind, p->message, p->scenario, p->trace_type,
					      p->run,  p->block,   p->csv_path };

		strbuf_adds(csv, severity_names[p->severity]);
		for (size_t c = 0; c < COUNT_OF(cells); c++) {
			strbuf_addc(csv, ',');
			escape_csv(csv, cells[c]);
		}
		strbuf_addc(csv, '\n');
	}
}

void problems_release(struct problems *problems)
{
	free(problems->all.v);
	map_release(&problems->strings);
	map_release(&problems->seen);
}
