/* Who and what an encounter's results are about. It owns its names, so it outlives the program and can be read from a
 * shard where there is none. */
#ifndef SKIRMISH_ANALYSIS_COMMON_ROSTER_H
#define SKIRMISH_ANALYSIS_COMMON_ROSTER_H

#include "skirmish.h"

typedef struct {
  char *name;
  int32_t team, max_hp; /* of a unit; a team's `team` is the one that names its side */
  bool is_bool;         /* of a measure */
  bool is_summoned;     /* it stands for all of one sort that one team summoned */
} Member;

typedef struct {
  Member *members;
  int32_t count;
} Members;

typedef struct {
  char *encounter;
  char *given; /* the condition that a battle must end in to count, or NULL */
  Members teams, units, skills, measures;
} Roster;

/* Lists the units that the battle has now. False if memory ran out; free the roster either way. */
bool roster_of_battle(const sk_battle *battle, Roster *roster);
/* Takes the last measure to be that condition, unless it is NULL. */
bool roster_take_given(Roster *roster, const char *given);
bool roster_copy(const Roster *roster, Roster *copy);
/* Makes room for `count` zeroed members. */
bool members_allocate(Members *list, int32_t count);
/* SK_NONE if it is not there. */
int32_t members_find(const Members *list, const char *name);
bool roster_equal(const Roster *one, const Roster *other);
void roster_free(Roster *roster);

/* Wins go to the team that names a side, so the others have none to report. */
static inline bool names_side(const Roster *roster, int32_t team) { return roster->teams.members[team].team == team; }
/* Whether the last measure of a finished battle is true. */
bool given_holds(const sk_battle *battle);
/* The declaration that a unit was made from. Two units of one sort give the same pointer. */
const char *unit_sort_name(const sk_battle *battle, int32_t unit);

#endif
