/* From facts to images and file names. */
#include <stdlib.h>

#include "base/utf.h"
#include "format/etl/model_index.h"

/* The facts' paths and PDB identities by number, decoded once each. */
struct decoded {
	const char **paths;
	struct etl_pdb_id *pdbs;
};

static const char *path_decode(struct etl_facts *facts, struct span wide, struct arena *arena)
{
	struct strbuf *nt = &facts->scratch;
	const char *prefix = "";
	size_t replaced = 0;

	utf_add_utf16le(nt, wide.p, wide.len);
	for (size_t i = 0; i < facts->volumes.n; i++) {
		const struct volume *volume = &facts->volumes.v[i];
		size_t len = strlen(volume->nt_prefix);

		if (len > replaced && str_starts_nocase(strbuf_str(nt), volume->nt_prefix)) {
			prefix = volume->dos_prefix;
			replaced = len;
		}
	}

	size_t prefix_len = strlen(prefix), rest = nt->len - replaced;
	char *path = arena_alloc(arena, prefix_len + rest + 1, 1);

	memcpy(path, prefix, prefix_len + 1);
	memcpy(path + prefix_len, strbuf_str(nt) + replaced, rest);
	strbuf_truncate(nt, 0);
	return path;
}

static struct etl_pdb_id pdb_decode(struct etl_facts *facts, struct span stored)
{
	struct cursor c = cur_over(stored.p, stored.len);
	struct etl_pdb_id pdb;

	memcpy(pdb.guid, stored.p, ETL_GUID_SIZE);
	cur_skip(&c, ETL_GUID_SIZE);
	pdb.age = cur_u32(&c);
	pdb.name = etl_facts_narrow(facts, etl_take_narrow(&c));
	return pdb;
}

/* A PDB identity has the time of its image's record, and is put after it. */
static int image_fact_compare(const void *left, const void *right)
{
	const struct image_fact *a = left, *b = right;

	if (a->owner != b->owner)
		return ORDER_OF(a->owner, b->owner);
	if (a->is.id == b->is.id && a->is.time == b->is.time && a->is_pdb != b->is_pdb)
		return ORDER_OF(a->is_pdb, b->is_pdb);
	return etl_fact_compare(left, right);
}

static void place_add(struct etl_lookup *lookup, const struct etl_image *image,
		      const struct image_fact *fact, const struct image_fact *previous)
{
	bool same_owner = previous && previous->owner == fact->owner;
	uint64_t end =
		image->size > UINT64_MAX - image->base ? UINT64_MAX : image->base + image->size;

	if (!same_owner || previous->is.id != fact->is.id) {
		uint64_t reach =
			same_owner ? lookup->image_places.v[lookup->image_places.n - 1].reach : 0;

		etl_index_add(&lookup->image_owners, fact->owner, lookup->image_places.n);
		*VEC_PUSH(lookup->image_places) =
			(struct image_place){ image->base, reach, image->index, 0 };
	}

	struct image_place *place = &lookup->image_places.v[lookup->image_places.n - 1];

	place->count++;
	if (end > place->reach)
		place->reach = end;
}

static bool is_same_place(const struct image_fact *a, const struct image_fact *b)
{
	return a && a->owner == b->owner && a->is.id == b->is.id;
}

static struct etl_image *image_add(struct etl_model *model, const struct image_fact *fact,
				   const struct image_fact *previous, const char *path)
{
	struct etl_image *image = VEC_PUSH(model->images);
	const char *slash = strrchr(path, '\\');

	*image = (struct etl_image){
		.index = model->images.n - 1,
		.pid = fact->pid,
		.base = fact->is.id,
		.size = fact->size,
		.start = is_same_place(previous, fact) ? previous->is.time : ETL_BEFORE,
		.end = ETL_AFTER,
		.path = path,
		.name = slash ? slash + 1 : path,
	};
	if (fact->is.moment == ETL_STARTS)
		image->start = fact->is.time;
	place_add(model->lookup, image, fact, previous);
	return image;
}

static void build_images(struct etl_model *model, struct etl_facts *facts,
			 const struct decoded *decoded)
{
	const struct image_fact *previous = NULL; /* the last one of image */
	struct etl_image *image = NULL;

	for (size_t i = 0; i < facts->images.n; i++) {
		struct image_fact *fact = &facts->images.v[i];
		fact->owner = etl_image_owner(model, fact->pid, fact->is.time);
	}
	VEC_SORT(facts->images, image_fact_compare);
	for (size_t i = 0; i < facts->images.n; i++) {
		const struct image_fact *fact = &facts->images.v[i];
		bool same_place = is_same_place(previous, fact);

		if (fact->is_pdb) {
			if (same_place && previous->is.time == fact->is.time)
				image->pdb = decoded->pdbs[fact->number];
			continue;
		}
		if (!same_place || fact->is.moment == ETL_STARTS || fact->size != image->size ||
		    (image->end != ETL_AFTER && fact->number != previous->number))
			image = image_add(model, fact, previous, decoded->paths[fact->number]);
		if (fact->is.moment == ETL_ENDS)
			image->end = fact->is.time;
		previous = fact;
	}
}

/* A name is logged about when its file is opened, but more often only when it is closed or the
 * trace ends. It then holds for all the time since the key's previous record. */
static void build_files(struct etl_lookup *lookup, struct etl_facts *facts,
			const struct decoded *decoded)
{
	VEC_SORT(facts->files, etl_fact_compare);
	for (size_t i = 0; i < facts->files.n; i++) {
		const struct file_fact *fact = &facts->files.v[i];
		struct etl_life life = { fact->is.id, ETL_BEFORE };

		if (i && fact[-1].is.id == fact->is.id) {
			if (fact[-1].path == fact->path)
				continue;

			bool takes_over =
				fact->is.moment == ETL_STARTS && fact[-1].is.moment != ETL_ENDS;

			life.from = takes_over ? fact->is.time : fact[-1].is.time + 1;
		}
		etl_index_add(&lookup->files, life.id, lookup->file_names.n);
		*VEC_PUSH(lookup->file_names) =
			(struct file_name){ life, decoded->paths[fact->path] };
	}
}

void etl_build_paths(struct etl_model *model, struct etl_facts *facts)
{
	struct decoded decoded = {
		.paths = mem_alloc(facts->paths.n, sizeof(*decoded.paths)),
		.pdbs = mem_alloc(facts->pdbs.n, sizeof(*decoded.pdbs)),
	};

	for (size_t i = 0; i < facts->paths.n; i++)
		decoded.paths[i] = path_decode(facts, facts->paths.keys[i], &model->lookup->arena);
	for (size_t i = 0; i < facts->pdbs.n; i++)
		decoded.pdbs[i] = pdb_decode(facts, facts->pdbs.keys[i]);
	build_images(model, facts, &decoded);
	build_files(model->lookup, facts, &decoded);
	free(decoded.paths);
	free(decoded.pdbs);
}
