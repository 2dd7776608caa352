/* Finding the PDB files of one trace's images. A file is used only if its GUID and age match. */
#ifndef TRACE_SYMBOLS_SYMBOLS_H
#define TRACE_SYMBOLS_SYMBOLS_H

#include "base/issue.h"
#include "base/map.h"
#include "format/etl/model.h"
#include "format/pdb/pdb.h"
#include "format/zip/zip.h"
#include "trace/symbols/store.h"
#include "trace/symbols/symbol_path.h"

#define SYMBOLS_MAX_ARCHIVED_SIZE (1024u << 20) /* such a file is read into memory */

struct symbol_file {
	struct pdb *pdb;
	char *absence;	  /* why there is none */
	char *name, *key; /* that were searched for; NULL if the trace does not give them */
	uint64_t image_size;
};

struct symbols {
	struct symbol_path *path;
	const struct zip *archive;
	bool wants_lines;	/* for pdb_find_line(); set it before the first search */
	struct strlist near;	/* folders at the trace */
	struct issues warnings; /* of servers that failed, and files that were refused */
	struct store_listings listings;
	struct map index;
	VEC(struct symbol_file) files;
	struct intmap images;		     /* by their address */
	VEC(struct symbol_file) image_files; /* copies, parallel to the images */
};

/* Without a trace_path, or an archive, those places are left out. */
void symbols_init(struct symbols *symbols, struct symbol_path *path, const char *trace_path,
		  const struct zip *archive);
void symbols_release(struct symbols *symbols);

/* Searches once for each build. What the result points to lasts until the release, and the image
 * must stay where it is for as long as more are sought. */
struct symbol_file symbols_find(struct symbols *symbols, const struct etl_image *image);
struct symbol_file symbols_find_build(struct symbols *symbols, const char *name, const char *key,
				      uint64_t image_size); /* the same, without the image */

/* Changes with whatever a search for one build would find in folders, and with the servers. */
uint64_t symbols_stamp(struct symbols *symbols, const char *name, const char *key);
/* Changes when a PDB file, or a store's folder for one, comes, goes or changes in a folder that
 * would be searched. */
uint64_t symbols_fingerprint(const struct symbol_path *path, const char *trace_path);

#endif
