/* The user's cache of compiled native code, in $XDG_CACHE_HOME/skirmish. A file is named by a hash of its C source,
 * which holds the release and its headers, and of the compiler and the kind of machine. */
#ifndef SKIRMISH_NATIVE_CACHE_H
#define SKIRMISH_NATIVE_CACHE_H

#include "native/emit.h"

enum { PROBLEM_SIZE = 1200 };

/* The name that a translation must have. */
#define CACHED_NAME "skirmish_native"

/* Gives the code, ready to run until the process ends. With NULL, `problem` says why, unless it is only that the code
 * is absent and may not be compiled. */
const sk_native *native_from_cache(const Translation *translation, bool may_compile, char problem[PROBLEM_SIZE]);

#endif
