/* Adds battles to totals, one thread's worth. It runs after every battle, so it does as little as it can.
 *
 * A large ruleset's tallies of skills take longer to read than a battle to play, so they are left to add up over
 * several battles. One that does not count spoils them. Those before it are then played again, and from then on the
 * tallies are read after every battle:
 *
 *   record_finish(&recorder, index), or record_error(...);
 *   while (recorder_next_replay(&recorder, &index)) play that battle again; */
#ifndef SKIRMISH_ANALYSIS_TESTING_RECORDER_H
#define SKIRMISH_ANALYSIS_TESTING_RECORDER_H

#include "analysis/sampling/totals.h"

/* So few battles' damage cannot overflow a tally. */
enum { MOST_UNREAD_BATTLES = 128 };

typedef struct {
  sk_battle *battle;
  Totals totals;
  bool has_given;
  struct ChainSums *chains; /* handed on to the chains' skills only at the end */
  int32_t *unknown;         /* the skills that an order can cast, and that no unit has known yet */
  int32_t unknown_count;
  bool *was_held;            /* by field, in a ruleset with holdings */
  struct UnitSums *summoned; /* room for the sorts of one battle */
  uint64_t *turns_under;     /* by status, in one battle */
  struct StatusPlace *status_places;

  uint64_t unread[MOST_UNREAD_BATTLES]; /* the battles that are in the skills' tallies */
  int32_t unread_count, replayed_count;
  bool reads_every_battle; /* may be set from the start, where a battle is too dear to play again */
  bool is_replaying;
} Recorder;

/* These return false if memory ran out; free the recorder either way. */
bool recorder_init(Recorder *recorder, sk_battle *battle, const Roster *roster);
/* Counts the battle, which has just finished or has just stopped on an error. */
bool record_finish(Recorder *recorder, uint64_t index);
bool record_error(Recorder *recorder, uint64_t index, sk_status status);
/* Takes what the battle has done so far out of the skills' tallies. */
void recorder_discard(Recorder *recorder);
bool recorder_next_replay(Recorder *recorder, uint64_t *index);
/* Completes `totals` after the last battle. */
void recorder_settle(Recorder *recorder);
void recorder_free(Recorder *recorder);

#endif
