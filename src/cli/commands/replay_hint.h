/* Tells how to watch a battle of a simulation that went wrong. */
#ifndef SKIRMISH_CLI_COMMANDS_REPLAY_HINT_H
#define SKIRMISH_CLI_COMMANDS_REPLAY_HINT_H

#include "report/balance/summary.h"

enum { MOST_ERRORS_SHOWN = 5 };

typedef struct {
  const char *file, *encounter; /* the latter may be NULL */
  uint64_t seed;
  const char *const *settings;
  const char *steps;           /* may be NULL */
  int64_t max_steps;           /* 0 for the default */
  const char *const *searches; /* may be NULL */
} Replay;

/* Writes `before` as it is, and `word` in quotes if a shell needs them. */
void write_shell_word(FILE *file, const char *before, const char *word);
/* Quoted for a shell. The caller frees it. */
char *replay_command(const Replay *replay);
/* A sentence, and then the command. */
void print_replay(const Terminal *terminal, const char *sentence, const Replay *replay);
/* Counts the errors past MOST_ERRORS_SHOWN. */
void print_more_errors(const Terminal *terminal, const Summary *summary);

#endif
