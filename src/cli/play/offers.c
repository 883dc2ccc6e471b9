/* An order is judged by its aim, and then by trying it on a copy of the battle. The trials choose their own dice, so
 * they tell nothing of what the real ones will show. When in doubt, an order is offered. */
#include "cli/play/offers.h"

#include <string.h>

#include "analysis/common/choice.h"
#include "base/common.h"
#include "report/battle/units.h"

enum { TRIALS = 24, MOST_DRAWS = 1000, TRIAL_STEPS = 100000 };

typedef struct {
  int32_t actor, target;
  bool is_over;
  bool is_well_spent; /* its target is an enemy that is hurt, or a friend that is healed */
  bool is_misspent;   /* the reverse */
  bool may_help;      /* it does that to others, or does something whose worth only the player knows */
  bool speaks, touches_hp, heals, costs;
} Findings;

static void note_hp(Findings *findings, const sk_battle *battle, int32_t unit, int64_t change) {
  const bool helps = are_allies(battle, findings->actor, unit) ? change > 0 : change < 0;
  findings->touches_hp = true;
  findings->may_help |= helps;
  findings->is_well_spent |= helps && unit == findings->target;
  /* What the actor loses may be the price of something else. */
  findings->is_misspent |= !helps && change != 0 && unit == findings->target && unit != findings->actor;
}

static void examine(void *context, sk_battle *battle, const sk_event *event) {
  Findings *findings = context;
  if (findings->is_over) return;
  switch (event->kind) {
  case SK_EVENT_TURN_END: findings->is_over = true; break;
  case SK_EVENT_DAMAGE: note_hp(findings, battle, event->unit, -event->amount); break;
  case SK_EVENT_HEAL:
    findings->heals |= are_allies(battle, findings->actor, event->unit);
    note_hp(findings, battle, event->unit, event->amount);
    break;
  case SK_EVENT_WEAR:
  case SK_EVENT_PAY: findings->costs = true; break;
  case SK_EVENT_REVIVE: note_hp(findings, battle, event->unit, 1); break;
  case SK_EVENT_SAY: findings->speaks = true; break;
  case SK_EVENT_STAT:
    if (strcmp(event->name, "hp") == 0)
      note_hp(findings, battle, event->unit, event->amount);
    else
      findings->may_help = true;
    break;
  case SK_EVENT_CAST:
  case SK_EVENT_CAST_END:
  case SK_EVENT_COMBAT:
  case SK_EVENT_COUNTER:
  case SK_EVENT_USE:
  case SK_EVENT_UNEQUIP:
  case SK_EVENT_DEFEAT:
  case SK_EVENT_CANCEL:
  case SK_EVENT_REFUSAL: break;
  default: findings->may_help = true;
  }
}

/* The first trial has the highest of every roll and the second the lowest. After that a long shot is as likely as not.
 */
static int64_t choose_outcome(const sk_draw *draw, int32_t trial, int32_t count) {
  const int64_t low = draw->kind == SK_DRAW_CHANCE ? 0 : draw->first;
  const int64_t high = draw->kind == SK_DRAW_CHANCE ? 1 : draw->second * (draw->kind == SK_DRAW_DICE ? draw->first : 1);
  if (trial < 2) return trial == 0 ? high : low;
  const uint64_t noise = hash_step(hash_step(hash_step(0, (uint64_t)trial), (uint64_t)count), TRIALS) >> 32;
  return low + (int64_t)(noise % ((uint64_t)lesser(high, low + INT32_MAX) - (uint64_t)low + 1));
}

/* Returns how many draws it took. */
static int32_t try_order(sk_battle *copy, const sk_order *order, int32_t trial, Findings *findings) {
  int32_t count = 0;
  sk_draw draw;
  findings->is_over = false;
  sk_status status = sk_order_give(copy, order, NULL);
  while (!findings->is_over && count < MOST_DRAWS && sk_draw_get(copy, &draw)) {
    sk_draw_answer(copy, choose_outcome(&draw, trial, count++));
    status = sk_advance(copy);
  }
  findings->may_help |= !findings->is_over && status != SK_OK && status != SK_NEEDS_ORDER;
  return count;
}

static bool may_do_good(const sk_battle *battle, sk_battle *copy, const sk_order *order) {
  Findings findings = {.actor = sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT), .target = order->target};
  sk_battle_listen(copy, examine, &findings);
  for (int32_t trial = 0; trial < TRIALS && !findings.is_well_spent; trial++) {
    sk_battle_clone(copy, battle);
    if (try_order(copy, order, trial, &findings) == 0) break;
  }
  sk_battle_listen(copy, NULL, NULL);
  /* A free spell of healing loses nothing on the unhurt, and a player should see that the unit has it. */
  findings.may_help |= order->kind == SK_ORDER_CAST && findings.heals && !findings.costs;
  return findings.is_well_spent ||
         (!findings.is_misspent && (findings.may_help || (findings.speaks && !findings.touches_hp)));
}

static bool has_room(sk_battle *battle, int32_t unit) {
  int64_t carried = 0;
  for (int32_t item = 0; item < sk_name_count(battle, SK_SORT_ITEM); item++)
    carried += sk_unit_get(battle, unit, SK_UNIT_CARRIED, item);
  return carried < sk_unit_stat(battle, unit, sk_name_find(battle, SK_SORT_STAT, "capacity"));
}

static bool is_offered(sk_battle *battle, sk_battle *copy, const sk_order *order) {
  const int32_t actor = sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT);
  switch (order->kind) {
  case SK_ORDER_CAST: return is_usual_order(battle, order) && may_do_good(battle, copy, order);
  case SK_ORDER_COMBAT:
  case SK_ORDER_USE: return may_do_good(battle, copy, order);
  case SK_ORDER_TRADE: return are_allies(battle, actor, order->target);
  case SK_ORDER_DROP: return !has_room(battle, actor);
  default: return true;
  }
}

OrderList offered_orders(sk_battle *battle) {
  OrderList list = legal_orders(battle);
  sk_battle *copy = NULL;
  sk_battle_copy(battle, &copy);
  sk_battle_ask_draws(must_exist(copy), true);
  sk_battle_limit(copy, TRIAL_STEPS);
  int32_t kept = 0;
  for (int32_t i = 0; i < list.count; i++)
    if (is_offered(battle, copy, &list.orders[i])) list.orders[kept++] = list.orders[i];
  list.count = kept;
  sk_battle_free(copy);
  return list;
}
