#include "support/samples.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "support/check.h"

void samples_check_each(void (*check)(const char *samples, const char *name))
{
	char *samples = os_getenv("ETW_SAMPLES");
	struct strlist names = { 0 };
	struct err err;

	if (!samples) {
		check_skip("needs ETW_SAMPLES");
		return;
	}

	char *dir = path_join(samples, "etl");

	CHECK(!dir_list(dir, &names, &err) && names.n);
	for (size_t i = 0; i < names.n; i++)
		check(samples, names.v[i]);
	strlist_release(&names);
	free(dir);
	free(samples);
}
