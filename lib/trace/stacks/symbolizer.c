#include "trace/stacks/symbolizer.h"

#include <inttypes.h>
#include <stdlib.h>

struct named_image {
	bool is_known;
	uint32_t module;
	const struct pdb *pdb;
};

void symbolizer_start(struct symbolizer *symbolizer)
{
	symbolizer->images = mem_alloc(symbolizer->located->images.n, sizeof *symbolizer->images);
	symbolizer->frames = mem_alloc(symbolizer->located->spots.n, sizeof *symbolizer->frames);
}

void symbolizer_release(struct symbolizer *symbolizer)
{
	free(symbolizer->images);
	free(symbolizer->frames);
	strbuf_release(&symbolizer->text);
}

/* Starts a frame's name in symbolizer->text. */
static void name_begin(struct symbolizer *symbolizer, uint32_t module)
{
	strbuf_truncate(&symbolizer->text, 0);
	strbuf_adds(&symbolizer->text, symbolizer->profile->modules.v[module].name);
}

static uint32_t name_finish(struct symbolizer *symbolizer, struct profile_frame frame)
{
	frame.name = strbuf_str(&symbolizer->text);
	return profile_frame(symbolizer->profile, frame);
}

static uint32_t method_frame(struct symbolizer *symbolizer, const struct dotnet_method *method)
{
	struct profile_frame frame = { .kind = FRAME_FUNCTION, .origin = ORIGIN_DOTNET };

	frame.module = profile_module_of_file(symbolizer->profile, method->module);
	name_begin(symbolizer, frame.module);
	strbuf_addf(&symbolizer->text, "!%s", method->name);
	return name_finish(symbolizer, frame);
}

static uint64_t build_hash(const struct etl_image *image, uint32_t module)
{
	uint64_t facts[] = { module, image->size, image->pdb.age };

	return hash_bytes(image->pdb.guid, ETL_GUID_SIZE, hash_bytes(facts, sizeof facts, 0));
}

static const struct named_image *image_named(struct symbolizer *symbolizer, uint32_t number)
{
	const struct etl_image *image = &symbolizer->located->images.v[number];
	struct named_image *named = &symbolizer->images[number];

	if (named->is_known)
		return named;
	named->is_known = true;
	named->module = profile_module_of_file(symbolizer->profile, image->name);

	struct profile_module *module = &symbolizer->profile->modules.v[named->module];
	uint64_t build = build_hash(image, named->module);
	if (!image->pdb.name || (module->build && module->build != build))
		module->builds_differ = true;
	module->build = build;
	if (symbolizer->symbols) {
		struct symbol_file file = symbols_find(symbolizer->symbols, image);
		named->pdb = file.pdb;
		if (file.pdb)
			module->has_pdb[symbolizer->side] = true;
		else if (!module->no_symbols)
			module->no_symbols = profile_text(symbolizer->profile, file.absence);
	}
	return named;
}

/* The function's name is in symbolizer->text. Without a line, its own frame serves. */
static uint32_t line_frame(struct symbolizer *symbolizer, const struct pdb *pdb, uint32_t offset,
			   uint32_t function)
{
	struct profile_frame frame = symbolizer->profile->frames.v[function];
	struct pdb_line line;

	if (!symbolizer->profile->keeps_lines || !pdb_find_line(pdb, offset, &line))
		return function;

	const char *name = line.file + strlen(line.file);
	while (name > line.file && !strchr("/\\", name[-1]))
		name--;
	frame.function = function;
	frame.line = line.number;
	frame.file = profile_text(symbolizer->profile, line.file);
	strbuf_addf(&symbolizer->text, " %s:%" PRIu32, name, frame.line);
	return name_finish(symbolizer, frame);
}

/* A call that never returns can be the last instruction of its function, so a return address is
 * looked up one byte back. */
static uint32_t offset_frame(struct symbolizer *symbolizer, const struct named_image *named,
			     uint32_t offset, bool is_return, enum frame_origin origin)
{
	struct profile_frame frame = { .kind = FRAME_FUNCTION,
				       .origin = origin,
				       .module = named->module };

	name_begin(symbolizer, named->module);
	strbuf_addc(&symbolizer->text, '!');
	if (named->pdb && pdb_add_function_name(named->pdb, offset - is_return, &symbolizer->text))
		return line_frame(symbolizer, named->pdb, offset - is_return,
				  name_finish(symbolizer, frame));
	frame.kind = FRAME_ADDRESS;
	name_begin(symbolizer, named->module);
	strbuf_addf(&symbolizer->text, "+0x%" PRIx32, offset);
	return name_finish(symbolizer, frame);
}

static uint32_t stray_frame(struct symbolizer *symbolizer, uint64_t address,
			    enum frame_origin origin)
{
	struct profile_frame frame = { .kind = FRAME_ADDRESS, .origin = origin };

	frame.module = profile_module_of_file(symbolizer->profile, "");
	symbolizer->profile->modules.v[frame.module].builds_differ = true;
	symbolizer->profile->modules.v[frame.module].no_symbols = "code outside every image";
	strbuf_truncate(&symbolizer->text, 0);
	strbuf_addf(&symbolizer->text, "0x%" PRIx64, address);
	return name_finish(symbolizer, frame);
}

uint32_t symbolizer_name(struct symbolizer *symbolizer, uint32_t spot)
{
	const struct located_spot *at = &symbolizer->located->spots.v[spot];
	enum frame_origin origin = at->is_kernel ? ORIGIN_KERNEL : ORIGIN_USER;

	if (at->kind == SPOT_METHOD)
		return method_frame(symbolizer, &symbolizer->located->methods.v[at->holder]);
	if (at->kind == SPOT_STRAY)
		return stray_frame(symbolizer, at->offset, origin);
	return offset_frame(symbolizer, image_named(symbolizer, at->holder), (uint32_t)at->offset,
			    at->is_return, origin);
}
