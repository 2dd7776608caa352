/* Exclusive sampled CPU time by module and by function: where each sample's own address lies. */
#include "trace/analysis/cpu_code.h"

#include <stdlib.h>

#include "base/code_name.h"
#include "base/escape.h"
#include "format/providers/nt_perf_info.h"
#include "trace/analysis/scheduler.h"

enum { MODULES, FUNCTIONS, CODE_TABLES };
enum { RECENT_PLACES = 1024, PLACE_BITS = 16 }; /* images begin at multiples of 64 KiB */

/* One image in one process. */
struct code_place {
	const struct etl_image *image;
	uint32_t owner, row;
	bool is_dotnet;
};

struct cpu_code {
	struct code_request *request;
	struct map rows[CODE_TABLES]; /* an owner, then a name */
	struct code_place recent[RECENT_PLACES];
	struct map addresses; /* struct code_spot */
	VEC(uint32_t) address_rows;
	struct dotnet_methods *methods; /* read once they are needed */
	bool lacks_methods;		/* they could not be read, and the failure tells why */
	struct err failure;
	struct map named, unnamed;
	bool *is_noted; /* by process */
	struct strbuf key, text;
};

/* What settles a function's row. */
struct code_spot {
	uint64_t owner, image, offset;
};

static bool begin(struct subject *s)
{
	struct cpu_code *code = s->state;
	const struct etl_model *model = s->pass->model;

	code->request = s->pass->result->code;
	code->is_noted = arena_alloc(&s->pass->arena, model->processes.n, sizeof(bool));
	for (size_t i = 0; i < model->images.n; i++)
		if (model->images.v[i].pid)
			return etl_count(s->pass->info, etl_sample_events) > 0;
	return false;
}

/* Windows spells one file in several cases. */
static void module_add(struct strbuf *text, const char *module)
{
	strbuf_add_folded(text, span_of(*module ? module : CODE_NO_MODULE));
}

/* function is NULL for a row of modules. */
static uint32_t row_of(struct cpu_code *code, uint32_t owner, const char *module,
		       const char *function)
{
	strbuf_truncate(&code->key, 0);
	strbuf_add(&code->key, &owner, sizeof owner);
	module_add(&code->key, module);
	if (function) {
		strbuf_addc(&code->key, '!');
		strbuf_adds(&code->key, function);
	}
	return (uint32_t)map_add(&code->rows[function ? FUNCTIONS : MODULES],
				 strbuf_span(&code->key));
}

static const struct etl_process *process_of(const struct pass *pass, uint32_t owner)
{
	return owner < pass->model->processes.n ? &pass->model->processes.v[owner] : NULL;
}

/* The runtime, or code that NGEN has compiled. */
static bool image_is_dotnet(const char *name)
{
	return !str_compare_nocase(name, "clr.dll") || !str_compare_nocase(name, "coreclr.dll") ||
	       str_ends_nocase(name, ".ni.dll") || str_ends_nocase(name, ".ni.exe");
}

/* NULL outside every image. */
static const struct code_place *place_find(struct subject *s, uint32_t owner, uint64_t address,
					   int64_t time)
{
	struct cpu_code *code = s->state;
	uint64_t hash =
		((address >> PLACE_BITS) + ((uint64_t)owner << 40)) * UINT64_C(0x9E3779B97F4A7C15);
	struct code_place *place = &code->recent[(hash >> 48) % RECENT_PLACES];
	const struct etl_image *image = place->image;

	if (image && place->owner == owner && address - image->base < image->size &&
	    time < image->end)
		return place;

	const struct etl_process *process = process_of(s->pass, owner);

	image = etl_image_at(s->pass->model, process ? process->pid : 0, address, time);
	if (!image)
		return NULL;
	*place = (struct code_place){ image, owner, row_of(code, owner, image->name, NULL),
				      image_is_dotnet(image->name) };
	return place;
}

static const struct dotnet_method *method_find(struct subject *s, uint32_t owner, uint64_t address,
					       int64_t time)
{
	struct cpu_code *code = s->state;
	struct pass *pass = s->pass;
	const struct etl_process *process = process_of(pass, owner);

	if (!code->methods && process && !code->lacks_methods) {
		code->methods = dotnet_methods_read(pass->trace, &code->failure);
		code->lacks_methods = !code->methods;
	}
	return code->methods && process
		       ? dotnet_method_at(code->methods, process, address, time, &ETL_ALWAYS)
		       : NULL;
}

/* Some of its samples have their names from the runtime's list of methods, or might have. */
static void process_note(struct subject *s, uint32_t owner)
{
	struct cpu_code *code = s->state;
	const struct etl_process *process = process_of(s->pass, owner);

	if (!process || !code->methods || code->is_noted[owner])
		return;
	code->is_noted[owner] = true;
	strbuf_truncate(&code->text, 0);
	strbuf_add_folded(&code->text, span_of(process->name));
	strbuf_adds(&code->text, CODE_SEPARATOR "*");
	map_add(dotnet_methods_cover(code->methods, process) ? &code->named : &code->unnamed,
		strbuf_span(&code->text));
}

static uint32_t image_function_row(struct cpu_code *code, const struct code_place *place,
				   uint64_t address)
{
	const struct etl_image *image = place->image;
	struct code_spot spot = { place->owner, image->index, address - image->base };
	size_t number =
		map_add(&code->addresses, (struct span){ (const char *)&spot, sizeof spot });

	if (number < code->address_rows.n)
		return code->address_rows.v[number];

	const struct pdb *pdb = symbols_find(code->request->symbols, image).pdb;

	strbuf_truncate(&code->text, 0);
	module_add(&code->text, image->name);
	strbuf_adds(&code->text, "!*");
	map_add(pdb ? &code->named : &code->unnamed, strbuf_span(&code->text));
	strbuf_truncate(&code->text, 0);
	if (!pdb || spot.offset > UINT32_MAX ||
	    !pdb_add_function_name(pdb, (uint32_t)spot.offset, &code->text))
		strbuf_adds(&code->text, CODE_NO_FUNCTION);

	uint32_t row = row_of(code, place->owner, image->name, code->text.p);

	*VEC_PUSH(code->address_rows) = row;
	return row;
}

/* Precompiled .NET code counts for its image, even where the runtime has listed the method. So a
 * module's figure is the sum of its functions, and does not depend on whether they are asked for.
 */
static void take_sample(struct subject *s, const struct etl_event *event)
{
	struct cpu_code *code = s->state;
	int64_t time = event->time;
	struct etl_sample sample;

	if (!code->request || !etl_window_has(&s->pass->window, time) ||
	    !etl_decode_sample(event, &sample))
		return;

	bool wants_functions = code->request->symbols != NULL;
	uint32_t owner = scheduler_owner_of_tid(s->pass->scheduler, sample.tid, time);
	const struct code_place *place = place_find(s, owner, sample.address, time);
	const struct dotnet_method *method =
		!place || wants_functions ? method_find(s, owner, sample.address, time) : NULL;
	const char *module = place ? place->image->name : method ? method->module : "";
	double ms = etl_sample_interval_ms(s->pass->model, time);

	if (ms > code->request->sample_ms)
		code->request->sample_ms = ms;
	if (!place || (wants_functions && (method || place->is_dotnet)))
		process_note(s, owner);
	sum_table_add(&s->tables[MODULES], place ? place->row : row_of(code, owner, module, NULL),
		      0, time, ms);
	if (!wants_functions)
		return;

	uint32_t row = place && !method ? image_function_row(code, place, sample.address)
					: row_of(code, owner, module,
						 method ? method->name : CODE_NO_FUNCTION);

	sum_table_add(&s->tables[FUNCTIONS], row, 0, time, ms);
}

static void key_add(const struct subject *s, struct span key, struct strbuf *csv)
{
	uint32_t owner;

	memcpy(&owner, key.p, sizeof owner);
	pass_add_owner_cell(s->pass, owner, csv);
	strbuf_addc(csv, ',');
	escape_csv(csv, key.p + sizeof owner);
}

static void module_key_add(const struct subject *s, size_t row, struct strbuf *csv)
{
	key_add(s, ((const struct cpu_code *)s->state)->rows[MODULES].keys[row], csv);
}

static void function_key_add(const struct subject *s, size_t row, struct strbuf *csv)
{
	key_add(s, ((const struct cpu_code *)s->state)->rows[FUNCTIONS].keys[row], csv);
}

static void names_move(struct map *names, struct strlist *list)
{
	for (size_t i = 0; i < names->n; i++)
		strlist_add(list, names->keys[i].p);
	strlist_sort(list, strcmp);
	map_release(names);
}

static void table_finish(struct subject *s, struct sum_table *table)
{
	const struct cpu_code *code = s->state;

	if (code->lacks_methods)
		pass_left_out(s->pass, table->metrics, &code->failure);
	else
		sum_table_finish(table);
}

static void finish(struct subject *s)
{
	struct cpu_code *code = s->state;

	/* Nobody asked for the tables, but the trace has what they need. */
	for (size_t i = 0; !code->request && i < CODE_TABLES; i++)
		pass_recorded(s->pass, s->tables[i].metrics);
	if (!code->request)
		return;
	table_finish(s, &s->tables[MODULES]);
	if (code->request->symbols)
		table_finish(s, &s->tables[FUNCTIONS]);
	else
		issues_add(&s->pass->result->issues,
			   &(struct issue){ SEVERITY_INFO, "not_recorded",
					    .metric = CODE_FUNCTION_METRIC },
			   "not recorded: samples are given to functions only with --stacks");
	names_move(&code->named, &code->request->named);
	names_move(&code->unnamed, &code->request->unnamed);
	for (size_t i = 0; i < CODE_TABLES; i++)
		map_release(&code->rows[i]);
	map_release(&code->addresses);
	free(code->address_rows.v);
	code->request->methods = code->methods;
	strbuf_release(&code->key);
	strbuf_release(&code->text);
}

const struct analysis cpu_code_analysis = {
	.name = "cpu_code",
	.revision = 1,
	.state_size = sizeof(struct cpu_code),
	.begin = begin,
	.listeners = { { etl_sample_events, take_sample } },
	.finish = finish,
	.tables[MODULES] = {
		.name = "CPU_Samples_by_Module.csv",
		.key_headers = "Process,Sampled Module",
		.add_key = module_key_add,
		.columns = { { "Exclusive Time (ms)", SUM_SIX_DECIMALS } },
		.metrics = { CODE_MODULE_METRIC, "CPU samples with image events", .advice = BY_CPU },
		.recorded_by = { .events = etl_sample_events },
	},
	.tables[FUNCTIONS] = {
		.name = "CPU_Samples_by_Function.csv",
		.key_headers = "Process,Sampled Function",
		.add_key = function_key_add,
		.columns = { { "Exclusive Time (ms)", SUM_SIX_DECIMALS } },
		.metrics = { CODE_FUNCTION_METRIC, "CPU samples with image events", .advice = BY_CPU },
		.recorded_by = { .events = etl_sample_events },
	},
};
