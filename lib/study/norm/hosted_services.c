#include "study/norm/hosted_services.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/search.h"
#include "study/norm/name_column.h"
#include "study/norm/row_role.h"
#include "study/services/service_name.h"
#include "study/services/truncated_names.h"

enum { MAX_SERVICES = 1000, MAX_PROCESSES = 1000000 };
enum { TRUST_LISTED = 1, TRUST_SVCHOST = 2 }; /* PIDs are reused, and only svchost is renamed */

struct process_columns {
	size_t process, hosted, command_line;
};

static struct process_columns find_columns(const struct sheet *sheet)
{
	return (struct process_columns){ sheet_process_column(sheet),
					 sheet_column(sheet, "hostedservices"),
					 sheet_column(sheet, "commandline") };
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
		free(command_line);
	}
}

static int read_process(struct hosts *hosts, const struct name_cell *process, const struct row *row,
			const struct process_columns *columns, struct err *err)
{
	bool is_svchost = !str_compare_nocase(process->name, SERVICE_HOST);
	struct host found = { .pid = process->pid };
	int status = 0;

	if (process->pid == NAME_NO_PID)
		return 0;
	find_services(&found, is_svchost, row, columns);
	if (found.services.n || (is_svchost && hosts->with_unresolved) ||
	    (hosts->with_long_names && strlen(process->name) > TRUNCATED_NAME_MIN))
		status = hosts_add(hosts, process->name, &found, err);
	strlist_release(&found.services);
	return status;
}

int services_read(const struct sheet *sheet, struct hosts *hosts, struct err *err)
{
	struct process_columns columns = find_columns(sheet);
	struct rows *rows = rows_open(&sheet->text.bytes, &sheet->dialect, sheet->body);
	struct name_column processes;
	struct row row;
	int status;

	name_column_init(&processes, sheet, columns.process, NULL);
	while ((status = rows_next_data(sheet, rows, &row, err)) > 0) {
		size_t index = name_column_read(&processes, &row);
		if (index >= MAX_PROCESSES)
			status =
				err_set(err, "the table has more than %d processes", MAX_PROCESSES);
		else
			status = read_process(hosts, &processes.seen.v[index], &row, &columns, err);
		if (status < 0) {
			sheet_fail_at(sheet, row.offset, err);
			break;
		}
	}
	name_column_release(&processes);
	rows_close(rows);
	return status;
}

static int compare_hosts(const void *left, const void *right)
{
	const struct host *a = left;
	const struct host *b = right;

	return ORDER_OF(a->pid, b->pid);
}

void hosts_sort(struct hosts *hosts)
{
	VEC_SORT(hosts->all, compare_hosts);
}

void hosts_release(struct hosts *hosts)
{
	for (size_t i = 0; i < hosts->all.n; i++) {
		free(hosts->all.v[i].process);
		strlist_release(&hosts->all.v[i].services);
	}
	free(hosts->all.v);
	intmap_release(&hosts->pids);
	*hosts = (struct hosts){ 0 };
}
