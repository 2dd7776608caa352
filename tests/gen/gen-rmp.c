/* Writes a synthetic RAMMap snapshot of random pages, and on stdout what they add up to.
 *
 * Each line of the answers is a table's name and a row's name, then its page counts in the order of
 * the table's columns, separated by commas. */
#include <stdlib.h>

#include "base/opt.h"
#include "base/os.h"
#include "support/rmp_writer.h"
#include "support/rng.h"
#include "support/study_catalog.h"

#define LONGEST_RUN 16

static long pages = 4096, processes = 20, exited, files = 30, wrap, seed = 1;
static const char *pfns = "all";
static struct rmpw snapshot;

static const struct opt opts[] = {
	OPT_COUNT(0, "pages", &pages, "N", "pages of memory (4096)"),
	OPT_COUNT(0, "processes", &processes, "N", "processes with pages (20)"),
	OPT_COUNT(0, "exited", &exited, "N", "processes without (0)"),
	OPT_COUNT(0, "files", &files, "N", "cached files (30)"),
	OPT_STR(0, "pfns", &pfns, "WHICH", "processes list all, active or none of their pages"),
	OPT_FLAG(0, "address-owners", &snapshot.address_owners, "as older Windows names owners"),
	OPT_STR(0, "order", &snapshot.order, "LETTERS", "the sections to write (pflurd)"),
	OPT_FLAG(0, "x86", &snapshot.x86, "a 32-bit machine"),
	OPT_FLAG(0, "lower-case", &snapshot.lower_case, "hex digits in lower case"),
	OPT_COUNT(0, "wrap", &wrap, "N", "a line break after every N bytes of hex"),
	OPT_COUNT(0, "seed", &seed, "N", "other pages (1)"),
	OPT_END,
};

typedef uint64_t counts[RMPW_LISTS];

static struct {
	counts uses[RMPW_USES], standby;
	counts *processes, *files; /* the last is for pages of nobody */
} answers;

static struct arena names;
static struct rng rng;

static const char *keep(char *text)
{
	const char *copy = arena_strdup(&names, text);
	free(text);
	return copy;
}

static void add_owners(void)
{
	for (long i = 0; i < exited + processes; i++) {
		*VEC_PUSH(snapshot.processes) = (struct rmpw_process){
			.name = keep(str_format(i < exited ? "gone%ld.exe" : "app%ld.exe", i % 7)),
			.pid = (uint32_t)(4 + 4 * i),
			.session = i % 5 ? 1 : UINT32_MAX,
		};
	}
	for (long i = 0; i < files; i++)
		*VEC_PUSH(snapshot.files) = keep(str_format(
			"C:\\Program Files\\Example & Co\\Shared Components\\%ld\\library%ld.dll",
			i % 97, i));
	answers.processes = mem_alloc(snapshot.processes.n + 1, sizeof(counts));
	answers.files = mem_alloc(snapshot.files.n + 1, sizeof(counts));
}

static uint32_t draw_owner(long first, long count)
{
	return count && rng_below(&rng, 50) ? first + rng_below(&rng, count) : RMPW_NOBODY;
}

/* A quarter of memory is private, as on the real machines whose figures are known. */
static struct rmpw_pages draw_pages(void)
{
	static const uint8_t lists[] = { 0, 1, 2, 2, 2, 2, 3, 4, 5, 6, 6, 6, 6, 6, 6, 7 };
	struct rmpw_pages p = { .owner = RMPW_NOBODY };
	uint32_t kind = rng_below(&rng, 10);
	p.count = 1 + rng_below(&rng, LONGEST_RUN);
	p.list = lists[rng_below(&rng, COUNT_OF(lists))];
	p.priority = rng_below(&rng, RMPW_PRIORITIES);
	p.use = kind < 3 ? USE_PRIVATE : kind < 7 ? USE_MAPPED_FILE : 2 + rng_below(&rng, 13);
	if (p.use == USE_PRIVATE)
		p.owner = draw_owner(exited, processes);
	else if (p.use == USE_MAPPED_FILE || p.use == USE_METAFILE)
		p.owner = draw_owner(0, files);
	return p;
}

static void count_pages(const struct rmpw_pages *p)
{
	bool nobody = p->owner == RMPW_NOBODY;
	if (p->list == LIST_ZEROED || p->list == LIST_FREE || p->list == LIST_BAD) {
		answers.uses[USE_UNUSED][p->list] += p->count; /* despite its stale use and owner */
		return;
	}
	answers.uses[p->use][p->list] += p->count;
	if (p->list == LIST_STANDBY)
		answers.standby[p->priority] += p->count;
	if (p->use == USE_PRIVATE)
		answers.processes[nobody ? snapshot.processes.n : p->owner][p->list] += p->count;
	else if (p->use == USE_MAPPED_FILE || !nobody)
		answers.files[nobody ? snapshot.files.n : p->owner][p->list] += p->count;
}

static uint64_t sum(const counts row)
{
	uint64_t total = 0;
	for (size_t list = 0; list < RMPW_LISTS; list++)
		total += row[list];
	return total;
}

/* columns are list codes, and T for their total. */
static void print_row(const char *table, const char *name, const counts row, const char *columns)
{
	printf("%s,%s", table, name);
	for (; *columns; columns++)
		printf(",%.0f", (double)(*columns == 'T' ? sum(row) : row[*columns - '0']));
	printf("\n");
}

static void print_system(void)
{
	counts lists = { 0 }, priorities = { 0 };
	for (size_t use = 0; use < RMPW_USES; use++) {
		for (size_t list = 0; list < RMPW_LISTS; list++)
			lists[list] += answers.uses[use][list];
		if (use < STUDY_USES || sum(answers.uses[use]))
			print_row("usecounts", use < STUDY_USES ? study_uses[use].name : "Use 14",
				  answers.uses[use], "T62347015");
	}
	print_row("usecounts", "TOTAL", lists, "T62347015");
	for (size_t list = 0; list < RMPW_LISTS; list++)
		print_row("systemlist", study_list_names[list], (counts){ lists[list] }, "0");
	print_row("systemlist", "TOTAL", lists, "T");
	for (size_t i = 0; i < RMPW_PRIORITIES; i++) {
		print_row("priorities", (char[]){ (char)('0' + i), 0 },
			  (counts){ answers.standby[i], snapshot.repurposed[i] }, "01");
		priorities[0] += answers.standby[i];
		priorities[1] += snapshot.repurposed[i];
	}
	print_row("priorities", "TOTAL", priorities, "01");
}

static void print_owners(void)
{
	for (size_t i = 0; i <= snapshot.processes.n; i++) {
		const struct rmpw_process *p =
			i < snapshot.processes.n ? &snapshot.processes.v[i] : NULL;
		if (sum(answers.processes[i]))
			print_row("processes",
				  p ? keep(str_format("%s (%u)", p->name, (unsigned)p->pid))
				    : "Unknown",
				  answers.processes[i], "62347T");
	}
	for (size_t i = 0; i <= snapshot.files.n; i++)
		if (sum(answers.files[i]))
			print_row("files", i < snapshot.files.n ? snapshot.files.v[i] : "Unknown",
				  answers.files[i], "T62347");
}

static int generate(const char *path, struct err *err)
{
	rng.state = seed;
	snapshot.wrap = wrap;
	snapshot.unlisted = str_equal(pfns, "all") ? 0 : ~0u;
	if (str_equal(pfns, "active"))
		snapshot.unlisted ^= 1u << LIST_ACTIVE;
	add_owners();
	for (long left = pages; left;) {
		struct rmpw_pages p = draw_pages();
		p.count = (long)p.count < left ? p.count : (uint32_t)left;
		left -= p.count;
		count_pages(&p);
		*VEC_PUSH(snapshot.pages) = p;
	}
	for (size_t i = 0; i < RMPW_PRIORITIES; i++)
		snapshot.repurposed[i] = rng_below(&rng, 1000000);
	print_system();
	print_owners();
	free(answers.processes);
	free(answers.files);
	return rmpw_write(&snapshot, path, err);
}

int main(int argc, char **argv)
{
	struct strlist operands = { 0 };
	struct err err = { "usage: gen-rmp [OPTION]... FILE.rmp > ANSWERS" };
	os_init(&argc, &argv);
	bool failed = opt_parse(opts, argc, argv, &operands, &err) < 0 || operands.n != 1 ||
		      generate(operands.v[0], &err) < 0;
	if (failed)
		fprintf(stderr, "gen-rmp: %s\n", err.text);
	strlist_release(&operands);
	arena_release(&names);
	return failed;
}
