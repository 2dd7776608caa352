/* The promises of base/os.h. tests/windows/wine.bats runs the Windows build of this file too. The
 * program doubles as the child that os_run() starts. */
#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/mem.h"
#include "base/os.h"
#include "base/path.h"
#include "support/check.h"

enum { LIMIT = 1 << 20, THREADS = 4, ADDITIONS = 20000 };

static char *self, *scratch;
static struct arena paths;
static struct err err;

static const char *in_scratch(const char *name)
{
	char *path = path_join(scratch, name);
	const char *kept = arena_strdup(&paths, path);

	free(path);
	return kept;
}

static const char *make_file(const char *name, const char *text)
{
	CHECK_INT(file_write(in_scratch(name), span_of(text), &err), 0);
	return in_scratch(name);
}

static void check_file(const char *path, const char *wanted)
{
	struct strbuf text = { 0 };

	CHECK_INT(file_read(path, LIMIT, &text, &err), 0);
	CHECK_STR(strbuf_str(&text), wanted);
	strbuf_release(&text);
}

static void files_are_binary_in_any_mode(void)
{
	const char *path = make_file("binary", "old");
	struct os_stat info;

	for (const char *mode = "wa"; *mode; mode++) {
		FILE *stream = os_fopen(path, (char[]){ *mode, 0 });
		fputs("a\n\x1a\r\n", stream);
		fclose(stream);
	}
	CHECK(os_stat(path, &info) == 0 && info.is_regular && !info.is_dir && !info.is_link);
	CHECK_INT(info.size, 10);
	CHECK(info.mtime_ns > 1600000000 * INT64_C(1000000000));
	check_file(path, "a\n\x1a\r\na\n\x1a\r\n");
}

static void long_and_non_ascii_paths(void)
{
	struct strbuf name = { 0 };
	struct strlist names = { 0 };

	while (name.len < 600)
		strbuf_adds(&name, "é日本😀 a folder with a long name/");
	const char *dir = in_scratch(name.p);
	strbuf_adds(&name, "µ.csv");
	const char *path = make_file(name.p, "deep");
	check_file(path, "deep");
	CHECK(os_list_dir(dir, &names) == 0 && names.n == 1 && !strcmp(names.v[0], "µ.csv"));
	char *real = os_real_path(path);
	CHECK_STR(real, path);
	free(real);
	strlist_release(&names);
	strbuf_release(&name);
}

static void failures_set_errno(void)
{
	struct strlist names = { 0 };
	struct os_stat info;

	CHECK(os_stat(in_scratch("no/such"), &info) < 0 && errno == ENOENT);
	CHECK(!os_fopen(in_scratch("no-such"), "rb") && errno == ENOENT);
	CHECK(!os_fopen(make_file("there", ""), "wbx") && errno == EEXIST);
	CHECK(!os_file_open(scratch, &(int64_t){ 0 }) && errno == EISDIR);
	CHECK(os_mkdir(scratch) < 0 && errno == EEXIST);
	CHECK(os_list_dir(in_scratch("there"), &names) < 0 && errno == ENOTDIR);
	CHECK(os_remove(scratch) < 0 && errno == ENOTEMPTY);
}

static void rename_replaces(void)
{
	const char *from = make_file("from", "new"), *to = make_file("to", "old");

	CHECK_INT(os_rename(from, to), 0);
	CHECK(!file_exists(from));
	check_file(to, "new");
}

static void reads_at_offsets(void)
{
	int64_t size = 0;
	struct os_file *file = os_file_open(make_file("digits", "0123456789"), &size);
	char got[8] = { 0 };

	CHECK_INT(size, 10);
	CHECK_INT(os_file_read(file, 7, got, 5), 3);
	CHECK_STR(got, "789");
	CHECK_INT(os_file_read(file, 10, got, 5), 0);
	CHECK_INT(os_file_read(file, (INT64_C(1) << 32) + 2, got, 5), 0);
	os_file_close(file);
}

/* Outside Windows the shell has done it, and the operand stands for itself. */
static void check_expansion(const char *pattern, const char *on_windows)
{
	struct strlist found = { 0 }, names = { 0 };

	os_expand_operand(in_scratch(pattern), &found);
	for (size_t i = 0; i < found.n; i++)
		strlist_add(&names, path_below(scratch, found.v[i]));
	char *text = strlist_join(&names, " ");
	CHECK_STR(text, os_is_windows ? on_windows : pattern);
	free(text);
	strlist_release(&names);
	strlist_release(&found);
}

static void wildcards(void)
{
	make_file("w/a/run10.etl", "");
	make_file("w/a/run2.ETL", "");
	make_file("w/a/run3.etlx", "");
	make_file("w/a/.run4.etl", "");
	make_file("w/b/run1.etl", "");
	check_expansion("w/a/*.etl", "w/a/run2.ETL w/a/run10.etl");
	check_expansion("w/*/run?.etl", "w/a/run2.ETL w/b/run1.etl");
	check_expansion("w/*/run1.etl", "w/b/run1.etl");
	check_expansion("w/*.none", "w/*.none");
	check_expansion("w/a\"", "w/a");
}

struct counter {
	struct os_monitor *monitor;
	long sum, finished;
};

static void count_up(void *arg)
{
	struct counter *counter = arg;

	for (int i = 0; i < ADDITIONS; i++) {
		os_monitor_enter(counter->monitor);
		counter->sum++;
		counter->finished += i == ADDITIONS - 1;
		os_monitor_wake_all(counter->monitor);
		os_monitor_leave(counter->monitor);
	}
}

static void threads_share_a_monitor(void)
{
	struct counter counter = { .monitor = os_monitor_new() };
	struct os_thread *threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		threads[i] = os_thread_start(count_up, &counter);
	os_monitor_enter(counter.monitor);
	while (counter.finished < THREADS)
		os_monitor_wait(counter.monitor);
	CHECK_INT(counter.sum, THREADS * ADDITIONS);
	os_monitor_leave(counter.monitor);
	for (int i = 0; i < THREADS; i++)
		os_thread_join(threads[i]);
	os_monitor_free(counter.monitor);
}

static int child_main(int argc, char **argv)
{
	if (!strcmp(argv[1], "lock"))
		os_unlock(os_lock(argv[2]));
	for (int i = 2; i < argc; i++)
		printf("[%s]", argv[i]);
	fflush(stdout);
	fprintf(stderr, "%d %d\n", getchar(), file_exists("marker"));
	return 7;
}

static void arguments_arrive_unchanged(void)
{
	const char *argv[] = { self,	    "echo",  "",      "a b",	       "\"",  "x\\\"y",
			       "C:\\a b\\", "\\\\s", "é日本", "%PATH% & $(x)", "*.c", NULL };
	struct os_command command = { argv, in_scratch("in é"), in_scratch("log"), 0 };
	struct os_outcome outcome;

	make_file("in é/marker", "");
	CHECK_INT(os_run(&command, &outcome, &err), 0);
	CHECK(outcome.status == 7 && !outcome.timed_out);
	check_file(command.log,
		   "[][a b][\"][x\\\"y][C:\\a b\\][\\\\s][é日本][%PATH% & $(x)][*.c]-1 1\n");
}

static void a_lock_blocks_a_child_until_its_time_limit(void)
{
	const char *argv[] = { self, "lock", in_scratch("lock"), NULL };
	struct os_command command = { .argv = argv, .time_limit_s = 0.5 };
	struct os_lock *lock = os_lock(argv[2]);
	struct os_outcome outcome;

	CHECK(lock && os_run(&command, &outcome, &err) == 0 && outcome.timed_out);
	os_unlock(lock);
	command.time_limit_s = 60;
	CHECK(os_run(&command, &outcome, &err) == 0 && !outcome.timed_out && outcome.status == 7);
}

static void what_cannot_start_is_an_error(void)
{
	const char *argv[] = { in_scratch("missing.exe"), NULL };
	struct os_outcome outcome;

	CHECK(os_run(&(struct os_command){ .argv = argv }, &outcome, &err) < 0);
	CHECK(strstr(err.text, "missing.exe") != NULL);
	argv[0] = make_file("script.cmd", "exit 0\r\n");
	CHECK(os_run(&(struct os_command){ .argv = argv }, &outcome, &err) < 0);
}

static void programs_are_found_on_path(void)
{
	char *shell = os_find_program(os_is_windows ? "cmd" : "sh");

	CHECK(shell && path_is_absolute(shell) && file_exists(shell));
	CHECK(!os_find_program("etwpipe-no-such-program"));
	CHECK(!os_getenv("ETWPIPE_NO_SUCH_VARIABLE"));
	free(shell);
}

static char *make_scratch(void)
{
	char *temp = os_temp_dir(), *dir = str_format("%s/etwpipe-os-%lu", temp, os_pid());

	dir_make(dir, &err);
	char *real = os_real_path(dir);
	free(dir);
	free(temp);
	return real;
}

int main(int argc, char **argv)
{
	os_init(&argc, &argv);
	if (argc > 1)
		return child_main(argc, argv);
	self = path_absolute(NULL, argv[0]);
	scratch = make_scratch();
	RUN(files_are_binary_in_any_mode);
	RUN(long_and_non_ascii_paths);
	RUN(failures_set_errno);
	RUN(rename_replaces);
	RUN(reads_at_offsets);
	RUN(wildcards);
	RUN(threads_share_a_monitor);
	RUN(arguments_arrive_unchanged);
	RUN(a_lock_blocks_a_child_until_its_time_limit);
	RUN(what_cannot_start_is_an_error);
	RUN(programs_are_found_on_path);
	CHECK_INT(dir_remove_tree(scratch, &err), 0);
	free(scratch);
	free(self);
	arena_release(&paths);
	return check_end();
}
