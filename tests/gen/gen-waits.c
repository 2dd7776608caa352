/* Writes a synthetic trace of threads that run, wait and wake each other, from lines of text on
 * stdin. Usage: gen-waits FILE SECONDS [compact] [ring]
 *
 *	process PID NAME
 *	thread PID TID [START END]          a time of - is outside the trace
 *	image PID BASE PATH [START END]     of 64 KiB; PID 0 is for a driver
 *	switch CPU MS OLD NEW WHY [STACK]   WHY is a wait reason's number, `preempted` or `ended`
 *	run CPU TID START END WHY [STACK]   a switch from Idle, and one back to it
 *	wake CPU MS TID BY [dpc]            BY is the running thread, or - for a record without it
 *	dpc CPU START END ROUTINE
 *	disk TID START END
 *	samples CPU TID START END STACK     one each ms
 *	hang TID START END
 *
 * Times are ms. A STACK is addresses with commas between, innermost first; that of a switch is the
 * entering thread's. There are four processors. */
#include <stdio.h>
#include <stdlib.h>

#include "base/os.h"
#include "support/etl_writer_switch.h"

enum { MAX_LINE = 1024, MAX_WORDS = 8, MAX_FRAMES = 16, MAX_TID = 65536, STATE_TERMINATED = 4 };

static struct etlw *trace;
static uint32_t pids[MAX_TID];

static uint64_t number(const char *word)
{
	return strtoull(word, NULL, 0);
}

static int64_t moment(const char *word)
{
	return !word || !strcmp(word, "-") ? ETLW_BEFORE : ETLW_MS(strtod(word, NULL));
}

static size_t frames_of(char *stack, uint64_t *frames)
{
	size_t count = 0;

	for (char *at = stack; at && *at && count < MAX_FRAMES; at += *at == ',')
		frames[count++] = strtoull(at, &at, 0);
	return count;
}

static void switch_put(struct etlw_at at, uint32_t old, uint32_t new, const char *why, char *stack)
{
	uint64_t frames[MAX_FRAMES];
	size_t count = frames_of(stack, frames);
	struct strbuf payload = { 0 };

	if (char_is_digit(*why))
		etlw_block(trace, at, old, new, number(why));
	else
		etlw_switch(trace, at, old, new, *why == 'p' ? ETLW_PREEMPTED : STATE_TERMINATED);
	if (!count)
		return;
	etlw_put(&payload, etlw_stamp(trace, at.time), 8);
	etlw_put(&payload, pids[new % MAX_TID], 4);
	etlw_put(&payload, new, 4);
	for (size_t i = 0; i < count; i++)
		etlw_put(&payload, frames[i], 8);
	etlw_record(trace, at,
		    &(struct etlw_record){
			    .hook = 0x1820, .version = 2, .payload = strbuf_span(&payload) });
	strbuf_release(&payload);
}

static void samples_put(char **w)
{
	uint64_t frames[MAX_FRAMES];
	size_t count = frames_of(w[5], frames);

	for (int64_t time = moment(w[3]) + ETLW_MS(0.5); time < moment(w[4]); time += ETLW_MS(1))
		etlw_sample(trace, ETLW_AT(number(w[1]), time), pids[number(w[2]) % MAX_TID],
			    number(w[2]), frames, count);
}

static bool line_put(char **w, size_t count)
{
	if (count == 3 && !strcmp(w[0], "process")) {
		etlw_process(trace, &(struct etlw_process){ number(w[1]), 0, w[2], w[2],
							    ETLW_BEFORE, .end = ETLW_AFTER });
	} else if (count >= 3 && !strcmp(w[0], "thread")) {
		pids[number(w[2]) % MAX_TID] = number(w[1]);
		etlw_thread(trace, number(w[1]), number(w[2]), moment(w[3]), moment(w[4]));
	} else if (count >= 4 && !strcmp(w[0], "image")) {
		etlw_image(trace, &(struct etlw_image){ number(w[1]), number(w[2]), 0x10000, w[3],
							moment(w[4]), .end = moment(w[5]) });
	} else if (count >= 6 && !strcmp(w[0], "switch")) {
		switch_put(ETLW_AT(number(w[1]), moment(w[2])), number(w[3]), number(w[4]), w[5],
			   w[6]);
	} else if (count >= 6 && !strcmp(w[0], "run")) {
		switch_put(ETLW_AT(number(w[1]), moment(w[3])), 0, number(w[2]), "preempted", w[6]);
		switch_put(ETLW_AT(number(w[1]), moment(w[4])), number(w[2]), 0, w[5], NULL);
	} else if (count == 5 && !strcmp(w[0], "wake") && *w[4] == '-') {
		etlw_ready(trace, ETLW_AT(number(w[1]), moment(w[2])), number(w[3]));
	} else if (count >= 5 && !strcmp(w[0], "wake")) {
		etlw_wake(trace, ETLW_AT(number(w[1]), moment(w[2])), number(w[3]), number(w[4]),
			  count > 5);
	} else if (count == 5 && !strcmp(w[0], "dpc")) {
		etlw_dpc(trace, ETLW_AT(number(w[1]), moment(w[3])), number(w[4]),
			 moment(w[3]) - moment(w[2]));
	} else if (count == 4 && !strcmp(w[0], "disk")) {
		etlw_disk(trace, ETLW_AT(0, moment(w[3])),
			  &(struct etlw_io){ number(w[1]), .bytes = 4096,
					     .duration = moment(w[3]) - moment(w[2]) });
	} else if (count == 6 && !strcmp(w[0], "samples")) {
		samples_put(w);
	} else if (count == 4 && !strcmp(w[0], "hang")) {
		etlw_ui_delay(trace, ETLW_AT(0, moment(w[3])), pids[number(w[1]) % MAX_TID],
			      number(w[1]), number(w[3]) - number(w[2]));
	} else {
		return !count;
	}
	return true;
}

int main(int argc, char **argv)
{
	struct etlw_options options = { .buffer_size = 4096 };
	char line[MAX_LINE];

	os_init(&argc, &argv);
	if (argc < 3 || argv[1][0] == '-')
		return 2;
	options.duration = 1000 * moment(argv[2]);
	for (int i = 3; i < argc; i++) {
		options.compact_switches |= !strcmp(argv[i], "compact");
		options.is_ring |= !strcmp(argv[i], "ring");
	}
	trace = etlw_open(argv[1], &options);
	while (fgets(line, sizeof line, stdin)) {
		char *words[MAX_WORDS] = { 0 };
		size_t count = 0;

		for (char *word = strtok(line, " \t\r\n"); word && count < MAX_WORDS;
		     word = strtok(NULL, " \t\r\n"))
			words[count++] = word;
		if (!line_put(words, count)) {
			fprintf(stderr, "gen-waits: cannot understand a line '%s'\n", words[0]);
			return 2;
		}
	}
	etlw_close(trace);
	return 0;
}
