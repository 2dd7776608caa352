#include "study/norm/catalog.h"

#include <stdlib.h>

#include "base/path.h"

/* Headers from the config. */
struct aliases {
	struct column *v;
	size_t n;
};

struct metric_headers {
	const struct metric *metric;
	const struct unit *unit;
	struct aliases values, entities, shares, only, times;
};

struct block_headers {
	const struct block *block;
	struct strlist stems;
	struct aliases match_headers;
	struct metric_headers *metrics; /* one for each metric */
};

struct catalog {
	const struct config *cfg;
	VEC(struct block_headers) blocks;
	struct map headers;
	struct arena arena;
};

static char *without_punctuation(const char *text, bool keep_stars)
{
	struct strbuf folded = { 0 };
	struct strbuf kept = { 0 };

	strbuf_add_folded(&folded, span_of(text));
	for (const char *p = strbuf_str(&folded); *p; p++)
		if ((*p >= 'a' && *p <= 'z') || char_is_digit(*p) || (*p & 0x80) ||
		    (keep_stars && *p == '*'))
			strbuf_addc(&kept, *p);
	strbuf_release(&folded);
	return strbuf_detach(&kept);
}

char *catalog_stem(const char *path)
{
	char *stem = path_stem(path);
	char *plain = without_punctuation(stem, false);

	free(stem);
	return plain;
}

static struct aliases parse_aliases(struct catalog *catalog, const char *const *headers,
				    size_t count)
{
	struct aliases aliases = { arena_alloc(&catalog->arena, count, sizeof(struct column)),
				   count };

	for (size_t i = 0; i < count; i++) {
		aliases.v[i] = column_parse(span_of(headers[i]), &catalog->arena);
		map_add(&catalog->headers, span_of(aliases.v[i].name));
	}
	return aliases;
}

static struct aliases parse_list(struct catalog *catalog, const struct strlist *headers)
{
	return parse_aliases(catalog, (const char *const *)headers->v, headers->n);
}

static void add_block(struct catalog *catalog, const struct block *block)
{
	struct block_headers *known = VEC_PUSH(catalog->blocks);

	known->block = block;
	for (size_t i = 0; i < block->filename_aliases.n; i++) {
		char *stem = mem_strdup(block->filename_aliases.v[i]);
		if (str_ends_nocase(stem, ".csv"))
			stem[strlen(stem) - strlen(".csv")] = '\0';
		strlist_take(&known->stems, without_punctuation(stem, true));
		free(stem);
	}
	known->match_headers = parse_list(catalog, &block->match_headers);
	known->metrics =
		arena_alloc(&catalog->arena, block->metrics.n, sizeof(struct metric_headers));
	for (size_t i = 0; i < block->metrics.n; i++) {
		const struct metric *metric = &block->metrics.v[i];
		known->metrics[i] = (struct metric_headers){
			.metric = metric,
			.unit = metric->unit ? unit_find(span_of(metric->unit)) : NULL,
			.values = parse_list(catalog, &metric->aliases),
			.entities = parse_list(catalog, &metric->entity_columns),
			.shares = parse_list(catalog, &metric->shares),
			.times = parse_list(catalog, &metric->time_columns),
			.only = parse_aliases(catalog, &metric->only_column,
					      metric->only_column != NULL),
		};
	}
}

struct catalog *catalog_new(const struct config *cfg, struct block *const *blocks, size_t count)
{
	static const char *const of_processes[] = { "Process", "Command Line", "Hosted Services" };
	struct catalog *catalog = mem_alloc(1, sizeof(*catalog));

	catalog->cfg = cfg;
	parse_aliases(catalog, of_processes, COUNT_OF(of_processes));
	for (size_t i = 0; i < count; i++)
		add_block(catalog, blocks[i]);
	return catalog;
}

void catalog_free(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->blocks.n; i++)
		strlist_release(&catalog->blocks.v[i].stems);
	free(catalog->blocks.v);
	map_release(&catalog->headers);
	arena_release(&catalog->arena);
	free(catalog);
}

const struct map *catalog_headers(const struct catalog *catalog)
{
	return &catalog->headers;
}

static bool unit_fits(const struct unit *unit, const struct unit *wanted)
{
	return !wanted || (unit && unit->kind == wanted->kind);
}

/* An alias with a unit prefers that unit, and takes another of its kind only if any_unit. */
static size_t find_alias(const struct sheet *sheet, const struct column *alias, bool any_unit)
{
	size_t second_best = COLUMN_NONE;

	for (size_t i = 0; i < sheet->columns.n; i++) {
		const struct column *column = &sheet->columns.v[i];
		if (column->name[0] != alias->name[0] || strcmp(column->name, alias->name) != 0)
			continue;
		if (!alias->unit || column->unit == alias->unit)
			return i;
		if (second_best == COLUMN_NONE && any_unit && unit_fits(column->unit, alias->unit))
			second_best = i;
	}
	return second_best;
}

static size_t find_column(const struct sheet *sheet, const struct aliases *aliases)
{
	size_t column = COLUMN_NONE;

	for (size_t i = 0; i < aliases->n && column == COLUMN_NONE; i++)
		column = find_alias(sheet, &aliases->v[i], false);
	return column;
}

/* A column in another unit than the alias names serves if it ends up in the same one. */
static size_t find_value(const struct catalog *catalog, const struct sheet *sheet,
			 const struct metric_headers *wanted)
{
	size_t column = find_column(sheet, &wanted->values);

	for (size_t i = 0; i < wanted->values.n && column == COLUMN_NONE; i++) {
		const struct column *alias = &wanted->values.v[i];
		size_t other = find_alias(sheet, alias, true);
		if (other == COLUMN_NONE)
			continue;
		struct conversion named =
			conversion_choose(catalog->cfg, wanted->metric, wanted->unit, alias->unit);
		struct conversion found = conversion_choose(
			catalog->cfg, wanted->metric, wanted->unit, sheet->columns.v[other].unit);
		if (str_equal(named.unit, found.unit))
			column = other;
	}
	return column;
}

bool metric_sums_peaks(const struct metric *metric)
{
	return metric->time_columns.n && metric->reduce == REDUCE_MAX &&
	       metric->combine == REDUCE_SUM;
}

char *metric_columns_text(const struct metric *metric)
{
	char *values = strlist_join(&metric->aliases, " or ");
	char *entities = strlist_join(&metric->entity_columns, " or ");
	char *text = metric->entity_given && *entities
			     ? str_format("%s beside %s", values, entities)
			     : mem_strdup(values);

	free(values);
	free(entities);
	return text;
}

static size_t find_time(const struct sheet *sheet, const struct metric_headers *wanted)
{
	size_t time = metric_sums_peaks(wanted->metric) ? find_column(sheet, &wanted->times)
							: COLUMN_NONE;

	return time != COLUMN_NONE && unit_fits(sheet->columns.v[time].unit, unit_named("s"))
		       ? time
		       : COLUMN_NONE;
}

static bool bind_metric(const struct catalog *catalog, const struct sheet *sheet,
			const struct metric_headers *wanted, struct measure *measure)
{
	const struct metric *metric = wanted->metric;
	size_t value = find_value(catalog, sheet, wanted);
	size_t entity = find_column(sheet, &wanted->entities);

	if (value == COLUMN_NONE && !metric->count_rows)
		return false;
	if (entity == COLUMN_NONE && metric->entity_given && wanted->entities.n)
		return false;

	const struct unit *unit =
		value == COLUMN_NONE ? unit_named("count") : sheet->columns.v[value].unit;
	*measure = (struct measure){
		.metric = metric,
		.value = value,
		.entity = entity,
		.only = find_column(sheet, &wanted->only),
		.time = find_time(sheet, wanted),
		.conversion = conversion_choose(catalog->cfg, metric, wanted->unit, unit),
		.is_share = value != COLUMN_NONE && find_column(sheet, &wanted->shares) == value,
	};
	return true;
}

static void bind_by_name(const struct catalog *catalog, const struct sheet *sheet,
			 const struct block_headers *known, struct binding *binding)
{
	for (size_t i = 0; i < known->block->metrics.n; i++) {
		struct measure measure;
		if (bind_metric(catalog, sheet, &known->metrics[i], &measure)) {
			measure.by_name = true;
			*VEC_PUSH(binding->measures) = measure;
		} else {
			*VEC_PUSH(binding->missing) = known->metrics[i].metric;
		}
	}
}

/* Headers such as Count are in many tables. So a block that has no match_headers takes a file that
 * is named for another block only if the value of each of its metrics is there, though some may be
 * by an entity that the file lacks. */
static void bind_by_headers(const struct catalog *catalog, const struct sheet *sheet,
			    const struct block_headers *known, struct binding *binding)
{
	size_t before = binding->measures.n;
	size_t metrics = known->block->metrics.n, present = 0;
	bool has_match_header = find_column(sheet, &known->match_headers) != COLUMN_NONE;

	if (known->block->match_name_only || (known->match_headers.n && !has_match_header))
		return;
	for (size_t i = 0; i < metrics; i++) {
		struct measure measure;
		if (bind_metric(catalog, sheet, &known->metrics[i], &measure) &&
		    (measure.value != COLUMN_NONE || has_match_header || !known->stems.n))
			*VEC_PUSH(binding->measures) = measure;
		present += find_value(catalog, sheet, &known->metrics[i]) != COLUMN_NONE;
	}
	if (!has_match_header && known->stems.n && binding->claimed && present < metrics)
		binding->measures.n = before;
}

void catalog_bind(const struct catalog *catalog, const struct sheet *sheet, const char *path,
		  struct binding *binding)
{
	char *stem = catalog_stem(path);
	bool *named = mem_alloc(catalog->blocks.n, sizeof(*named));

	for (size_t i = 0; i < catalog->blocks.n; i++) {
		named[i] = strlist_matches(&catalog->blocks.v[i].stems, stem);
		binding->claimed |= named[i];
	}
	for (size_t i = 0; i < catalog->blocks.n; i++) {
		if (named[i])
			bind_by_name(catalog, sheet, &catalog->blocks.v[i], binding);
		else
			bind_by_headers(catalog, sheet, &catalog->blocks.v[i], binding);
	}
	free(named);
	free(stem);
}

void binding_release(struct binding *binding)
{
	free(binding->measures.v);
	free(binding->missing.v);
	*binding = (struct binding){ 0 };
}
