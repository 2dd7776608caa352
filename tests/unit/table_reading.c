/* Properties of reading tables: the figures depend on neither the scanner, the threads, the
 * spelling nor the order of rows. */
#include <stdlib.h>

#include "base/mem.h"
#include "support/check.h"
#include "support/table_trial.h"
#include "support/table_writer.h"

static void check_and_free(char *got, const char *wanted)
{
	CHECK_STR(got, wanted);
	free(got);
}

static void splits_rows_as_worked_out_by_hand(void)
{
	static const char *const cases[][2] = {
		{ "a,\"4,096\",\r\n\r\nb", "0[a][4,096][] 14![b] " },
		{ "\"say \"\"hi\"\"\", \"x\" ,\"\"\n", "0[say \"hi\"][x][] " },
		{ "\"two\nlines\",1\n2\n", "0[two\nlines][1] 14[2] " },
		{ "5\" disk,1\n3\" disk,2\n", "0[5\" disk][1] 10[3\" disk][2] " },
		{ "1\n\"a,1\n\"b\",2\n",
		  "0[1] 2: a quote is not closed where its cell ends; the file is damaged or cut off" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		check_and_free(
			trial_cells(span_of(cases[i][0]), (struct dialect){ .delimiter = ',' }),
			cases[i][1]);
}

/* Mostly sound rows of all lengths, so that quotes fall on every side of a block's edge. */
static void add_random_rows(struct strbuf *text, struct rng *rng, char delimiter, size_t size)
{
	static const char *const faults[] = { "\"", "\"\"", " ", "\r", "\n", "\t", "\xFF" };

	while (text->len < size) {
		bool quoted = !rng_below(rng, 3);
		strbuf_adds(text, quoted ? "\"" : "");
		for (unsigned n = rng_below(rng, rng_below(rng, 8) ? 9 : 150); n; n--)
			strbuf_addc(text, quoted && !rng_below(rng, 6) ? delimiter
								       : (char)('a' + n % 26));
		if (rng_below(rng, size / 8) == 0)
			strbuf_adds(text, faults[rng_below(rng, COUNT_OF(faults))]);
		strbuf_adds(text, quoted ? "\"" : "");
		if (rng_below(rng, size / 8) == 0)
			strbuf_adds(text, faults[rng_below(rng, COUNT_OF(faults))]);
		strbuf_addc(text, rng_below(rng, 12) ? delimiter : '\n');
	}
}

static void every_scanner_agrees_with_libcsv(void)
{
	struct rng rng = { 7 };

	for (int i = 0; i < 1500; i++) {
		struct dialect dialect = { .delimiter = ",;\t"[i % 3], .method = SCAN_LIBCSV };
		struct strbuf text = { 0 };
		add_random_rows(&text, &rng, dialect.delimiter, i % 100 ? 400 : 60000);
		strbuf_truncate(&text, text.len - rng_below(&rng, 3));

		char *wanted = trial_cells(strbuf_span(&text), dialect);
		for (dialect.method = SCAN_PORTABLE; dialect.method < SCAN_METHODS;
		     dialect.method++)
			if (scan_choose(dialect.method))
				check_and_free(trial_cells(strbuf_span(&text), dialect), wanted);
		free(wanted);
		strbuf_release(&text);
	}
}

/* Or the test above would compare libcsv with itself. */
static void every_scanner_takes_plain_rows_itself(void)
{
	static uint32_t ends[SCAN_MAX_CELLS + SCAN_BLOCK];

	for (enum scan_method method = SCAN_PORTABLE; method < SCAN_METHODS; method++) {
		for (int width = 1; scan_choose(method) && width < 3 * SCAN_BLOCK; width++) {
			char text[5 * SCAN_BLOCK] = "";
			int len = snprintf(text, sizeof(text), "%0*d,\"4,096\",\"\"\r\n", width, 0);
			CHECK_INT(scan_choose(method)(text, len, ',', ends), 3);
			CHECK_INT(ends[1], width + 8);
		}
	}
}

static void write_table(struct tablew *w, uint64_t seed, struct tablew_spelling spelling)
{
	*w = (struct tablew){ .spelling = spelling, .rng = { seed } };
	tablew_begin(w);
	for (unsigned i = 0; i < 25; i++)
		tablew_add_group(w, 1 + i % 4);
	tablew_end(w);
}

static void add_known(struct strlist *lines, const char *metric, unsigned process,
		      const struct tablew_sums *sums, uint64_t sum, uint64_t per)
{
	char *name = tablew_name(process);

	strlist_take(lines, str_format("%s %s %u %llu.%018llu %llu", metric, name,
				       tablew_pid(process), (unsigned long long)(sum / per),
				       sum % per * (1000000000000000000ULL / per),
				       (unsigned long long)sums->rows));
	free(name);
}

static char *sorted(struct strlist *lines)
{
	strlist_sort(lines, strcmp);
	char *text = strlist_join(lines, "\n");
	strlist_release(lines);
	return text;
}

static char *known_figures(const struct tablew *w)
{
	struct strlist lines = { 0 };

	for (unsigned i = 0; i < TABLEW_PROCESSES; i++) {
		const struct tablew_sums *sums = &w->sums[i];
		if (!sums->rows)
			continue;
		add_known(&lines, "context_switches", i, sums, sums->switches, 1);
		add_known(&lines, "cpu_time", i, sums, sums->cpu_ns, 1000000);
		add_known(&lines, "cpu_ready", i, sums, sums->ready_ns, 1000);
	}
	return sorted(&lines);
}

/* Takes the description. Gives all of it if it has no figures. */
static char *figures_of(char *description)
{
	struct strlist lines = { 0 };

	if (str_starts(description, "--"))
		return description;
	*strstr(description, "\n--\n") = '\0';
	strlist_split(&lines, description, "\n");
	free(description);
	return sorted(&lines);
}

static void every_spelling_gives_the_known_figures_on_any_threads(void)
{
	static struct tablew w;

	for (uint64_t seed = 1; seed <= 400; seed++) {
		struct strbuf bytes = { 0 };
		write_table(&w, seed, tablew_any_spelling(&(struct rng){ seed }));
		tablew_encode(&w, &bytes);

		char *wanted = known_figures(&w);
		char *alone = trial_sums(strbuf_span(&bytes), SCAN_LIBCSV, 1);
		check_and_free(trial_sums(strbuf_span(&bytes), SCAN_BEST, 2 + seed % 5), alone);
		check_and_free(figures_of(alone), wanted);
		free(wanted);
		strbuf_release(&bytes);
		strbuf_release(&w.text);
	}
}

static void any_order_of_rows_gives_the_known_figures(void)
{
	static struct tablew w;
	struct rng rng = { 3 };
	struct strlist lines = { 0 };

	write_table(&w, 1, tablew_wpa);
	strlist_split(&lines, w.text.p, "\r\n");
	char *wanted = known_figures(&w);
	for (int round = 0; round < 50; round++) {
		for (size_t i = 2; i < lines.n; i++) {
			size_t other = 1 + rng_below(&rng, i);
			char *line = lines.v[i];
			lines.v[i] = lines.v[other];
			lines.v[other] = line;
		}
		char *text = strlist_join(&lines, "\n");
		check_and_free(figures_of(trial_sums(span_of(text), SCAN_BEST, 1)), wanted);
		free(text);
	}
	free(wanted);
	strlist_release(&lines);
	strbuf_release(&w.text);
}

/* Only a cut between rows, or in a last cell that is not read, can pass unnoticed. */
static void a_table_cut_inside_a_row_is_refused(void)
{
	static const char text[] = "New Process,Count,CPU Usage (ms)\n"
				   "a.exe (1),1,1.500000\na.exe (1),2,2.250000\n"
				   "b.exe (2),\"1,000\",3.125678\n";
	const char *last_row = strstr(text, "b.exe");

	for (const char *cut = last_row + 1; cut < text + sizeof(text) - 2; cut++) {
		char *got = trial_sums((struct span){ text, cut - text }, SCAN_BEST, 1);
		check_that(str_starts(got, "--\nline 4: ") && strstr(got, "cut off"), __FILE__,
			   __LINE__, cut);
		free(got);
	}
}

int main(void)
{
	RUN(splits_rows_as_worked_out_by_hand);
	RUN(every_scanner_agrees_with_libcsv);
	RUN(every_scanner_takes_plain_rows_itself);
	RUN(every_spelling_gives_the_known_figures_on_any_threads);
	RUN(any_order_of_rows_gives_the_known_figures);
	RUN(a_table_cut_inside_a_row_is_refused);
	return check_end();
}
