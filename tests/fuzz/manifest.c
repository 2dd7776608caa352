/* A manifest is refused with its line, or gives schemas by which any payload can be read. */
#include <stdlib.h>

#include "format/etl/fields.h"

enum { MAX_SCHEMAS = 50, MAX_PAYLOAD = 256 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void manifest_try(const uint8_t *provider, struct span xml)
{
	static const uint8_t small_counts[MAX_PAYLOAD] = { 2, 0, 0, 0, 1, 0, 3 };
	struct etl_event event = { .payload = small_counts, .size = MAX_PAYLOAD, .ptr_size = 8 };
	struct schema_catalog catalog = { 0 };
	struct etl_fields fields = { 0 };
	struct err err;

	if (schema_read_manifest(&catalog, provider, xml, &err) < 0 &&
	    (!str_starts(err.text, "line ") || catalog.schemas.n))
		abort();
	for (size_t i = 0; i < catalog.schemas.n && i < MAX_SCHEMAS; i++)
		etl_fields_read(&fields, catalog.schemas.v[i], &event);
	free(fields.values.v);
	catalog_release(&catalog);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const uint8_t logging_provider[ETL_GUID_SIZE] = { 1 };
	struct span xml = { size ? (const char *)data : "", size };

	manifest_try(NULL, xml);
	manifest_try(logging_provider, xml);
	return 0;
}
