/* Writes a synthetic trace with CPU stacks, and PDB files, from a script on stdin.
 * Usage: gen-stacks TRACE [SECONDS [POINTER_SIZE]]
 *
 * Each line is a command of the table at the end. Times are milliseconds, stacks are innermost
 * first, a KEY is a GUID and an age as a symbol store writes them, and %XX in a word is a byte. */
#include <stdlib.h>

#include "base/file.h"
#include "base/mem.h"
#include "support/etl_writer.h"
#include "support/pdb_writer.h"
#include "support/rng.h"

enum { MAX_LINE = 1 << 16, MAX_WORDS = 2048, MODULE_ID = 77 };

#define RUNTIME "e13c0d23-ccbc-4e12-931b-d9cc2eee27e4"
#define RUNDOWN "a669021c-c450-4609-a035-5af59af4df18"

struct script {
	struct etlw *w;
	unsigned ptr_size;
	char *words[MAX_WORDS]; /* the command, then its arguments */
	size_t count;
};

static uint64_t number(const struct script *s, size_t word)
{
	return strtoull(s->words[word], NULL, 0);
}

static int64_t ticks(const struct script *s, size_t word, int64_t otherwise)
{
	return word < s->count && *s->words[word] != '-' ? ETLW_MS(strtod(s->words[word], NULL))
							 : otherwise;
}

static uint32_t hex_parse(const char *text, size_t digits)
{
	char part[9] = { 0 };

	snprintf(part, digits + 1, "%s", text);
	return strtoul(part, NULL, 16);
}

static uint32_t key_parse(const char *key, uint8_t guid[16])
{
	static const int stored_at[16] = { 3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15 };

	for (size_t i = 0; i < 16; i++)
		guid[stored_at[i]] = hex_parse(key + 2 * i, 2);
	return hex_parse(key + 32, 8);
}

static void do_process(struct script *s)
{
	struct etlw_process process = { .pid = number(s, 1),
					.name = s->words[2],
					.command_line = s->words[2],
					.start = ETLW_BEFORE,
					.end = ETLW_AFTER };

	etlw_process(s->w, &process);
	etlw_thread(s->w, process.pid, process.pid + 1, ETLW_BEFORE, ETLW_AFTER);
	for (size_t i = 3; i < s->count; i++)
		etlw_service(s->w, process.pid, s->words[i]);
}

static void do_thread(struct script *s)
{
	etlw_thread(s->w, number(s, 1), number(s, 2), ticks(s, 3, ETLW_BEFORE),
		    ticks(s, 4, ETLW_AFTER));
}

static void do_image(struct script *s)
{
	struct etlw_image image = { .pid = number(s, 1),
				    .base = number(s, 2),
				    .size = number(s, 3),
				    .path = s->words[4],
				    .start = ticks(s, 7, ETLW_BEFORE),
				    .end = ticks(s, 8, ETLW_AFTER) };

	if (s->count > 6) {
		image.pdb_name = s->words[5];
		image.pdb_age = key_parse(s->words[6], image.pdb_guid);
	}
	etlw_image(s->w, &image);
}

static void do_samples(struct script *s)
{
	uint64_t frames[MAX_WORDS];
	uint32_t tid = number(s, 3);

	for (size_t i = 4; i < s->count; i++)
		frames[i - 4] = number(s, i);
	for (uint64_t i = 0; i < number(s, 2); i++)
		etlw_sample(s->w, ETLW_AT(0, ticks(s, 1, 0) + ETLW_MS(i)), tid ? tid - 1 : 0, tid,
			    frames, s->count - 4);
}

/* Call paths of up to 40 frames, which part more and more often towards their inner end. */
static void do_walk(struct script *s)
{
	struct rng rng = { 1 };
	uint64_t frames[40];
	uint32_t tid = number(s, 2);

	for (uint64_t i = 0; i < number(s, 1); i++) {
		size_t depth = 20 + rng_below(&rng, 21);

		for (size_t k = 0; k < depth; k++) {
			uint32_t branch = rng_below(&rng, 8 * (k + 1)) ? 0 : rng_below(&rng, 8);
			frames[k] = number(s, 3) + 0x1000 + 0x100 * (depth - k) +
				    0x10 * (uint64_t)branch;
		}
		etlw_sample(s->w, ETLW_AT(i % 4, ETLW_MS(1 + i / 4.0)), tid - 1, tid, frames,
			    depth);
	}
}

/* Each stack has 30 frames, and the outermost two tell it from all others. */
static void do_distinct(struct script *s)
{
	enum { DEPTH = 30, ADDRESSES = 2000 };
	struct rng rng = { 1 };
	uint64_t frames[DEPTH], first = number(s, 3) + 0x1000;
	uint32_t tid = number(s, 2);

	for (uint64_t i = 0; i < number(s, 1); i++) {
		for (size_t k = 0; k < DEPTH - 2; k++)
			frames[k] = first + 0x10 * (uint64_t)rng_below(&rng, ADDRESSES);
		frames[DEPTH - 2] = first + 0x10 * (i / ADDRESSES);
		frames[DEPTH - 1] = first + 0x10 * (i % ADDRESSES);
		etlw_sample(s->w, ETLW_AT(i % 4, ETLW_MS(1 + i / 4.0)), tid - 1, tid, frames,
			    DEPTH);
	}
}

enum { BUSY_CPUS = 4, BUSY_PROCESSES = 20, BUSY_THREADS = 8, BUSY_MODULES = 30, BUSY_DRIVERS = 6 };
enum { MODULE_STEP = 0x1000000, MODULE_SIZE = 0x100000, MAX_CALLS = 48 };

#define FIRST_MODULE UINT64_C(0x7FF800000000)
#define FIRST_DRIVER UINT64_C(0xFFFFF80000000000)

static uint32_t busy_pid(uint32_t process)
{
	return 1000 * (process + 1);
}

static void busy_images_write(struct script *s, uint32_t pid)
{
	for (uint64_t i = 0; i < (pid ? BUSY_MODULES : BUSY_DRIVERS); i++) {
		char path[32];

		snprintf(path, sizeof path, pid ? "C:\\lib%d.dll" : "C:\\driver%d.sys", (int)i);
		etlw_image(s->w, &(struct etlw_image){
					 pid, (pid ? FIRST_MODULE : FIRST_DRIVER) + i * MODULE_STEP,
					 MODULE_SIZE, path, ETLW_BEFORE, .end = ETLW_AFTER });
	}
}

/* A walk down a graph of 4,096 functions, which gives the number of frames. Each mostly calls the
 * same one of its four callees, and every third call enters another module. */
static size_t calls_walk(struct rng *rng, uint32_t function, size_t least, uint64_t first,
			 uint32_t modules, uint64_t *frames)
{
	uint64_t calls[MAX_CALLS];
	uint32_t module = 0;
	size_t depth = 0;

	do {
		uint32_t callee = rng_below(rng, 24) ? 0 : 1 + rng_below(rng, 3);

		module = function % 3 ? module : function / 3 % modules;
		calls[depth++] = first + (uint64_t)module * MODULE_STEP +
				 0x100 * (uint64_t)function + 0x10 * (uint64_t)callee + 5;
		function = (4 * function + callee + 1) * 2654435761u >> 20;
	} while (depth < MAX_CALLS && (depth < least || function % 8));
	for (size_t i = 0; i < depth; i++)
		frames[i] = calls[depth - 1 - i];
	return depth;
}

static void busy_piece_write(struct script *s, struct etlw_at at, uint32_t pid, uint32_t tid,
			     const uint64_t *frames, size_t depth)
{
	struct strbuf payload = { 0 };

	etlw_put(&payload, etlw_stamp(s->w, at.time), 8);
	etlw_put(&payload, pid, 4);
	etlw_put(&payload, tid, 4);
	for (size_t i = 0; i < depth; i++)
		etlw_put(&payload, frames[i], 8);
	etlw_record(s->w, at,
		    &(struct etlw_record){
			    .hook = 0x1820, .version = 2, .payload = strbuf_span(&payload) });
	strbuf_release(&payload);
}

/* A machine with four busy processors. Of every 40 samples, busy0.exe has 21 and the other
 * processes one each. A quarter of all are in drivers, and have their stack in two pieces. */
static void do_busy(struct script *s)
{
	struct rng rng = { 1 };
	uint64_t user[MAX_CALLS], kernel[MAX_CALLS];

	busy_images_write(s, 0);
	for (uint32_t process = 0; process < BUSY_PROCESSES; process++) {
		uint32_t pid = busy_pid(process);
		char name[32];

		snprintf(name, sizeof name, "busy%u.exe", process);
		etlw_process(s->w,
			     &(struct etlw_process){ pid, 0, name, name, ETLW_BEFORE, ETLW_AFTER });
		for (uint32_t thread = 1; thread <= BUSY_THREADS; thread++)
			etlw_thread(s->w, pid, pid + 4 * thread, ETLW_BEFORE, ETLW_AFTER);
		busy_images_write(s, pid);
	}
	for (uint64_t i = 0; i < number(s, 1); i++) {
		uint32_t turn = i % (2 * BUSY_PROCESSES), cpu = i % BUSY_CPUS;
		uint32_t process = turn < BUSY_PROCESSES ? turn : 0;
		uint32_t pid = busy_pid(process), tid = pid + 4 * (1 + i % BUSY_THREADS);
		struct etlw_at at = ETLW_AT(cpu, ETLW_MS(1 + (double)i / BUSY_CPUS));
		size_t depth = calls_walk(&rng, process, 24, FIRST_MODULE, BUSY_MODULES, user);
		size_t inner =
			i % 4 ? 0 : calls_walk(&rng, 7, 4, FIRST_DRIVER, BUSY_DRIVERS, kernel);

		etlw_sample(s->w, at, pid, tid, inner ? kernel : user, 1);
		if (inner)
			busy_piece_write(s, at, pid, tid, kernel, inner);
		busy_piece_write(s, at, pid, tid, user, depth);
	}
}

static void kernel_record_write(struct script *s, uint16_t hook, struct strbuf *payload,
				size_t first_pointer)
{
	for (size_t i = first_pointer; i < s->count; i++)
		etlw_put(payload, number(s, i), s->ptr_size);

	struct etlw_record record = { .hook = hook, .version = 2, .payload = strbuf_span(payload) };
	etlw_record(s->w, ETLW_AT(1, ticks(s, 1, 0)), &record);
	strbuf_release(payload);
}

static void do_piece(struct script *s)
{
	uint16_t hook = *s->words[0] == 's' ? 0x1820 : *s->words[0] == 'k' ? 0x1825 : 0x1826;
	struct strbuf payload = { 0 };

	etlw_put(&payload, etlw_stamp(s->w, ticks(s, 2, 0)), 8);
	etlw_put(&payload, number(s, 3) - 1, 4);
	etlw_put(&payload, number(s, 3), 4);
	kernel_record_write(s, hook, &payload, 4);
}

static void do_define(struct script *s)
{
	struct strbuf payload = { 0 };

	kernel_record_write(s, 0x1823, &payload, 2);
}

static void dotnet_record_write(struct script *s, const char *provider, uint16_t id,
				struct strbuf *payload)
{
	struct etlw_record record = { .header = ETLW_EVENT,
				      .provider = provider,
				      .id = id,
				      .version = 1,
				      .pid = number(s, 2),
				      .tid = number(s, 2) + 1,
				      .payload = strbuf_span(payload) };

	etlw_record(s->w, ETLW_AT(2, ticks(s, 1, 0)), &record);
	strbuf_release(payload);
}

static void do_assembly(struct script *s)
{
	struct strbuf payload = { 0 };

	etlw_put(&payload, MODULE_ID, 24);
	etlw_put_wide(&payload, s->words[3]);
	etlw_put_wide(&payload, "");
	dotnet_record_write(s, RUNDOWN, 154, &payload);
}

static void do_method(struct script *s)
{
	struct strbuf payload = { 0 };

	etlw_put(&payload, 1, 8);
	etlw_put(&payload, MODULE_ID, 8);
	etlw_put(&payload, number(s, 3), 8);
	etlw_put(&payload, number(s, 4), 12);
	etlw_put_wide(&payload, "Shop.Cart");
	etlw_put_wide(&payload, s->words[5]);
	etlw_put_wide(&payload, "instance void  (int32)");
	dotnet_record_write(s, *s->words[0] == 'r' ? RUNDOWN : RUNTIME,
			    *s->words[0] == 'l' ? 143 : 144, &payload);
}

static void do_interval(struct script *s)
{
	etlw_sample_interval(s->w, ticks(s, 1, 0), strtod(s->words[2], NULL));
}

static void do_mark(struct script *s)
{
	etlw_mark(s->w, ticks(s, 1, 0), s->words[2]);
}

/* The functions follow each other from 0x1000, with 0x100 bytes each. Decorated ones are public.
 * The others have a line of app.c for every 0x10 bytes, from line 1 at 0x1000. */
static void do_pdb(struct script *s)
{
	struct pdbw_symbol *symbols = mem_alloc(s->count, sizeof *symbols);
	struct pdbw pdb = { .symbols = symbols,
			    .symbol_count = s->count - 3,
			    .source = "D:\\src\\app.c" };
	struct strbuf file = { 0 };
	struct err err;

	pdb.age = key_parse(s->words[2], pdb.guid);
	for (size_t i = 0; i < pdb.symbol_count; i++)
		symbols[i] = (struct pdbw_symbol){ .kind = *s->words[3 + i] == '?' ? PDBW_PUBLIC
										   : PDBW_PROCEDURE,
						   .name = s->words[3 + i],
						   .offset = 0x100 * i,
						   .size = 0x100 };
	pdbw_add(&file, &pdb);
	if (file_write(s->words[1], strbuf_span(&file), &err) < 0) {
		fprintf(stderr, "gen-stacks: %s\n", err.text);
		exit(1);
	}
	strbuf_release(&file);
	free(symbols);
}

static const struct {
	const char *name;
	size_t arguments; /* at least */
	void (*run)(struct script *s);
} commands[] = {
	{ "process", 2, do_process },	/* PID NAME [SERVICE...], with thread PID+1 */
	{ "thread", 2, do_thread },	/* PID TID [START END] */
	{ "image", 4, do_image },	/* PID BASE SIZE PATH [PDB KEY [START END]] */
	{ "samples", 4, do_samples },	/* FROM COUNT TID ADDRESS..., 1 ms apart */
	{ "walk", 3, do_walk },		/* COUNT TID BASE: random stacks, four a millisecond */
	{ "distinct", 3, do_distinct }, /* the same, and no two are alike */
	{ "busy", 1, do_busy },		/* COUNT: a whole machine, four samples a millisecond */
	{ "stack", 4, do_piece },	/* AT EVENT_TIME TID ADDRESS... */
	{ "kernel-key", 4, do_piece },	/* AT EVENT_TIME TID NUMBER */
	{ "user-key", 4, do_piece },	/* the same */
	{ "define", 3, do_define },	/* AT NUMBER ADDRESS... */
	{ "assembly", 3, do_assembly }, /* AT PID PATH */
	{ "load", 5, do_method },	/* AT PID START SIZE METHOD */
	{ "unload", 5, do_method },	/* the same */
	{ "rundown", 5, do_method },	/* the same */
	{ "interval", 2, do_interval }, /* AT MS */
	{ "mark", 2, do_mark },		/* AT TEXT */
	{ "pdb", 2, do_pdb },		/* FILE KEY FUNCTION... */
};

static void word_unescape(char *word)
{
	char *out = word;

	for (; *word; word++) {
		bool escaped = word[0] == '%' && word[1] && word[2];
		*out++ = (char)(escaped ? (char)hex_parse(word + 1, 2) : *word);
		word += escaped ? 2 : 0;
	}
	*out = 0;
}

static bool line_run(struct script *s, char *line)
{
	s->count = 0;
	for (char *word = strtok(line, " \t\n"); word && s->count < MAX_WORDS;
	     word = strtok(NULL, " \t\n")) {
		word_unescape(word);
		s->words[s->count++] = word;
	}
	for (size_t i = 0; s->count && i < COUNT_OF(commands); i++) {
		if (!strcmp(s->words[0], commands[i].name) && s->count > commands[i].arguments) {
			commands[i].run(s);
			return true;
		}
	}
	return !s->count;
}

int main(int argc, char **argv)
{
	static char line[MAX_LINE];
	static struct script s;
	int status = 0;

	if (argc < 2) {
		fputs("Usage: gen-stacks TRACE [SECONDS [POINTER_SIZE]] <SCRIPT\n", stderr);
		return 2;
	}
	s.ptr_size = argc > 3 ? strtoul(argv[3], NULL, 10) : 8;

	struct etlw_options options = { .duration = ETLW_MS(1000 *
							    (argc > 2 ? strtod(argv[2], NULL) : 1)),
					.ptr_size = s.ptr_size,
					.buffer_size = 8192 };
	s.w = etlw_open(argv[1], &options);
	while (!status && fgets(line, sizeof line, stdin)) {
		if (!line_run(&s, line)) {
			fprintf(stderr, "gen-stacks: bad command '%s'\n", s.words[0]);
			status = 2;
		}
	}
	etlw_close(s.w);
	return status;
}
