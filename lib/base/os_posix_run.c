/* os.h for Linux, macOS and the BSDs: threads and programs. */
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/mem.h"
#include "base/os.h"
#include "base/os_posix.h"

enum { THREAD_STACK_BYTES = 4 << 20, POLL_MS = 5, SIGNAL_STATUS = 128 };

struct os_thread {
	pthread_t id;
	void (*run)(void *);
	void *arg;
};

static void *thread_main(void *arg)
{
	struct os_thread *thread = arg;

	thread->run(thread->arg);
	return NULL;
}

struct os_thread *os_thread_start(void (*run)(void *), void *arg)
{
	struct os_thread *thread = mem_alloc(1, sizeof *thread);
	pthread_attr_t attributes;

	thread->run = run;
	thread->arg = arg;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
	if (pthread_create(&thread->id, &attributes, thread_main, thread) != 0) {
		free(thread);
		thread = NULL;
	}
	pthread_attr_destroy(&attributes);
	return thread;
}

void os_thread_join(struct os_thread *thread)
{
	pthread_join(thread->id, NULL);
	free(thread);
}

struct os_monitor {
	pthread_mutex_t mutex;
	pthread_cond_t changed;
};

struct os_monitor *os_monitor_new(void)
{
	struct os_monitor *monitor = mem_alloc(1, sizeof *monitor);

	pthread_mutex_init(&monitor->mutex, NULL);
	pthread_cond_init(&monitor->changed, NULL);
	return monitor;
}

void os_monitor_enter(struct os_monitor *monitor)
{
	pthread_mutex_lock(&monitor->mutex);
}

void os_monitor_leave(struct os_monitor *monitor)
{
	pthread_mutex_unlock(&monitor->mutex);
}

void os_monitor_wait(struct os_monitor *monitor)
{
	pthread_cond_wait(&monitor->changed, &monitor->mutex);
}

void os_monitor_wake_all(struct os_monitor *monitor)
{
	pthread_cond_broadcast(&monitor->changed);
}

void os_monitor_free(struct os_monitor *monitor)
{
	pthread_cond_destroy(&monitor->changed);
	pthread_mutex_destroy(&monitor->mutex);
	free(monitor);
}

char *os_find_program(const char *name)
{
	const char *search = getenv("PATH");
	struct strlist dirs = { 0 };
	char *found = NULL;

	strlist_split(&dirs, search ? search : "", ":");
	for (size_t i = 0; i < dirs.n && !found; i++) {
		char *path = str_format("%s/%s", dirs.v[i], name);
		struct stat st;
		if (stat(path, &st) == 0 && S_ISREG(st.st_mode) && access(path, X_OK) == 0)
			found = realpath(dirs.v[i], NULL);
		free(path);
	}
	strlist_release(&dirs);
	if (!found)
		return NULL;
	char *program = str_format("%s/%s", found, name);
	free(found);
	return program;
}

/* In the child. If it cannot become the program, it sends errno back through report. */
static void become_program(const struct os_command *command, char **argv, int report)
{
	int input = open("/dev/null", O_RDONLY);
	int log = open(command->log ? SYSTEM_NAME(command->log) : "/dev/null",
		       O_WRONLY | O_CREAT | O_TRUNC, 0666);

	signal(SIGPIPE, SIG_DFL);
	if (input >= 0 && log >= 0 && dup2(input, 0) >= 0 && dup2(log, 1) >= 0 &&
	    dup2(log, 2) >= 0 && (!command->dir || chdir(SYSTEM_NAME(command->dir)) == 0))
		execv(argv[0], argv);
	int cause = errno;
	_exit(write(report, &cause, sizeof cause) < 0 ? 126 : 127);
}

static void wait_for_child(pid_t child, double time_limit_s, struct os_outcome *outcome)
{
	double deadline = os_seconds() + time_limit_s;
	int status = 0;

	outcome->timed_out = false;
	for (;;) {
		bool watching = time_limit_s > 0 && !outcome->timed_out;
		pid_t ended = waitpid(child, &status, watching ? WNOHANG : 0);
		if (ended == child || (ended < 0 && errno != EINTR))
			break;
		if (watching && os_seconds() > deadline) {
			kill(child, SIGKILL);
			outcome->timed_out = true;
		} else {
			os_sleep_ms(POLL_MS);
		}
	}
	outcome->status =
		WIFSIGNALED(status) ? SIGNAL_STATUS + WTERMSIG(status) : WEXITSTATUS(status);
}

int os_run(const struct os_command *command, struct os_outcome *outcome, struct err *err)
{
	int report[2], cause = 0;

	if (pipe(report) < 0)
		return err_sys(err, "cannot start '%s'", command->argv[0]);
	/* Not blocking, since another thread's child may hold the writing end. */
	fcntl(report[0], F_SETFL, O_NONBLOCK);
	fcntl(report[0], F_SETFD, FD_CLOEXEC);
	fcntl(report[1], F_SETFD, FD_CLOEXEC);

	struct strlist argv = { 0 };
	for (const char *const *arg = command->argv; *arg; arg++)
		strlist_add(&argv, SYSTEM_NAME(*arg));
	strlist_take(&argv, NULL);

	pid_t child = fork();
	if (child == 0)
		become_program(command, argv.v, report[1]);
	if (child < 0) {
		cause = errno;
	} else {
		wait_for_child(child, command->time_limit_s, outcome);
		if (read(report[0], &cause, sizeof cause) != sizeof cause)
			cause = 0;
	}
	strlist_release(&argv);
	close(report[0]);
	close(report[1]);
	errno = cause;
	return cause ? err_sys(err, "cannot start '%s'", command->argv[0]) : 0;
}
