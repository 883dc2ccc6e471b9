/* The REPL's live encounter. Bytecode cannot be added to, so the journal keeps what
 * was entered, compiles all of it again after each change, and replays it with the same seed.
 *
 * Each function that fails has reported why, and leaves the journal as it was. */
#ifndef SKIRMISH_CLI_REPL_JOURNAL_H
#define SKIRMISH_CLI_REPL_JOURNAL_H

#include "cli/files/load.h"
#include "report/battle/clock.h"

typedef enum {
  ENTRY_DECLARATION,
  ENTRY_STEP,
  ENTRY_QUESTION, /* a step that says an expression; it stays because it may have used the dice */
  ENTRY_START     /* forgets the steps before it, and changes to the encounter in `key` */
} EntryKind;

typedef struct {
  EntryKind kind;
  char *text;
  char *key; /* a declaration replaces earlier ones with the same key; may be NULL */
} Entry;

/* The entries, compiled and played. */
typedef struct {
  Script script;
  sk_battle *battle;
  uint64_t history; /* a hash of all that happened */
  FightClock clock;
} Playthrough;

typedef struct {
  const Options *options;
  Input input;
  uint64_t seed;
  Entry *entries; /* the first is an ENTRY_START */
  size_t count, capacity;
  Playthrough playthrough;
  bool told_something; /* the latest entry did */
  bool is_trying;      /* so errors in the source are not reported */
  char **warnings;     /* those already shown */
  size_t warning_count, warning_capacity;
} Journal;

/* Reads the file, if there is one, and gives the key for the ENTRY_START that must be added first. Close the journal
 * whether or not it opened. */
ExitStatus journal_open(const Options *options, Journal *journal, char **encounter);
void journal_close(Journal *journal);
/* NULL for the caster and the training dummy. */
const char *journal_encounter(const Journal *journal);

/* Takes over the entry's strings, and narrates what it does. */
ExitStatus journal_add(Journal *journal, Entry entry);
/* Keeps only the first `count` entries. */
ExitStatus journal_rewind(Journal *journal, size_t count);
/* Reads the file again. */
ExitStatus journal_reload(Journal *journal);
/* A separate playthrough that is paused just before some further steps. Free it whether or not it was made. */
ExitStatus journal_rehearse(Journal *journal, const char *steps, Playthrough *playthrough);
void playthrough_free(Playthrough *playthrough);

#endif
