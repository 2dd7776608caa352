/* The model's lookups, and its release. */
#include <stdlib.h>

#include "base/radix.h"
#include "format/etl/model_index.h"

#define DEFAULT_SAMPLE_INTERVAL_MS 1.0
#define MAX_OVERLAPPING_IMAGES 64

int etl_fact_compare(const void *left, const void *right)
{
	const struct etl_fact *a = left, *b = right;

	if (a->id != b->id)
		return ORDER_OF(a->id, b->id);
	return a->time != b->time ? ORDER_OF(a->time, b->time) : ORDER_OF(a->serial, b->serial);
}

void etl_sort_in_groups(void *items, size_t count, size_t size, uint64_t (*group_of)(const void *),
			int (*compare)(const void *, const void *))
{
	char *first = items;

	radix_sort(items, count, size, group_of);
	for (size_t len; count; count -= len, first += len * size) {
		uint64_t group = group_of(first);

		for (len = 1; len < count && group_of(first + len * size) == group;)
			len++;
		mem_sort(first, len, size, compare);
	}
}

uint64_t etl_fact_id(const void *fact)
{
	return ((const struct etl_fact *)fact)->id;
}

void etl_index_add(struct id_index *index, uint64_t id, size_t position)
{
	if (!index->ranges.n || id != index->last_id) {
		intmap_add(&index->numbers, id);
		VEC_PUSH(index->ranges)->first = position;
	}
	index->last_id = id;
	index->ranges.v[index->ranges.n - 1].count++;
}

static struct id_range index_find(const struct id_index *index, uint64_t id)
{
	size_t number = intmap_find(&index->numbers, id);

	return number == MAP_NONE ? (struct id_range){ 0, 0 } : index->ranges.v[number];
}

void etl_index_release(struct id_index *index)
{
	intmap_release(&index->numbers);
	free(index->ranges.v);
	*index = (struct id_index){ 0 };
}

/* Among items that begin with a time: the last whose time has come, else the first. */
static const void *holder_at(const void *items, size_t item_size, struct id_range range,
			     int64_t time)
{
	if (!range.count)
		return NULL;

	const char *found = (const char *)items + range.first * item_size;

	for (size_t count = range.count; count > 1; count -= count / 2) {
		const void *middle = found + count / 2 * item_size;
		if (*(const int64_t *)middle <= time)
			found = middle;
	}
	return found;
}

#define HOLDER_AT(items, range, time) holder_at((items).v, sizeof(*(items).v), range, time)

/* The same, and it cuts a period where that holder and the next one begin. */
static const void *holder_during(const void *items, size_t item_size, struct id_range range,
				 int64_t time, struct etl_period *same)
{
	const char *found = holder_at(items, item_size, range, time);

	if (!found)
		return NULL;

	const void *own = found, *next = found + item_size;

	etl_period_cut(same, time, *(const int64_t *)own);
	if (next != (const char *)items + (range.first + range.count) * item_size)
		etl_period_cut(same, time, *(const int64_t *)next);
	return found;
}

#define HOLDER_DURING(items, range, time, same)                                                    \
	holder_during((items).v, sizeof(*(items).v), range, time, same)

const struct etl_process *etl_process_at(const struct etl_model *model, uint32_t pid, int64_t time)
{
	const struct etl_process *process =
		HOLDER_AT(model->processes, index_find(&model->lookup->processes, pid), time);

	return process && process->from <= time ? process : NULL;
}

const struct etl_thread *etl_thread_at(const struct etl_model *model, uint32_t tid, int64_t time)
{
	const struct etl_thread *thread =
		HOLDER_AT(model->threads, index_find(&model->lookup->threads, tid), time);

	return thread && thread->from <= time ? thread : NULL;
}

const char *etl_file_at(const struct etl_model *model, uint64_t file_key, int64_t time)
{
	const struct etl_lookup *lookup = model->lookup;
	const struct file_name *name =
		HOLDER_AT(lookup->file_names, index_find(&lookup->files, file_key), time);

	return name ? name->path : NULL;
}

static bool change_has_come(const void *change, const void *time)
{
	return ((const struct interval_change *)change)->is.time <= *(const int64_t *)time;
}

double etl_sample_interval_ms(const struct etl_model *model, int64_t time)
{
	const struct interval_change *changes = model->lookup->intervals.v;
	size_t past = VEC_SEARCH(model->lookup->intervals, &time, change_has_come);

	if (past)
		return changes[past - 1].interval.after_ms;
	return changes ? changes->interval.before_ms : DEFAULT_SAMPLE_INTERVAL_MS;
}

static uint64_t owner_of(const struct etl_process *holder, uint32_t pid, int64_t time)
{
	return holder && holder->from <= time ? (uint64_t)(holder->index + 1) << 32 : pid;
}

uint64_t etl_image_owner(const struct etl_model *model, uint32_t pid, int64_t time)
{
	return owner_of(pid ? etl_process_at(model, pid, time) : NULL, pid, time);
}

/* An image that is loaded at that time, else the one that left the address last: stacks are
 * logged late, and a process's images are unloaded before its last thread stops. */
static const struct etl_image *owner_image(const struct etl_model *model, uint64_t owner,
					   uint64_t address, int64_t time, struct etl_period *same)
{
	struct id_range range = index_find(&model->lookup->image_owners, owner);
	const struct image_place *places = model->lookup->image_places.v;
	const struct etl_image *best = NULL;
	size_t at = range.first;

	if (!range.count)
		return NULL;
	for (size_t count = range.count; count > 1; count -= count / 2) {
		if (places[at + count / 2].base <= address)
			at += count / 2;
	}
	for (size_t tried = 0; tried < MAX_OVERLAPPING_IMAGES && places[at].reach > address;
	     tried++) {
		const struct etl_image *image =
			HOLDER_DURING(model->images, places[at].images, time, same);

		if (address - image->base < image->size && image->start <= time &&
		    (!best || image->end > best->end))
			best = image;
		if (best && best->end != ETL_AFTER)
			etl_period_cut(same, time, best->end + 1);
		if (at-- == range.first || (best && best->end >= time))
			break;
	}
	return best;
}

const struct etl_image *etl_image_during(const struct etl_model *model, uint32_t pid,
					 uint64_t address, int64_t time, struct etl_period *same)
{
	const struct etl_image *image = NULL;

	if (pid) {
		const struct etl_process *process = HOLDER_DURING(
			model->processes, index_find(&model->lookup->processes, pid), time, same);

		image = owner_image(model, owner_of(process, pid, time), address, time, same);
	}
	return image ? image : owner_image(model, 0, address, time, same);
}

const struct etl_image *etl_image_at(const struct etl_model *model, uint32_t pid, uint64_t address,
				     int64_t time)
{
	return etl_image_during(model, pid, address, time, &ETL_ALWAYS);
}

void etl_model_release(struct etl_model *model)
{
	struct etl_lookup *lookup = model->lookup;

	for (size_t i = 0; i < model->processes.n; i++)
		strlist_release(&model->processes.v[i].services);
	free(model->processes.v);
	free(model->threads.v);
	free(model->images.v);
	free(model->marks.v);
	etl_index_release(&lookup->processes);
	etl_index_release(&lookup->threads);
	etl_index_release(&lookup->files);
	etl_index_release(&lookup->image_owners);
	free(lookup->file_names.v);
	free(lookup->intervals.v);
	free(lookup->image_places.v);
	map_release(&lookup->texts);
	arena_release(&lookup->paths);
}
