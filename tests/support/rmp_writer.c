#include "support/rmp_writer.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/file.h"

#define RANGE_PAGES 1000 /* then comes a gap in the frame numbers */
#define GAP_PAGES 97
#define FLUSH_BYTES 65536

struct output {
	const struct rmpw *w;
	FILE *stream;
	struct strbuf text;
	size_t column;
	uint64_t total, lists[RMPW_LISTS], uses[RMPW_USES][RMPW_LISTS], standby[RMPW_PRIORITIES];
};

static void flush_text(struct output *out, size_t from)
{
	if (out->text.len < from)
		return;
	fwrite(strbuf_str(&out->text), 1, out->text.len, out->stream);
	strbuf_truncate(&out->text, 0);
}

static void put_hex(struct output *out, uint64_t value, size_t bytes)
{
	const char *digits = out->w->lower_case ? "0123456789abcdef" : "0123456789ABCDEF";
	char text[32];
	size_t len = 0;
	for (size_t i = 0; i < bytes; i++, value >>= 8) {
		text[len++] = digits[value >> 4 & 15];
		text[len++] = digits[value & 15];
		if (out->w->wrap && ++out->column % out->w->wrap == 0)
			text[len++] = '\n';
	}
	strbuf_add(&out->text, text, len);
	flush_text(out, FLUSH_BYTES);
}

static void put_word(struct output *out, uint64_t value)
{
	put_hex(out, value, out->w->x86 ? 4 : 8);
}

static uint64_t kernel_address(const struct rmpw *w, uint64_t offset)
{
	return (w->x86 ? UINT64_C(0x80000000) : UINT64_C(0xFFFFC00000000000)) + offset;
}

static uint64_t process_key(const struct rmpw *w, size_t index)
{
	return kernel_address(w, 0x1000080 + 0x800 * (uint64_t)index);
}

static uint64_t file_key(const struct rmpw *w, size_t index)
{
	return kernel_address(w, 0x40000010 + 0x60 * (uint64_t)index);
}

static void put_key(struct output *out, uint64_t key)
{
	strbuf_addf(&out->text, " Key=\"%lld\"",
		    out->w->x86 ? (long long)(int32_t)key : (long long)key);
}

static bool is_free(const struct rmpw_pages *pages)
{
	return pages->list == LIST_ZEROED || pages->list == LIST_FREE || pages->list == LIST_BAD;
}

static void count_pages(struct output *out, struct rmpw *w)
{
	for (size_t i = 0; i < w->pages.n; i++) {
		const struct rmpw_pages *p = &w->pages.v[i];
		bool listed = p->use == USE_PRIVATE && p->owner != RMPW_NOBODY && !is_free(p) &&
			      !(w->unlisted >> p->list & 1);
		for (uint32_t n = 0; listed && n < p->count; n++)
			*VEC_PUSH(w->processes.v[p->owner].indexes) = (uint32_t)out->total + n;
		out->total += p->count;
		out->lists[p->list] += p->count;
		out->uses[is_free(p) ? USE_UNUSED : p->use][p->list] += p->count;
		if (p->list == LIST_STANDBY)
			out->standby[p->priority] += p->count;
	}
}

static void put_processes(struct output *out)
{
	for (size_t i = 0; i < out->w->processes.n; i++) {
		const struct rmpw_process *p = &out->w->processes.v[i];
		strbuf_adds(&out->text, "\r\n\t\t<Process Name=\"");
		escape_xml(&out->text, p->name);
		strbuf_addf(&out->text, "\" ProcessId=\"%lu\" SessionId=\"%lu\"",
			    (unsigned long)p->pid, (unsigned long)p->session);
		if (out->w->address_owners)
			put_key(out, process_key(out->w, i));
		strbuf_adds(&out->text, "><PFNs>");
		for (size_t n = 0; n < p->indexes.n; n++)
			put_hex(out, p->indexes.v[n], 4);
		strbuf_adds(&out->text, "</PFNs></Process>");
	}
}

static void put_files(struct output *out)
{
	for (size_t i = 0; i < out->w->files.n; i++) {
		strbuf_adds(&out->text, "\r\n\t\t<File");
		put_key(out, file_key(out->w, i));
		strbuf_adds(&out->text, " Path=\"");
		escape_xml(&out->text, out->w->files.v[i]);
		strbuf_adds(&out->text, "\"/>");
	}
}

static void put_lists(struct output *out)
{
	for (size_t list = 0; list < RMPW_LISTS; list++)
		put_word(out, out->lists[list]);
}

static void put_uses(struct output *out)
{
	for (size_t use = 0; use < RMPW_USES; use++)
		for (size_t list = 0; list < RMPW_LISTS; list++)
			put_word(out, out->uses[use][list]);
}

static uint64_t frame_of(uint64_t index)
{
	return 1 + index + index / RANGE_PAGES * GAP_PAGES;
}

static void put_ranges(struct output *out)
{
	for (uint64_t index = 0; index < out->total; index += RANGE_PAGES) {
		put_word(out, frame_of(index));
		put_word(out, out->total - index < RANGE_PAGES ? out->total - index : RANGE_PAGES);
	}
}

static void put_header(struct output *out)
{
	static const enum rmpw_list first[] = {
		LIST_ZEROED, LIST_FREE, LIST_MODIFIED, LIST_MODIFIED_NO_WRITE, LIST_BAD,
	};
	put_hex(out, 1, 4);
	put_hex(out, 1, 4);
	put_word(out, out->total);
	for (size_t i = 0; i < COUNT_OF(first); i++)
		put_word(out, out->lists[first[i]]);
	for (size_t i = 0; i < RMPW_PRIORITIES; i++)
		put_word(out, out->standby[i]);
	for (size_t i = 0; i < RMPW_PRIORITIES; i++)
		put_word(out, out->w->repurposed[i]);
	put_hex(out, 0, 8); /* the last counter, with padding on x86 */
}

static void put_record(struct output *out, const struct rmpw_pages *p, uint64_t index)
{
	const struct rmpw *w = out->w;
	uint64_t payload = 0, last = 0x10000 + (index << 12);
	if (p->owner != RMPW_NOBODY && p->use == USE_PRIVATE) {
		payload = w->address_owners ? process_key(w, p->owner) << 16 >> 16
					    : w->processes.v[p->owner].pid;
	} else if (p->owner != RMPW_NOBODY) {
		payload = index % 512 * 8;		  /* an offset that looks like a PID */
		last = file_key(w, p->owner) | index % 4; /* flags */
	}
	uint64_t flags = (index % 4) << 7 | (index % 2) << 60; /* cold, pinned, non-tradeable */
	put_hex(out, p->use | p->list << 4 | payload << 9 | (uint64_t)p->priority << 57 | flags, 8);
	put_word(out, frame_of(index));
	put_word(out, last);
}

static void put_database(struct output *out)
{
	uint64_t index = 0;
	put_header(out);
	for (size_t i = 0; i < out->w->pages.n; i++)
		for (uint32_t n = 0; n < out->w->pages.v[i].count; n++)
			put_record(out, &out->w->pages.v[i], index++);
}

static void put_root(struct output *out)
{
	static const struct {
		char letter;
		const char *name;
		void (*put)(struct output *out);
	} sections[] = {
		{ 'p', "ProcessList", put_processes }, { 'f', "FileList", put_files },
		{ 'l', "ListCounts", put_lists },      { 'u', "PageUseCounts", put_uses },
		{ 'r', "PhysRanges", put_ranges },     { 'd', "PfnDatabase", put_database },
	};
	strbuf_addf(&out->text,
		    "<?xml version=\"1.0\"?>\r\n"
		    "<root Application=\"RamMap\" Version=\"1.0\" Architecture=\"%s\">\r\n"
		    "\t<!-- synthetic -->\r\n",
		    out->w->x86 ? "x86" : "amd64");
	for (const char *letter = out->w->order ? out->w->order : "pflurd"; *letter; letter++)
		for (size_t i = 0; i < COUNT_OF(sections); i++)
			if (sections[i].letter == *letter) {
				strbuf_addf(&out->text, "\t<%s>", sections[i].name);
				sections[i].put(out);
				strbuf_addf(&out->text, "</%s>\r\n", sections[i].name);
			}
	strbuf_adds(&out->text, "</root>\r\n");
	flush_text(out, 0);
}

int rmpw_write(struct rmpw *w, const char *path, struct err *err)
{
	struct outfile file;
	int status = outfile_open(&file, path, err);
	if (status == 0) {
		struct output out = { .w = w, .stream = file.stream };
		count_pages(&out, w);
		put_root(&out);
		strbuf_release(&out.text);
		status = outfile_commit(&file, err);
	}
	for (size_t i = 0; i < w->processes.n; i++)
		free(w->processes.v[i].indexes.v);
	free(w->processes.v);
	free(w->files.v);
	free(w->pages.v);
	return status;
}
