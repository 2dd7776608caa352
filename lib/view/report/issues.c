#include "view/report/issues.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/path.h"
#include "base/words.h"
#include "stream/record/run_index.h"

static const char *text_of(struct record *rec, const char *key)
{
	return words_or(record_str(rec, key), "");
}

void issues_take(struct issues *list, struct record *rec)
{
	int severity = name_index(severity_names, record_str(rec, "severity"));
	struct issue issue = {
		.severity = severity < 0 ? SEVERITY_WARNING : (enum severity)severity,
		.kind = text_of(rec, "kind"),
		.where = { text_of(rec, "trace_type"), text_of(rec, "scenario"),
			   text_of(rec, "run") },
		.block = text_of(rec, "block"),
		.metric = text_of(rec, "metric"),
		.csv_path = text_of(rec, "csv_path"),
	};

	issues_add(list, &issue, "%s", text_of(rec, "message"));
}

size_t issues_count(const struct issues *list, enum severity severity)
{
	size_t count = 0;

	for (size_t i = 0; i < list->all.n; i++)
		count += list->all.v[i].severity == severity;
	return count;
}

const struct issue *issues_find(const struct issues *list, const char *kind)
{
	for (size_t i = 0; i < list->all.n; i++)
		if (str_equal(list->all.v[i].kind, kind))
			return &list->all.v[i];
	return NULL;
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

const char *issue_brief(const struct issue *issue, struct map *strings)
{
	const char *rest = issue->message;
	char *folder = *issue->where.scenario ? message_folder(rest) : NULL;
	struct strbuf brief = { 0 };

	for (const char *found; folder && strlen(folder) > 1 && (found = strstr(rest, folder));
	     rest = found + strlen(folder))
		strbuf_add(&brief, rest, (size_t)(found - rest));
	strbuf_adds(&brief, rest);
	const char *interned = map_intern(strings, brief.p);

	free(folder);
	strbuf_release(&brief);
	return interned;
}

static int issue_compare(const void *left, const void *right)
{
	const struct issue *a = left;
	const struct issue *b = right;
	int order = (int)b->severity - (int)a->severity;

	order = order ? order : str_compare_natural(a->kind, b->kind);
	order = order ? order : where_compare(&a->where, &b->where);
	order = order ? order : str_compare_natural(a->message, b->message);
	order = order ? order : str_compare_natural(a->metric, b->metric);
	order = order ? order : str_compare_natural(a->block, b->block);
	return order ? order : str_compare_natural(a->csv_path, b->csv_path);
}

void issues_sort(struct issues *list)
{
	VEC_SORT(list->all, issue_compare);
}

void issues_add_csv(const struct issues *list, struct strbuf *csv)
{
	strbuf_adds(csv, "severity,kind,message,scenario,trace_type,run,block,csv_path\n");
	for (size_t i = 0; i < list->all.n; i++) {
		const struct issue *p = &list->all.v[i];
		const char *const cells[] = { p->kind,		 p->message,
					      p->where.scenario, p->where.trace_type,
					      p->where.run,	 p->block,
					      p->csv_path };

		strbuf_adds(csv, severity_names[p->severity]);
		for (size_t c = 0; c < COUNT_OF(cells); c++) {
			strbuf_addc(csv, ',');
			escape_csv(csv, cells[c]);
		}
		strbuf_addc(csv, '\n');
	}
}
