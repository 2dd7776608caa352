/* Finds the cells of a plain CSV row, 64 bytes at a time. A row is plain if each of its quotes is
 * the first or the last byte of a cell. Any other row is left to libcsv. */
#ifndef STUDY_NORM_CSV_SCAN_H
#define STUDY_NORM_CSV_SCAN_H

#include <stddef.h>
#include <stdint.h>

enum { SCAN_BLOCK = 64, SCAN_MAX_CELLS = 4096 };

/* From the slowest to the fastest. SCAN_BEST is the fastest that the processor has. */
enum scan_method { SCAN_BEST, SCAN_LIBCSV, SCAN_PORTABLE, SCAN_SSE2, SCAN_AVX2, SCAN_METHODS };

/* Stores where each cell of the row at text ends, and gives their number. Gives 0 if the row is not
 * plain, has too many cells or does not end within len bytes. Reads up to SCAN_BLOCK bytes past
 * len; ends has room for SCAN_MAX_CELLS + SCAN_BLOCK. */
typedef size_t scan_fn(const char *text, size_t len, char delimiter, uint32_t *ends);

scan_fn *scan_choose(enum scan_method method); /* NULL for libcsv, or if this processor cannot */

#endif
