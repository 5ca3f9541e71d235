/*
 * Preloaded into a program, kills it just before its KILL_AT-th call that
 * renames or removes something. With NO_LINKS, it stands for a file system
 * that has no symbolic links.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static void count(void) {
  static _Atomic int calls;
  const char *at = getenv("KILL_AT");
  if (at && ++calls == atoi(at)) raise(SIGKILL);
}

int rename(const char *from, const char *to) {
  count();
  return REAL(rename)(from, to);
}

int unlink(const char *path) {
  count();
  return REAL(unlink)(path);
}

int unlinkat(int folder, const char *path, int flags) {
  count();
  return REAL(unlinkat)(folder, path, flags);
}

int symlink(const char *target, const char *path) {
  if (!getenv("NO_LINKS")) return REAL(symlink)(target, path);
  errno = EPERM;
  return -1;
}
