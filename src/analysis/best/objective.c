/* A figure's member is its index in the battle. */
#include "analysis/best/objective.h"

double objective_figure(Objective objective, const sk_battle *battle) {
  const int32_t outcome = sk_battle_get(battle, SK_BATTLE_OUTCOME), member = objective.figure.member;
  int64_t numerator = 0, denominator = 1;
  switch (objective.figure.aspect) {
  case ASPECT_WINS:
    return outcome == SK_OUTCOME_WIN &&
           (sk_battle_get(battle, SK_BATTLE_WINNER) == sk_team_side(battle, member)) != objective.is_for_rivals;
  case ASPECT_DRAW: return outcome == SK_OUTCOME_DRAW;
  case ASPECT_TIMEOUT: return outcome == SK_OUTCOME_TIMEOUT;
  case ASPECT_NO_FIGHT: return outcome < SK_OUTCOME_WIN;
  case ASPECT_ROUNDS: return sk_battle_get(battle, SK_BATTLE_ROUND);
  case ASPECT_SURVIVAL: return sk_unit_get(battle, member, SK_UNIT_HP, 0) > 0;
  case ASPECT_HP: return sk_unit_get(battle, member, SK_UNIT_HP, 0);
  default:
    return sk_measure_get(battle, member, &numerator, &denominator) ? (double)numerator / (double)denominator : 0;
  }
}
