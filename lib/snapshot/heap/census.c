#include "snapshot/heap/census.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/os.h"
#include "base/parallel.h"
#include "base/words.h"
#include "snapshot/heap/dominators.h"

#define SIZE_CLASS " (Bytes > "

/* Roots in the order in which they may claim objects, which is PerfView's. The runtime also keeps
 * the values of static fields under a handle, and the field says more. */
enum root_rank { RANK_STATIC, RANK_LOCAL, RANK_COM, RANK_HANDLE, RANKS };

struct census_taker {
	struct census *census;
	enum heap_side side;
	const struct gcdump *dump;
	uint32_t *type_of;	 /* by the dump's type */
	enum root_rank *rank_of; /* the same */
	uint32_t *path_of; /* by node: the path that its targets continue; 0 until it has one */
	uint32_t elided;   /* a type */
	struct dominator_order order;
};

/* Large objects have types such as `Byte[] (Bytes > 1K)`, to which PerfView adds `,NoPtrs` and
 * more before the bracket closes. Small arrays there end in `(NoPtrs,ElemSize=1)`. */
static struct span without_size_class(const char *name)
{
	const char *last = strrchr(name, '(');

	if (last && last > name + 1 &&
	    (str_starts(last - 1, SIZE_CLASS) || str_glob(" (*Ptrs,ElemSize=*)", last - 1)))
		return (struct span){ name, (size_t)(last - 1 - name) };
	return span_of(name);
}

static uint32_t name_add(struct census *census, struct span name)
{
	uint32_t type = (uint32_t)map_add(&census->names, name);

	if (type == census->types.n)
		*VEC_PUSH(census->types) =
			(struct census_type){ .name = census->names.keys[type].p, .unsized = type };
	return type;
}

static uint32_t type_add(struct census *census, const char *name)
{
	uint32_t type = name_add(census, span_of(name));
	uint32_t unsized = name_add(census, without_size_class(name));

	census->types.v[type].unsized = unsized;
	return type;
}

static enum root_rank rank_of_root(const char *name)
{
	if (str_ends_nocase(name, "local vars]"))
		return RANK_LOCAL;
	if (str_ends_nocase(name, "[COM/WinRT Objects]"))
		return RANK_COM;
	if (str_ends_nocase(name, "handles]") || str_ends_nocase(name, "[other roots]"))
		return RANK_HANDLE;
	return RANK_STATIC;
}

static struct heap_amount amount_of(const struct gcdump *dump, uint32_t node)
{
	double multiplier = dump->types[dump->nodes[node].type].multiplier;

	return (struct heap_amount){ multiplier, multiplier * dump->nodes[node].size };
}

/* Paths */

static uint64_t path_key(uint32_t parent, uint32_t type)
{
	return (uint64_t)parent << 32 | type;
}

static uint32_t path_add(struct census *census, uint32_t parent, uint32_t type)
{
	uint32_t path = (uint32_t)intmap_add(&census->path_index, path_key(parent, type)) + 1;

	if (path == census->paths.n) {
		const struct census_path above = census->paths.v[parent];
		bool is_root = parent == CENSUS_TOP ||
			       (above.root == above.type && census->types.v[type].is_root);

		*VEC_PUSH(census->paths) =
			(struct census_path){ parent, type, is_root ? type : above.root,
					      .depth = above.depth + 1 };
	}
	return path;
}

/* The path that an object of this type continues, if its holder is on the given one. Links of a
 * list share one step. Past a limit, one step stands for all that follow; roots keep theirs. */
static uint32_t path_before(struct census_taker *t, uint32_t held_by, uint32_t type)
{
	struct census *census = t->census;
	const struct census_path *holder = &census->paths.v[held_by];

	if (held_by != CENSUS_TOP && holder->type == type)
		return holder->parent;
	if (holder->type == t->elided && held_by != CENSUS_TOP)
		return held_by;
	if (holder->depth >= CENSUS_MAX_DEPTH)
		return path_add(census, held_by, t->elided);
	if (census->paths.n < CENSUS_MAX_PATHS || census->types.v[type].is_root ||
	    intmap_find(&census->path_index, path_key(held_by, type)) != MAP_NONE)
		return held_by;
	while (census->paths.v[held_by].type != census->paths.v[held_by].root)
		held_by = census->paths.v[held_by].parent;
	return path_add(census, held_by, t->elided);
}

static void node_place(struct census_taker *t, uint32_t node, uint32_t held_by)
{
	struct census *census = t->census;
	uint32_t type = t->type_of[t->dump->nodes[node].type];
	/* An array changes its size class as it grows, and all that it holds would look new. */
	uint32_t step = census->compares ? census->types.v[type].unsized : type;
	uint32_t before = path_before(t, held_by, step), path = path_add(census, before, type);

	if (t->dump->nodes[node].size)
		heap_amount_add(&census->paths.v[path].own[t->side], amount_of(t->dump, node));
	if (before != CENSUS_TOP && census->paths.v[before].type == t->elided)
		t->path_of[node] = before;
	else
		t->path_of[node] = step == type ? path : path_add(census, before, step);
}

/* Loads what the nodes further down a queue will need, in three stages, each of which needs the
 * last. */
static void queue_prefetch(const struct census_taker *t, const uint32_t *next, size_t left)
{
	enum { STAGE = 6 };
	const struct gcdump *dump = t->dump;

	if (left <= 3 * STAGE)
		return;
	PREFETCH(&dump->nodes[next[3 * STAGE]]);
	PREFETCH(&t->path_of[next[3 * STAGE]]);
	PREFETCH(&dump->edges.v[dump->nodes[next[2 * STAGE]].first_edge]);

	const struct gcdump_node *node = &dump->nodes[next[STAGE]];

	for (uint32_t edge = node->first_edge; edge < node[1].first_edge; edge++) {
		PREFETCH(&t->path_of[dump->edges.v[edge]]);
		PREFETCH(&dump->nodes[dump->edges.v[edge]]);
	}
}

/* Breadth first, with a queue for each rank. Objects take the rank of what holds them. */
static void paths_trace(struct census_taker *t)
{
	const struct gcdump *dump = t->dump;
	VEC(uint32_t) queues[RANKS] = { 0 };

	node_place(t, dump->root, CENSUS_TOP);
	*VEC_PUSH(queues[0]) = dump->root;
	for (enum root_rank rank = 0; rank < RANKS; rank++) {
		for (size_t next = 0; next < queues[rank].n; next++) {
			uint32_t from = queues[rank].v[next],
				 end = dump->nodes[from + 1].first_edge;

			queue_prefetch(t, &queues[rank].v[next], queues[rank].n - next);
			for (uint32_t edge = dump->nodes[from].first_edge; edge < end; edge++) {
				uint32_t to = dump->edges.v[edge];

				if (t->path_of[to])
					continue;
				node_place(t, to, t->path_of[from]);

				enum root_rank own = t->rank_of[dump->nodes[to].type];
				*VEC_PUSH(queues[own > rank ? own : rank]) = to;
			}
		}
		free(queues[rank].v);
	}
}

/* Sums */

static void nodes_count(struct census_taker *t)
{
	struct census *census = t->census;
	struct census_snapshot *snapshot = &census->sides[t->side];
	uint32_t dead = path_add(census, CENSUS_TOP, type_add(census, CENSUS_UNREACHABLE));

	for (uint32_t node = 0; node < t->dump->node_count; node++) {
		struct census_type *type = &census->types.v[t->type_of[t->dump->nodes[node].type]];
		struct heap_amount amount = amount_of(t->dump, node);

		heap_amount_add(&type->all[t->side], amount);
		if (!t->dump->nodes[node].size)
			continue;
		heap_amount_add(&snapshot->all, amount);
		if (!t->path_of[node]) {
			node_place(t, node, dead);
			continue;
		}
		snapshot->live_bytes += amount.bytes;
		type->live_bytes += t->side == HEAP_NOW ? amount.bytes : 0;
	}
}

/* An object that another of its type dominates is part of what that one retains. */
static void retained_count(struct census_taker *t)
{
	const struct dominator_order order = t->order;
	double *before = mem_alloc((size_t)order.count + 1, sizeof *before);
	uint32_t *counted_to = mem_alloc(t->census->types.n, sizeof *counted_to);

	for (uint32_t place = 0; place < order.count; place++)
		before[place + 1] = before[place] + amount_of(t->dump, order.nodes[place]).bytes;
	for (uint32_t place = 0; place < order.count; place++) {
		uint32_t type = t->type_of[t->dump->nodes[order.nodes[place]].type];

		if (place < counted_to[type])
			continue;
		counted_to[type] = order.ends[place];
		t->census->types.v[type].retained_bytes +=
			before[order.ends[place]] - before[place];
	}
	free(before);
	free(counted_to);
}

/* The paths and the dominators need nothing of each other, and each takes a walk of the heap. */
enum census_walk { WALK_PATHS, WALK_DOMINATORS, WALKS };

static void heap_walk(void *context, size_t walk)
{
	struct census_taker *t = context;

	if (walk == WALK_DOMINATORS) {
		t->order = dominators_find(t->dump);
		return;
	}
	paths_trace(t);
	nodes_count(t);
	free(t->path_of);
}

static void doubts_list(const struct census_snapshot *snapshot, const struct gcdump *dump,
			struct issues *warnings)
{
	if (dump->is_sampled)
		issues_warn(
			warnings, "sampled_heap",
			"the snapshot is a sample of %s objects, scaled to about %s: counts and "
			"retained sizes are estimates, and rare types are missing",
			words_figure(dump->node_count).text,
			words_figure(snapshot->all.objects).text);
	if (snapshot->live_bytes < snapshot->all.bytes / 2)
		issues_warn(warnings, "unreachable_heap",
			    "no root reaches %s of its bytes: either they are garbage that was not "
			    "collected first, or dotnet-gcdump lost events, and then paths and "
			    "retained sizes are wrong",
			    words_share(1 - snapshot->live_bytes / snapshot->all.bytes).text);
	if (dump->size != dump->stated_size)
		issues_warn(warnings, "bad_snapshot",
			    "its objects add up to %" PRIu64 " bytes, but it states %" PRIu64
			    "; it may be damaged",
			    dump->size, dump->stated_size);
}

void census_add(struct census *census, enum heap_side side, const struct gcdump *dump,
		struct issues *warnings)
{
	struct census_taker t = {
		.census = census,
		.side = side,
		.dump = dump,
		.type_of = mem_alloc(dump->type_count, sizeof *t.type_of),
		.rank_of = mem_alloc(dump->type_count, sizeof *t.rank_of),
		.path_of = os_alloc_scattered(dump->node_count, sizeof *t.path_of),
		.elided = type_add(census, CENSUS_ELIDED),
	};

	if (!census->paths.n)
		(void)VEC_PUSH(census->paths);
	census->sides[side] = (struct census_snapshot){
		.process = arena_strdup(&census->arena, dump->process),
		.hash = dump->hash,
		.is_sampled = dump->is_sampled,
		.is_64_bit = dump->is_64_bit,
	};
	for (uint32_t i = 0; i < dump->type_count; i++) {
		t.type_of[i] = type_add(census, dump->types[i].name);
		t.rank_of[i] = rank_of_root(dump->types[i].name);
	}
	for (uint32_t i = 0; i < dump->node_count; i++)
		census->types.v[t.type_of[dump->nodes[i].type]].is_root |= dump->nodes[i].is_root;
	if (census->finds_retained && side == HEAP_NOW) {
		parallel_run(&(struct parallel){ WALKS, .context = &t, .work = heap_walk });
		retained_count(&t);
		dominators_release(&t.order);
	} else {
		heap_walk(&t, WALK_PATHS);
	}
	doubts_list(&census->sides[side], dump, warnings);
	free(t.type_of);
	free(t.rank_of);
}

int census_add_file(struct census *census, enum heap_side side, const char *path,
		    struct issues *warnings, struct err *err)
{
	struct gcdump dump = { 0 };
	int status = gcdump_read(path, &dump, err);

	if (status == 0)
		census_add(census, side, &dump, warnings);
	gcdump_release(&dump);
	return status;
}

void census_release(struct census *census)
{
	free(census->types.v);
	free(census->paths.v);
	map_release(&census->names);
	intmap_release(&census->path_index);
	arena_release(&census->arena);
}
