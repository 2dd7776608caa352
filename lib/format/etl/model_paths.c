/* From facts to images and file names. */
#include <stdlib.h>

#include "base/utf.h"
#include "format/etl/model_index.h"
#include "format/providers/nt_perf_info.h"

/* Prefixes differ in their last characters, and mostly have the case that paths have. */
static bool is_on_volume(struct span path, const struct volume *volume)
{
	struct span prefix = volume->nt_prefix;
	size_t tail = prefix.len > 2 ? prefix.len - 2 : 0;

	return prefix.len <= path.len && str_starts_nocase(path.p + tail, prefix.p + tail) &&
	       (!memcmp(path.p, prefix.p, tail) || str_starts_nocase(path.p, prefix.p));
}

static const char *path_decode(struct etl_facts *facts, struct span wide, struct arena *arena)
{
	struct strbuf *nt = &facts->scratch;
	struct span prefix = { "", 0 };
	size_t replaced = 0;

	utf_add_utf16le(nt, wide.p, wide.len);
	for (size_t i = 0; i < facts->volumes.n; i++) {
		const struct volume *volume = &facts->volumes.v[i];

		if (volume->nt_prefix.len > replaced && is_on_volume(strbuf_span(nt), volume)) {
			prefix = volume->dos_prefix;
			replaced = volume->nt_prefix.len;
		}
	}

	size_t rest = nt->len - replaced;
	char *path = arena_alloc(arena, prefix.len + rest + 1, 1);

	memcpy(path, prefix.p, prefix.len);
	memcpy(path + prefix.len, strbuf_str(nt) + replaced, rest);
	strbuf_truncate(nt, 0);
	return path;
}

static uint64_t image_fact_owner(const void *fact)
{
	return ((const struct image_fact *)fact)->owner;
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
			(struct image_place){ image->base, reach, { image->index, 0 } };
	}

	struct image_place *place = &lookup->image_places.v[lookup->image_places.n - 1];

	place->images.count++;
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

static void build_images(struct etl_model *model, struct etl_facts *facts, const char *const *paths)
{
	const struct image_fact *previous = NULL; /* the last one of image */
	struct etl_image *image = NULL;
	bool keeps_only_drivers = facts->wanted_images == ETL_IMAGES_IF_SAMPLED &&
				  !etl_count(facts->info, etl_sample_events);
	size_t kept = 0;

	for (size_t i = 0; i < facts->images.n; i++) {
		struct image_fact fact = facts->images.v[i];

		if (fact.pid && keeps_only_drivers)
			continue;
		fact.owner = etl_image_owner(model, fact.pid, fact.is.time);
		facts->images.v[kept++] = fact;
	}
	facts->images.n = kept;
	SORT_IN_GROUPS(facts->images, image_fact_owner, image_fact_compare);
	for (size_t i = 0; i < facts->images.n; i++) {
		const struct image_fact *fact = &facts->images.v[i];
		bool same_place = is_same_place(previous, fact);

		if (fact->is_pdb) {
			if (same_place && previous->is.time == fact->is.time)
				image->pdb = facts->pdbs.v[fact->number];
			continue;
		}
		if (!same_place || fact->is.moment == ETL_STARTS || fact->size != image->size ||
		    (image->end != ETL_AFTER && fact->number != previous->number))
			image = image_add(model, fact, previous, paths[fact->number]);
		if (fact->is.moment == ETL_ENDS)
			image->end = fact->is.time;
		previous = fact;
	}
}

/* A name is logged about when its file is opened, but more often only when it is closed or the
 * trace ends. It then holds for all the time since the key's previous record. */
static void build_files(struct etl_lookup *lookup, struct etl_facts *facts,
			const char *const *paths)
{
	FACTS_SORT(facts->files);
	for (size_t i = 0; i < facts->files.n; i++) {
		const struct file_fact *fact = &facts->files.v[i];
		int64_t from = ETL_BEFORE;

		if (i && fact[-1].is.id == fact->is.id) {
			if (fact[-1].path == fact->path)
				continue;

			bool takes_over =
				fact->is.moment == ETL_STARTS && fact[-1].is.moment != ETL_ENDS;

			from = takes_over ? fact->is.time : fact[-1].is.time + 1;
		}
		etl_index_add(&lookup->files, fact->is.id, lookup->file_names.n);
		*VEC_PUSH(lookup->file_names) = (struct file_name){ from, paths[fact->path] };
	}
}

void etl_build_paths(struct etl_model *model, struct etl_facts *facts)
{
	const char **paths = mem_alloc(facts->paths.n, sizeof(*paths)); /* decoded once each */

	for (size_t i = 0; i < facts->paths.n; i++)
		paths[i] = path_decode(facts, facts->paths.keys[i], &model->lookup->paths);
	build_images(model, facts, paths);
	build_files(model->lookup, facts, paths);
	free(paths);
}
