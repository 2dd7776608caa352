#include "format/etl/manifests.h"

#include "base/text.h"
#include "format/etl/schema.h"

static int manifest_load(struct etl_manifests *manifests, const char *path, struct err *err)
{
	struct schema_catalog trial = { 0 };
	struct strbuf text = { 0 };
	int status = text_load(path, ETL_MAX_MANIFEST_FILE, &text, err);

	if (!status && schema_read_manifest(&trial, NULL, strbuf_span(&text), err) < 0)
		status = err_prefix(err, "%s", path);
	if (!status) {
		manifests->hash = hash_bytes(text.p, text.len, manifests->hash);
		strlist_take(&manifests->texts, strbuf_detach(&text));
	}
	strbuf_release(&text);
	catalog_release(&trial);
	return status;
}

int etl_manifests_load(struct etl_manifests *manifests, const struct strlist *paths,
		       struct err *err)
{
	for (size_t i = 0; i < paths->n; i++)
		if (manifest_load(manifests, paths->v[i], err) < 0)
			return -1;
	return 0;
}

void etl_manifests_release(struct etl_manifests *manifests)
{
	strlist_release(&manifests->texts);
	manifests->hash = 0;
}
