/* The subcommands and their flags, as data. */
#ifndef SKIRMISH_CLI_ARGUMENTS_TABLES_H
#define SKIRMISH_CLI_ARGUMENTS_TABLES_H

#include "cli/arguments/options.h"

enum { ANY_NUMBER = INT32_MAX, MAX_EXAMPLES = 4 };

typedef struct Command {
  const char *name;
  ExitStatus (*run)(const Options *options);
  uint32_t bit; /* in a flag's `commands` */
  const char *operands;
  int32_t fewest, most; /* operands; see file_operand_count */
  const char *summary;
  const char *examples[MAX_EXAMPLES];
} Command;

/* What a flag takes, and so the type of its field in Options. */
typedef enum {
  VALUE_NONE,      /* bool */
  VALUE_TEXT,      /* const char * */
  VALUE_PATH,      /* const char * */
  VALUE_SETTING,   /* Words */
  VALUE_WORDS,     /* Words */
  VALUE_WARNING,   /* Words */
  VALUE_COUNT,     /* int64_t */
  VALUE_SEED,      /* Seed */
  VALUE_PRECISION, /* double */
  VALUE_SHARD,     /* Shard */
  VALUE_COLOUR     /* ColourChoice */
} ValueKind;

typedef struct {
  const char *name;
  char letter; /* or 0 */
  const char *placeholder;
  ValueKind kind;
  size_t field;
  uint32_t commands;
  const char *summary;
  int64_t maximum; /* of a VALUE_COUNT */
} Flag;

/* Each ends with a row that has no name. */
extern const Command COMMANDS[];
extern const Flag FLAGS[];
/* By ColourChoice, ending with NULL. */
extern const char *const COLOUR_CHOICES[];

/* How many of its operands are files. Any after those is an encounter. */
static inline int32_t file_operand_count(const Command *command) {
  return command->most == ANY_NUMBER ? ANY_NUMBER : command->fewest > 1 ? command->fewest : 1;
}

const Command *find_command(const char *name);
/* `word` is "--name", "--name=value", "-x" or "-xvalue". `*value` is set to NULL where it holds none. */
const Flag *find_flag(const char *word, const char **value);

#endif
