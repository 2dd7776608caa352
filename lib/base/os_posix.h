/* Shared by the os_posix*.c files.
 *
 * A name may be any bytes here, but records hold only UTF-8. So each byte that is not UTF-8 has a
 * stand-in, UTF_BYTE_BASE + the byte, and becomes itself again on its way back to the system. */
#ifndef BASE_OS_POSIX_H
#define BASE_OS_POSIX_H

char *os_name_from_system(const char *bytes); /* the caller frees it; NULL for NULL */

enum { OS_NAME_BYTES = 4096 };
/* The buffer, or else the name itself if it is longer than any system takes. */
const char *os_name_for_system(const char *name, char buffer[OS_NAME_BYTES]);
/* The same, lasting to the end of the block. */
#define SYSTEM_NAME(name) os_name_for_system(name, (char[OS_NAME_BYTES]){ 0 })

#endif
