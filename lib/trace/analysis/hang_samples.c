#include "trace/analysis/hang_samples.h"

#include <stdlib.h>

#include "base/search.h"
#include "format/providers/nt_perf_info.h"
#include "trace/analysis/period_index.h"

#define PAGE_MASK (~UINT64_C(0xFFF))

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
					thread, sample.address & PAGE_MASK, event->time,
					.ms = etl_sample_interval_ms(model, event->time) });
	free(types);
	return etl_reader_close(reader, err);
}

static const char *module_of(const struct etl_model *model, const struct sampled_page *page)
{
	const struct etl_image *image =
		etl_image_at(model, page->thread->pid, page->address, page->time);

	return image && *image->name ? image->name : "unknown";
}

static int page_compare(const void *a, const void *b)
{
	const struct sampled_page *x = a, *y = b;
	int order = ORDER_OF(x->thread->index, y->thread->index);

	order = order ? order : str_compare_nocase(x->module, y->module);
	return order ? order : ORDER_OF(x->address, y->address);
}

int hang_samples_read(const struct etl_trace *trace, struct hang_samples *hangs, size_t count,
		      struct err *err)
{
	struct period_index index = { 0 };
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
		for (size_t i = 0; i < hang->pages.n; i++)
			hang->pages.v[i].module = module_of(etl_model(trace), &hang->pages.v[i]);
		VEC_SORT(hang->pages, page_compare);
	}
	free(index.all.v);
	free(index.parts.v);
	return status;
}
