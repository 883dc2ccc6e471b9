/* The names are those of the columns in a report's CSV. */
#include "analysis/best/goal.h"

#include "base/common.h"

#include <string.h>

static const struct {
  const char *prefix;
  int32_t sort; /* of the name that follows, or SK_NONE */
} FORMS[] = {[GOAL_WINS] = {"wins.", SK_SORT_TEAM},         [GOAL_DRAW] = {"draw", SK_NONE},
             [GOAL_TIMEOUT] = {"timeout", SK_NONE},         [GOAL_ROUNDS] = {"rounds", SK_NONE},
             [GOAL_SURVIVAL] = {"survival.", SK_SORT_UNIT}, [GOAL_HP] = {"hp.", SK_SORT_UNIT},
             [GOAL_MEASURE] = {"measure.", SK_SORT_MEASURE}};

bool goal_find(const sk_battle *battle, const char *name, Goal *goal) {
  for (int32_t kind = 0; kind < COUNT_OF(FORMS); kind++) {
    const size_t length = strlen(FORMS[kind].prefix);
    if (strncmp(name, FORMS[kind].prefix, length) != 0) continue;
    *goal = (Goal){.kind = (GoalKind)kind};
    if (FORMS[kind].sort == SK_NONE) return name[length] == '\0';
    goal->subject = sk_name_find(battle, (sk_sort)FORMS[kind].sort, name + length);
    return goal->subject != SK_NONE;
  }
  return false;
}

void goal_list(const sk_battle *battle, void (*visit)(void *context, const char *prefix, const char *name),
               void *context) {
  for (int32_t kind = 0; kind < COUNT_OF(FORMS); kind++) {
    if (FORMS[kind].sort == SK_NONE) {
      visit(context, FORMS[kind].prefix, "");
      continue;
    }
    const sk_sort sort = (sk_sort)FORMS[kind].sort;
    for (int32_t i = 0; i < sk_name_count(battle, sort); i++)
      visit(context, FORMS[kind].prefix, sk_name(battle, sort, i));
  }
}

const char *goal_prefix(Goal goal) { return FORMS[goal.kind].prefix; }

const char *goal_subject(Goal goal, const sk_battle *battle) {
  return FORMS[goal.kind].sort == SK_NONE ? "" : sk_name(battle, (sk_sort)FORMS[goal.kind].sort, goal.subject);
}

double goal_figure(Goal goal, const sk_battle *battle) {
  const int32_t outcome = sk_battle_get(battle, SK_BATTLE_OUTCOME), winner = sk_battle_get(battle, SK_BATTLE_WINNER);
  int64_t numerator = 0, denominator = 1;
  switch (goal.kind) {
  case GOAL_WINS: return outcome == SK_OUTCOME_WIN && winner == goal.subject;
  case GOAL_LOSSES: return outcome == SK_OUTCOME_WIN && winner != goal.subject;
  case GOAL_DRAW: return outcome == SK_OUTCOME_DRAW;
  case GOAL_TIMEOUT: return outcome == SK_OUTCOME_TIMEOUT;
  case GOAL_ROUNDS: return sk_battle_get(battle, SK_BATTLE_ROUND);
  case GOAL_SURVIVAL: return sk_unit_get(battle, goal.subject, SK_UNIT_HP, 0) > 0;
  case GOAL_HP: return sk_unit_get(battle, goal.subject, SK_UNIT_HP, 0);
  case GOAL_MEASURE: break;
  }
  return sk_measure_get(battle, goal.subject, &numerator, &denominator) ? (double)numerator / (double)denominator : 0;
}
