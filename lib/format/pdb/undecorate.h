/* The linker's names of functions, made readable. */
#ifndef FORMAT_PDB_UNDECORATE_H
#define FORMAT_PDB_UNDECORATE_H

#include "base/str.h"

/* Appends the qualified name without parameters, and with `<...>` for template arguments:
 * ?Run@Task@@QEAAXH@Z gives Task::Run, and on x86 _Sleep@4 gives Sleep. A name that is not
 * understood is appended as it is. */
void pdb_undecorate(struct strbuf *out, const char *name, bool is_x86);

#endif
