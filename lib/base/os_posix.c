/* os.h for Linux, macOS and the BSDs: the process itself, files and folders. */
#define _XOPEN_SOURCE 700
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE
#define _FILE_OFFSET_BITS 64

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/mem.h"
#include "base/os.h"
#include "base/os_posix.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

const bool os_is_windows = false;

void os_init(int *argc, char ***argv)
{
	static struct strlist converted; /* lasts as long as the process */

	for (int i = 0; i < *argc; i++) {
		char *text = os_name_from_system((*argv)[i]);
		strlist_take(&converted, text);
		(*argv)[i] = text;
	}
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
}

char *os_getenv(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? os_name_from_system(value) : NULL;
}

bool os_is_terminal(FILE *stream)
{
	return isatty(fileno(stream));
}

bool os_is_pipe(FILE *stream)
{
	struct stat st;

	return fstat(fileno(stream), &st) == 0 && (S_ISFIFO(st.st_mode) || S_ISSOCK(st.st_mode));
}

bool os_is_closed_pipe(int error_number)
{
	return error_number == EPIPE;
}

void os_write_text(FILE *stream, struct span text)
{
	if (text.len)
		fwrite(text.p, 1, text.len, stream);
}

double os_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void os_sleep_ms(unsigned ms)
{
	struct timespec pause = { ms / 1000, (long)(ms % 1000) * 1000000 };

	nanosleep(&pause, NULL);
}

unsigned long os_pid(void)
{
	return (unsigned long)getpid();
}

static void *use_huge_pages(char *block, size_t size)
{
#ifdef MADV_HUGEPAGE
	const size_t page = (size_t)2 << 20, skipped = -(uintptr_t)block % page;

	if (size >= skipped + page)
		(void)madvise(block + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
#else
	(void)size;
#endif
	return block;
}

void *os_alloc_scattered(size_t count, size_t size)
{
	return use_huge_pages(mem_alloc(count, size), count * size);
}

void os_expect_large_heap(void)
{
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
	/* Larger blocks stay outside the heap, where they grow without being copied. */
	enum { HEAP = 30 << 20, LARGEST_BLOCK = 4 << 20 };

	mallopt(M_TRIM_THRESHOLD, 2 * HEAP);
	mallopt(M_MMAP_THRESHOLD, HEAP + 1024);

	char *heap = malloc(HEAP);

	if (heap)
		use_huge_pages(heap, HEAP);
	free(heap);
	mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
#endif
}

unsigned os_cpu_count(void)
{
#if defined(__linux__) && defined(CPU_COUNT)
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
		return (unsigned)CPU_COUNT(&allowed);
#endif
	long count = sysconf(_SC_NPROCESSORS_ONLN);

	return count > 0 ? (unsigned)count : 1;
}

static int64_t nanoseconds(struct timespec time)
{
	return (int64_t)((uint64_t)time.tv_sec * 1000000000u + (uint64_t)time.tv_nsec);
}

int os_stat(const char *path, struct os_stat *info)
{
	struct stat st;

	if (lstat(SYSTEM_NAME(path), &st) < 0)
		return -1;
	info->is_link = S_ISLNK(st.st_mode);
	if (info->is_link && stat(SYSTEM_NAME(path), &st) < 0)
		return -1;
	info->is_dir = S_ISDIR(st.st_mode);
	info->is_regular = S_ISREG(st.st_mode);
	info->size = st.st_size;
	info->mtime_ns = nanoseconds(st.st_mtim);
	info->change_ns = nanoseconds(st.st_ctim);
	return 0;
}

FILE *os_fopen(const char *path, const char *mode)
{
	FILE *stream = fopen(SYSTEM_NAME(path), mode);

	if (stream)
		fcntl(fileno(stream), F_SETFD, FD_CLOEXEC);
	return stream;
}

FILE *os_create_private(const char *path)
{
	int fd = open(SYSTEM_NAME(path), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	FILE *stream = fd < 0 ? NULL : fdopen(fd, "wb");

	if (fd >= 0 && !stream)
		close(fd);
	return stream;
}

int os_list_dir(const char *path, struct strlist *names)
{
	DIR *dir = opendir(SYSTEM_NAME(path));

	if (!dir)
		return -1;
	for (;;) {
		errno = 0;
		const struct dirent *entry = readdir(dir);
		if (!entry)
			break;
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
			strlist_take(names, os_name_from_system(entry->d_name));
	}
	int cause = errno;
	closedir(dir);
	errno = cause;
	return cause ? -1 : 0;
}

int os_mkdir(const char *path)
{
	return mkdir(SYSTEM_NAME(path), 0777);
}

int os_rename(const char *from, const char *to)
{
	return rename(SYSTEM_NAME(from), SYSTEM_NAME(to));
}

int os_remove(const char *path)
{
	return remove(SYSTEM_NAME(path));
}

static char *take_system_name(char *bytes)
{
	char *name = os_name_from_system(bytes);
	int cause = errno;

	free(bytes);
	errno = cause;
	return name;
}

char *os_cwd(void)
{
	return take_system_name(getcwd(NULL, 0));
}

char *os_real_path(const char *path)
{
	return take_system_name(realpath(SYSTEM_NAME(path), NULL));
}

char *os_temp_dir(void)
{
	char *dir = os_getenv("TMPDIR");

	return dir ? dir : mem_strdup("/tmp");
}

void os_expand_operand(const char *operand, struct strlist *paths)
{
	strlist_add(paths, operand);
}

struct os_file {
	int fd;
};

struct os_file *os_file_open(const char *path, int64_t *size)
{
	struct stat st;
	int fd = open(SYSTEM_NAME(path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (fd < 0)
		return NULL;
	int cause = 0;
	if (fstat(fd, &st) < 0)
		cause = errno;
	else if (!S_ISREG(st.st_mode))
		cause = S_ISDIR(st.st_mode) ? EISDIR : ESPIPE;
	else {
		struct os_file *file = mem_alloc(1, sizeof *file);
		file->fd = fd;
		*size = st.st_size;
		return file;
	}
	close(fd);
	errno = cause;
	return NULL;
}

int64_t os_file_read(struct os_file *file, int64_t offset, void *buffer, size_t len)
{
	size_t done = 0;

	while (done < len) {
		ssize_t got =
			pread(file->fd, (char *)buffer + done, len - done, offset + (int64_t)done);
		if (got == 0)
			break;
		if (got < 0 && errno != EINTR)
			return -1;
		done += got > 0 ? (size_t)got : 0;
	}
	return (int64_t)done;
}

void os_file_close(struct os_file *file)
{
	if (file)
		close(file->fd);
	free(file);
}

struct os_lock {
	int fd;
};

struct os_lock *os_lock(const char *path)
{
	int fd = open(SYSTEM_NAME(path), O_RDWR | O_CREAT | O_CLOEXEC, 0666);

	if (fd < 0)
		return NULL;
	while (flock(fd, LOCK_EX) < 0) {
		int cause = errno;
		if (cause == EINTR)
			continue;
		close(fd);
		errno = cause;
		return NULL;
	}
	struct os_lock *lock = mem_alloc(1, sizeof *lock);
	lock->fd = fd;
	return lock;
}

void os_unlock(struct os_lock *lock)
{
	if (lock)
		close(lock->fd);
	free(lock);
}
