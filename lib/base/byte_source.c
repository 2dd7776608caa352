#include "base/byte_source.h"

#include <inttypes.h>

#include "base/os.h"

int byte_source_open(struct byte_source *source, const char *path, const char *what,
		     struct err *err)
{
	struct os_stat info;

	if (os_stat(path, &info) < 0)
		return err_sys(err, "cannot open it");
	if (!info.is_regular)
		return err_set(err, "it is %s, not a %s file",
			       info.is_dir ? "a folder" : "a pipe or a device", what);
	source->file = os_file_open(path, &source->size);
	return source->file ? 0 : err_sys(err, "cannot open it");
}

void byte_source_close(struct byte_source *source)
{
	os_file_close(source->file);
	*source = (struct byte_source){ 0 };
}

int byte_source_read(const struct byte_source *source, int64_t offset, void *buffer, size_t len,
		     struct err *err)
{
	if (offset < 0 || offset > source->size || len > (uint64_t)(source->size - offset))
		return err_set(err, "the file ends within the data at offset %" PRId64, offset);
	if (!len)
		return 0;
	if (!source->file) {
		memcpy(buffer, source->bytes + offset, len);
		return 0;
	}
	int64_t got = os_file_read(source->file, offset, buffer, len);
	if (got < 0)
		return err_sys(err, "cannot read at offset %" PRId64, offset);
	if ((uint64_t)got < len)
		return err_set(err, "the file shrank to %" PRId64 " bytes while it was being read",
			       offset + got);
	return 0;
}
