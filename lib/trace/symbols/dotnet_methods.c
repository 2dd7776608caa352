#include "trace/symbols/dotnet_methods.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/search.h"
#include "format/providers/dotnet.h"

/* Code is reused at shifted addresses, but seldom with many methods over one byte. */
enum { MAX_OVERLAPS = 64 };

/* One event about one stretch of code. */
struct code_sighting {
	size_t process;
	uint64_t start, end;
	uint64_t reach; /* the furthest end of this and the process's earlier sightings */
	int64_t time;
	size_t order;
	enum etl_moment moment;
	size_t method;
};

struct module_key {
	uint64_t process, id;
};

struct dotnet_methods {
	VEC(struct code_sighting) sightings; /* by process, start and time */
	size_t *process_starts; /* where each process's sightings begin, and one more */
	bool *is_covered;	/* by process */
	size_t described;	/* the model's processes, whose numbers come first */
	struct intmap pids;	/* of the others */
	VEC(struct dotnet_method) all;
	VEC(size_t) module_of; /* parallel to all */
	struct map names;      /* a module's number, then the name */
	struct map modules;    /* struct module_key */
	VEC(const char *) module_names;
	struct arena arena;
	struct strbuf text;
};

static size_t module_number(struct dotnet_methods *methods, size_t process, uint64_t id)
{
	struct module_key key = { process, id };
	size_t number = map_add(&methods->modules, (struct span){ (const char *)&key, sizeof key });

	if (number == methods->module_names.n)
		*VEC_PUSH(methods->module_names) = "";
	return number;
}

static void module_take(struct dotnet_methods *methods, size_t process,
			const struct etl_event *event)
{
	struct etl_module_event module;

	if (!etl_decode_module(event, &module))
		return;
	strbuf_truncate(&methods->text, 0);
	etl_add_text(&methods->text, module.wide_path, true);

	const char *path = strbuf_str(&methods->text), *slash = strrchr(path, '\\');
	size_t number = module_number(methods, process, module.id);
	methods->module_names.v[number] = arena_strdup(&methods->arena, slash ? slash + 1 : path);
}

/* The signature is a result type and then the parameters in brackets. */
static size_t method_number(struct dotnet_methods *methods, size_t module,
			    const struct etl_method_event *method)
{
	struct strbuf *key = &methods->text;

	strbuf_truncate(key, 0);
	strbuf_add(key, &module, sizeof module);
	etl_add_text(key, method->wide_namespace, true);
	strbuf_addc(key, '.');
	etl_add_text(key, method->wide_name, true);

	struct span signature = method->wide_signature;
	while (signature.len >= 2 && load_u16((const uint8_t *)signature.p) != '(')
		signature = (struct span){ signature.p + 2, signature.len - 2 };
	etl_add_text(key, signature, true);

	size_t number = map_add(&methods->names, strbuf_span(key));
	if (number == methods->all.n) {
		const char *name = methods->names.keys[number].p + sizeof module;
		*VEC_PUSH(methods->all) = (struct dotnet_method){ number, "", name };
		*VEC_PUSH(methods->module_of) = module;
	}
	return number;
}

static void method_take(struct dotnet_methods *methods, size_t process,
			const struct etl_event *event)
{
	struct etl_method_event method;

	/* Helper stubs have no module. */
	if (!etl_decode_method(event, &method) || method.start + method.size <= method.start ||
	    !method.module_id)
		return;

	struct code_sighting seen = {
		.process = process,
		.start = method.start,
		.end = method.start + method.size,
		.time = event->time,
		.order = methods->sightings.n,
		.moment = method.moment,
		.method = method_number(methods, module_number(methods, process, method.module_id),
					&method),
	};
	*VEC_PUSH(methods->sightings) = seen;
}

static int sighting_compare(const void *left, const void *right)
{
	const struct code_sighting *a = left, *b = right;

	if (a->process != b->process)
		return ORDER_OF(a->process, b->process);
	if (a->start != b->start)
		return ORDER_OF(a->start, b->start);
	return a->time != b->time ? ORDER_OF(a->time, b->time) : ORDER_OF(a->order, b->order);
}

static void methods_index(struct dotnet_methods *methods, const struct etl_model *model)
{
	size_t process_count = methods->described + methods->pids.n;

	methods->is_covered = mem_alloc(process_count, sizeof(bool));
	VEC_SORT(methods->sightings, sighting_compare);
	methods->process_starts = mem_alloc(process_count + 1, sizeof(size_t));
	for (size_t process = 0, next = 0; process < process_count; process++) {
		struct code_sighting *all = methods->sightings.v;
		uint64_t reach = 0;

		for (; next < methods->sightings.n && all[next].process == process; next++) {
			reach = all[next].end > reach ? all[next].end : reach;
			all[next].reach = reach;
			methods->is_covered[process] |=
				all[next].moment != ETL_STARTS ||
				(process < methods->described &&
				 model->processes.v[process].start != ETL_BEFORE);
		}
		methods->process_starts[process + 1] = next;
	}
	for (size_t i = 0; i < methods->all.n; i++)
		methods->all.v[i].module = methods->module_names.v[methods->module_of.v[i]];
}

struct dotnet_methods *dotnet_methods_read(const struct etl_trace *trace, struct err *err)
{
	struct dotnet_methods *methods = mem_alloc(1, sizeof *methods);
	struct etl_reader *reader =
		etl_reader_open(trace, ETL_WANT(etl_method_events, etl_module_events));
	bool too_many = false;

	methods->described = etl_model(trace)->processes.n;
	for (const struct etl_event *event; !too_many && (event = etl_next(reader));) {
		const struct etl_process *process =
			etl_process_at(etl_model(trace), event->pid, event->time);
		size_t number =
			process ? process->index
				: methods->described + intmap_add(&methods->pids, event->pid);

		if (etl_subscribes_to(etl_method_events, &etl_info(trace)->types[event->type]))
			method_take(methods, number, event);
		else
			module_take(methods, number, event);
		too_many = methods->sightings.n + methods->modules.n + methods->pids.n >
			   DOTNET_MAX_RECORDS;
	}

	int status = etl_reader_close(reader, err);
	if (too_many)
		status = err_set(err, "it has more than %u records of .NET methods and modules",
				 DOTNET_MAX_RECORDS);
	if (status < 0) {
		dotnet_methods_free(methods);
		return NULL;
	}
	methods_index(methods, etl_model(trace));
	return methods;
}

void dotnet_methods_free(struct dotnet_methods *methods)
{
	if (!methods)
		return;
	free(methods->sightings.v);
	free(methods->process_starts);
	free(methods->is_covered);
	free(methods->all.v);
	free(methods->module_of.v);
	free(methods->module_names.v);
	intmap_release(&methods->pids);
	map_release(&methods->names);
	map_release(&methods->modules);
	arena_release(&methods->arena);
	strbuf_release(&methods->text);
	free(methods);
}

size_t dotnet_method_count(const struct dotnet_methods *methods)
{
	return methods->all.n;
}

bool dotnet_methods_cover(const struct dotnet_methods *methods, const struct etl_process *process)
{
	return methods->is_covered[process->index];
}

static bool sighting_is_up_to(const void *item, const void *key)
{
	const struct code_sighting *a = item, *b = key;

	return a->start != b->start ? a->start < b->start : a->time <= b->time;
}

static size_t sightings_up_to(const struct code_sighting *all, size_t count, uint64_t start,
			      int64_t time)
{
	struct code_sighting key = { .start = start, .time = time };

	return search_count(all, count, sizeof *all, &key, sighting_is_up_to);
}

/* Of sightings with one start, the one whose code is there at that time. Code that was compiled
 * before the trace began is only seen later, as it is unloaded or in the rundown. */
static const struct code_sighting *sighting_alive(const struct code_sighting *all, size_t count,
						  int64_t time, struct etl_period *same)
{
	size_t past = sightings_up_to(all, count, all->start, time);

	if (past)
		etl_period_cut(same, time, all[past - 1].time);
	if (past < count)
		etl_period_cut(same, time, all[past].time);
	if (past && all[past - 1].moment != ETL_ENDS)
		return &all[past - 1];
	return past < count && all[past].moment != ETL_STARTS ? &all[past] : NULL;
}

static const struct dotnet_method *method_find(const struct dotnet_methods *methods, size_t process,
					       uint64_t address, int64_t time,
					       struct etl_period *same)
{
	size_t first = methods->process_starts[process];
	size_t count = methods->process_starts[process + 1] - first;

	if (!count)
		return NULL;

	const struct code_sighting *all = methods->sightings.v + first;
	count = sightings_up_to(all, count, address, INT64_MAX);
	for (int tries = 0; tries < MAX_OVERLAPS && count && all[count - 1].reach > address;
	     tries++) {
		size_t before = sightings_up_to(all, count, all[count - 1].start, INT64_MIN);
		const struct code_sighting *alive =
			sighting_alive(all + before, count - before, time, same);

		if (alive && address < alive->end)
			return &methods->all.v[alive->method];
		count = before;
	}
	return NULL;
}

const struct dotnet_method *dotnet_method_at(const struct dotnet_methods *methods,
					     const struct etl_process *process, uint64_t address,
					     int64_t time, struct etl_period *same)
{
	return method_find(methods, process->index, address, time, same);
}

const struct dotnet_method *dotnet_method_of_pid(const struct dotnet_methods *methods, uint32_t pid,
						 uint64_t address, int64_t time,
						 struct etl_period *same)
{
	size_t number = intmap_find(&methods->pids, pid);

	return number == MAP_NONE
		       ? NULL
		       : method_find(methods, methods->described + number, address, time, same);
}
