#include "snapshot/rammap/rammap_checks.h"

#include <stdlib.h>

#include "format/rmp/checks.h"

#define WARNING_KIND "snapshot_check"

static unsigned long long owners_active_pages(const struct rmp_owners *owners)
{
	unsigned long long sum = owners->unknown.pages[RMP_ACTIVE];
	for (size_t i = 0; i < owners->listed.n; i++)
		sum += owners->listed.v[i].pages[RMP_ACTIVE];
	return sum;
}

static void failures_list(const struct rmp_snapshot *s, struct issues *warnings)
{
	for (enum rmp_check check = 0; check < RMP_CHECKS; check++) {
		if (s->checks[check].outcome != RMP_FAILED)
			continue;
		char *failure = rmp_describe_failure(s, check);
		bool recounted = check == RMP_CHECK_USE_SUMS && s->uses_recounted;
		issues_warn(warnings, WARNING_KIND, "%s; %s", failure,
			    recounted ? "the uses were counted from the pages"
				      : "compare the figures with RAMMap's");
		free(failure);
	}
}

void rammap_list_warnings(const struct rmp_snapshot *s, struct issues *warnings)
{
	unsigned long long unowned = s->processes.unknown.pages[RMP_ACTIVE];
	unsigned long long private_pages = owners_active_pages(&s->processes);

	if (s->untested)
		issues_warn(warnings, WARNING_KIND,
			    "version %s for %s is an untested kind of snapshot; "
			    "compare the figures with RAMMap's",
			    s->version, s->architecture);
	if (s->has[RMP_LIST_COUNTS] != s->has[RMP_DATABASE])
		issues_warn(
			warnings, WARNING_KIND,
			"it has no %s, so its figures could not be cross-checked",
			rmp_section_names[s->has[RMP_DATABASE] ? RMP_LIST_COUNTS : RMP_DATABASE]);
	failures_list(s, warnings);
	if (s->has[RMP_PROCESS_LIST] && unowned > private_pages / 2)
		issues_warn(warnings, WARNING_KIND,
			    "%llu of %llu active private pages belong to no listed "
			    "process; take the snapshot with a current RAMMap",
			    unowned, private_pages);
}

static void checks_render_contents(const struct rmp_snapshot *s, struct strbuf *out)
{
	strbuf_addf(out, "format: version %s for %s%s\nsections:", s->version, s->architecture,
		    s->untested ? " (untested)" : "");
	for (size_t section = 0; section < RMP_SECTIONS; section++)
		if (s->has[section])
			strbuf_addf(out, " %s", rmp_section_names[section]);
	strbuf_addf(out, "\nprocesses: %llu\nfiles: %llu\n",
		    (unsigned long long)s->processes.listed.n,
		    (unsigned long long)s->files.listed.n);
	if (s->records)
		strbuf_addf(out,
			    "pages: %llu\nactive private pages: %llu, %llu without a process\n",
			    (unsigned long long)s->records, owners_active_pages(&s->processes),
			    (unsigned long long)s->processes.unknown.pages[RMP_ACTIVE]);
}

void rammap_render_checks(const struct rmp_snapshot *s, struct strbuf *out)
{
	static const char *const outcomes[] = {
		[RMP_SKIPPED] = "skipped",
		[RMP_PASSED] = "passed",
		[RMP_FAILED] = "FAILED",
	};
	if (!*s->version && !*s->architecture)
		return;
	checks_render_contents(s, out);
	for (int check = 0; check < RMP_CHECKS; check++) {
		enum rmp_outcome outcome = s->checks[check].outcome;
		strbuf_addf(out, "%2d %-7s %s%s%s\n", check + 1, outcomes[outcome],
			    rmp_check_names[check], outcome == RMP_FAILED ? ": " : "",
			    s->checks[check].found);
	}
}
