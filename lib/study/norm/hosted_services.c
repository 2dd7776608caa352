#include "study/norm/hosted_services.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/search.h"
#include "base/words.h"
#include "study/norm/name_column.h"
#include "study/norm/row_role.h"
#include "study/services/host_id.h"
#include "study/services/service_name.h"
#include "study/services/truncated_names.h"

enum { MAX_SERVICES = 1000, MAX_PROCESSES = 1000000 };
enum { TRUST_LISTED = 1, TRUST_SVCHOST = 2 }; /* PIDs are reused, and only svchost is renamed */

struct process_columns {
	size_t process, hosted, command_line, start;
};

static struct process_columns find_columns(const struct sheet *sheet)
{
	return (struct process_columns){ sheet_process_column(sheet),
					 sheet_column(sheet, "hostedservices"),
					 sheet_column(sheet, "commandline"),
					 sheet_column(sheet, "starttime") };
}

bool services_are_in(const struct sheet *sheet)
{
	struct process_columns columns = find_columns(sheet);

	return columns.process != COLUMN_NONE &&
	       (columns.hosted != COLUMN_NONE || columns.command_line != COLUMN_NONE);
}

/* The caller frees it. */
static char *cell_text(const struct row *row, size_t column)
{
	struct strbuf text = { 0 };

	cell_add_text(&text, unescape_csv_guard(row_cell(row, column)));
	return strbuf_detach(&text);
}

static int hosts_add(struct hosts *hosts, const char *name, const struct host *found,
		     struct err *err)
{
	size_t index = intmap_add(&hosts->pids, (uint64_t)found->pid);

	if (index == hosts->all.n)
		VEC_PUSH(hosts->all)->pid = found->pid;

	struct host *host = &hosts->all.v[index];
	host->is_reused |= found->is_reused;
	if (found->group && !host->group)
		host->group = mem_strdup(found->group);
	if (found->trust < host->trust)
		return 0;
	if (found->trust > host->trust)
		strlist_release(&host->services);
	if (found->trust > host->trust || !host->process) {
		free(host->process);
		host->process = mem_strdup(name);
	}
	host->trust = found->trust;
	for (size_t i = 0; i < found->services.n; i++) {
		if (strlist_find_nocase(&host->services, found->services.v[i]) < 0)
			strlist_add(&host->services, found->services.v[i]);
		if (host->services.n > MAX_SERVICES)
			return err_set(err, "a process hosts more than %d services", MAX_SERVICES);
	}
	return 0;
}

static void find_services(struct host *host, bool is_svchost, const struct row *row,
			  const struct process_columns *columns)
{
	char *hosted = cell_text(row, columns->hosted);

	if (str_compare_nocase(hosted, "n/a") != 0)
		strlist_split(&host->services, hosted, ",;\n");
	free(hosted);
	if (host->services.n) {
		host->trust = TRUST_LISTED + (is_svchost ? TRUST_SVCHOST : 0);
	} else if (is_svchost) {
		char *command_line = cell_text(row, columns->command_line);
		service_option_add(&host->services, command_line);
		host->trust = host->services.n ? TRUST_SVCHOST : 0;
		if (!host->services.n && columns->hosted == COLUMN_NONE)
			host->group = service_group_of(command_line);
		free(command_line);
	}
}

/* Tells svchosts of one PID apart, unless -s shows that they run the same service. It is 0 for a
 * row that says too little, such as a subtotal. */
static uint64_t identity_of(const struct host *host, const struct row *row,
			    const struct process_columns *columns)
{
	struct span start = row_cell(row, columns->start);
	char *command_line = cell_text(row, columns->command_line);
	struct strlist named = { 0 };
	uint64_t identity = 0;

	service_option_add(&named, command_line);
	if (named.n)
		identity = hash_bytes(named.v[0], strlen(named.v[0]), 0);
	else if (*command_line || (host->services.n && columns->command_line == COLUMN_NONE))
		identity = hash_bytes(command_line, strlen(command_line),
				      hash_bytes(start.p, start.len, host->services.n > 0));
	strlist_release(&named);
	free(command_line);
	return identity;
}

/* known is the identity that this table has shown for the process so far. */
static int read_process(struct hosts *hosts, const struct name_cell *process, uint64_t *known,
			const struct row *row, const struct process_columns *columns,
			struct err *err)
{
	bool is_svchost = !str_compare_nocase(process->name, SERVICE_HOST);
	struct host found = { .pid = process->pid };
	int status = 0;

	if (process->pid == NAME_NO_PID)
		return 0;
	find_services(&found, is_svchost, row, columns);

	uint64_t identity = is_svchost ? identity_of(&found, row, columns) : 0;
	found.is_reused = identity && *known && identity != *known;
	hosts->unlisted += identity && !*known && !found.services.n && !found.group;
	*known = identity ? identity : *known;
	if (found.services.n || found.group || found.is_reused ||
	    (is_svchost && hosts->with_unresolved) ||
	    (hosts->with_long_names && strlen(process->name) > TRUNCATED_NAME_MIN))
		status = hosts_add(hosts, process->name, &found, err);
	strlist_release(&found.services);
	free(found.group);
	return status;
}

int services_read(const struct sheet *sheet, struct hosts *hosts, struct err *err)
{
	struct process_columns columns = find_columns(sheet);
	struct rows *rows = rows_open(&sheet->text.bytes, &sheet->dialect, sheet->body);
	struct name_column processes;
	VEC(uint64_t) identities = { 0 }; /* by the index of a process's cell */
	struct row row;
	int status;

	name_column_init(&processes, sheet, columns.process, NULL);
	while ((status = rows_next_data(sheet, rows, &row, err)) > 0) {
		size_t index = name_column_read(&processes, &row);
		while (index >= identities.n)
			(void)VEC_PUSH(identities);
		if (index >= MAX_PROCESSES)
			status =
				err_set(err, "the table has more than %d processes", MAX_PROCESSES);
		else
			status = read_process(hosts, &processes.seen.v[index], &identities.v[index],
					      &row, &columns, err);
		if (status < 0) {
			sheet_fail_at(sheet, row.offset, err);
			break;
		}
	}
	name_column_release(&processes);
	rows_close(rows);
	free(identities.v);
	return status;
}

static int compare_hosts(const void *left, const void *right)
{
	const struct host *a = left;
	const struct host *b = right;

	return ORDER_OF(a->pid, b->pid);
}

static void host_write(const struct host *host, struct run_output *out)
{
	const struct where *where = &out->where;

	run_output_begin(out, "service");
	if (!where->run) {
		record_put_str(&out->line, "run", NULL);
		record_put_bool(&out->line, "shared", true);
	}
	host_id_put(&out->line, host->pid);
	record_put_str(&out->line, "process", host->process);
	record_put_list(&out->line, "services",
			host->is_reused ? &(struct strlist){ 0 } : &host->services);
	if (host->group && !host->services.n && !host->is_reused)
		record_put_str(&out->line, "group", host->group);
	run_output_end(out);
	if (host->is_reused && host->services.n)
		issues_add(
			&out->issues,
			&(struct issue){ SEVERITY_WARNING, "reused_pid", .where = *where },
			"%s/%s/%s: several svchost.exe had PID %lld, and these tables do not tell them apart, so they count as " SERVICE_HOST_UNRESOLVED
			"; etw-export --engine native does",
			where->trace_type, where->scenario, words_or(where->run, "svchost"),
			(long long)(host->pid & UINT32_MAX));
}

void hosts_write(struct hosts *hosts, struct run_output *out)
{
	VEC_SORT(hosts->all, compare_hosts);
	for (size_t i = 0; i < hosts->all.n; i++)
		host_write(&hosts->all.v[i], out);
	if (hosts->unlisted)
		issues_add(
			&out->issues,
			&(struct issue){ SEVERITY_INFO, "unresolved_hosts", .where = out->where },
			"the list of processes names no service for %zu svchost.exe, which cannot be told apart",
			hosts->unlisted);
}

void hosts_release(struct hosts *hosts)
{
	for (size_t i = 0; i < hosts->all.n; i++) {
		free(hosts->all.v[i].process);
		free(hosts->all.v[i].group);
		strlist_release(&hosts->all.v[i].services);
	}
	free(hosts->all.v);
	intmap_release(&hosts->pids);
	*hosts = (struct hosts){ 0 };
}
