/* Record streams: the text decoder, and the scanner against jansson. */
#include <stdlib.h>

#include "base/text.h"
#include "stream/record/record.h"
#include "support/record_oracle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct text_reader *reader = text_open_memory((struct span){ (const char *)data, size });
	struct span line;
	struct err err;

	while (text_read_line(reader, RECORD_MAX_LINE, &line, &err) > 0)
		if (record_against_jansson(line) == ORACLE_DISAGREES)
			abort();
	text_close(reader);
	return 0;
}
