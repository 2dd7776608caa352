/* Everything that differs between operating systems. os_posix*.c and os_windows*.c implement it,
 * and no other file includes a system header.
 *
 * Paths are UTF-8, even where the system's are not (see os_posix.h). Unless an err is taken,
 * failure is -1 or NULL with errno set. Returned strings belong to the caller. */
#ifndef BASE_OS_H
#define BASE_OS_H

#include <stdint.h>
#include <stdio.h>

#include "base/str.h"

extern const bool os_is_windows;

/* Call first: binary standard streams, UTF-8 arguments, and a closed pipe as a write error. */
void os_init(int *argc, char ***argv);
char *os_getenv(const char *name); /* NULL if unset or empty */
bool os_is_terminal(FILE *stream);
bool os_is_pipe(FILE *stream);
bool os_is_closed_pipe(int error_number);
void os_write_text(FILE *stream, struct span text); /* readable in a Windows console too */
double os_seconds(void);			    /* monotonic */
void os_sleep_ms(unsigned ms);
unsigned long os_pid(void);
/* Where the system can, the next megabytes of malloc() get large pages, which cost far less to
 * touch first. Call it before any thread starts. */
void os_expect_large_heap(void);
unsigned os_cpu_count(void); /* on Linux, only those that the process may use */
/* mem_alloc() for a large array that is read at random, which is faster in huge pages. */
void *os_alloc_scattered(size_t count, size_t size);

/* Encodings */

enum os_encoding { OS_UTF16LE, OS_UTF16BE, OS_WINDOWS_1252 };

/* Adds valid UTF-8, with U+FFFD for a lone surrogate, an odd last byte, and each of the five bytes
 * that Windows-1252 leaves out. The first call may load a module, so UTF-8 text stays away. */
void os_add_as_utf8(struct strbuf *sb, struct span bytes, enum os_encoding encoding);

/* Files and folders */

struct os_stat {
	bool is_dir, is_regular;
	bool is_link; /* the other fields describe its target */
	int64_t size, mtime_ns;
	int64_t change_ns; /* also moves when a file is replaced and its time set back */
};

int os_stat(const char *path, struct os_stat *info);
FILE *os_fopen(const char *path, const char *mode); /* r, w, wx or a, and always binary */
FILE *os_create_private(const char *path); /* a new file to write, hidden from other users */
int os_list_dir(const char *path, struct strlist *names); /* in any order, without . and .. */
int os_mkdir(const char *path);
int os_rename(const char *from, const char *to); /* replaces a file */
int os_remove(const char *path);		 /* a file, a link or an empty folder */
char *os_cwd(void);				 /* with forward slashes */
char *os_real_path(const char *path);		 /* links resolved */
char *os_temp_dir(void);
/* Adds what a file operand stands for: its matches where the shell expands no wildcards. */
void os_expand_operand(const char *operand, struct strlist *paths);

/* Reading at 64-bit offsets, from any thread. */
struct os_file;
struct os_file *os_file_open(const char *path, int64_t *size);
/* The number of bytes read, which is less than len only at the end of the file. */
int64_t os_file_read(struct os_file *file, int64_t offset, void *buffer, size_t len);
void os_file_close(struct os_file *file);

/* Waits for an exclusive lock between processes. It ends with the process, however that ends. */
struct os_lock;
struct os_lock *os_lock(const char *path);
void os_unlock(struct os_lock *lock);

/* Threads */

struct os_thread;
struct os_thread *os_thread_start(void (*run)(void *), void *arg); /* NULL if none can start */
void os_thread_join(struct os_thread *thread);

/* A mutex with one condition variable. */
struct os_monitor;
struct os_monitor *os_monitor_new(void);
void os_monitor_enter(struct os_monitor *monitor);
void os_monitor_leave(struct os_monitor *monitor);
void os_monitor_wait(struct os_monitor *monitor);
void os_monitor_wake_all(struct os_monitor *monitor);
void os_monitor_free(struct os_monitor *monitor);

/* Programs */

char *os_find_program(const char *name); /* on PATH; NULL if it is not there */

struct os_command {
	const char *const *argv; /* ends in NULL; argv[0] is a path, and no shell is involved */
	const char *dir;	 /* the working folder, or NULL */
	const char *log;	 /* receives stdout and stderr; NULL discards them */
	double time_limit_s;	 /* 0 for none */
};

struct os_outcome {
	int64_t status; /* 128 + the signal, if one ended it */
	bool timed_out; /* and was killed */
};

/* Runs a program with an empty stdin and waits. Fails only if it cannot be started. */
int os_run(const struct os_command *command, struct os_outcome *outcome, struct err *err);

#endif
