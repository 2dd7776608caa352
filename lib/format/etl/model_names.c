/* The names of processes that their records give badly. The kernel logs a name in the machine's
 * ANSI code page, which the trace does not name, with ? for what that lacks. Kernel-Process cuts
 * the name of one that stops. Command lines and the paths of images are whole, and in Unicode. */
#include <stdlib.h>

#include "format/etl/model_index.h"
#include "format/providers/kernel_process.h"

static bool is_plain(char c)
{
	return (unsigned char)c < 0x80 && c != '?';
}

static size_t plain_head(const char *name)
{
	size_t len = 0;

	while (name[len] && is_plain(name[len]))
		len++;
	return len;
}

static bool is_garbled(const char *name)
{
	return name[plain_head(name)] != 0;
}

/* A process can load other programs, and its command line can name any. So the two must agree in
 * the ASCII at both ends. */
static bool could_be_garbled_from(const char *garbled, const char *name)
{
	const char *tail = name + strlen(name);
	char *head = mem_strndup(name, plain_head(name));

	while (tail > name && is_plain(tail[-1]))
		tail--;

	bool agrees = is_garbled(name) && !strchr(name, '?') && str_starts_nocase(garbled, head) &&
		      str_ends_nocase(garbled, tail);

	free(head);
	return agrees;
}

static bool could_be_cut_from(const char *cut, const char *name)
{
	return strlen(cut) == ETL_STOP_NAME_LENGTH && !is_garbled(cut) &&
	       !str_ends_nocase(cut, ".exe") && str_starts_nocase(name, cut);
}

/* The file name of the program, which the caller frees. Its path may have spaces and no quotes. */
static char *command_program(const char *command_line)
{
	const char *start = command_line + (*command_line == '"'), *end = start;

	while (*end && *end != '"' && !str_starts_nocase(end, ".exe"))
		end++;
	if (!*end)
		end = start + strcspn(start, " ");
	for (const char *at = start; at < end; at++)
		if (*at == '\\' || *at == '/')
			start = at + 1;
	return str_format("%.*s%.4s", (int)(end - start), start, *end == '.' ? end : ".exe");
}

void etl_mend_names(struct etl_model *model, struct etl_facts *facts)
{
	bool *is_mended = mem_alloc(model->processes.n, sizeof(*is_mended));

	for (size_t i = 0; i < model->processes.n; i++) {
		struct etl_process *process = &model->processes.v[i];
		char *name =
			is_garbled(process->name) ? command_program(process->command_line) : NULL;

		is_mended[i] = name && could_be_garbled_from(process->name, name);
		if (is_mended[i])
			process->name = map_intern(&model->lookup->texts, name);
		free(name);
	}
	FACTS_SORT(facts->programs);
	for (size_t i = 0; i < facts->programs.n; i++) {
		const struct program_fact *program = &facts->programs.v[i];
		const struct etl_process *process =
			etl_process_at(model, (uint32_t)program->is.id, program->is.time);

		if (!process || is_mended[process->index])
			continue;
		is_mended[process->index] =
			is_garbled(process->name)
				? could_be_garbled_from(process->name, program->name)
				: could_be_cut_from(process->name, program->name);
		if (is_mended[process->index])
			model->processes.v[process->index].name = program->name;
	}
	free(is_mended);
}
