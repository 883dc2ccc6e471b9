/* What `tune` and `compare` do alike: compile a script under some settings, play it with progress shown and an ear for
 * Ctrl-C, and hand an answer to its reports. */
#ifndef SKIRMISH_CLI_ANSWERS_PLAYER_H
#define SKIRMISH_CLI_ANSWERS_PLAYER_H

#include "analysis/sampling/simulate.h"
#include "cli/files/load.h"
#include "cli/terminal/progress.h"
#include "report/answers/answer.h"

enum { USUAL_RUNS = 10000, USUAL_SEARCHED_RUNS = 200 };

typedef enum { PLAY_DONE, PLAY_TOO_LARGE, PLAY_FAULTY, PLAY_RUNAWAY, PLAY_INTERRUPTED } PlayResult;

/* How to meet a run-time error again. */
typedef struct {
  int64_t max_states; /* of the odds that met it; 0 if a battle did */
  uint64_t battle;
} Trouble;

/* It must stay where it is. */
typedef struct {
  const Options *options;
  SimPlan plan;
  Progress progress;
  double share, stride; /* of the whole work: what came before the task in hand, and what that adds */
  uint64_t battles, exact_answers;
  Trouble trouble; /* the last */
} Player;

/* One encounter, under --set and perhaps more settings. It starts zeroed. */
typedef struct {
  const Input *input;
  Script script;
  Roster roster;
  const char **settings;
  Words searches;   /* those of --search that name one of its teams */
  int64_t *efforts; /* from those */
} Variant;

/* --runs, or else `usual` or what --search leaves time for. */
uint64_t choose_runs(const Options *options, uint64_t usual);
/* The --set, -e and --search that an answer is under, each after a comma. The caller frees it. */
char *describe_conditions(const Options *options);
void player_start(const Options *options, Player *player);
bool player_is_interrupted(const Player *player);
/* Sets the share, and shows it. */
void player_advance(Player *player, double share, double stride);

/* Replaces the variant. `more` ends with NULL, and its strings must outlive the variant. `flags` are LoadFlag values.
 */
ExitStatus variant_load(const Options *options, const Input *input, const char *encounter, const char *const *more,
                        uint32_t flags, Variant *variant);
/* Makes it that encounter of a script that is loaded already, and stays the caller's. */
ExitStatus variant_borrow(const Options *options, const Input *input, const sk_program *program, int32_t encounter,
                          Variant *variant);
uint64_t variant_fingerprint(const Variant *variant);
void variant_free(Variant *variant);
/* Encounters may have different teams, so a --search is a mistake only if it suits none. Note the teams of each in an
 * object, and then check with any of them. */
void note_teams(const Variant *variant, json_t *teams);
ExitStatus check_searches(const Options *options, const Variant *variant, const json_t *teams);
/* Reports a name that is not one of the variant's figures. */
ExitStatus find_figure(const Options *options, const Variant *variant, const char *name, Figure *figure);

/* Free the sample whatever the result: with PLAY_FAULTY it is whole. Only PLAY_DONE gives odds. */
PlayResult play_battles(Player *player, const Variant *variant, uint64_t first, uint64_t end, Sample *sample);
PlayResult work_out_odds(Player *player, const Variant *variant, int64_t max_states, Odds **odds);
/* Shows the error behind the last PLAY_FAULTY or PLAY_RUNAWAY, which was that variant's. Returns STATUS_RUNTIME. */
ExitStatus report_trouble(Player *player, const Variant *variant);
/* The states within which exact odds count as cheap, where so many variants may need them; 0 under --search. */
int64_t cheap_states(const Options *options, double variants);

/* Writes the reports that the options ask for. */
ExitStatus report_answer(const Options *options, const Forms *forms, const void *answer);

#endif
