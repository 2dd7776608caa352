#include "format/pdb/pdb.h"

#include <stdlib.h>

#include "base/mem.h"
#include "base/os.h"
#include "format/pdb/undecorate.h"
#include "support/check.h"
#include "support/pdb_writer.h"

static const struct pdbw_symbol symbols[] = {
	{ "Task::Run", PDBW_PROCEDURE, 0x100, 0x40, 0 },
	{ "?Run@Task@@QEAAXXZ", PDBW_PUBLIC, 0x100, 0, 0 },
	{ "?Stop@Task@@QEAAXXZ", PDBW_PUBLIC, 0x200, 0, 0 },
	{ "zeta", PDBW_PUBLIC, 0x300, 0, 0 },
	{ "alpha", PDBW_PUBLIC, 0x300, 0, 0 },
	{ NULL, PDBW_COLD_PART, 0x700, 0x10, 0x100 },
};

static struct err err;
static struct strbuf name;

static struct pdbw usual(void)
{
	return (struct pdbw){ .guid = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 },
			      .age = 26,
			      .symbols = symbols,
			      .symbol_count = COUNT_OF(symbols) };
}

static struct pdb *bytes_load(struct span bytes, uint64_t image_size)
{
	struct pdb *pdb = pdb_open_memory(bytes, &err);

	if (pdb && pdb_load(pdb, image_size, &err) == 0)
		return pdb;
	pdb_close(pdb);
	return NULL;
}

static struct pdb *load(struct pdbw spec, uint64_t image_size)
{
	struct strbuf file = { 0 };

	pdbw_add(&file, &spec);
	struct pdb *pdb = bytes_load(strbuf_span(&file), image_size);
	strbuf_release(&file);
	return pdb;
}

static const char *name_at(const struct pdb *pdb, uint32_t offset)
{
	strbuf_truncate(&name, 0);
	if (!pdb)
		return err.text;
	return pdb_add_function_name(pdb, offset, &name) ? name.p : "-";
}

static void functions_have_their_extent(void)
{
	struct pdbw spec = usual();

	spec.first_piece = 0x400;
	for (spec.block_size = 512; spec.block_size <= 8192; spec.block_size *= 4) {
		struct pdb *pdb = load(spec, 0);

		CHECK_STR(name_at(pdb, 0x10FF), "-");
		CHECK_STR(name_at(pdb, 0x1100), "Task::Run");
		CHECK_STR(name_at(pdb, 0x113F), "Task::Run");
		CHECK_STR(name_at(pdb, 0x1140), "-");
		CHECK_STR(name_at(pdb, 0x12FF), "Task::Stop");
		CHECK_STR(name_at(pdb, 0x13FF), "alpha");
		CHECK_STR(name_at(pdb, 0x1400), "-");
		CHECK_STR(name_at(pdb, 0x170F), "Task::Run");
		CHECK_INT(pdb_public_count(pdb), 4);
		pdb_close(pdb);
	}
}

static void the_identity_has_the_programs_age(void)
{
	struct pdbw spec = usual();

	spec.info_age = 28;
	struct pdb *pdb = load(spec, 0);

	CHECK_STR(pdb_key(pdb), "0403020106050807090A0B0C0D0E0F101A");
	pdb_close(pdb);
}

static void rearranged_code_is_followed_back(void)
{
	static const uint32_t moves[][2] = { { 0x5000, 0x1200 },
					     { 0x5020, 0x1110 },
					     { 0x5030, 0 } };
	struct pdbw spec = usual();

	spec.moves = moves;
	spec.move_count = COUNT_OF(moves);
	struct pdb *pdb = load(spec, 0);
	CHECK_STR(name_at(pdb, 0x1100), "-");
	CHECK_STR(name_at(pdb, 0x501F), "Task::Stop");
	CHECK_STR(name_at(pdb, 0x5020), "Task::Run");
	CHECK_STR(name_at(pdb, 0x5030), "-");
	pdb_close(pdb);
}

static void sections_without_addresses_must_fill_the_image(void)
{
	struct pdbw spec = usual();

	spec.as_ngen = true;
	for (uint32_t alignment = 0x1000; alignment <= 0x2000; alignment *= 2) {
		struct pdb *pdb = load(spec, alignment + PDBW_SECTION_SIZE);
		CHECK_STR(name_at(pdb, alignment + 0x100), "Task::Run");
		pdb_close(pdb);
	}
	CHECK(!load(spec, 0x3000 + PDBW_SECTION_SIZE));
	CHECK(strstr(err.text, "do not add up"));
}

static void u32_store(char *at, uint32_t value)
{
	for (int i = 0; i < 4; i++)
		at[i] = (char)(value >> 8 * i);
}

static void damage_is_refused(void)
{
	struct pdbw spec = usual();
	struct strbuf file = { 0 };

	pdbw_add(&file, &spec);
	for (size_t len = 0; len < file.len - 512; len += 97)
		CHECK(!bytes_load((struct span){ file.p, len }, 0));

	char *first_stream_size = file.p + file.len - 1024 + 4;
	u32_store(first_stream_size, 100 * 512);
	CHECK(!bytes_load(strbuf_span(&file), 0) && strstr(err.text, "too short for its streams"));
	u32_store(file.p + 44, 65u << 20);
	CHECK(!bytes_load(strbuf_span(&file), 0) && strstr(err.text, "past the limit"));
	u32_store(file.p + 32, 1000);
	CHECK(!bytes_load(strbuf_span(&file), 0) && strstr(err.text, "no block size"));
	CHECK(!bytes_load(span_of("BSJB"), 0) && strstr(err.text, "portable"));
	strbuf_release(&file);
}

static const char *plain(const char *decorated, bool is_x86)
{
	strbuf_truncate(&name, 0);
	pdb_undecorate(&name, decorated, is_x86);
	return strbuf_str(&name);
}

/* tests/stacks/stacks-symbols.bats holds a compiler's names to those that it gives in plain. */
static void odd_names_stay_as_they_are(void)
{
	static const char *const odd[] = {
		"?", "??", "??0@", "?f@9@", "?f@?$T@V", "??_Rx@@", "_x@4"
	};
	struct strbuf deep = { 0 };

	for (size_t i = 0; i < COUNT_OF(odd); i++)
		CHECK_STR(plain(odd[i], false), odd[i]);
	CHECK_STR(plain("_x@4", true), "x");
	CHECK_STR(plain("_", true), "_");
	strbuf_adds(&deep, "??$f@");
	for (int i = 0; i < 20000; i++)
		strbuf_adds(&deep, "PEA");
	strbuf_adds(&deep, "H@@YAXXZ");
	CHECK_STR(plain(deep.p, false), deep.p);
	strbuf_release(&deep);
}

/* The counts are llvm-pdbutil's, and the sizes are those of the images in net.4.5.x86.etl. */
static void real_files_have_all_their_publics(void)
{
	static const struct {
		const char *name, *key;
		uint64_t image_size;
		size_t publics;
	} files[] = {
		{ "mscorlib", "51e2934144ba15628ba5a31be2dae7dc1", 0xFBF000, 44312 },
		{ "System", "e40da7a49f8c3f0108e7c835b342f3821", 0x979000, 22308 },
		{ "System.Xml", "9ba07396ae369d010c5c3927a82ef4261", 0x738000, 16665 },
	};
	char *samples = os_getenv("ETW_SAMPLES");

	if (!samples)
		check_skip("needs ETW_SAMPLES");
	for (size_t i = 0; samples && i < COUNT_OF(files); i++) {
		char *path = str_format("%s/pdb/%s.ni.pdb/%s/%s.ni.pdb", samples, files[i].name,
					files[i].key, files[i].name);
		struct pdb *pdb = pdb_open(path, &err);

		CHECK(pdb && pdb_load(pdb, files[i].image_size, &err) == 0);
		CHECK_INT(pdb ? pdb_public_count(pdb) : 0, files[i].publics);
		pdb_close(pdb);
		free(path);
	}
	free(samples);
}

int main(void)
{
	RUN(functions_have_their_extent);
	RUN(the_identity_has_the_programs_age);
	RUN(rearranged_code_is_followed_back);
	RUN(sections_without_addresses_must_fill_the_image);
	RUN(damage_is_refused);
	RUN(odd_names_stay_as_they_are);
	RUN(real_files_have_all_their_publics);
	strbuf_release(&name);
	return check_end();
}
