/* Snapshots: no crash, and the same tables whether or not the hex text bypasses expat. */
#include <stdlib.h>

#include "snapshot/rammap/rammap_checks.h"
#include "snapshot/rammap/rammap_tables.h"

static void describe(struct span bytes, unsigned flags, struct strbuf *out)
{
	struct rmp_snapshot snapshot = { 0 };
	struct issues warnings = { 0 };
	struct err err;

	if (rmp_parse(bytes, flags | RMP_WITH_FILES, &snapshot, &err) == 0) {
		for (enum rammap_table table = 0; rammap_table_names[table]; table++)
			(void)rammap_table_render(&snapshot, table, RAMMAP_CSV, out, &err);
		rammap_render_checks(&snapshot, out);
		rammap_list_warnings(&snapshot, &warnings);
	}
	issues_release(&warnings);
	rmp_release(&snapshot);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span bytes = { (const char *)data, size };
	struct strbuf fast = { 0 }, slow = { 0 };

	describe(bytes, 0, &fast);
	describe(bytes, RMP_EXPAT_ONLY, &slow);
	if (!str_equal(fast.p, slow.p))
		abort();
	strbuf_release(&fast);
	strbuf_release(&slow);
	return 0;
}
