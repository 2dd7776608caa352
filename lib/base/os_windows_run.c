/* os.h for Windows: threads and programs. */
#include "base/os_windows.h"

#include <process.h>
#include <stdlib.h>

#include "base/mem.h"

enum { THREAD_STACK_BYTES = 4 << 20, KILLED_STATUS = 128 + 9 };

struct os_thread {
	HANDLE handle;
	void (*run)(void *);
	void *arg;
};

static unsigned __stdcall thread_main(void *arg)
{
	struct os_thread *thread = arg;

	thread->run(thread->arg);
	return 0;
}

struct os_thread *os_thread_start(void (*run)(void *), void *arg)
{
	struct os_thread *thread = mem_alloc(1, sizeof *thread);

	thread->run = run;
	thread->arg = arg;
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime returns handles as integers */
	thread->handle = (HANDLE)_beginthreadex(NULL, THREAD_STACK_BYTES, thread_main, thread,
						STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
	if (thread->handle)
		return thread;
	free(thread);
	return NULL;
}

void os_thread_join(struct os_thread *thread)
{
	WaitForSingleObject(thread->handle, INFINITE);
	CloseHandle(thread->handle);
	free(thread);
}

struct os_monitor {
	SRWLOCK lock;
	CONDITION_VARIABLE changed;
};

struct os_monitor *os_monitor_new(void)
{
	struct os_monitor *monitor = mem_alloc(1, sizeof *monitor);

	InitializeSRWLock(&monitor->lock);
	InitializeConditionVariable(&monitor->changed);
	return monitor;
}

void os_monitor_enter(struct os_monitor *monitor)
{
	AcquireSRWLockExclusive(&monitor->lock);
}

void os_monitor_leave(struct os_monitor *monitor)
{
	ReleaseSRWLockExclusive(&monitor->lock);
}

void os_monitor_wait(struct os_monitor *monitor)
{
	SleepConditionVariableSRW(&monitor->changed, &monitor->lock, INFINITE, 0);
}

void os_monitor_wake_all(struct os_monitor *monitor)
{
	WakeAllConditionVariable(&monitor->changed);
}

void os_monitor_free(struct os_monitor *monitor)
{
	free(monitor);
}

/* Not SearchPathW(), which would look in the working folder too. */
char *os_find_program(const char *name)
{
	const char *suffix = str_ends_nocase(name, ".exe") ? "" : ".exe";
	char *search = os_getenv("PATH"), *found = NULL;
	struct strlist dirs = { 0 };

	strlist_split(&dirs, search ? search : "", ";\"");
	for (size_t i = 0; i < dirs.n && !found; i++) {
		char *dir = os_real_path(dirs.v[i]);
		char *path = dir ? str_format("%s/%s%s", dir, name, suffix) : NULL;
		wchar_t *wide = path ? os_wide_path(path) : NULL;
		/* Not os_stat(), which cannot open the Store's aliases. Failure sets every bit. */
		if (wide && !(GetFileAttributesW(wide) & FILE_ATTRIBUTE_DIRECTORY))
			found = mem_strdup(path);
		free(wide);
		free(path);
		free(dir);
	}
	strlist_release(&dirs);
	free(search);
	return found;
}

/* The reverse of CommandLineToArgvW(): backslashes are doubled only before a quote. */
static void command_line_add(struct strbuf *line, const char *argument)
{
	size_t backslashes = 0;

	if (*argument && !strpbrk(argument, " \t\n\v\"*?")) {
		strbuf_adds(line, argument);
		return;
	}
	strbuf_addc(line, '"');
	for (const char *p = argument;; p++) {
		if (!*p || *p == '"')
			for (size_t i = 0; i < backslashes + (*p == '"'); i++)
				strbuf_addc(line, '\\');
		if (!*p)
			break;
		backslashes = *p == '\\' ? backslashes + 1 : 0;
		strbuf_addc(line, *p);
	}
	strbuf_addc(line, '"');
}

static wchar_t *command_line(const char *const *argv)
{
	struct strbuf line = { 0 };

	command_line_add(&line, argv[0]);
	/* Some programs would take the slashes of their own path for options. */
	for (char *p = strchr(line.p, '/'); p; p = strchr(p, '/'))
		*p = '\\';
	while (*++argv) {
		strbuf_addc(&line, ' ');
		command_line_add(&line, *argv);
	}
	wchar_t *wide = os_wide(strbuf_span(&line));
	strbuf_release(&line);
	return wide;
}

enum { CHILD_INPUT, CHILD_LOG, CHILD_HANDLES };

/* The child starts suspended, and inherits only its two handles: holding our stdout open, or the
 * log of another thread's child, would keep their readers waiting. */
static int child_create(const struct os_command *command, HANDLE handles[CHILD_HANDLES],
			PROCESS_INFORMATION *child)
{
	wchar_t *program = os_wide_path(command->argv[0]), *line = command_line(command->argv);
	wchar_t *dir = command->dir ? os_wide_path(command->dir) : NULL;
	STARTUPINFOEXW start = { .StartupInfo = { .cb = sizeof start,
						  .dwFlags = STARTF_USESTDHANDLES,
						  .hStdInput = handles[CHILD_INPUT],
						  .hStdOutput = handles[CHILD_LOG],
						  .hStdError = handles[CHILD_LOG] } };
	SIZE_T size = 0;

	for (int i = 0; i < CHILD_HANDLES; i++)
		SetHandleInformation(handles[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
	InitializeProcThreadAttributeList(NULL, 1, 0, &size);
	start.lpAttributeList = mem_alloc(1, size);
	InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
	UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
				  handles, CHILD_HANDLES * sizeof *handles, NULL, NULL);
	BOOL started = CreateProcessW(program, line, NULL, NULL, TRUE,
				      CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT, NULL, dir,
				      &start.StartupInfo, child);
	int result = started ? 0 : os_fail(GetLastError());

	DeleteProcThreadAttributeList(start.lpAttributeList);
	free(start.lpAttributeList);
	free(dir);
	free(line);
	free(program);
	return result;
}

/* A job ends the child's own children with it, and all of them if we are killed. */
static void child_run(const PROCESS_INFORMATION *child, double time_limit_s,
		      struct os_outcome *outcome)
{
	JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
		.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	};
	double limit_ms = time_limit_s * 1000;
	DWORD wait_ms = limit_ms > 0 && limit_ms < INFINITE ? (DWORD)limit_ms : INFINITE;
	DWORD status = 0;
	HANDLE job = CreateJobObjectW(NULL, NULL);

	SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
	AssignProcessToJobObject(job, child->hProcess);
	ResumeThread(child->hThread);
	outcome->timed_out = WaitForSingleObject(child->hProcess, wait_ms) == WAIT_TIMEOUT;
	if (outcome->timed_out) {
		TerminateProcess(child->hProcess, KILLED_STATUS);
		WaitForSingleObject(child->hProcess, INFINITE);
	}
	GetExitCodeProcess(child->hProcess, &status);
	outcome->status = (int32_t)status; /* as PowerShell shows it */
	CloseHandle(job);
	CloseHandle(child->hThread);
	CloseHandle(child->hProcess);
}

int os_run(const struct os_command *command, struct os_outcome *outcome, struct err *err)
{
	const char *program = command->argv[0];
	HANDLE handles[CHILD_HANDLES] = { 0 };
	PROCESS_INFORMATION child;
	int result = 0;

	/* Windows would hand a batch file to cmd.exe, which obeys & and % in the arguments. */
	if (!str_ends_nocase(program, ".exe"))
		return err_set(err, "cannot start '%s': name an .exe file", program);
	handles[CHILD_INPUT] = os_open_handle("NUL", GENERIC_READ, OPEN_EXISTING, 0);
	handles[CHILD_LOG] = os_open_handle(command->log ? command->log : "NUL", GENERIC_WRITE,
					    CREATE_ALWAYS, 0);
	if (handles[CHILD_INPUT] && handles[CHILD_LOG] &&
	    child_create(command, handles, &child) == 0)
		child_run(&child, command->time_limit_s, outcome);
	else
		result = err_sys(err, "cannot start '%s'", program);
	for (int i = 0; i < CHILD_HANDLES; i++)
		if (handles[i])
			CloseHandle(handles[i]);
	return result;
}
