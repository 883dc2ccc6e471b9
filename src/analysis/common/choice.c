/* In a turn the options are the legal orders, then ending the turn, then leaving it to the tactic. At a `decide`
 * they are its own. */
#include "analysis/common/choice.h"

#include "vm/battle.h"

#include <stdlib.h>

int32_t choice_unit(const sk_battle *battle) {
  sk_decision decision;
  return sk_decision_get(battle, &decision) ? decision.unit : sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT);
}

void choice_control(sk_battle *battle, int32_t team, bool by_player) {
  sk_battle_control(battle, team, by_player);
  if (by_player) sk_battle_ask_decisions(battle, true);
}

static bool is_friend(const sk_battle *battle, int32_t unit) {
  return side_of_unit(battle, unit) == side_of_unit(battle, choice_unit(battle));
}

bool is_usual_order(const sk_battle *battle, const sk_order *order) {
  switch (order->kind) {
  case SK_ORDER_CAST: {
    const int32_t aim = sk_skill_get(battle, order->subject, SK_SKILL_AIM);
    if (aim == SK_AIM_CELL) return true;
    if (aim == SK_AIM_SELF) return order->target == choice_unit(battle);
    return is_friend(battle, order->target) == (aim != SK_AIM_ENEMY);
  }
  case SK_ORDER_USE: return sk_item_get(battle, order->subject, SK_ITEM_ROLE) == SK_NONE;
  case SK_ORDER_TRADE: return is_friend(battle, order->target);
  case SK_ORDER_DROP:
  case SK_ORDER_UNEQUIP: return false;
  default: return true;
  }
}

bool choice_list(Choice *choice, sk_battle *battle) {
  choice->unit = choice_unit(battle);
  sk_decision decision;
  choice->is_decision = sk_decision_get(battle, &decision);
  if (choice->is_decision) {
    choice->count = decision.option_count;
    choice->usual = decision.preferred;
    return true;
  }
  choice->count = 0;
  int32_t count = sk_orders(battle, choice->orders, choice->capacity);
  if (count > choice->capacity) {
    sk_order *orders = realloc(choice->orders, 2 * (size_t)count * sizeof *orders);
    if (!orders) return false;
    choice->orders = orders;
    choice->capacity = 2 * count;
    count = sk_orders(battle, orders, choice->capacity);
  }
  for (int32_t i = 0; i < count; i++)
    if (!choice->is_narrow || is_usual_order(battle, &choice->orders[i]))
      choice->orders[choice->count++] = choice->orders[i];
  choice->has_left_out |= choice->count < count;
  choice->count += OPTIONS_BESIDE_ORDERS;
  choice->usual = choice->count - 1;
  return true;
}

void choice_free(Choice *choice) {
  free(choice->orders);
  *choice = (Choice){0};
}

OptionKind option_kind(const Choice *choice, int32_t option) {
  if (choice->is_decision) return OPTION_DECISION;
  if (option < choice->count - OPTIONS_BESIDE_ORDERS) return OPTION_ORDER;
  return option == choice->usual ? OPTION_TACTIC : OPTION_END_TURN;
}

/* Handing the team back would not do: the battle would run on through its other units' turns. */
static sk_status leave_to_tactic(sk_battle *battle) {
  State *state = battle->world.state;
  state->position += battle->code[state->position].j;
  state->phase = PHASE_READY;
  return SK_OK;
}

sk_status choice_take(const Choice *choice, sk_battle *battle, int32_t option) {
  switch (option_kind(choice, option)) {
  case OPTION_ORDER: return sk_order_give(battle, &choice->orders[option], NULL);
  case OPTION_END_TURN: return sk_end_turn(battle);
  case OPTION_DECISION: return sk_decision_answer(battle, option);
  default: return leave_to_tactic(battle);
  }
}
