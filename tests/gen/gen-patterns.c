/* Writes a synthetic trace of a healthy machine with any of the shapes below: one for each pattern
 * of etw-diagnose, and look-alikes that are no finding. Sizes and times follow from the seed. For
 * each finding that is planted, it prints a line of JSON with the answer.
 * Usage: gen-patterns [--seconds N] [--seed N] FILE [SHAPE | troubles | look-alikes]... */
#include <stdio.h>
#include <stdlib.h>

#include "base/mem.h"
#include "base/opt.h"
#include "base/os.h"
#include "support/etl_writer_switch.h"
#include "support/rng.h"

enum { MEMORY_MIB = 8192, PAGES_IN_MIB = 256, THREADS = 32, MAX_ACTORS = 32, MAX_READINGS = 2001 };
enum { WR_QUEUE = 15, WR_ALERT_BY_THREAD_ID = 37, HOOK_RETRANSMIT = 0x060E };

#define DNS_CLIENT "1c95126e-7eea-49a9-a3fe-a378b03ddb4d"

/* Each shape has a process, a driver and a processor of its own. */
struct actor {
	const char *name;
	unsigned cpu;
	uint32_t pid, tid; /* the first of its threads */
	uint64_t code, driver;
	double commit[MAX_READINGS];
};

static struct etlw *trace;
static struct rng rng;
static double length, sample_ms; /* ms, as are all times here */
static size_t readings;
static double free_mib[MAX_READINGS], standby_mib[MAX_READINGS], pool_mib[MAX_READINGS];

/* Loops step through time by random gaps, so their counters are no whole numbers. */
/* NOLINTBEGIN(clang-analyzer-security.FloatLoopCounter) */

static double between(double low, double high)
{
	return low + (high - low) * rng_unit(&rng);
}

static double random_gap(double mean)
{
	return -mean * log(1 - rng_unit(&rng));
}

static struct etlw_at at(const struct actor *a, double ms)
{
	return ETLW_AT(a->cpu, ETLW_MS(ms));
}

static double part_of(size_t reading)
{
	return (double)reading / (double)(readings - 1);
}

/* Some seconds that begin near this part of the trace. */
static void episode(double part, double *start, double *end)
{
	*start = length * between(part, part + 0.05);
	*end = *start + fmin(fmax(length / 5, 3000), 15000);
}

static void answer(const char *pattern, const char *entity, double start, double end,
		   const char *key, double value)
{
	printf("{\"pattern\":\"%s\",\"entity\":\"%s\",\"start_ms\":%.3f,\"end_ms\":%.3f,"
	       "\"key\":\"%s\",\"value\":%.6f}\n",
	       pattern, entity, start, end, key, value);
}

static void sample(const struct actor *a, uint32_t thread, double start, double end)
{
	for (double t = ceil(start / sample_ms) * sample_ms; t < end; t += sample_ms)
		etlw_sample(trace, at(a, t), a->pid, a->tid + thread, &a->code, 1);
}

static void run(const struct actor *a, uint32_t thread, double start, double end, unsigned reason)
{
	if (end >= length)
		return;
	etlw_switch(trace, at(a, start), 0, a->tid + thread, ETLW_WAITING);
	sample(a, thread, start, end);
	etlw_block(trace, at(a, end), a->tid + thread, 0, reason);
}

static void lookup(const struct actor *a, const char *name, double start, double end)
{
	struct strbuf payload = { 0 };

	for (uint16_t id = 3006; id <= 3008; id += 2) {
		strbuf_truncate(&payload, 0);
		etlw_put_wide(&payload, name);
		etlw_put(&payload, 1, 4);
		etlw_put(&payload, 0, id == 3006 ? 8 + 2 + 16 : 8 + 4 + 2);
		etlw_record(trace, at(a, id == 3006 ? start : end),
			    &(struct etlw_record){ ETLW_EVENT, .provider = DNS_CLIENT, .id = id,
						   .pid = a->pid, .tid = a->tid,
						   .payload = strbuf_span(&payload) });
	}
	strbuf_release(&payload);
}

/* Sends of ten segments, each of which may be lost. Gives the number lost. */
static double traffic(const struct actor *a, double start, double end, double gap, double loss)
{
	struct strbuf payload = { 0 };
	double lost = 0;

	etlw_put(&payload, a->pid, 4);
	etlw_put(&payload, 0, 28);
	for (double t = start; t < end; t += random_gap(gap)) {
		etlw_send(trace, at(a, t), a->pid, 14600);
		for (int segment = 0; segment < 10; segment++) {
			if (rng_unit(&rng) >= loss)
				continue;
			etlw_record(trace, at(a, t),
				    &(struct etlw_record){ ETLW_SYSTEM, HOOK_RETRANSMIT,
							   .version = 2,
							   .payload = strbuf_span(&payload) });
			lost++;
		}
	}
	strbuf_release(&payload);
	return lost;
}

static double faults(const struct actor *a, double start, double end)
{
	struct etlw_io io = { a->tid, .bytes = 32768, .duration = ETLW_MS(2) };
	double gap = between(3, 8), count = 0;

	for (double t = start + gap; t < end; t += gap * between(0.8, 1.2), count++) {
		etlw_disk(trace, at(a, t), &io);
		etlw_hard_fault(trace, at(a, t), &io);
	}
	return count;
}

static void set_memory(double start, double end, double free, double standby)
{
	for (size_t i = 0; i < readings; i++) {
		if (part_of(i + 1) * length >= start && part_of(i) * length <= end) {
			free_mib[i] = free;
			standby_mib[i] = standby;
		}
	}
}

static double spikes(const struct actor *a, double *first, double *last)
{
	double period = fmax(length / between(8, 60), between(800, 1100));
	double size = fmin(period / 3, between(150, 900));

	*first = length;
	for (double t = between(0.1, 0.9) * period; t + 2 * size < length; t += period) {
		double start = t + between(0, 0.01) * period;

		*first = fmin(*first, start);
		run(a, 0, start, *last = start + size * between(0.8, 1.2), WR_QUEUE);
	}
	return period;
}

/* The troubles. */

static void hang(struct actor *a)
{
	double start = length * between(0.2, 0.6), ms = round(between(400, 3000));

	run(a, 0, start - 2, start - 1.5, WR_QUEUE);
	etlw_switch(trace, at(a, start - 1), 0, a->tid, ETLW_WAITING);
	etlw_switch(trace, at(a, start), a->tid, a->tid + 1, ETLW_WAITING);
	sample(a, 1, start + 0.1, start + ms - 0.2);
	etlw_block(trace, at(a, start + ms - 0.1), a->tid + 1, a->tid, WR_QUEUE);
	etlw_ui_delay(trace, at(a, start + ms), a->pid, a->tid, ms);
	etlw_block(trace, at(a, start + ms + 1), a->tid, 0, WR_QUEUE);
	answer("hang", a->name, start, start + ms, "hung_ms", ms);
}

static void contention(struct actor *a)
{
	double start, end, gap = between(0.3, 0.6), count = 0;

	episode(0.3, &start, &end);
	for (double t = start; t < end; t += gap * between(0.7, 1.3), count++)
		run(a, (uint32_t)count % 6, t, t + gap * between(0.1, 0.5), WR_ALERT_BY_THREAD_ID);
	answer("contention", a->name, start, end, "lock_switches", count);
}

static void paging(struct actor *a)
{
	double start, end;

	episode(0.5, &start, &end);
	set_memory(start - length / 50, end + length / 50, between(5, 50), between(50, 400));
	answer("paging", a->name, start, end, "hard_faults", faults(a, start, end));
}

static void periodic_cpu(struct actor *a)
{
	double first, last, period = spikes(a, &first, &last);

	answer("periodic_cpu", a->name, first, last, "period_s", period / 1000);
}

/* A leak under noise and, in half of the seeds, under a sawtooth. */
static void memory_growth(struct actor *a)
{
	double rise = between(150, 900), teeth = between(15, 40), tooth = rng_below(&rng, 2) * 0.08;

	for (size_t i = 0; i < readings; i++)
		a->commit[i] += rise * (part_of(i) + tooth * fmod(teeth * part_of(i), 1));
	answer("memory_growth", a->name, 0, length, "mib_per_hour", rise * 3600e3 / length);
}

static void pool_growth(struct actor *a)
{
	double rise = between(120, 300);

	(void)a;
	for (size_t i = 0; i < readings; i++)
		pool_mib[i] += rise * part_of(i);
	answer("memory_growth", "nonpaged pool", 0, length, "mib_per_hour", rise * 3600e3 / length);
}

static void slow_lookup(struct actor *a)
{
	double start = length * between(0.8, 0.82), ms = fmin(between(1000, 4000), length / 8);

	lookup(a, "slow.example", start, start + ms);
	lookup(a, "other.example", start + ms / 4, start + ms * 0.9);
	answer("slow_lookup", a->name, start, start + ms, "lost_ms", ms);
}

/* A lookup suffers too, and is no finding of its own. */
static void packet_loss(struct actor *a)
{
	double start, end;

	episode(0.05, &start, &end);
	lookup(a, "lost.example", start + 500, start + 2500);
	answer("packet_loss", a->name, start, end, "retransmits",
	       traffic(a, start, end, 20, between(0.05, 0.2)));
}

static void driver_latency(struct actor *a)
{
	double longest = 0, first = length * between(0.1, 0.2), last = 0;

	for (double t = first; t < length * 0.9; t += length * between(0.05, 0.15)) {
		double ms = between(1.5, 8);

		etlw_dpc(trace, at(a, last = t), a->driver, ETLW_MS(ms));
		longest = fmax(longest, ms);
	}
	answer("driver_latency", "driver_latency.sys", first, last, "longest_ms", longest);
}

static void gc_pressure(struct actor *a)
{
	double start, end, share = between(0.2, 0.6), paused = 0;

	episode(0.6, &start, &end);
	for (double t = start, gap; t < end; t += gap) {
		gap = between(50, 200);
		etlw_gc(trace, at(a, t), a->pid, 2, ETLW_MS(gap * share));
		paused += gap * share;
	}
	answer("gc_pressure", a->name, start, end, "pause_ms", paused);
}

/* The look-alikes. */

static void brief_stall(struct actor *a)
{
	etlw_ui_delay(trace, at(a, length / 2), a->pid, a->tid, between(50, 190));
}

/* They wake at each tick of the clock, from a condition variable or a queue, and find no work. */
static void idle_workers(struct actor *a)
{
	double start, end;

	episode(0.3, &start, &end);
	for (double t = start; t < end; t += 15.625)
		for (uint32_t i = 0; i < THREADS; i++)
			run(a, i, t + i * 0.02, t + i * 0.02 + 0.01,
			    i % 4 ? WR_ALERT_BY_THREAD_ID : WR_QUEUE);
}

static void busy_queue(struct actor *a)
{
	double start, end;

	episode(0.4, &start, &end);
	for (double t = start; t < end; t += between(0.5, 0.9))
		run(a, rng_below(&rng, 4), t, t + 0.1, WR_QUEUE);
}

/* A mapped file, which moves all free memory to the standby list. */
static void large_read(struct actor *a)
{
	double start, end;

	episode(0.1, &start, &end);
	set_memory(start, end, 10, 5000);
	faults(a, start, end);
}

static void full_but_quiet(struct actor *a)
{
	(void)a;
	set_memory(length * 0.7, length * 0.9, 20, 200);
}

static void bursts(struct actor *a)
{
	double mean = fmax(length / between(4, 60), 300);

	for (double t = random_gap(mean), ms; t < length; t += ms + 1 + random_gap(mean))
		run(a, 0, t, t + (ms = between(150, 600)), WR_QUEUE);
}

/* Bursts that keep their distance are more even than chance, and still have no period. */
static void spaced_bursts(struct actor *a)
{
	double mean = fmax(length / between(4, 60), 1000);

	for (double t = mean / 2; t < length; t += mean * between(0.3, 1.7))
		run(a, 0, t, t + between(150, 250), WR_QUEUE);
}

static void steady_work(struct actor *a)
{
	double period = fmax(length / 4000, 16) * between(1, 2), share = between(0.1, 0.6);

	for (double t = 1; t < length; t += period)
		run(a, 0, t, t + period * share, WR_QUEUE);
}

static void warm_up(struct actor *a)
{
	double rise = between(200, 1500), part = between(0.05, 0.75);
	bool is_straight = rng_below(&rng, 2);

	for (size_t i = 0; i < readings; i++)
		a->commit[i] += rise * (is_straight ? fmin(1, part_of(i) / part)
						    : 1 - exp(-2 * part_of(i) / part));
}

static void sawtooth(struct actor *a)
{
	double rise = between(200, 1500), teeth = 2 * pow(15, rng_unit(&rng));
	double phase = rng_unit(&rng);

	for (size_t i = 0; i < readings; i++)
		a->commit[i] += rise * fmod(phase + teeth * part_of(i), 1);
}

static void one_jump(struct actor *a)
{
	double rise = between(200, 1500), part = between(0.1, 0.95);

	for (size_t i = 0; i < readings; i++)
		a->commit[i] += rise * (part_of(i) > part);
}

static void rare_loss(struct actor *a)
{
	traffic(a, 1, length - 1, fmax(5, length / 10000), between(0.001, 0.008));
}

static void one_long_dpc(struct actor *a)
{
	etlw_dpc(trace, at(a, length / 3), a->driver, ETLW_MS(between(1, 3)));
}

static void quick_collections(struct actor *a)
{
	double start, end;

	episode(0.5, &start, &end);
	for (double t = start; t < end; t += between(20, 60))
		etlw_gc(trace, at(a, t), a->pid, 0, ETLW_MS(between(0.2, 2)));
}

static void one_long_collection(struct actor *a)
{
	etlw_gc(trace, at(a, length / 2), a->pid, 2, ETLW_MS(between(300, 900)));
}

/* It is wpr.exe, and its driver is hal.dll. */
static void recorder(struct actor *a)
{
	double first, last;

	spikes(a, &first, &last);
	etlw_ui_delay(trace, at(a, length / 2), a->pid, a->tid, 2000);
	for (size_t i = 0; i < readings; i++)
		a->commit[i] += 500 * part_of(i);
	for (double t = length / 10; t < length; t += length / 10)
		etlw_isr(trace, at(a, t), a->driver, ETLW_MS(12));
}

/* Every trace has this, so that each pattern can be checked. */
static void healthy(struct actor *a)
{
	etlw_ui_focus(trace, at(a, 1), a->pid, a->tid);
	traffic(a, 1, length - 1, length / 200, 0);
	for (double t = 20; t < length - 100; t += 50 + random_gap(length / 300)) {
		run(a, 0, t, t + between(1, 30), WR_QUEUE);
		etlw_dpc(trace, at(a, t), a->driver, ETLW_MS(between(0.005, 0.4)));
		if (!rng_below(&rng, 10))
			lookup(a, "quick.example", t, t + between(1, 90));
	}
	etlw_gc(trace, at(a, length / 2), a->pid, 0, ETLW_MS(1));
	lookup(a, "quick.example", 5, 25);
}

/* NOLINTEND(clang-analyzer-security.FloatLoopCounter) */

#define SHAPE(group, name)                                                                         \
	{                                                                                          \
		group, #name, #name ".exe", "\\Windows\\" #name ".sys", name                       \
	}
static const struct shape {
	const char *group, *name, *process, *driver;
	void (*write)(struct actor *a);
} shapes[] = {
	SHAPE("", healthy),
	SHAPE("troubles", hang),
	SHAPE("troubles", contention),
	SHAPE("troubles", paging),
	SHAPE("troubles", periodic_cpu),
	SHAPE("troubles", memory_growth),
	SHAPE("troubles", pool_growth),
	SHAPE("troubles", slow_lookup),
	SHAPE("troubles", packet_loss),
	SHAPE("troubles", driver_latency),
	SHAPE("troubles", gc_pressure),
	SHAPE("look-alikes", brief_stall),
	SHAPE("look-alikes", idle_workers),
	SHAPE("look-alikes", busy_queue),
	SHAPE("look-alikes", large_read),
	SHAPE("look-alikes", full_but_quiet),
	SHAPE("look-alikes", bursts),
	SHAPE("look-alikes", spaced_bursts),
	SHAPE("look-alikes", steady_work),
	SHAPE("look-alikes", warm_up),
	SHAPE("look-alikes", sawtooth),
	SHAPE("look-alikes", one_jump),
	SHAPE("look-alikes", rare_loss),
	SHAPE("look-alikes", one_long_dpc),
	SHAPE("look-alikes", quick_collections),
	SHAPE("look-alikes", one_long_collection),
	{ "look-alikes", "recorder", "wpr.exe", "\\Windows\\hal.dll", recorder },
};

static void actor_play(struct actor *a, unsigned number, const struct shape *shape)
{
	*a = (struct actor){ shape->process,	      number,	  1000 * (number + 1),
			     1000 * (number + 1) + 1, 0x10000000, .driver = ETLW_KERNEL_BASE };
	a->driver += 0x10000 * number;
	etlw_process(trace, &(struct etlw_process){ a->pid, 4, a->name, a->name, ETLW_BEFORE,
						    .end = ETLW_AFTER });
	for (uint32_t i = 0; i < THREADS; i++)
		etlw_thread(trace, a->pid, a->tid + i, ETLW_BEFORE, ETLW_AFTER);
	etlw_image(trace, &(struct etlw_image){ a->pid, a->code, 0x10000, "\\App\\work.dll",
						ETLW_BEFORE, .end = ETLW_AFTER });
	etlw_image(trace, &(struct etlw_image){ 0, a->driver, 0x10000, shape->driver, ETLW_BEFORE,
						.end = ETLW_AFTER });
	for (size_t i = 0; i < readings; i++)
		a->commit[i] = 100 + between(0, 3);
	run(a, 0, 0.1, 0.2, WR_QUEUE);
	shape->write(a);
}

static void readings_write(const struct actor *actors, size_t count)
{
	for (size_t i = 0; i < readings; i++) {
		struct etlw_at when = at(actors, 1 + part_of(i) * (length - 2));
		struct etlw_working_set sets[MAX_ACTORS];
		struct etlw_memory memory = { .free = free_mib[i] * PAGES_IN_MIB,
					      .standby = standby_mib[i] * PAGES_IN_MIB,
					      .paged_pool = between(300, 303) * PAGES_IN_MIB,
					      .nonpaged_pool = pool_mib[i] * PAGES_IN_MIB };

		for (size_t n = 0; n < count; n++) {
			uint64_t pages = actors[n].commit[i] * PAGES_IN_MIB;

			sets[n] = (struct etlw_working_set){ actors[n].pid, pages / 2, pages };
			memory.commit += pages;
		}
		etlw_memory(trace, when, &memory);
		etlw_working_sets(trace, when, sets, count);
	}
}

int main(int argc, char **argv)
{
	static struct actor actors[MAX_ACTORS];
	const struct shape *chosen[MAX_ACTORS] = { shapes };
	long seconds = 60, seed = 1;
	const struct opt opts[] = { OPT_COUNT(0, "seconds", &seconds, "N", ""),
				    OPT_COUNT(0, "seed", &seed, "N", ""), OPT_END };
	struct strlist words = { 0 };
	struct err err;
	unsigned count = 1;

	os_init(&argc, &argv);
	if (opt_parse(opts, argc, argv, &words, &err) < 0 || !words.n || seconds < 10) {
		fputs("usage: gen-patterns [--seconds 10...] [--seed N] FILE [SHAPE]...\n", stderr);
		return 2;
	}
	for (size_t w = 1; w < words.n; w++) {
		unsigned before = count;

		for (const struct shape *s = shapes + 1; s < shapes + COUNT_OF(shapes); s++)
			if ((!strcmp(words.v[w], s->name) || !strcmp(words.v[w], s->group)) &&
			    count < MAX_ACTORS)
				chosen[count++] = s;
		if (count == before) {
			fprintf(stderr, "gen-patterns: no shape '%s'\n", words.v[w]);
			return 2;
		}
	}
	length = 1000.0 * seconds;
	rng.state = (uint64_t)seed << 32 | (uint64_t)seconds;
	readings = fmin(2 * seconds + 1, MAX_READINGS);
	for (size_t i = 0; i < readings; i++) {
		free_mib[i] = between(2000, 2100);
		standby_mib[i] = between(3000, 3100);
		pool_mib[i] = between(200, 203);
	}
	trace = etlw_open(
		words.v[0],
		&(struct etlw_options){ ETLW_MS(length), count < 4 ? 4 : count,
					.memory_mib = MEMORY_MIB, .buffer_size = 16384,
					.enabled = ETLW_DISK | ETLW_HARD_FAULTS | ETLW_NETWORK });
	sample_ms = fmin(ceil(length / 10000), 100);
	etlw_sample_interval(trace, 0, sample_ms);
	for (unsigned n = 0; n < count; n++)
		actor_play(&actors[n], n, chosen[n]);
	readings_write(actors, count);
	etlw_close(trace);
	strlist_release(&words);
	return 0;
}
