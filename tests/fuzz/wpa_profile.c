/* Whatever is accepted as a profile must still be one after our changes. */
#include <stdint.h>
#include <stdlib.h>

#include "format/wpa/tables.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void profile_rewrite(struct wpa_profile *profile)
{
	bool omit[WPA_MAX_TABLES] = { true };
	struct wpa_profile again = { 0 };
	struct strlist headers = { 0 };
	struct strbuf text = { 0 };
	struct err err;

	strlist_split(&headers, "Process,Size (B)", ",");
	wpa_profile_optimise(profile, &headers);
	for (size_t i = 0; i < profile->references.n; i++)
		profile->references.v[i].replacement = "C:/a&b's \"<regions>\".xml";
	for (size_t i = 0; i < profile->tables.n; i++) {
		char *name = wpa_table_file_name(&profile->tables.v[i]);
		(void)wpa_table_may_own(&profile->tables.v[i], name);
		free(name);
	}
	wpa_profile_write(profile, omit, &text);
	if (wpa_profile_parse(&again, strbuf_span(&text), &err) < 0 ||
	    again.tables.n != profile->tables.n - (profile->tables.n > 0))
		abort();
	wpa_profile_release(&again);
	strbuf_release(&text);
	strlist_release(&headers);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct wpa_profile profile = { 0 };
	struct err err;

	if (wpa_profile_parse(&profile, (struct span){ size ? (const char *)data : "", size },
			      &err) == 0)
		profile_rewrite(&profile);
	wpa_profile_release(&profile);
	return 0;
}
