/* os.h for Windows: the names of files, and wildcards. */
#include "base/os_windows.h"

#include <stdlib.h>
#include <wchar.h>

#include "base/mem.h"

/* A new folder must leave room for an 8.3 name, and listing one adds two characters. */
enum { SHORT_PATH_CHARS = MAX_PATH - 16 };

static const char long_prefix[] = "//?/", long_share_prefix[] = "//?/UNC/";

static wchar_t *wide_join(const wchar_t *head, const wchar_t *tail)
{
	size_t head_len = wcslen(head), tail_len = wcslen(tail);
	wchar_t *joined = mem_alloc(head_len + tail_len + 1, sizeof *joined);

	wmemcpy(joined, head, head_len);
	wmemcpy(joined + head_len, tail, tail_len);
	return joined;
}

static wchar_t *full_path(const char *path)
{
	wchar_t *given = os_wide(span_of(path));
	DWORD size = GetFullPathNameW(given, 0, NULL, NULL);

	if (!size)
		return given;
	wchar_t *full = mem_alloc(size, sizeof *full);
	GetFullPathNameW(given, size, full, NULL);
	free(given);
	return full;
}

wchar_t *os_wide_path(const char *path)
{
	wchar_t *full = full_path(path);

	if (wcslen(full) < SHORT_PATH_CHARS || !wcsncmp(full, L"\\\\?\\", 4) ||
	    !wcsncmp(full, L"\\\\.\\", 4))
		return full;
	wchar_t *prefixed =
		full[0] == L'\\' ? wide_join(L"\\\\?\\UNC", full + 1) : wide_join(L"\\\\?\\", full);
	free(full);
	return prefixed;
}

/* Takes a path as Windows gives it, and frees that. */
static char *path_from_wide(wchar_t *wide)
{
	char *text = os_narrow(wide), *path;

	free(wide);
	for (char *p = strchr(text, '\\'); p; p = strchr(p, '\\'))
		*p = '/';
	if (str_starts(text, long_share_prefix))
		path = str_format("//%s", text + strlen(long_share_prefix));
	else if (str_starts(text, long_prefix) && strchr(text, ':'))
		path = mem_strdup(text + strlen(long_prefix));
	else
		return text;
	free(text);
	return path;
}

char *os_cwd(void)
{
	return path_from_wide(full_path("."));
}

char *os_real_path(const char *path)
{
	HANDLE file = os_open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);

	if (!file)
		return NULL;
	DWORD size = GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1;
	wchar_t *real = mem_alloc(size, sizeof *real);
	/* Some drivers, such as those of RAM disks, cannot answer. */
	if (!GetFinalPathNameByHandleW(file, real, size, 0)) {
		free(real);
		real = full_path(path);
	}
	CloseHandle(file);
	return path_from_wide(real);
}

char *os_temp_dir(void)
{
	wchar_t *dir = mem_alloc(MAX_PATH + 2, sizeof *dir);
	DWORD len = GetTempPathW(MAX_PATH + 1, dir);

	if (len > strlen("C:\\") && len <= MAX_PATH)
		dir[len - 1] = 0; /* it ends in a backslash */
	return path_from_wide(dir);
}

static int list_matches(const wchar_t *pattern, struct strlist *names)
{
	WIN32_FIND_DATAW entry;
	HANDLE search = FindFirstFileW(pattern, &entry);

	/* The root of an empty drive has not even . and .. */
	if (search == INVALID_HANDLE_VALUE)
		return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : os_fail(GetLastError());
	do {
		if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
			strlist_take(names, os_narrow(entry.cFileName));
	} while (FindNextFileW(search, &entry));
	DWORD code = GetLastError();
	FindClose(search);
	return code == ERROR_NO_MORE_FILES ? 0 : os_fail(code);
}

int os_list_dir(const char *path, struct strlist *names)
{
	struct os_stat info;

	if (os_stat(path, &info) < 0)
		return -1;
	if (!info.is_dir)
		return os_fail(ERROR_DIRECTORY);
	wchar_t *dir = os_wide_path(path);
	wchar_t *pattern = wide_join(dir, dir[wcslen(dir) - 1] == L'\\' ? L"*" : L"\\*");
	int result = list_matches(pattern, names);
	free(pattern);
	free(dir);
	return result;
}

/* Adds the paths that match pattern, whose first `done` bytes are to be taken literally. As in a
 * Unix shell, and unlike FindFirstFileW(), wildcards work in every part, ignore 8.3 names and
 * match no leading dot. */
static void expand_from(const char *pattern, size_t done, struct strlist *paths)
{
	size_t start = done + strcspn(pattern + done, "*?");
	struct strlist names = { 0 };
	struct os_stat info;

	if (!pattern[start]) {
		if (os_stat(pattern, &info) == 0)
			strlist_add(paths, pattern);
		return;
	}
	while (start > done && !strchr("/\\:", pattern[start - 1]))
		start--;
	size_t len = strcspn(pattern + start, "/\\");
	char *part = mem_strndup(pattern + start, len);
	char *dir = start ? mem_strndup(pattern, start) : mem_strdup(".");

	os_list_dir(dir, &names);
	strlist_sort(&names, str_compare_natural);
	for (size_t i = 0; i < names.n; i++) {
		if (!str_glob(part, names.v[i]) || (names.v[i][0] == '.' && part[0] != '.'))
			continue;
		char *next =
			str_format("%s%s%s", start ? dir : "", names.v[i], pattern + start + len);
		expand_from(next, start + strlen(names.v[i]), paths);
		free(next);
	}
	strlist_release(&names);
	free(dir);
	free(part);
}

void os_expand_operand(const char *operand, struct strlist *paths)
{
	size_t before = paths->n, len = strlen(operand);
	/* Windows PowerShell passes '.\my traces\' on as .\my traces", and no name has a quote. */
	char *pattern = mem_strndup(operand, len - (len && operand[len - 1] == '"'));
	bool prefixed = str_starts(pattern, long_prefix) || str_starts(pattern, "\\\\?\\");

	expand_from(pattern, prefixed ? strlen(long_prefix) : 0, paths);
	if (paths->n == before)
		strlist_add(paths, pattern);
	free(pattern);
}
