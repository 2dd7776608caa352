#include "format/etl/source.h"

#include <inttypes.h>

#include "base/os.h"

int etl_source_read(const struct etl_source *source, int64_t offset, void *buffer, size_t len,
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
