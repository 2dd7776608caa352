/* The elements of a snapshot:
 *
 *	<root Application="RamMap" Version="1.0" Architecture="amd64">
 *	<ProcessList><Process Name= ProcessId= SessionId= [Key=]><PFNs>hex</PFNs></Process>...
 *	<FileList><File Key= Path=/>...
 *	<ListCounts>hex</ListCounts>		a word for each list
 *	<PageUseCounts>hex</PageUseCounts>	such a row for each use
 *	<PfnDatabase>hex</PfnDatabase>		see pages.c
 *
 * They may come in any order, among others that are skipped. PFNs holds 32-bit indexes of page
 * records, not frame numbers. */
#include "format/rmp/rmp.h"

#include <errno.h>
#include <stdlib.h>

#include "base/xml.h"
#include "format/rmp/checks.h"
#include "format/rmp/xml.h"

#define OTHER_SECTION RMP_SECTIONS
#define MIN_USE_ROWS 12

struct rmp_parser {
	struct rmp_snapshot *snapshot;
	const struct byte_source *source;
	unsigned flags;
	struct err *err;
	struct rmp_pages pages;
	enum rmp_section section;
	bool in_process;
	bool owners_came_late; /* after the database, which must then be counted again */
	bool recounting;
	uint64_t words; /* of the current table of counts */
	bool count_too_large;
};

/* Decimal, signed or not, modulo 2^64. An absent attribute leaves the value alone. */
static bool attribute_number(const char **attributes, const char *name, uint64_t *value)
{
	const char *text = xml_attribute_or(attributes, name, NULL);
	if (!text)
		return true;
	char *end;
	errno = 0;
	*value = strtoull(text, &end, 10);
	return end != text && !*end && !errno;
}

static void attribute_copy_label(const char **attributes, const char *name, char *label,
				 size_t size)
{
	snprintf(label, size, "%s", xml_attribute_or(attributes, name, "none"));
	for (; *label; label++)
		if (*label < ' ' || *label > '~')
			*label = '?';
}

static int parser_start_root(struct rmp_parser *p, const char *name, const char **attributes)
{
	struct rmp_snapshot *s = p->snapshot;
	const char *application = xml_attribute(attributes, "Application");
	if (!str_equal(name, "root") || str_compare_nocase(application, "RamMap"))
		return err_set(p->err, "not a RAMMap snapshot: it is another program's XML");
	attribute_copy_label(attributes, "Version", s->version, sizeof s->version);
	attribute_copy_label(attributes, "Architecture", s->architecture, sizeof s->architecture);
	s->untested = !str_equal(s->version, "1.0") || !str_equal(s->architecture, "amd64");
	bool is_32 = str_glob("*86", s->architecture) || str_glob("*32", s->architecture);
	rmp_pages_init(&p->pages, s, is_32 ? &rmp_layout_32 : &rmp_layout_64, p->source->size);
	return 0;
}

static enum rmp_section parser_find_section(const struct rmp_parser *p, const char *name)
{
	enum rmp_section section = 0;
	while (section < RMP_SECTIONS && !str_equal(name, rmp_section_names[section]))
		section++;
	if (section == RMP_FILE_LIST && !(p->flags & RMP_WITH_FILES))
		return OTHER_SECTION;
	return p->recounting && section != RMP_DATABASE ? OTHER_SECTION : section;
}

static int parser_start_section(struct rmp_parser *p, const char *name)
{
	bool *has = p->snapshot->has;
	p->section = parser_find_section(p, name);
	if (p->section == OTHER_SECTION)
		return 0;
	if (has[p->section] && !p->recounting)
		return err_set(p->err, "damaged: it has two %s sections", name);
	has[p->section] = true;
	if (p->section == RMP_PROCESS_LIST || p->section == RMP_FILE_LIST) {
		p->owners_came_late |= has[RMP_DATABASE];
		return 0;
	}
	if (p->section == RMP_DATABASE)
		rmp_pages_begin(&p->pages);
	p->words = 0;
	return RMP_XML_HEX;
}

static int parser_add_owner(struct rmp_parser *p, const char **attributes)
{
	bool is_file = p->section == RMP_FILE_LIST;
	struct rmp_owners *owners = is_file ? &p->snapshot->files : &p->snapshot->processes;
	int limit = is_file ? RMP_MAX_FILES : RMP_MAX_PROCESSES;
	if (owners->listed.n >= (size_t)limit)
		return err_set(p->err, "%s has more entries than the limit of %d",
			       rmp_section_names[p->section], limit);

	const char *name = xml_attribute_or(attributes, is_file ? "Path" : "Name", NULL);
	uint64_t key = 0, pid = RMP_NO_NUMBER, session = RMP_NO_NUMBER;
	/* A process's Key is only believed to exist, so its form is no reason to refuse. */
	if (!attribute_number(attributes, "Key", &key))
		key = 0;
	if (!name || (is_file && !key) || !attribute_number(attributes, "ProcessId", &pid) ||
	    pid > UINT32_MAX || !attribute_number(attributes, "SessionId", &session))
		return err_set(p->err, "entry %llu of %s lacks its name or has a bad number",
			       (unsigned long long)owners->listed.n + 1,
			       rmp_section_names[p->section]);
	*VEC_PUSH(owners->listed) = (struct rmp_owner){
		.name = arena_strdup(&p->snapshot->arena, name),
		.key = key,
		.pid = (uint32_t)pid,
		.session = (uint32_t)session,
	};
	return 0;
}

static int on_start(void *context, unsigned depth, const char *name, const char **attributes)
{
	struct rmp_parser *p = context;
	switch (depth) {
	case 0:
		return p->recounting ? 0 : parser_start_root(p, name, attributes);
	case 1:
		return parser_start_section(p, name);
	case 2:
		p->in_process = p->section == RMP_PROCESS_LIST && str_equal(name, "Process");
		if (p->in_process || (p->section == RMP_FILE_LIST && str_equal(name, "File")))
			return parser_add_owner(p, attributes);
		return 0;
	default:
		return depth == 3 && p->in_process && str_equal(name, "PFNs") ? RMP_XML_HEX : 0;
	}
}

static size_t parser_take_counts(struct rmp_parser *p, const uint8_t *bytes, size_t len)
{
	const struct rmp_layout *layout = p->pages.layout;
	size_t taken = 0;
	for (; len - taken >= layout->word; taken += layout->word, p->words++) {
		uint64_t count = rmp_load_word(layout, bytes + taken);
		uint64_t row = p->words / RMP_LISTS, list = p->words % RMP_LISTS;
		p->count_too_large |= count > RMP_MAX_PAGES;
		if (p->section == RMP_LIST_COUNTS && !row)
			p->snapshot->lists[list] = count;
		else if (p->section == RMP_USE_COUNTS && row < RMP_USES)
			p->snapshot->uses[row][list] = count;
	}
	return taken;
}

static size_t on_bytes(void *context, const uint8_t *bytes, size_t len)
{
	struct rmp_parser *p = context;
	if (p->section == RMP_DATABASE)
		return rmp_pages_take(&p->pages, bytes, len);
	if (p->section == RMP_PROCESS_LIST)
		return rmp_pages_claim(&p->pages, bytes, len);
	return parser_take_counts(p, bytes, len);
}

static bool parser_has_whole_rows(const struct rmp_parser *p)
{
	uint64_t rows = p->words / RMP_LISTS;
	if (p->words % RMP_LISTS)
		return false;
	return p->section == RMP_LIST_COUNTS ? rows == 1 : rows >= MIN_USE_ROWS && rows <= RMP_USES;
}

static void on_hex_end(void *context, size_t digits_left)
{
	struct rmp_parser *p = context;
	const char *name = p->section == RMP_PROCESS_LIST ? "PFNs" : rmp_section_names[p->section];
	unsigned spare = (unsigned)(digits_left % (2 * p->pages.layout->word));
	if (p->section == RMP_DATABASE)
		p->pages.tally.digits_left = digits_left;
	if (spare)
		rmp_check_fail(p->snapshot, RMP_CHECK_WORDS, "%s ends %u digits into a word", name,
			       spare);
	if ((p->section == RMP_LIST_COUNTS || p->section == RMP_USE_COUNTS) &&
	    !parser_has_whole_rows(p))
		rmp_check_fail(p->snapshot, RMP_CHECK_WORDS, "%s has %llu words, not %s", name,
			       (unsigned long long)p->words,
			       p->section == RMP_LIST_COUNTS ? "8" : "12 to 16 rows of 8");
}

static int parser_run(struct rmp_parser *p)
{
	const struct rmp_xml_handler handler = { p, on_start, on_bytes, on_hex_end };
	bool expat_only = p->flags & RMP_EXPAT_ONLY;
	if (rmp_xml_read(p->source, &handler, expat_only, p->err) < 0)
		return -1;
	p->recounting = p->owners_came_late;
	if (p->recounting && rmp_xml_read(p->source, &handler, expat_only, p->err) < 0)
		return -1;
	if (rmp_checks_run(&p->pages, p->err) < 0) {
		if (p->snapshot->untested)
			err_format_prefix(p->err,
					  "version %s for %s is not a known kind of snapshot",
					  p->snapshot->version, p->snapshot->architecture);
		return -1;
	}
	if (p->count_too_large || p->snapshot->records > RMP_MAX_PAGES)
		return err_set(p->err, "a count of pages exceeds the limit of 16 TiB of memory");
	return 0;
}

static int source_parse(const struct byte_source *source, unsigned flags,
			struct rmp_snapshot *snapshot, struct err *err)
{
	struct rmp_parser p = {
		.snapshot = snapshot, .source = source, .flags = flags, .err = err
	};
	int result = parser_run(&p);
	rmp_pages_release(&p.pages);
	return result;
}

int rmp_parse(struct span bytes, unsigned flags, struct rmp_snapshot *snapshot, struct err *err)
{
	struct byte_source source = byte_source_of(bytes);
	return source_parse(&source, flags, snapshot, err);
}

int rmp_read(const char *path, unsigned flags, struct rmp_snapshot *snapshot, struct err *err)
{
	struct byte_source source = { 0 };
	if (byte_source_open(&source, path, "snapshot", err) < 0)
		return -1;
	int result = source_parse(&source, flags, snapshot, err);
	byte_source_close(&source);
	return result;
}
