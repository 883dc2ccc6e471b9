/* Orders from the host. Each is a bytecode function that makes its checks, passes a COMMIT and then acts, so the host
 * is held to exactly the rules that a tactic is. A check runs that function as a query, which stops at the COMMIT. */
#include "vm/battle.h"

#include "vm/text.h"
#include "vm/values.h"

#include <string.h>

static bool awaits_order(const sk_battle *battle) {
  return battle->world.state->phase == PHASE_AWAITING_ORDER && !battle->is_running;
}

static const Instruction *await_instruction(const sk_battle *battle) {
  return &battle->code[battle->world.state->position];
}

static const Unit *actor(const sk_battle *battle) { return unit_in_slot(&battle->world, battle->world.state->active); }

static sk_status refuse(sk_battle *battle, sk_reason reason) {
  sk_describe_refusal(battle, reason, "", 0, -1);
  return SK_REFUSED;
}

static sk_reason prepare_cast(const World *world, const sk_order *order, int64_t *frame, int32_t *function) {
  if (!is_index(order->subject, world->rules->skills.count)) return SK_REASON_INVALID;
  const SkillRow *skill = &world->rules->skills.rows[order->subject];
  *function = skill->order;
  if (skill->order == 0)
    return unit_of(world, frame[0])[skill->level_field] > 0 ? SK_REASON_INVALID : SK_REASON_NOT_KNOWN;
  if (order->argument_count != skill->parameter_count) return SK_REASON_INVALID;
  for (int32_t i = 0; i < skill->parameter_count; i++) {
    if (!sk_value_from_host(world, parameter_type_in(skill->parameter_types, i), order->arguments[i],
                            &frame[FIRST_ARGUMENT + i]))
      return SK_REASON_INVALID;
  }
  if (skill->aim == AIM_CELL)
    frame[1] =
        order->target == SK_NONE ? cell_at(&world->atlas, order->x, order->y) : unit_of(world, frame[1])[FIELD_CELL];
  return SK_REASON_NONE;
}

typedef struct {
  bool takes_target, takes_item;
  sk_reason why_never; /* a ruleset has no function for a kind of order that can never pass in it */
} OrderShape;

static const OrderShape order_shapes[ORDER_KIND_COUNT] = {
    [SK_ORDER_MOVE] = {false, false, SK_REASON_NO_WAY},
    [SK_ORDER_COMBAT] = {true, false, SK_REASON_ROLE},
    [SK_ORDER_CAST] = {true, false, SK_REASON_NOT_KNOWN},
    [SK_ORDER_USE] = {true, true, SK_REASON_NOT_CARRIED},
    [SK_ORDER_TRADE] = {true, true, SK_REASON_NOT_CARRIED},
    [SK_ORDER_EQUIP] = {false, true, SK_REASON_CANNOT_WIELD},
    [SK_ORDER_UNEQUIP] = {false, false, SK_REASON_NOTHING_EQUIPPED},
    [SK_ORDER_DROP] = {false, true, SK_REASON_NOT_CARRIED},
};

static sk_reason prepare(const sk_battle *battle, const sk_order *order, int64_t frame[MIN_WINDOW], int32_t *function) {
  const World *world = &battle->world;
  memset(frame, 0, MIN_WINDOW * sizeof *frame);
  frame[0] = handle_of(world, actor(battle));
  if (!is_index(order->kind, ORDER_KIND_COUNT)) return SK_REASON_INVALID;
  if (order_shapes[order->kind].takes_target && !sk_value_from_host(world, SK_TYPE_UNIT, order->target, &frame[1]))
    return SK_REASON_INVALID;
  if (order->kind == SK_ORDER_CAST) return prepare_cast(world, order, frame, function);
  if (order_shapes[order->kind].takes_item) {
    if (!is_index(order->subject, world->rules->items.count)) return SK_REASON_INVALID;
    frame[FIRST_ARGUMENT] = order->subject + 1;
  }
  if (order->kind == SK_ORDER_MOVE) frame[FIRST_ARGUMENT] = cell_at(&world->atlas, order->x, order->y);
  if (order->kind == SK_ORDER_USE && order->target == SK_NONE) frame[1] = frame[0];
  *function = order_function(world->rules, order->kind);
  return *function ? SK_REASON_NONE : order_shapes[order->kind].why_never;
}

static sk_status check_as(sk_battle *battle, const sk_order *order, Query query) {
  int64_t frame[MIN_WINDOW];
  int32_t function = 0;
  const sk_reason reason = prepare(battle, order, frame, &function);
  if (reason != SK_REASON_NONE) return refuse(battle, reason);
  battle->refusal.reason = SK_REASON_NONE;
  const sk_status status = sk_run_query(battle, query, function, frame);
  if (status == SK_OK || status > SK_REFUSED) return status;
  return battle->refusal.reason == SK_REASON_NONE ? refuse(battle, SK_REASON_NO_EFFECT) : SK_REFUSED;
}

int64_t sk_aim_score(const World *world, Aim aim, const Unit *caster, const Unit *unit) {
  const bool is_ally = unit[FIELD_SIDE] == caster[FIELD_SIDE];
  if (is_benched(world, unit) || (unit[FIELD_HP] > 0) == (aim == AIM_FALLEN) ||
      is_ally == (aim == AIM_ENEMY || aim == AIM_CELL))
    return INT64_MAX;
  if (aim == AIM_SELF) return unit == caster ? 0 : INT64_MAX;
  return (int64_t)unit[FIELD_HP] - (aim == AIM_ALLY ? unit[FIELD_MAX_HP] : 0);
}

static sk_status aim(sk_battle *battle, sk_order *order) {
  const World *world = &battle->world;
  sk_order trial = *order;
  int64_t best = INT64_MAX;
  refuse(battle, SK_REASON_NO_TARGET);
  for (trial.target = 0; trial.target < world->state->unit_count; trial.target++) {
    const Aim skill_aim = (Aim)world->rules->skills.rows[order->subject].aim;
    const int64_t score = sk_aim_score(world, skill_aim, actor(battle), unit_in_slot(world, trial.target + 1));
    const sk_status status = score < best ? check_as(battle, &trial, QUERY_FUNCTION) : SK_REFUSED;
    if (status == SK_REFUSED) continue;
    if (status != SK_OK) return status;
    best = score;
    order->target = trial.target;
  }
  return order->target == SK_NONE ? SK_REFUSED : SK_OK;
}

static bool aims_by_itself(const Ruleset *rules, const sk_order *order) {
  return order->kind == SK_ORDER_CAST && order->target == SK_NONE && is_index(order->subject, rules->skills.count) &&
         (rules->skills.rows[order->subject].aim != AIM_CELL || order->x == SK_NONE);
}

/* Fills in the target of a cast that aims by itself. */
static sk_status check(sk_battle *battle, sk_order *order, sk_refusal *refusal) {
  sk_status status;
  if (!awaits_order(battle)) {
    status = refuse(battle, SK_REASON_NOT_NOW);
  } else if (aims_by_itself(battle->world.rules, order)) {
    status = aim(battle, order);
  } else {
    status = check_as(battle, order, QUERY_FUNCTION);
  }
  if (refusal) *refusal = status == SK_REFUSED ? battle->refusal : (sk_refusal){0};
  return status;
}

sk_status sk_order_check(sk_battle *battle, const sk_order *order, sk_refusal *refusal) {
  sk_order aimed = *order;
  return check(battle, &aimed, refusal);
}

sk_status sk_order_give(sk_battle *battle, const sk_order *order, sk_refusal *refusal) {
  sk_order aimed = *order;
  const sk_status status = check(battle, &aimed, refusal);
  if (status != SK_OK) return status;
  State *state = battle->world.state;
  if (state->call_count >= battle->world.encounter->layout.call_capacity) {
    return sk_fail(battle, SK_ERROR_LIMIT, "the bytecode leaves no room to call an order");
  }
  /* The check ran one whole window further on, so there is room for this frame too. */
  int32_t function = 0;
  int64_t frame[MIN_WINDOW];
  prepare(battle, &aimed, frame, &function);
  sk_ready_registers(battle);
  state->base += await_instruction(battle)->a;
  for (int32_t i = 0; i < MIN_WINDOW; i++)
    battle->registers[state->base + spread_register(battle->world.rules, i)] = frame[i];
  battle->calls[state->call_count++] = state->position;
  state->position = battle->world.rules->function_starts[function];
  battle->world.work = battle->limit;
  return sk_advance(battle);
}

sk_status sk_end_turn(sk_battle *battle) {
  if (!awaits_order(battle)) return SK_ERROR_ARGUMENT;
  battle->world.state->position += await_instruction(battle)->k;
  battle->world.state->phase = PHASE_READY;
  battle->world.work = battle->limit;
  return SK_OK;
}

typedef struct {
  sk_order *orders;
  int32_t capacity, count;
} Listing;

static void add(Listing *listing, sk_order order) {
  if (listing->count < listing->capacity) listing->orders[listing->count] = order;
  listing->count++;
}

static void offer(sk_battle *battle, Listing *listing, sk_order_kind kind, int32_t subject) {
  sk_order order = {.kind = kind, .subject = subject, .target = order_shapes[kind].takes_target ? 0 : SK_NONE};
  for (const int32_t end = order_shapes[kind].takes_target ? battle->world.state->unit_count : 0; order.target < end;
       order.target++) {
    if (check_as(battle, &order, QUERY_FUNCTION) == SK_OK) add(listing, order);
  }
}

static void offer_casts(sk_battle *battle, Listing *listing, int32_t skill) {
  const Setup *setup = &battle->encounter.setup;
  const SkillRow *row = &battle->world.rules->skills.rows[skill];
  sk_order order = {.kind = SK_ORDER_CAST, .subject = skill, .target = SK_NONE};
  if (row->aim != AIM_CELL) offer(battle, listing, SK_ORDER_CAST, skill);
  /* No cell is nearer than the rows or the columns between. */
  const CellFacts from = battle->world.atlas.cells[actor(battle)[FIELD_CELL]];
  for (int32_t cell = 0; row->aim == AIM_CELL && cell < setup->cells.count; cell++) {
    order.x = cell % setup->width;
    order.y = cell / setup->width;
    if (greater(abs(order.x - from.x), abs(order.y - from.y)) <= row->max_range &&
        check_as(battle, &order, QUERY_FUNCTION) == SK_OK)
      add(listing, order);
  }
}

static bool has_skill(const World *world, const Unit *unit, int32_t skill) {
  for (int32_t i = 0; i < world->rules->piles.count; i++) {
    const PileRow *pile = &world->rules->piles.rows[i];
    if (pile->type == SK_TYPE_SKILL && unit[pile->first_field + skill] > 0) return true;
  }
  return unit[world->rules->skills.rows[skill].level_field] > 0;
}

static void offer_moves(sk_battle *battle, Listing *listing) {
  Atlas *atlas = &battle->world.atlas;
  sk_order order = {.kind = SK_ORDER_MOVE, .subject = SK_NONE, .target = SK_NONE};
  atlas->list_length = 0;
  if (check_as(battle, &order, QUERY_STOPS) != SK_OK) return;
  for (int32_t i = 1; i < atlas->list_length; i++) {
    order.x = atlas->cells[atlas->list[i]].x;
    order.y = atlas->cells[atlas->list[i]].y;
    add(listing, order);
  }
}

int32_t sk_orders(sk_battle *battle, sk_order *orders, int32_t capacity) {
  if (!awaits_order(battle)) return 0;
  const Encounter *encounter = battle->world.encounter;
  Listing listing = {orders, orders ? capacity : 0, 0};
  offer(battle, &listing, SK_ORDER_COMBAT, SK_NONE);
  for (int32_t skill = 0; skill < encounter->rules.skills.count; skill++) {
    if (has_skill(&battle->world, actor(battle), skill)) offer_casts(battle, &listing, skill);
  }
  for (int32_t item = 0; item < encounter->rules.items.count; item++) {
    if (actor(battle)[encounter->rules.settings.item_field + item] <= 0) continue;
    offer(battle, &listing, SK_ORDER_USE, item);
    offer(battle, &listing, SK_ORDER_TRADE, item);
    offer(battle, &listing, SK_ORDER_EQUIP, item);
    offer(battle, &listing, SK_ORDER_DROP, item);
  }
  offer(battle, &listing, SK_ORDER_UNEQUIP, SK_NONE);
  offer_moves(battle, &listing);
  return listing.count;
}
