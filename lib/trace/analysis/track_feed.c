/* Gathering amounts by entity and step, in bounded memory. */
#include <math.h>
#include <stdlib.h>

#include "base/search.h"
#include "study/services/service_name.h"
#include "trace/analysis/track_cells.h"
#include "trace/stacks/process_filter.h"

/* A feed has room for this many entities with amounts in every step, or for more with fewer. */
enum { ROOM_IN_ENTITIES = 700, ROOM_IN_STEPS = 3000 };
enum { CELLS_AHEAD = 2 };

/* What a key stands for, unless it is an entity: they count from KEY_FIRST. */
enum { KEY_NEW, KEY_IDLE, KEY_MACHINE, KEY_FIRST };

struct track_feed *track_feed_new(struct pass *pass, const struct track_layout *layout)
{
	struct track_feed *feed = arena_alloc(&pass->arena, 1, sizeof(*feed));

	feed->layout = layout;
	feed->pass = pass;
	*VEC_PUSH(pass->feeds) = feed;
	return feed;
}

void track_feed_release(struct track_feed *feed)
{
	for (size_t i = 0; i < feed->entities.n; i++)
		free(feed->entities.v[i].cells.v);
	free(feed->entities.v);
	free(feed->machine.cells.v);
	free(feed->keys.v);
	map_release(&feed->names);
}

uint32_t track_owner_pid(const struct pass *pass, size_t owner)
{
	size_t known = pass->model->processes.n;

	return owner < known ? pass->model->processes.v[owner].pid
			     : pass->unknown_pids.v[owner - known];
}

/* The caller frees it. */
static char *owner_name(const struct pass *pass, size_t owner, struct process_filter *filter,
			bool *is_wanted)
{
	static const struct etl_process nameless = { .name = "" };
	const struct etl_model *model = pass->model;
	struct etl_thread of_owner = {
		.pid = track_owner_pid(pass, owner),
		.process = owner < model->processes.n ? &model->processes.v[owner] : &nameless,
	};
	const struct etl_thread *thread = of_owner.pid == ETL_NO_ID ? NULL : &of_owner;
	char *name = process_entity_of(thread);

	*is_wanted = !filter || process_filter_takes(filter, thread);
	if (model->lists_services || strcmp(name, SERVICE_HOST_UNRESOLVED) != 0)
		return name;
	free(name);
	return mem_strdup(SERVICE_HOST);
}

char *track_owner_name(const struct pass *pass, size_t owner)
{
	bool is_wanted;

	return owner_name(pass, owner, NULL, &is_wanted);
}

/* What a request leaves out is kept all the same, for track_feed_drop(), but apart from what it
 * takes of the same name. */
static uint32_t key_resolve(struct track_feed *feed, size_t key)
{
	struct pass *pass = feed->pass;
	const struct track_request *request = pass->result->track_request;
	struct process_filter *filter = request ? request->processes : NULL;
	bool is_wanted = !filter;

	if (!feed->layout->name_of && track_owner_pid(pass, key) == 0)
		return KEY_IDLE;

	char *name = feed->layout->name_of ? mem_strdup(feed->layout->name_of(pass, key))
					   : owner_name(pass, key, filter, &is_wanted);
	char *marked = str_format("%c%s", is_wanted ? '+' : '-', name);
	size_t number = map_add_folded(&feed->names, marked);

	if (number == feed->entities.n)
		*VEC_PUSH(feed->entities) = (struct track_entity){
			.name = arena_strdup(&pass->arena, name),
			.largest_key = key,
			.is_wanted = is_wanted,
		};
	free(marked);
	free(name);
	return (uint32_t)number + KEY_FIRST;
}

static inline struct track_key *key_find(struct track_feed *feed, size_t key)
{
	while (feed->keys.n <= key)
		(void)VEC_PUSH(feed->keys);
	if (feed->keys.v[key].entity == KEY_NEW)
		feed->keys.v[key].entity = key_resolve(feed, key);
	return &feed->keys.v[key];
}

static void entity_forget(struct track_feed *feed, struct track_entity *entity)
{
	feed->cell_count -= entity->cells.n;
	entity->known_from = entity->steps_reached;
	entity->steps_reached = 0;
	free(entity->cells.v);
	memset(&entity->cells, 0, sizeof(entity->cells));
}

struct ranked_entity {
	double peak;
	size_t number;
};

static int compare_peaks(const void *left, const void *right)
{
	const struct ranked_entity *a = left, *b = right;

	return a->peak != b->peak ? ORDER_OF(a->peak, b->peak) : ORDER_OF(b->number, a->number);
}

/* The entities with the lowest peaks lose their past. The machine's track keeps their amounts. */
static void make_room(struct track_feed *feed, size_t cells_to_keep)
{
	struct ranked_entity *ranked = mem_alloc(feed->entities.n, sizeof(*ranked));

	for (size_t i = 0; i < feed->entities.n; i++) {
		const struct track_entity *entity = &feed->entities.v[i];

		ranked[i].number = i;
		for (size_t c = 0; entity->is_wanted && c < entity->cells.n; c++)
			ranked[i].peak = fmax(ranked[i].peak, entity->cells.v[c].amount);
	}
	mem_sort(ranked, feed->entities.n, sizeof(*ranked), compare_peaks);
	for (size_t i = 0; i < feed->entities.n && feed->cell_count > cells_to_keep; i++)
		if (feed->entities.v[ranked[i].number].cells.n)
			entity_forget(feed, &feed->entities.v[ranked[i].number]);
	free(ranked);
}

static bool is_earlier(const void *cell, const void *step)
{
	return ((const struct track_cell *)cell)->step < *(const size_t *)step;
}

/* Amounts come in order of time, but a stretch reaches back to its start. */
static struct track_cell *earlier_cell_find(struct track_feed *feed, struct track_entity *entity,
					    size_t step, bool *is_new)
{
	size_t count = entity->cells.n, place = VEC_SEARCH(entity->cells, &step, is_earlier);

	*is_new = entity->cells.v[place].step != step;
	if (*is_new) {
		(void)VEC_PUSH(entity->cells);
		memmove(&entity->cells.v[place + 1], &entity->cells.v[place],
			(count - place) * sizeof(*entity->cells.v));
		entity->cells.v[place] = (struct track_cell){ step, 0 };
		feed->cell_count++;
	}
	return &entity->cells.v[place];
}

/* An entity's cells have left the processor's cache by its next step, so a new last one is added
 * without reading any, and the place of a later one is asked for early. */
static inline struct track_cell *cell_find(struct track_feed *feed, struct track_entity *entity,
					   size_t step, bool *is_new)
{
	if (step + 1 < entity->steps_reached)
		return earlier_cell_find(feed, entity, step, is_new);
	*is_new = step >= entity->steps_reached;
	if (*is_new) {
		VEC_PUSH(entity->cells)->step = step;
		if (entity->cells.n + CELLS_AHEAD < entity->cells.cap)
			PREFETCH(&entity->cells.v[entity->cells.n + CELLS_AHEAD]);
		entity->steps_reached = step + 1;
		feed->cell_count++;
	}
	return &entity->cells.v[entity->cells.n - 1];
}

static inline void entity_add(struct track_feed *feed, struct track_entity *entity, int64_t time,
			      double amount)
{
	enum track_kind kind = feed->layout->kind;
	bool is_new;
	struct track_cell *cell = cell_find(feed, entity, feed->pass->steps.current, &is_new);

	if (kind == TRACK_LEVEL) {
		amount = entity->reading = amount + (time == entity->moment ? entity->reading : 0);
		entity->moment = time;
	}
	if (!is_new && kind == TRACK_SUM)
		cell->amount += amount;
	else if (is_new || (kind == TRACK_LOW ? amount < cell->amount : amount > cell->amount))
		cell->amount = amount;
}

static void key_add(struct track_feed *feed, size_t key, int64_t time, double amount)
{
	struct track_key *known = &feed->keys.v[key];
	struct track_entity *entity = &feed->entities.v[known->entity - KEY_FIRST];
	size_t steps = feed->pass->steps.count;
	size_t room = ROOM_IN_ENTITIES * (steps > ROOM_IN_STEPS ? steps : ROOM_IN_STEPS);

	if (feed->layout->kind == TRACK_SUM)
		known->size += (float)amount;
	else if (amount > known->size)
		known->size = (float)amount;
	if (key != entity->largest_key && known->size > feed->keys.v[entity->largest_key].size)
		entity->largest_key = key;
	entity_add(feed, entity, time, amount);
	if (feed->cell_count > room)
		make_room(feed, room / 2);
}

void track_feed_add(struct track_feed *feed, size_t key, int64_t time, double amount)
{
	struct track_steps *steps = &feed->pass->steps;

	if (!etl_window_has(&steps->current_time, time)) {
		if (!etl_window_has(&steps->window, time))
			return;
		track_steps_move(steps, time);
	}

	uint32_t entity = key == TRACK_MACHINE ? KEY_MACHINE : key_find(feed, key)->entity;

	if (entity != KEY_IDLE)
		entity_add(feed, &feed->machine, time, amount);
	if (entity >= KEY_FIRST)
		key_add(feed, key, time, amount);
}

void track_feed_add_time(struct track_feed *feed, size_t key, int64_t start, int64_t end)
{
	struct track_steps *steps = &feed->pass->steps;

	if (key != TRACK_MACHINE && key_find(feed, key)->entity == KEY_IDLE)
		return;
	start = start > steps->window.start ? start : steps->window.start;
	end = end < steps->window.end ? end : steps->window.end;
	while (start < end) {
		if (!etl_window_has(&steps->current_time, start))
			track_steps_move(steps, start);

		int64_t until = end <= steps->current_time.end ? end : steps->current_time.end + 1;

		track_feed_add(feed, key, start, (double)(until - start));
		start = until;
	}
}

void track_feed_drop(struct track_feed *feed, size_t key)
{
	if (key >= feed->keys.n || feed->keys.v[key].entity < KEY_FIRST)
		return;

	struct track_entity *entity = &feed->entities.v[feed->keys.v[key].entity - KEY_FIRST];
	bool is_new;

	for (size_t i = 0; i < entity->cells.n; i++)
		cell_find(feed, &feed->machine, entity->cells.v[i].step, &is_new)->amount -=
			entity->cells.v[i].amount;
	if (entity->cells.n)
		entity_forget(feed, entity);
}
