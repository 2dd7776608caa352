#include "format/rmp/checks.h"

#include <stdlib.h>

#define KNOWN_VERSION 1
#define KNOWN_FLAGS 1

typedef unsigned long long count_t; /* for printf */

const char *const rmp_check_names[RMP_CHECKS] = {
	"hex text is whole words",
	"page database has its stated version and length",
	"lists add up to the number of pages",
	"pages recounted by list equal ListCounts",
	"page database has the known flags",
	"uses add up to the lists",
	"pages recounted by use equal PageUseCounts",
	"frame numbers rise",
	"processes list only private pages, once",
	"each process's pages name one owner",
};

void rmp_check_fail(struct rmp_snapshot *snapshot, enum rmp_check check, const char *fmt, ...)
{
	if (snapshot->checks[check].outcome == RMP_FAILED)
		return;
	va_list args;
	va_start(args, fmt);
	vsnprintf(snapshot->checks[check].found, sizeof snapshot->checks[check].found, fmt, args);
	va_end(args);
	snapshot->checks[check].outcome = RMP_FAILED;
}

char *rmp_describe_failure(const struct rmp_snapshot *snapshot, enum rmp_check check)
{
	return str_format("self-check %d (%s) failed: %s", (int)check + 1, rmp_check_names[check],
			  snapshot->checks[check].found);
}

static uint64_t list_sum(const uint64_t (*pages)[RMP_LISTS], size_t list)
{
	uint64_t sum = 0;
	for (size_t use = 0; use < RMP_USES; use++)
		sum += pages[use][list];
	return sum;
}

static void check_header(struct rmp_snapshot *s, const struct rmp_pages *pages)
{
	const struct rmp_tally *t = &pages->tally;
	if (!t->has_header)
		rmp_check_fail(s, RMP_CHECK_HEADER, "it is shorter than its header");
	else if (t->version != KNOWN_VERSION)
		rmp_check_fail(s, RMP_CHECK_HEADER, "its version is %llu, not %d",
			       (count_t)t->version, KNOWN_VERSION);
	else if (t->stated_records != t->records || t->digits_left)
		rmp_check_fail(s, RMP_CHECK_HEADER, "it states %llu pages and holds %llu%s",
			       (count_t)t->stated_records, (count_t)t->records,
			       t->digits_left ? " and a part" : "");
}

static void check_list_sum(struct rmp_snapshot *s, const struct rmp_pages *pages)
{
	uint64_t sum = 0;
	for (size_t list = 0; list < RMP_LISTS; list++)
		sum += s->lists[list];
	if (sum != pages->tally.stated_records)
		rmp_check_fail(s, RMP_CHECK_LIST_SUM,
			       "the lists have %llu pages, the database %llu", (count_t)sum,
			       (count_t)pages->tally.stated_records);
}

static void check_list_tally(struct rmp_snapshot *s, const struct rmp_pages *pages)
{
	for (size_t list = 0; list < RMP_LISTS; list++) {
		uint64_t counted = list_sum(pages->tally.pages, list);
		if (counted != s->lists[list])
			rmp_check_fail(s, RMP_CHECK_LIST_TALLY,
				       "%s: %llu pages stated, %llu counted", rmp_list_names[list],
				       (count_t)s->lists[list], (count_t)counted);
	}
}

static void check_flags(struct rmp_snapshot *s, const struct rmp_pages *pages)
{
	if (pages->tally.flags != KNOWN_FLAGS)
		rmp_check_fail(s, RMP_CHECK_FLAGS, "they are %llu, not %d",
			       (count_t)pages->tally.flags, KNOWN_FLAGS);
}

static void check_use_sums(struct rmp_snapshot *s, const struct rmp_pages *pages)
{
	const struct rmp_snapshot *stored = pages->snapshot;
	for (size_t list = 0; list < RMP_LISTS; list++) {
		uint64_t sum = list_sum(stored->uses, list);
		if (sum != stored->lists[list])
			rmp_check_fail(s, RMP_CHECK_USE_SUMS,
				       "%s: %llu pages over all uses, %llu in ListCounts",
				       rmp_list_names[list], (count_t)sum,
				       (count_t)stored->lists[list]);
	}
}

static void check_use_tally(struct rmp_snapshot *s, const struct rmp_pages *pages)
{
	for (size_t use = 0; use < RMP_USES; use++)
		for (size_t list = 0; list < RMP_LISTS; list++) {
			uint64_t counted = pages->tally.pages[use][list];
			if (!rmp_list_is_free(list) && counted != s->uses[use][list])
				rmp_check_fail(s, RMP_CHECK_USE_TALLY,
					       "%s, %s: %llu pages stated, %llu counted",
					       rmp_use_names[use], rmp_list_names[list],
					       (count_t)s->uses[use][list], (count_t)counted);
		}
}

static void check_frames(struct rmp_snapshot *s, const struct rmp_pages *pages)
{
	if (pages->tally.frames_falling)
		rmp_check_fail(s, RMP_CHECK_FRAMES, "%llu of %llu do not",
			       (count_t)pages->tally.frames_falling, (count_t)pages->tally.records);
}

static void check_indexes(struct rmp_snapshot *s, const struct rmp_pages *pages)
{
	uint64_t outside = pages->claim_count - pages->claims_repeated - pages->tally.claims_met;
	if (outside || pages->claims_repeated || pages->tally.claims_not_private)
		rmp_check_fail(s, RMP_CHECK_INDEXES,
			       "of %llu entries, skipped %llu outside the database, %llu repeated "
			       "and %llu not private",
			       (count_t)pages->claim_count, (count_t)outside,
			       (count_t)pages->claims_repeated,
			       (count_t)pages->tally.claims_not_private);
}

static void check_owners(struct rmp_snapshot *s, const struct rmp_pages *pages)
{
	count_t mixed = 0, all = 0;
	for (size_t i = 0; i < pages->claimants.n; i++) {
		mixed += pages->claimants.v[i].is_mixed;
		all += pages->claimants.v[i].has_claims;
	}
	if (mixed)
		rmp_check_fail(s, RMP_CHECK_OWNERS, "not so for %llu of %llu processes", mixed,
			       all);
}

static const struct {
	enum rmp_section needs[2];
	void (*run)(struct rmp_snapshot *s, const struct rmp_pages *pages);
} checks[RMP_CHECKS] = {
	[RMP_CHECK_HEADER] = { { RMP_DATABASE, RMP_DATABASE }, check_header },
	[RMP_CHECK_LIST_SUM] = { { RMP_DATABASE, RMP_LIST_COUNTS }, check_list_sum },
	[RMP_CHECK_LIST_TALLY] = { { RMP_DATABASE, RMP_LIST_COUNTS }, check_list_tally },
	[RMP_CHECK_FLAGS] = { { RMP_DATABASE, RMP_DATABASE }, check_flags },
	[RMP_CHECK_USE_SUMS] = { { RMP_USE_COUNTS, RMP_LIST_COUNTS }, check_use_sums },
	[RMP_CHECK_USE_TALLY] = { { RMP_DATABASE, RMP_USE_COUNTS }, check_use_tally },
	[RMP_CHECK_FRAMES] = { { RMP_DATABASE, RMP_DATABASE }, check_frames },
	[RMP_CHECK_INDEXES] = { { RMP_DATABASE, RMP_PROCESS_LIST }, check_indexes },
	[RMP_CHECK_OWNERS] = { { RMP_DATABASE, RMP_PROCESS_LIST }, check_owners },
};

static int checks_judge(const struct rmp_snapshot *s, struct err *err)
{
	for (int check = 0; check < RMP_CHECK_FLAGS; check++) {
		if (s->checks[check].outcome == RMP_FAILED) {
			char *failure = rmp_describe_failure(s, (enum rmp_check)check);
			err_format(err, "%s", failure);
			free(failure);
			return -1;
		}
		if (s->checks[check].outcome == RMP_SKIPPED && s->untested)
			return err_set(err, "it lacks a section that self-check %d needs",
				       check + 1);
	}
	return 0;
}

static void checks_recount(struct rmp_snapshot *s, const struct rmp_tally *tally)
{
	bool uses_sound =
		s->has[RMP_USE_COUNTS] && s->checks[RMP_CHECK_USE_SUMS].outcome != RMP_FAILED;
	s->records = tally->records;
	s->uses_recounted = !uses_sound;
	if (s->uses_recounted)
		memcpy(s->uses, tally->pages, sizeof s->uses);
	for (size_t list = 0; list < RMP_LISTS && !s->has[RMP_LIST_COUNTS]; list++)
		s->lists[list] = list_sum(tally->pages, list);
}

int rmp_checks_run(const struct rmp_pages *pages, struct err *err)
{
	struct rmp_snapshot *s = pages->snapshot;
	/* The first check ran while the text was read. */
	if (s->checks[RMP_CHECK_WORDS].outcome != RMP_FAILED)
		s->checks[RMP_CHECK_WORDS].outcome = RMP_PASSED;
	for (size_t check = RMP_CHECK_HEADER; check < RMP_CHECKS; check++)
		if (s->has[checks[check].needs[0]] && s->has[checks[check].needs[1]]) {
			s->checks[check].outcome = RMP_PASSED;
			checks[check].run(s, pages);
		}
	if (s->has[RMP_DATABASE])
		checks_recount(s, &pages->tally);
	return checks_judge(s, err);
}
