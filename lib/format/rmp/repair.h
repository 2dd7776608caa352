/* Nobody knows how RAMMap writes unusual names, and one such name must not cost a whole snapshot.
 */
#ifndef FORMAT_RMP_REPAIR_H
#define FORMAT_RMP_REPAIR_H

#include "base/str.h"

#define RMP_REPAIR_LOOKAHEAD 16

/* Appends about the first len bytes of raw as text that an XML parser accepts, and returns how many
 * it took. A bare & is escaped, a byte that is not UTF-8 is taken as Windows-1252, and a control
 * character is replaced. A NUL stays, since it means damage. Unless raw ends the file, it must hold
 * RMP_REPAIR_LOOKAHEAD more bytes than len. */
size_t rmp_repair(struct span raw, size_t len, struct strbuf *out);

#endif
