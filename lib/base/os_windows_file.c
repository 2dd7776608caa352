/* os.h for Windows: files and folders. */
#include "base/os_windows.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#include "base/mem.h"

enum { RENAME_TRIES = 20, RENAME_PAUSE_MS = 50, READ_CHUNK_BYTES = 1 << 24 };

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)
#define UNIX_EPOCH_TICKS 116444736000000000u /* ticks are 100 ns, from 1601 */

static bool is_folder(const wchar_t *path)
{
	DWORD attributes = GetFileAttributesW(path);

	return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

HANDLE os_open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags)
{
	wchar_t *wide = os_wide_path(path);
	HANDLE file = CreateFileW(wide, access, SHARE_ALL, NULL, disposition, flags, NULL);

	if (file == INVALID_HANDLE_VALUE) {
		os_fail(GetLastError());
		if (errno == EACCES && !(flags & FILE_FLAG_BACKUP_SEMANTICS) && is_folder(wide))
			errno = EISDIR;
		file = NULL;
	}
	free(wide);
	return file;
}

static int close_and_fail(HANDLE file)
{
	DWORD code = GetLastError();

	CloseHandle(file);
	return os_fail(code);
}

static int64_t nanoseconds(LARGE_INTEGER time)
{
	return (int64_t)(((uint64_t)time.QuadPart - UNIX_EPOCH_TICKS) * 100);
}

/* A symbolic link or a junction. OneDrive's files are reparse points too, but no links. */
static bool is_link(const char *path)
{
	wchar_t *wide = os_wide_path(path);
	DWORD attributes = GetFileAttributesW(wide);
	HANDLE search = INVALID_HANDLE_VALUE;
	WIN32_FIND_DATAW entry;

	if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT))
		search = FindFirstFileW(wide, &entry);
	free(wide);
	if (search == INVALID_HANDLE_VALUE)
		return false;
	FindClose(search);
	return IsReparseTagNameSurrogate(entry.dwReserved0);
}

int os_stat(const char *path, struct os_stat *info)
{
	HANDLE file = os_open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
				     FILE_FLAG_BACKUP_SEMANTICS);
	FILE_BASIC_INFO basic;
	FILE_STANDARD_INFO standard;

	if (!file)
		return -1;
	*info = (struct os_stat){ 0 };
	if (GetFileType(file) == FILE_TYPE_DISK) {
		if (!GetFileInformationByHandleEx(file, FileBasicInfo, &basic, sizeof basic) ||
		    !GetFileInformationByHandleEx(file, FileStandardInfo, &standard,
						  sizeof standard))
			return close_and_fail(file);
		info->is_dir = basic.FileAttributes & FILE_ATTRIBUTE_DIRECTORY;
		info->is_regular = !info->is_dir;
		info->is_link = is_link(path);
		info->size = standard.EndOfFile.QuadPart;
		info->mtime_ns = nanoseconds(basic.LastWriteTime);
		info->change_ns = nanoseconds(basic.ChangeTime);
	}
	CloseHandle(file);
	return 0;
}

/* Not _wfopen(): its files cannot be renamed or removed while open, and it lacks "x". */
FILE *os_fopen(const char *path, const char *mode)
{
	bool reads = mode[0] == 'r', appends = mode[0] == 'a';
	const char binary_mode[] = { mode[0], 'b', '\0' };
	DWORD access = reads ? GENERIC_READ : GENERIC_WRITE;
	DWORD disposition = strchr(mode, 'x') ? CREATE_NEW : CREATE_ALWAYS;

	if (reads || appends)
		disposition = reads ? OPEN_EXISTING : OPEN_ALWAYS;
	HANDLE file = os_open_handle(path, access, disposition, FILE_ATTRIBUTE_NORMAL);
	if (!file)
		return NULL;
	int fd = _open_osfhandle((intptr_t)file, _O_NOINHERIT | (appends ? _O_APPEND : 0));
	FILE *stream = fd < 0 ? NULL : _fdopen(fd, binary_mode);
	if (fd < 0)
		CloseHandle(file);
	else if (!stream)
		_close(fd);
	return stream;
}

/* Each user has a temporary folder of their own, whose rights the file takes. */
FILE *os_create_private(const char *path)
{
	return os_fopen(path, "wbx");
}

int os_mkdir(const char *path)
{
	wchar_t *wide = os_wide_path(path);
	int result = CreateDirectoryW(wide, NULL) ? 0 : os_fail(GetLastError());

	/* A drive's or a share's root answers "access denied". */
	if (result < 0 && is_folder(wide))
		errno = EEXIST;
	free(wide);
	return result;
}

/* Virus scanners and the search indexer hold a new file open for a moment. */
static int move_patiently(const wchar_t *from, const wchar_t *to)
{
	for (int tries = 1; !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING); tries++) {
		DWORD code = GetLastError();
		bool held = code == ERROR_SHARING_VIOLATION || code == ERROR_ACCESS_DENIED;
		if (held && is_folder(to))
			return os_fail(ERROR_ALREADY_EXISTS);
		if (!held || tries == RENAME_TRIES)
			return os_fail(code);
		Sleep(RENAME_PAUSE_MS);
	}
	return 0;
}

int os_rename(const char *from, const char *to)
{
	wchar_t *wide_from = os_wide_path(from), *wide_to = os_wide_path(to);
	int result = move_patiently(wide_from, wide_to);

	free(wide_from);
	free(wide_to);
	return result;
}

int os_remove(const char *path)
{
	wchar_t *wide = os_wide_path(path);
	BOOL removed = is_folder(wide) ? RemoveDirectoryW(wide) : DeleteFileW(wide);
	int result = removed ? 0 : os_fail(GetLastError());

	free(wide);
	return result;
}

struct os_file {
	HANDLE handle;
};

struct os_file *os_file_open(const char *path, int64_t *size)
{
	HANDLE handle = os_open_handle(path, GENERIC_READ, OPEN_EXISTING, 0);
	LARGE_INTEGER end;

	if (!handle)
		return NULL;
	if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileSizeEx(handle, &end)) {
		CloseHandle(handle);
		errno = ESPIPE;
		return NULL;
	}
	struct os_file *file = mem_alloc(1, sizeof *file);
	file->handle = handle;
	*size = end.QuadPart;
	return file;
}

int64_t os_file_read(struct os_file *file, int64_t offset, void *buffer, size_t len)
{
	size_t done = 0;

	while (done < len) {
		uint64_t at = (uint64_t)offset + done;
		OVERLAPPED place = { .Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32) };
		DWORD wanted =
			len - done < READ_CHUNK_BYTES ? (DWORD)(len - done) : READ_CHUNK_BYTES;
		DWORD got = 0;
		if (!ReadFile(file->handle, (char *)buffer + done, wanted, &got, &place) &&
		    GetLastError() != ERROR_HANDLE_EOF)
			return os_fail(GetLastError());
		if (!got)
			break;
		done += got;
	}
	return (int64_t)done;
}

void os_file_close(struct os_file *file)
{
	if (file)
		CloseHandle(file->handle);
	free(file);
}

struct os_lock {
	HANDLE handle;
};

struct os_lock *os_lock(const char *path)
{
	HANDLE handle = os_open_handle(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, 0);
	OVERLAPPED start = { 0 };

	if (!handle)
		return NULL;
	if (!LockFileEx(handle, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &start)) {
		close_and_fail(handle);
		return NULL;
	}
	struct os_lock *lock = mem_alloc(1, sizeof *lock);
	lock->handle = handle;
	return lock;
}

void os_unlock(struct os_lock *lock)
{
	if (!lock)
		return;
	/* Closing alone releases a lock only when Windows finds the time. */
	UnlockFile(lock->handle, 0, 0, 1, 0);
	CloseHandle(lock->handle);
	free(lock);
}
