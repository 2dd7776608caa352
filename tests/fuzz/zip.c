/* Zip archives: the directory, each member, and the trace among them. */
#include <stdlib.h>

#include "format/etl/trace.h"
#include "format/zip/zip.h"

#define MEMBER_LIMIT (1 << 20)
#define MEMBERS_TRIED 20

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span bytes = { (const char *)data, size };
	struct byte_source source = byte_source_of(bytes);
	struct zip zip;
	struct err err;

	(void)zip_open(&zip, &source, &err);
	for (size_t i = 0; i < zip.members.n && i < MEMBERS_TRIED; i++) {
		struct strbuf content = { 0 };

		(void)zip_read(&zip, &zip.members.v[i], MEMBER_LIMIT, &content, &err);
		if (content.len > MEMBER_LIMIT)
			abort();
		strbuf_release(&content);
	}
	zip_release(&zip);
	etl_close(etl_open_memory(bytes, &err));
	return 0;
}
