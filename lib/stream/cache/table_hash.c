#include "stream/cache/table_hash.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/map.h"
#include "base/os.h"
#include "base/path.h"

enum { HASH_CHUNK = 64 << 10 }; /* the hashes in released manifests depend on it */

struct cache_hash_text cache_hash_text(uint64_t hash)
{
	struct cache_hash_text hex;

	snprintf(hex.text, sizeof hex.text, "%016" PRIx64, hash);
	return hex;
}

int cache_bytes_hash(const struct byte_source *bytes, uint64_t *hash, struct err *err)
{
	char *chunk = mem_resize(NULL, HASH_CHUNK, 1);
	int status = 0;

	*hash = 0;
	for (int64_t at = 0; at < bytes->size && status == 0; at += HASH_CHUNK) {
		size_t len =
			bytes->size - at < HASH_CHUNK ? (size_t)(bytes->size - at) : HASH_CHUNK;

		if ((status = byte_source_read(bytes, at, chunk, len, err)) == 0)
			*hash = hash_bytes(chunk, len, *hash);
	}
	free(chunk);
	return status;
}

int cache_table_hash(const char *dir, const char *name, uint64_t *hash, struct err *err)
{
	char *path = path_join(dir, name);
	struct byte_source bytes = { 0 };
	int status = 0;

	*hash = 0;
	bytes.file = os_file_open(path, &bytes.size);
	if (!bytes.file && errno != ENOENT)
		status = err_sys(err, "cannot read %s", path);
	else if (bytes.file)
		status = cache_bytes_hash(&bytes, hash, err) < 0 ? err_prefix(err, "%s", path)
								 : bytes.size > 0;
	byte_source_close(&bytes);
	free(path);
	return status;
}

char *cache_table_kept_path(const char *dir, uint64_t hash)
{
	return str_format("%s/" CACHE_KEPT_DIR "/%s", dir, cache_hash_text(hash).text);
}
