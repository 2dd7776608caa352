/* Zip archives, as PerfView saves traces and their symbols: stored or deflated, zip64 included.
 * Errors do not name the archive. Threads may share an open one. */
#ifndef FORMAT_ZIP_ZIP_H
#define FORMAT_ZIP_ZIP_H

#include "base/byte_source.h"
#include "base/mem.h"

#define ZIP_MAX_MEMBERS 1000000u
#define ZIP_MAX_DIRECTORY_SIZE (256u << 20)
#define ZIP_MAX_MEMBER_SIZE (UINT64_C(256) << 30)
#define ZIP_SIZE_UNKNOWN UINT64_MAX

enum {
	ZIP_LOCAL_SIGNATURE = 0x04034B50,
	ZIP_LOCAL_HEADER_SIZE = 30,
	ZIP_LOCAL_NAME_LENGTH_AT = 26
};

struct zip_member {
	const char *name; /* with forward slashes; not safe as a path */
	uint64_t size, stored_size;
	uint64_t header_offset;
	uint32_t crc;
	uint16_t method, flags;
};

struct zip {
	const struct byte_source *source;
	VEC(struct zip_member) members;
	bool cut_off; /* it has no directory, so only the first member is known */
	struct arena arena;
};

bool zip_is_archive(const struct byte_source *source);
int zip_open(struct zip *zip, const struct byte_source *source, struct err *err);
void zip_release(struct zip *zip);

/* Appends a member's bytes, unless it has more than limit. */
int zip_read(const struct zip *zip, const struct zip_member *member, size_t limit,
	     struct strbuf *content, struct err *err);

/* Hands a member to take() piece by piece. After a failure, the pieces so far still stand. */
struct zip_sink {
	int (*take)(void *context, struct span piece, struct err *err);
	void *context;
};

int zip_extract(const struct zip *zip, const struct zip_member *member, struct zip_sink sink,
		struct err *err);

#endif
