/* Numbers, one a line: the quick reader agrees with the general one, and that with strtod(). */
#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "study/norm/column.h"

static void check_number(struct span text, char mark)
{
	char *padded = mem_alloc(text.len + NUMBER_QUICK_SLACK, 1);
	struct number general;
	struct number quick;
	double expected;

	memcpy(padded, text.p, text.len);
	enum number_kind kind = number_read(text, mark, &general);
	if (number_read_quick((struct span){ padded, text.len }, mark, &quick) &&
	    (kind != NUMBER_OK || quick.amount.whole != general.amount.whole ||
	     quick.amount.fraction != general.amount.fraction ||
	     quick.decimals != general.decimals))
		abort();
	if (kind == NUMBER_OK && mark == '.' && num_parse(text, &expected) &&
	    fabs(fixed_point_value(general.amount) - expected) > 1e-15 * expected + 1e-17)
		abort();
	free(padded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };

	for (size_t start = 0, end = 0; start < size; start = ++end) {
		while (end < size && data[end] != '\n')
			end++;
		struct span text = { (const char *)data + start, end - start };
		check_number(text, '.');
		check_number(text, ',');
		check_number(text, 0);
		struct column column = column_parse(text, &arena);
		free(column_key(column.header));
	}
	arena_release(&arena);
	return 0;
}
