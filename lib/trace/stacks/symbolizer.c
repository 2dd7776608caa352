#include "trace/stacks/symbolizer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "trace/stacks/assemble.h"

struct named_image {
	bool is_known;
	uint32_t module;
	uint32_t build; /* shared by the processes that load the same file */
	const struct pdb *pdb;
};

/* As in PerfView: without .dll or .exe, but with .sys. */
static struct span module_stem(const char *file_name)
{
	struct span stem = span_of(file_name);

	if (stem.len > strlen(".dll") &&
	    (str_ends_nocase(file_name, ".dll") || str_ends_nocase(file_name, ".exe")))
		stem.len -= strlen(".dll");
	return stem;
}

/* Windows spells one file in several cases. */
static uint32_t module_of_file(struct namer *namer, const char *file_name)
{
	strbuf_truncate(&namer->text, 0);
	strbuf_add_folded(&namer->text, module_stem(*file_name ? file_name : PROFILE_NO_MODULE));
	return profile_module(namer->profile, strbuf_str(&namer->text));
}

int namer_start(struct namer *namer, struct err *err)
{
	namer->methods = dotnet_methods_read(namer->trace, err);
	if (!namer->methods)
		return -1;
	namer->method_frames = mem_alloc(dotnet_method_count(namer->methods), sizeof(uint32_t));
	namer->images = mem_alloc(etl_model(namer->trace)->images.n, sizeof *namer->images);
	return 0;
}

void namer_release(struct namer *namer)
{
	dotnet_methods_free(namer->methods);
	free(namer->method_frames);
	free(namer->images);
	free(namer->offset_frames.v);
	free(namer->stray_frames.v);
	intmap_release(&namer->builds);
	intmap_release(&namer->offsets);
	intmap_release(&namer->strays);
	strbuf_release(&namer->text);
}

/* Starts a frame's name in namer->text. */
static void name_begin(struct namer *namer, uint32_t module)
{
	strbuf_truncate(&namer->text, 0);
	strbuf_adds(&namer->text, namer->profile->modules.v[module].name);
}

static uint32_t name_finish(struct namer *namer, struct profile_frame frame)
{
	frame.name = strbuf_str(&namer->text);
	return profile_frame(namer->profile, frame);
}

static uint32_t method_frame(struct namer *namer, const struct dotnet_method *method)
{
	uint32_t *known = &namer->method_frames[method->index];

	if (!*known) {
		struct profile_frame frame = { .kind = FRAME_FUNCTION, .origin = ORIGIN_DOTNET };

		frame.module = module_of_file(namer, method->module);
		name_begin(namer, frame.module);
		strbuf_addf(&namer->text, "!%s", method->name);
		*known = name_finish(namer, frame);
	}
	return *known;
}

static uint64_t build_hash(const struct etl_image *image, uint32_t module)
{
	uint64_t facts[] = { module, image->size, image->pdb.age };

	return hash_bytes(image->pdb.guid, ETL_GUID_SIZE, hash_bytes(facts, sizeof facts, 0));
}

static void module_note_symbols(struct namer *namer, struct profile_module *module,
				struct symbol_file file)
{
	if (file.pdb)
		module->has_pdb[namer->side] = true;
	else if (!module->no_symbols)
		module->no_symbols = profile_text(namer->profile, file.absence);
}

static const struct named_image *image_named(struct namer *namer, const struct etl_image *image)
{
	struct named_image *named = &namer->images[image->index];

	if (named->is_known)
		return named;
	named->is_known = true;
	named->module = module_of_file(namer, image->name);

	struct profile_module *module = &namer->profile->modules.v[named->module];
	uint64_t build = build_hash(image, named->module);
	named->build = (uint32_t)intmap_add(&namer->builds, build);
	if (!image->pdb.name || (module->build && module->build != build))
		module->builds_differ = true;
	module->build = build;
	if (namer->symbols) {
		struct symbol_file file = symbols_find(namer->symbols, image);
		named->pdb = file.pdb;
		module_note_symbols(namer, module, file);
	}
	return named;
}

/* A call that never returns can be the last instruction of its function, so a return address is
 * looked up one byte back. */
static uint32_t offset_frame_make(struct namer *namer, const struct named_image *named,
				  uint32_t offset, bool is_return, enum frame_origin origin)
{
	struct profile_frame frame = { .kind = FRAME_FUNCTION,
				       .origin = origin,
				       .module = named->module };

	name_begin(namer, named->module);
	strbuf_addc(&namer->text, '!');
	if (!named->pdb || !pdb_add_function_name(named->pdb, offset - is_return, &namer->text)) {
		frame.kind = FRAME_ADDRESS;
		name_begin(namer, named->module);
		strbuf_addf(&namer->text, "+0x%" PRIx32, offset);
	}
	return name_finish(namer, frame);
}

static uint32_t offset_frame(struct namer *namer, const struct etl_image *image,
			     const struct code_address *at, enum frame_origin origin)
{
	const struct named_image *named = image_named(namer, image);
	uint32_t offset = (uint32_t)(at->address - image->base);
	uint64_t key = ((uint64_t)named->build << 1 | at->is_return) << 32 | offset;
	size_t number = intmap_add(&namer->offsets, key);

	if (number == namer->offset_frames.n)
		*VEC_PUSH(namer->offset_frames) =
			offset_frame_make(namer, named, offset, at->is_return, origin);
	return namer->offset_frames.v[number];
}

/* Code outside every image, such as what a script engine has compiled. */
static uint32_t stray_frame(struct namer *namer, uint64_t address, enum frame_origin origin)
{
	size_t number = intmap_add(&namer->strays, address);

	if (number == namer->stray_frames.n) {
		struct profile_frame frame = { .kind = FRAME_ADDRESS, .origin = origin };

		frame.module = module_of_file(namer, "");
		namer->profile->modules.v[frame.module].builds_differ = true;
		namer->profile->modules.v[frame.module].no_symbols = "code outside every image";
		strbuf_truncate(&namer->text, 0);
		strbuf_addf(&namer->text, "0x%" PRIx64, address);
		*VEC_PUSH(namer->stray_frames) = name_finish(namer, frame);
	}
	return namer->stray_frames.v[number];
}

uint32_t namer_frame(struct namer *namer, const struct code_address *at)
{
	bool is_kernel = address_is_kernel(at->address, etl_info(namer->trace)->ptr_size);
	enum frame_origin origin = is_kernel ? ORIGIN_KERNEL : ORIGIN_USER;
	const struct etl_process *process = at->thread ? at->thread->process : NULL;

	if (process) {
		const struct dotnet_method *method =
			dotnet_method_at(namer->methods, process, at->address, at->time);
		if (method)
			return method_frame(namer, method);
	}

	const struct etl_image *image = etl_image_at(
		etl_model(namer->trace), at->thread ? at->thread->pid : 0, at->address, at->time);
	if (image && at->address - image->base <= UINT32_MAX)
		return offset_frame(namer, image, at, origin);
	return stray_frame(namer, at->address, origin);
}
