/* Writes a synthetic, ungrouped CPU table to stdout, and its sums to a file. */
#include <stdlib.h>

#include "base/file.h"
#include "base/opt.h"
#include "base/os.h"
#include "support/table_writer.h"

enum { FLUSH_BYTES = 1 << 20 };

/* One line for each process and PID: name, PID, context switches, CPU ns, ready ns. */
static int write_answers(const struct tablew *w, const char *path, struct err *err)
{
	struct strbuf text = { 0 };

	for (unsigned i = 0; i < TABLEW_PROCESSES; i++) {
		const struct tablew_sums *sums = &w->sums[i];
		char *name = tablew_name(i);
		if (sums->rows)
			strbuf_addf(&text, "%s\t%u\t%llu\t%llu\t%llu\n", name, tablew_pid(i),
				    (unsigned long long)sums->switches,
				    (unsigned long long)sums->cpu_ns,
				    (unsigned long long)sums->ready_ns);
		free(name);
	}
	int status = file_write(path, strbuf_span(&text), err);
	strbuf_release(&text);
	return status;
}

static void write_table(struct tablew *w, uint64_t bytes, bool is_plain)
{
	struct strbuf encoded = { 0 };
	uint64_t written = 0;

	tablew_begin(w);
	while (written + w->text.len < bytes) {
		tablew_add_group(w, is_plain ? 1 : 3);
		if (!is_plain || w->text.len < FLUSH_BYTES)
			continue;
		written += fwrite(w->text.p, 1, w->text.len, stdout);
		strbuf_truncate(&w->text, 0);
		if (ferror(stdout))
			break;
	}
	tablew_end(w);
	tablew_encode(w, &encoded);
	fwrite(encoded.p, 1, encoded.len, stdout);
	strbuf_release(&encoded);
	strbuf_release(&w->text);
}

int main(int argc, char **argv)
{
	static struct tablew w;
	long kilobytes = 4;
	long seed = 1;
	long spelling = 0;
	const char *answers = NULL;
	const struct opt opts[] = {
		OPT_COUNT(0, "kb", &kilobytes, "N", "its size, in 1000 bytes"),
		OPT_COUNT(0, "seed", &seed, "N", "of the figures"),
		OPT_COUNT(0, "spelling", &spelling, "N",
			  "a seed for the spelling; 0 is wpaexporter's"),
		OPT_STR(0, "answers", &answers, "FILE", "write the sums here"),
		OPT_END,
	};
	struct strlist operands = { 0 };
	struct err err = { "usage: gen-table [--kb N] [--seed N] [--spelling N] [--answers FILE]" };

	os_init(&argc, &argv);
	if (opt_parse(opts, argc, argv, &operands, &err) < 0 || operands.n) {
		fprintf(stderr, "%s\n", err.text);
		strlist_release(&operands);
		return 2;
	}
	w.rng.state = seed;
	w.spelling = spelling ? tablew_any_spelling(&(struct rng){ spelling }) : tablew_wpa;
	write_table(&w, (uint64_t)kilobytes * 1000, !spelling);
	if (answers && write_answers(&w, answers, &err) < 0) {
		fprintf(stderr, "%s\n", err.text);
		return 1;
	}
	return fclose(stdout) != 0;
}
