/* The export's model has only the images of drivers, as the others cost time. So those of the few
 * processes that matter here are read from their records. */
#include "trace/analysis/hang_samples.h"

#include <stdlib.h>

#include "base/search.h"
#include "format/providers/nt_image.h"
#include "format/providers/nt_perf_info.h"
#include "trace/analysis/period_index.h"

#define PAGE_MASK (~UINT64_C(0xFFF))

/* A record that says that an image was there at some time. */
struct image_sighting {
	uint32_t pid;
	uint64_t base, size;
	int64_t time;
	enum etl_moment moment;
	const char *name;
};

struct image_sightings {
	VEC(struct image_sighting) all; /* by process, then address */
	uint64_t largest;
};

static void sample_add(void *item, void *context)
{
	struct hang_samples *hang = item;
	const struct sampled_page *page = context;
	uint64_t key[] = { page->thread->index, page->address };

	if (!hang->whole_process && page->thread != hang->thread)
		return;

	size_t number = map_add(&hang->numbers, (struct span){ (const char *)key, sizeof(key) });

	if (number == hang->pages.n)
		*VEC_PUSH(hang->pages) = *page;
	else
		hang->pages.v[number].ms += page->ms;
}

static int samples_read(const struct etl_trace *trace, const struct period_index *index,
			struct etl_window part, struct err *err)
{
	const struct etl_info *info = etl_info(trace);
	const struct etl_model *model = etl_model(trace);
	bool *types = mem_alloc(info->type_count, sizeof(*types));

	for (size_t type = 0; type < info->type_count; type++)
		types[type] = etl_subscribes_to(etl_sample_events, &info->types[type]);

	struct etl_reader *reader = etl_reader_open_part(trace, types, part.start, part.end);
	const struct etl_thread *thread;
	struct etl_sample sample;

	for (const struct etl_event *event; (event = etl_next(reader)) && event->time <= part.end;)
		if (event->time >= part.start && etl_decode_sample(event, &sample) && sample.tid &&
		    (thread = etl_thread_at(model, sample.tid, event->time)))
			period_index_visit(
				index, thread->pid, event->time, event->time + 1, sample_add,
				&(struct sampled_page){
					thread, sample.address & PAGE_MASK,
					.ms = etl_sample_interval_ms(model, event->time) });
	free(types);
	return etl_reader_close(reader, err);
}

static int sighting_compare(const void *a, const void *b)
{
	const struct image_sighting *x = a, *y = b;

	if (x->pid != y->pid)
		return ORDER_OF(x->pid, y->pid);
	return x->base != y->base ? ORDER_OF(x->base, y->base) : ORDER_OF(x->time, y->time);
}

static bool sighting_is_up_to(const void *sighting, const void *key)
{
	return sighting_compare(sighting, key) <= 0;
}

static int images_read(const struct etl_trace *trace, const struct intmap *pids,
		       struct image_sightings *images, struct arena *arena, struct err *err)
{
	struct etl_reader *reader = etl_reader_open(trace, ETL_WANT(etl_image_events));
	struct strbuf path = { 0 };
	struct etl_image_event image;

	for (const struct etl_event *event; (event = etl_next(reader));) {
		if (!etl_decode_image(event, &image) || intmap_find(pids, image.pid) == MAP_NONE)
			continue;
		strbuf_truncate(&path, 0);
		etl_add_text(&path, etl_take_wide(&image.path), true);

		const char *slash = strrchr(strbuf_str(&path), '\\');

		*VEC_PUSH(images->all) = (struct image_sighting){
			image.pid,    image.base,
			image.size,   event->time,
			image.moment, arena_strdup(arena, slash ? slash + 1 : strbuf_str(&path))
		};
		images->largest = image.size > images->largest ? image.size : images->largest;
	}
	strbuf_release(&path);
	VEC_SORT(images->all, sighting_compare);
	return etl_reader_close(reader, err);
}

/* Addresses and process ids are reused, so the record nearest to the hang counts, among those that
 * allow for the image to have been there. */
static const char *module_find(const struct etl_model *model, const struct image_sightings *images,
			       const struct hang_samples *hang, const struct sampled_page *page)
{
	const struct image_sighting key = { page->thread->pid, page->address, .time = INT64_MAX };
	const struct etl_image *driver = etl_image_at(model, 0, page->address, hang->end);
	const char *name = driver ? driver->name : "";
	int64_t nearest = INT64_MAX, middle = hang->start + (hang->end - hang->start) / 2;

	for (size_t i = VEC_SEARCH(images->all, &key, sighting_is_up_to); !driver && i-- > 0;) {
		const struct image_sighting *image = &images->all.v[i];

		if (image->pid != key.pid || page->address - image->base >= images->largest)
			break;
		if (page->address - image->base < image->size &&
		    (image->moment != ETL_STARTS || image->time <= hang->end) &&
		    (image->moment != ETL_ENDS || image->time >= hang->start) &&
		    llabs(image->time - middle) < nearest) {
			nearest = llabs(image->time - middle);
			name = image->name;
		}
	}
	return *name ? name : "unknown";
}

static int page_compare(const void *a, const void *b)
{
	const struct sampled_page *x = a, *y = b;
	int order = ORDER_OF(x->thread->index, y->thread->index);

	order = order ? order : str_compare_nocase(x->module, y->module);
	return order ? order : ORDER_OF(x->address, y->address);
}

int hang_samples_read(const struct etl_trace *trace, struct hang_samples *hangs, size_t count,
		      struct arena *arena, struct err *err)
{
	struct period_index index = { 0 };
	struct image_sightings images = { 0 };
	struct intmap pids = { 0 };
	int status = 0;

	for (struct hang_samples *hang = hangs; hang < hangs + count; hang++)
		if (hang->thread)
			*VEC_PUSH(index.all) = (struct period){ hang->thread->pid, hang->start,
								hang->end, .item = hang };
	period_index_build(&index, etl_info(trace), 0);
	for (size_t i = 0; !status && i < index.parts.n; i++)
		status = samples_read(trace, &index, index.parts.v[i], err);
	for (struct hang_samples *hang = hangs; hang < hangs + count; hang++) {
		map_release(&hang->numbers);
		if (hang->pages.n)
			intmap_add(&pids, hang->thread->pid);
	}
	if (!status && pids.n)
		status = images_read(trace, &pids, &images, arena, err);
	for (struct hang_samples *hang = hangs; hang < hangs + count; hang++) {
		for (size_t i = 0; i < hang->pages.n; i++)
			hang->pages.v[i].module =
				module_find(etl_model(trace), &images, hang, &hang->pages.v[i]);
		VEC_SORT(hang->pages, page_compare);
	}
	free(images.all.v);
	free(index.all.v);
	free(index.parts.v);
	intmap_release(&pids);
	return status;
}
