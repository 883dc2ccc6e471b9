/* Tells the files that people write, which no output may replace, from those that Skirmish writes. */
#ifndef SKIRMISH_CLI_FILES_AUTHORED_H
#define SKIRMISH_CLI_FILES_AUTHORED_H

#include <stdbool.h>

/* Whether a path ends in .skill, in any letter case. */
bool has_script_name(const char *path);
/* "a script" or "a spreadsheet" if the regular file at `path` is one, or else NULL. It goes by the name of the file and
 * of every link on the way to it, and failing that by whether the file compiles. */
const char *authored_kind(const char *path);
/* Where a symbolic link points, for the caller to free; NULL for anything else. */
char *link_target(const char *path);
/* The length of a path up to and with its last slash. */
int directory_length(const char *path);

enum { MAX_LINKS = 40 };

#endif
