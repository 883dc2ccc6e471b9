#include "base/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

#define SEPARATORS "/\\:"

/* The narrow functions of Windows would read a path in the host's code page. */
static HANDLE open_handle(const char *path, DWORD access) {
  wchar_t wide[4096];
  if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, sizeof wide / sizeof *wide)) {
    errno = ENAMETOOLONG;
    return INVALID_HANDLE_VALUE;
  }
  HANDLE handle = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
  if (handle == INVALID_HANDLE_VALUE)
    errno = GetLastError() == ERROR_ACCESS_DENIED || GetLastError() == ERROR_SHARING_VIOLATION ? EACCES : ENOENT;
  return handle;
}

bool disk_examine(const char *path, DiskFacts *facts) {
  HANDLE handle = open_handle(path, FILE_READ_ATTRIBUTES);
  if (handle == INVALID_HANDLE_VALUE) return false;
  BY_HANDLE_FILE_INFORMATION found;
  *facts = (DiskFacts){.kind = DISK_DEVICE};
  if (GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, &found)) {
    *facts = (DiskFacts){found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? DISK_DIRECTORY : DISK_FILE,
                         (int64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow, found.dwVolumeSerialNumber,
                         (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow};
  }
  CloseHandle(handle);
  return true;
}

static int open_for_reading(const char *path) {
  HANDLE handle = open_handle(path, GENERIC_READ);
  return handle == INVALID_HANDLE_VALUE ? -1 : _open_osfhandle((intptr_t)handle, _O_RDONLY);
}

bool disk_is_absolute(const char *path) { return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':'); }

#else
#include <sys/stat.h>
#include <unistd.h>

#define SEPARATORS "/"

bool disk_examine(const char *path, DiskFacts *facts) {
  struct stat found;
  if (stat(path, &found) != 0) return false;
  const DiskKind kind = S_ISREG(found.st_mode) ? DISK_FILE : S_ISDIR(found.st_mode) ? DISK_DIRECTORY : DISK_DEVICE;
  *facts = (DiskFacts){kind, found.st_size, found.st_dev, found.st_ino};
  return true;
}

static int open_for_reading(const char *path) { return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC); }

bool disk_is_absolute(const char *path) { return path[0] == '/'; }
#endif

int64_t disk_read(const char *path, char *bytes, int64_t capacity) {
  const int descriptor = open_for_reading(path);
  if (descriptor < 0) return -1;
  int64_t size = 0;
  int64_t count;
  while ((count = read(descriptor, bytes + size, (unsigned)(capacity - size))) > 0) size += count;
  const int cause = errno;
  close(descriptor);
  errno = cause;
  return count < 0 ? -1 : size;
}

const char *disk_base_name(const char *path) {
  for (const char *separator; (separator = strpbrk(path, SEPARATORS));) path = separator + 1;
  return path;
}
