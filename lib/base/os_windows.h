/* What the os_windows*.c files share. */
#ifndef BASE_OS_WINDOWS_H
#define BASE_OS_WINDOWS_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "base/os.h"

/* The caller frees these. */
wchar_t *os_wide(struct span text);
char *os_narrow(const wchar_t *text);
wchar_t *os_wide_path(const char *path); /* absolute, and usable beyond MAX_PATH */

int os_fail(DWORD code); /* sets errno from a Windows error, and returns -1 */
/* CreateFileW(), leaving others free to use the file. NULL with errno set on failure. */
HANDLE os_open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags);

#endif
