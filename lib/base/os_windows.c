/* os.h for Windows: the process itself, text and errors. Only the wide API is used, so nothing
 * depends on the code page. */
#include "base/os_windows.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdlib.h>

#include "base/mem.h"

enum { CONSOLE_CHUNK_CHARS = 8192 };

const bool os_is_windows = true;

static const struct {
	DWORD code;
	int number;
} errno_of_codes[] = {
	{ ERROR_FILE_NOT_FOUND, ENOENT },
	{ ERROR_PATH_NOT_FOUND, ENOENT },
	{ ERROR_INVALID_DRIVE, ENOENT },
	{ ERROR_INVALID_NAME, ENOENT },
	{ ERROR_BAD_PATHNAME, ENOENT },
	{ ERROR_BAD_NETPATH, ENOENT },
	{ ERROR_BAD_NET_NAME, ENOENT },
	{ ERROR_NOT_READY, ENOENT },
	{ ERROR_ACCESS_DENIED, EACCES },
	{ ERROR_LOGON_FAILURE, EACCES },
	{ ERROR_SHARING_VIOLATION, EBUSY },
	{ ERROR_LOCK_VIOLATION, EBUSY },
	{ ERROR_FILE_EXISTS, EEXIST },
	{ ERROR_ALREADY_EXISTS, EEXIST },
	{ ERROR_DISK_FULL, ENOSPC },
	{ ERROR_HANDLE_DISK_FULL, ENOSPC },
	{ ERROR_BAD_EXE_FORMAT, ENOEXEC },
	{ ERROR_EXE_MACHINE_TYPE_MISMATCH, ENOEXEC },
	{ ERROR_NOT_ENOUGH_MEMORY, ENOMEM },
	{ ERROR_OUTOFMEMORY, ENOMEM },
	{ ERROR_DIRECTORY, ENOTDIR },
	{ ERROR_DIR_NOT_EMPTY, ENOTEMPTY },
	{ ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG },
	{ ERROR_WRITE_PROTECT, EROFS },
	{ ERROR_NOT_SAME_DEVICE, EXDEV },
};

int os_fail(DWORD code)
{
	errno = EIO;
	for (size_t i = 0; i < COUNT_OF(errno_of_codes); i++)
		if (errno_of_codes[i].code == code)
			errno = errno_of_codes[i].number;
	return -1;
}

void os_init(int *argc, char ***argv)
{
	int count = 0;
	wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);

	_setmode(_fileno(stdin), _O_BINARY);
	_setmode(_fileno(stdout), _O_BINARY);
	_setmode(_fileno(stderr), _O_BINARY);
	if (!wide)
		return;
	*argc = count;
	*argv = mem_alloc((size_t)count + 1, sizeof **argv);
	for (int i = 0; i < count; i++)
		(*argv)[i] = os_narrow(wide[i]);
	LocalFree(wide);
}

char *os_getenv(const char *name)
{
	wchar_t *wide_name = os_wide(span_of(name));
	DWORD size = GetEnvironmentVariableW(wide_name, NULL, 0);
	wchar_t *wide = mem_alloc((size_t)size + 1, sizeof *wide);

	GetEnvironmentVariableW(wide_name, wide, size);
	char *value = *wide ? os_narrow(wide) : NULL;
	free(wide);
	free(wide_name);
	return value;
}

static HANDLE stream_handle(FILE *stream)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime returns handles as integers */
	return (HANDLE)_get_osfhandle(_fileno(stream));
}

/* _isatty() would also say yes to NUL. */
bool os_is_terminal(FILE *stream)
{
	DWORD mode;

	return GetConsoleMode(stream_handle(stream), &mode);
}

bool os_is_pipe(FILE *stream)
{
	return GetFileType(stream_handle(stream)) == FILE_TYPE_PIPE;
}

/* The C runtime has no name for ERROR_NO_DATA, which is what a closed pipe usually gives. */
bool os_is_closed_pipe(int error_number)
{
	return error_number == EPIPE || error_number == EINVAL;
}

static void console_write(HANDLE console, const wchar_t *text)
{
	for (size_t left = wcslen(text); left;) {
		DWORD count = left < CONSOLE_CHUNK_CHARS ? (DWORD)left : CONSOLE_CHUNK_CHARS;
		if (count < left && IS_HIGH_SURROGATE(text[count - 1]))
			count--;
		if (!WriteConsoleW(console, text, count, &count, NULL) || !count)
			return;
		text += count;
		left -= count;
	}
}

void os_write_text(FILE *stream, struct span text)
{
	if (!text.len)
		return;
	if (!os_is_terminal(stream)) {
		fwrite(text.p, 1, text.len, stream);
		return;
	}
	wchar_t *wide = os_wide(text);
	fflush(stream);
	console_write(stream_handle(stream), wide);
	free(wide);
}

double os_seconds(void)
{
	LARGE_INTEGER now, frequency;

	QueryPerformanceCounter(&now);
	QueryPerformanceFrequency(&frequency);
	return (double)now.QuadPart / (double)frequency.QuadPart;
}

void os_sleep_ms(unsigned ms)
{
	Sleep(ms);
}

unsigned long os_pid(void)
{
	return GetCurrentProcessId();
}

/* Large pages need a privilege here. */
void *os_alloc_scattered(size_t count, size_t size)
{
	return mem_alloc(count, size);
}

void os_expect_large_heap(void)
{
}

unsigned os_cpu_count(void)
{
	SYSTEM_INFO info;

	GetSystemInfo(&info);
	return info.dwNumberOfProcessors ? info.dwNumberOfProcessors : 1;
}
