#include "format/rmp/xml.h"

#include <stdlib.h>

#include "base/xml.h"
#include "format/rmp/hex.h"
#include "format/rmp/repair.h"

#define WINDOW ((size_t)128 << 10) /* small enough to stay in the processor's cache */
#define SLICE ((size_t)8 << 10)
#define MAX_UNTAKEN 1024

struct rmp_xml_reader {
	struct xml_parser xml;
	const struct byte_source *source;
	const struct rmp_xml_handler *handler;
	struct err *err;
	bool failed, root_seen;
	unsigned depth;

	struct span unread; /* in window */
	int64_t offset;	    /* of unread in the file */
	struct strbuf slice;
	/* What expat was given and has reported. They wrap, as its own index does on Windows. */
	uint32_t fed, used, slice_start;
	uint64_t tag_bytes;

	bool in_hex;
	struct rmp_hex hex;
	size_t decoded_len;
	uint8_t decoded[MAX_UNTAKEN + WINDOW / 2 + 1];
	char window[WINDOW];
};

/* Where expat stands in the file. Repairs in the same slice shift it a little. */
static long long reader_place(const struct rmp_xml_reader *r)
{
	uint32_t index = (uint32_t)XML_GetCurrentByteIndex(r->xml.expat);
	long long place = r->offset + (int32_t)(index - r->slice_start);
	return place < 0 ? 0 : place;
}

static void reader_stop(struct rmp_xml_reader *r)
{
	r->failed = true;
	XML_StopParser(r->xml.expat, XML_FALSE);
}

/* Every handler calls this first. expat may call some after it was told to stop. */
static bool reader_note_event(struct rmp_xml_reader *r)
{
	r->used = (uint32_t)XML_GetCurrentByteIndex(r->xml.expat) +
		  (uint32_t)XML_GetCurrentByteCount(r->xml.expat);
	return !r->failed;
}

/* Returns the number of characters that were hex text. */
static size_t reader_decode(struct rmp_xml_reader *r, struct span text)
{
	size_t done = rmp_hex_decode(&r->hex, text, r->decoded, &r->decoded_len);
	size_t taken = r->handler->take(r->handler->context, r->decoded, r->decoded_len);
	r->decoded_len -= taken;
	memmove(r->decoded, r->decoded + taken, r->decoded_len);
	return done;
}

static int reader_check_start(struct rmp_xml_reader *r)
{
	r->tag_bytes += (uint64_t)XML_GetCurrentByteCount(r->xml.expat);
	if (r->in_hex)
		return err_set(r->err, "damaged near byte %lld: an element inside hex text",
			       reader_place(r));
	if (r->depth >= RMP_MAX_DEPTH)
		return err_set(r->err, "near byte %lld: elements nest deeper than the limit of %d",
			       reader_place(r), RMP_MAX_DEPTH);
	if (r->tag_bytes >> 20 >= RMP_MAX_TAGS_MIB)
		return err_set(r->err, "its tags take more than the limit of %d MiB",
			       RMP_MAX_TAGS_MIB);
	return 0;
}

static void XMLCALL on_start(void *data, const char *name, const char **attributes)
{
	struct rmp_xml_reader *r = data;
	if (!reader_note_event(r))
		return;
	int result = reader_check_start(r);
	if (!result)
		result = r->handler->start(r->handler->context, r->depth++, name, attributes);
	if (result < 0)
		reader_stop(r);
	r->root_seen = true;
	r->in_hex = result == RMP_XML_HEX;
}

static void XMLCALL on_end(void *data, const char *name)
{
	struct rmp_xml_reader *r = data;
	(void)name;
	if (!reader_note_event(r))
		return;
	if (r->in_hex)
		r->handler->end_hex(r->handler->context, 2 * r->decoded_len + r->hex.has_half);
	r->in_hex = false;
	r->hex.has_half = false;
	r->decoded_len = 0;
	r->depth--;
}

static void XMLCALL on_text(void *data, const char *text, int len)
{
	struct rmp_xml_reader *r = data;
	if (!reader_note_event(r) || !r->in_hex)
		return;
	for (size_t done = 0; done < (size_t)len;) {
		size_t part = (size_t)len - done < WINDOW ? (size_t)len - done : WINDOW;
		size_t good = reader_decode(r, (struct span){ text + done, part });
		done += good;
		if (good < part) {
			err_format(r->err, "damaged near byte %lld: not a hex digit",
				   reader_place(r) + (long long)done);
			reader_stop(r);
			return;
		}
	}
}

static void XMLCALL on_other(void *data, const char *text, int len)
{
	(void)text;
	(void)len;
	reader_note_event(data);
}

static void reader_advance(struct rmp_xml_reader *r, size_t len)
{
	r->unread.p += len;
	r->unread.len -= len;
	r->offset += (int64_t)len;
}

/* Leaves a slice and its lookahead unread, or the whole rest of the file. */
static int reader_fill(struct rmp_xml_reader *r)
{
	int64_t rest = r->source->size - r->offset;
	if (r->unread.len >= SLICE + RMP_REPAIR_LOOKAHEAD || (int64_t)r->unread.len == rest)
		return 0;
	size_t len = rest < (int64_t)WINDOW ? (size_t)rest : WINDOW;
	if (byte_source_read(r->source, r->offset, r->window, len, r->err) < 0)
		return -1;
	r->unread = (struct span){ r->window, len };
	return 0;
}

static int reader_explain(struct rmp_xml_reader *r, bool at_end)
{
	enum XML_Error code = XML_GetErrorCode(r->xml.expat);
	if (r->failed)
		return -1;
	if (r->xml.has_doctype)
		return err_set(r->err, "not a RAMMap snapshot: it has a DOCTYPE");
	if (code == XML_ERROR_NO_MEMORY)
		return err_set(r->err, "out of memory");
	bool wants_more = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
			  code == XML_ERROR_PARTIAL_CHAR ||
			  code == XML_ERROR_UNCLOSED_CDATA_SECTION;
	if (at_end && wants_more && r->depth)
		return err_set(r->err,
			       "cut off: it ends at byte %lld, before </root>; "
			       "copy or save the snapshot again",
			       (long long)r->source->size);
	if (!r->root_seen)
		return err_set(r->err,
			       "not a RAMMap snapshot: it does not begin with an XML element");
	return err_set(r->err, "damaged near byte %lld: %s", reader_place(r),
		       XML_ErrorString(code));
}

static int reader_feed_slice(struct rmp_xml_reader *r)
{
	strbuf_truncate(&r->slice, 0);
	size_t len =
		rmp_repair(r->unread, r->unread.len < SLICE ? r->unread.len : SLICE, &r->slice);
	r->slice_start = r->fed;
	r->fed += (uint32_t)r->slice.len;
	if (XML_Parse(r->xml.expat, r->slice.p, (int)r->slice.len, XML_FALSE) != XML_STATUS_OK)
		return reader_explain(r, false);
	reader_advance(r, len);
	/* Twice, because expat may wait for as much again before it retries a long token. */
	if ((r->fed - r->used) >> 10 > 2 * RMP_MAX_TAG_KIB)
		return err_set(r->err,
			       "before byte %lld: a tag or comment exceeds the limit of %d KiB",
			       (long long)r->offset, RMP_MAX_TAG_KIB);
	return 0;
}

static int reader_check_encoding(struct rmp_xml_reader *r)
{
	const char *p = r->unread.p;
	if (!r->unread.len)
		return err_set(r->err, "not a RAMMap snapshot: it is empty");
	if (r->unread.len >= 2 && (!memcmp(p, "\xFF\xFE", 2) || !memcmp(p, "\xFE\xFF", 2) ||
				   !memcmp(p, "<\0", 2) || !memcmp(p, "\0<", 2)))
		return err_set(r->err, "it is UTF-16, which RAMMap does not write; "
				       "use the file as RAMMap saved it");
	/* expat would take a NUL here for a sign of UTF-16. */
	if (memchr(p, 0, r->unread.len < 2 ? 1 : 2))
		return reader_explain(r, false);
	return 0;
}

static int reader_run(struct rmp_xml_reader *r, bool expat_only)
{
	if (reader_fill(r) < 0 || reader_check_encoding(r) < 0)
		return -1;
	while (r->unread.len) {
		size_t bypassed = 0;
		if (r->in_hex && r->used == r->fed && !expat_only)
			bypassed = reader_decode(r, r->unread);
		reader_advance(r, bypassed);
		if ((!bypassed && reader_feed_slice(r) < 0) || reader_fill(r) < 0)
			return -1;
	}
	r->slice_start = r->fed;
	if (XML_Parse(r->xml.expat, "", 0, XML_TRUE) != XML_STATUS_OK)
		return reader_explain(r, true);
	return 0;
}

int rmp_xml_read(const struct byte_source *source, const struct rmp_xml_handler *handler,
		 bool expat_only, struct err *err)
{
	struct rmp_xml_reader *r = mem_alloc(1, sizeof *r);
	r->source = source;
	r->handler = handler;
	r->err = err;
	r->hex.portable = expat_only;
	xml_open(&r->xml, on_start, on_end);
	XML_SetCharacterDataHandler(r->xml.expat, on_text);
	XML_SetDefaultHandlerExpand(r->xml.expat, on_other);
	int result = reader_run(r, expat_only);
	XML_ParserFree(r->xml.expat);
	strbuf_release(&r->slice);
	free(r);
	return result;
}
