/* The names are those of the columns in a report's CSV. */
#include "analysis/best/objective.h"

#include "base/common.h"

#include <string.h>

static const struct {
  const char *prefix;
  int32_t sort; /* of the name that follows, or SK_NONE */
} FORMS[] = {[OBJECTIVE_WINS] = {"wins.", SK_SORT_TEAM},         [OBJECTIVE_DRAW] = {"draw", SK_NONE},
             [OBJECTIVE_TIMEOUT] = {"timeout", SK_NONE},         [OBJECTIVE_ROUNDS] = {"rounds", SK_NONE},
             [OBJECTIVE_SURVIVAL] = {"survival.", SK_SORT_UNIT}, [OBJECTIVE_HP] = {"hp.", SK_SORT_UNIT},
             [OBJECTIVE_MEASURE] = {"measure.", SK_SORT_MEASURE}};

bool objective_find(const sk_battle *battle, const char *name, Objective *objective) {
  for (int32_t kind = 0; kind < COUNT_OF(FORMS); kind++) {
    const size_t length = strlen(FORMS[kind].prefix);
    if (strncmp(name, FORMS[kind].prefix, length) != 0) continue;
    *objective = (Objective){.kind = (ObjectiveKind)kind};
    if (FORMS[kind].sort == SK_NONE) return name[length] == '\0';
    objective->subject = sk_name_find(battle, (sk_sort)FORMS[kind].sort, name + length);
    return objective->subject != SK_NONE;
  }
  return false;
}

void objective_list(const sk_battle *battle, void (*visit)(void *context, const char *prefix, const char *name),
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

const char *objective_prefix(Objective objective) { return FORMS[objective.kind].prefix; }

const char *objective_subject(Objective objective, const sk_battle *battle) {
  return FORMS[objective.kind].sort == SK_NONE
             ? ""
             : sk_name(battle, (sk_sort)FORMS[objective.kind].sort, objective.subject);
}

double objective_figure(Objective objective, const sk_battle *battle) {
  const int32_t outcome = sk_battle_get(battle, SK_BATTLE_OUTCOME), winner = sk_battle_get(battle, SK_BATTLE_WINNER);
  int64_t numerator = 0, denominator = 1;
  switch (objective.kind) {
  case OBJECTIVE_WINS: return outcome == SK_OUTCOME_WIN && winner == objective.subject;
  case OBJECTIVE_LOSSES: return outcome == SK_OUTCOME_WIN && winner != objective.subject;
  case OBJECTIVE_DRAW: return outcome == SK_OUTCOME_DRAW;
  case OBJECTIVE_TIMEOUT: return outcome == SK_OUTCOME_TIMEOUT;
  case OBJECTIVE_ROUNDS: return sk_battle_get(battle, SK_BATTLE_ROUND);
  case OBJECTIVE_SURVIVAL: return sk_unit_get(battle, objective.subject, SK_UNIT_HP, 0) > 0;
  case OBJECTIVE_HP: return sk_unit_get(battle, objective.subject, SK_UNIT_HP, 0);
  case OBJECTIVE_MEASURE: break;
  }
  return sk_measure_get(battle, objective.subject, &numerator, &denominator) ? (double)numerator / (double)denominator
                                                                             : 0;
}
