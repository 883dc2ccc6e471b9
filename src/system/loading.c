/* The part of system.h that makes and loads machine code. */
#include "system/system.h"

#include "base/platform.h"

#include <errno.h>

#if defined(_WIN32) || defined(__wasm__)
bool system_name_machine(MAYBE_UNUSED char name[SYSTEM_NAME_SIZE]) { return errno = ENOSYS, false; }
bool system_make_own_folder(MAYBE_UNUSED char *path) { return errno = ENOSYS, false; }
int system_run_silently(MAYBE_UNUSED const char *const *words) { return errno = ENOSYS, -1; }
const void *system_load_symbol(MAYBE_UNUSED const char *path, MAYBE_UNUSED const char *name) { return NULL; }
#else
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef __GLIBC__
extern char **environ;
#endif

bool system_name_machine(char name[SYSTEM_NAME_SIZE]) {
  struct utsname system;
  return uname(&system) >= 0 &&
         snprintf(name, SYSTEM_NAME_SIZE, "%.99s %.99s %zu", system.sysname, system.machine, sizeof(void *)) > 0;
}

bool system_make_own_folder(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
  struct stat facts;
  if ((mkdir(path, S_IRWXU) != 0 && errno != EEXIST) || stat(path, &facts) != 0) return false;
  errno = S_ISDIR(facts.st_mode) ? EPERM : ENOTDIR;
  return S_ISDIR(facts.st_mode) && facts.st_uid == geteuid() && !(facts.st_mode & (S_IWGRP | S_IWOTH));
}

int system_run_silently(const char *const *words) {
  posix_spawn_file_actions_t actions;
  if ((errno = posix_spawn_file_actions_init(&actions)) != 0) return -1;
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ);
  posix_spawn_file_actions_destroy(&actions);
  if ((errno = error) != 0) return -1;
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR) return -1;
  return !WIFEXITED(status) || WEXITSTATUS(status) != 0;
}

const void *system_load_symbol(const char *path, const char *name) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  return library ? dlsym(library, name) : NULL;
}
#endif
