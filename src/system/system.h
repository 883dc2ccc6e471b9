/* What the command asks of the operating system that differs between POSIX, which WebAssembly also follows, and
 * Windows. Elsewhere it keeps to what both have, such as threads and opendir. A failure sets errno. */
#ifndef SKIRMISH_SYSTEM_SYSTEM_H
#define SKIRMISH_SYSTEM_SYSTEM_H

#include "base/disk.h"

#include <stdio.h>

/* ---- The process ---- */

/* Sets up the standard streams and the signals, then runs the command on a stack of that size if it can. */
int system_run(int (*command)(int count, char **words), int count, char **words, size_t stack_size);
int32_t system_core_count(void);
/* Ctrl-C calls the handler, and cuts no read or write short. */
void system_catch_interrupt(void (*handler)(int number));

/* ---- Machine code, which only POSIX loads ---- */

enum { SYSTEM_NAME_SIZE = 256 };

/* Names the kind of system and processor. False where code cannot be loaded, and the rest of these fail. */
bool system_name_machine(char name[SYSTEM_NAME_SIZE]);
/* Makes a folder and those above it. EPERM if it is another user's, or others can write to it. */
bool system_make_own_folder(char *path);
/* Runs a program from the PATH with no input or output, and gives 0 if it succeeded; -1 if it could not be started. */
int system_run_silently(const char *const *words);
/* From a shared library, which stays loaded; or NULL. */
const void *system_load_symbol(const char *path, const char *name);

/* ---- Streams ---- */

bool system_is_terminal(FILE *file);
/* 0 if it is not known. */
int32_t system_terminal_columns(FILE *file);
bool system_examine_standard_input(DiskFacts *facts);

/* What is written to the stream is in `*text`, NUL-terminated and for the caller to free, once it is closed. */
FILE *system_open_memory(char **text, size_t *size);
bool system_close_memory(FILE *file, char **text, size_t *size);

/* Converts UTF-16 that starts with its byte-order mark, and gives the length of the UTF-8, which has no mark. What
 * cannot be converted cuts it short. */
size_t system_from_utf16(const void *bytes, size_t size, char *text, size_t capacity);

/* ---- Files ---- */

bool system_is_link(const char *path);
/* Writes where a symbolic link points, with no NUL, and gives its length; 0 for anything else, and on Windows. */
size_t system_read_link(const char *path, char *target, size_t capacity);

/* Fills in the XXXXXX that ends the name, and gives the descriptor of a new file with the destination's permissions, or
 * -1. Until it is kept or dropped, the name must last, and the file is removed if the command ends. One at a time. */
int system_create_temporary(char *name, const char *destination);
/* Waits until the disk has what has been flushed. */
bool system_synchronise(FILE *file);
/* Renames the temporary file, once closed, over any file of that name. */
bool system_keep_temporary(const char *destination);
/* Removes it unless it was kept. Either way this comes last. */
void system_drop_temporary(void);

#endif
