/* Converts synthetic paths from UTF-16 one at a time, as the strings of events are, and prints a
 * checksum of the results. Usage: gen-paths ours|system */
#include <zlib.h>

#include "base/mem.h"
#include "base/os.h"
#include "base/utf.h"

enum { ROUNDS = 200000 };

static const uint16_t paths[][96] = {
	u"svchost.exe",
	u"\\Device\\HarddiskVolume3\\Windows\\System32\\kernel32.dll",
	u"\\Device\\HarddiskVolume3\\Program Files\\Example\\Application\\resources.pak",
	u"\\Device\\HarddiskVolume3\\Users\\Public\\Übersicht 報告.pptx",
};

int main(int argc, char **argv)
{
	struct strbuf wide[COUNT_OF(paths)] = { 0 }, text = { 0 };
	bool ours = argc == 2 && !strcmp(argv[1], "ours");

	for (size_t i = 0; i < COUNT_OF(paths); i++)
		for (const uint16_t *unit = paths[i]; *unit; unit++)
			strbuf_add(&wide[i], (uint8_t[]){ *unit & 0xFF, *unit >> 8 }, 2);
	for (int round = 0; round < ROUNDS; round++) {
		strbuf_truncate(&text, 0);
		for (size_t i = 0; i < COUNT_OF(paths); i++) {
			if (ours)
				utf_add_utf16le(&text, wide[i].p, wide[i].len);
			else
				os_add_as_utf8(&text, strbuf_span(&wide[i]), OS_UTF16LE);
		}
	}
	printf("%lu\n", crc32(0, (const Bytef *)text.p, (uInt)text.len));
	for (size_t i = 0; i < COUNT_OF(paths); i++)
		strbuf_release(&wide[i]);
	strbuf_release(&text);
	return 0;
}
