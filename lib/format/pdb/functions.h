/* The functions of a PDB file, by address. */
#ifndef FORMAT_PDB_FUNCTIONS_H
#define FORMAT_PDB_FUNCTIONS_H

#include "format/pdb/layout.h"

struct pdb_function {
	uint32_t start, end;
	const char *name;
};

/* Ascending by start. */
typedef VEC(struct pdb_function) pdb_function_list;

struct pdb_functions {
	pdb_function_list procedures; /* from the compiler: exact sizes and plain names */
	pdb_function_list publics;    /* from the linker: no sizes, and decorated names */
	struct arena names;
};

/* Fills a zeroed struct. Release it also after a failure. */
int pdb_functions_read(struct pdb_functions *functions, const struct msf *msf,
		       const struct dbi *dbi, const struct pdb_layout *layout, struct err *err);
void pdb_functions_release(struct pdb_functions *functions);

const struct pdb_function *pdb_function_find(const pdb_function_list *list, uint32_t address);

#endif
