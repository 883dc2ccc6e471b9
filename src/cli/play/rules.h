/* The rules that a game is played by, and moving a battle to other rules. Each function that returns a failure has
 * already reported it. */
#ifndef SKIRMISH_CLI_PLAY_RULES_H
#define SKIRMISH_CLI_PLAY_RULES_H

#include "cli/files/load.h"
#include "cli/play/save.h"

/* They start as zeros, and can be freed whether or not they loaded. */
typedef struct {
  Input input; /* a FILE, or the save that holds them */
  Script script;
  Bytes bytecode;
  uint32_t origin; /* the checksum of the FILE */
} Rules;

/* From the operands FILE [ENCOUNTER]. */
ExitStatus rules_from_operands(const Options *options, Rules *rules);
/* `saved` then points into the rules. */
ExitStatus rules_from_save(const Options *options, Rules *rules, SavedGame *saved);
/* A file without the encounter is no failure: the script's encounter is then SK_NONE. */
ExitStatus rules_from_file(const Options *options, const char *path, const char *encounter, Rules *rules);
void rules_free(Rules *rules);

/* Whether they come from the same text, imports too. */
bool have_same_source(const Rules *one, const Rules *other);
/* Whether they hold the same code and data for their encounters, whatever release compiled the first. */
bool have_same_effect(const Options *options, const Rules *saved, const Rules *other);
/* The battle as it would stand under these rules, by way of a checkpoint; or NULL, with the cause in `error`. */
sk_battle *carry_over(const Options *options, const sk_battle *battle, Rules *rules, sk_error *error);

#endif
