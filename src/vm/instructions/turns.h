/* Instructions for fights, rounds and turns. */
#ifndef SKIRMISH_VM_INSTRUCTIONS_TURNS_H
#define SKIRMISH_VM_INSTRUCTIONS_TURNS_H

#include "vm/instructions/dispatch.h"

/* clang-format off */
DO(ROUND) { R(a) = world->state->round; NEXT(); }
DO(WINNER) { R(a) = world->state->outcome == SK_OUTCOME_FIGHTING ? 0 : world->state->winner; NEXT(); }
DO(WON) {
  const int32_t side = side_of_team(world, team_number(world, R(b)));
  R(a) = side && side == world->state->winner && world->state->outcome != SK_OUTCOME_FIGHTING;
  NEXT();
}
DO(SETUP) {
  const Setup *setup = &battle->encounter.setup;
  R(a) = at->k == SETUP_ROUNDS ? setup->rounds : at->k == SETUP_SCENE ? setup->scene : setup->width;
  NEXT();
}
DO(WIN_FOR) { MARK(); JUMP_IF(!sk_declare_winner(world, R(a))); }
DO(WIN) { MARK(); JUMP_IF(!sk_declare_winner(world, at->k)); }
DO(FIGHT) { MARK(); sk_begin_fight(world); NEXT(); }
DO(FIGHT_END) { MARK(); sk_end_fight(world, at->a); NEXT(); }
DO(NEW_ROUND) {
  MARK();
  count_round(world);
  REPORT(world, NULL, NULL, 0, .kind = SK_EVENT_ROUND, .value = world->state->round);
  NEXT();
}
DO(ENQUEUE) { enqueue(world, UNIT(a), FRACTION(b, c)); NEXT(); }
DO(SORT_TURNS) {
  (at->a == LINE_AS_PLACED ? sk_queue_the_living : at->a == LINE_BY_KEYS ? sk_sort_queue : sk_sort_keeping_keys)(world);
  CHECK_WORK();
  NEXT();
}
DO(NEXT_TIE) {
  const int32_t count = sk_next_tie(world, &R(b));
  R(a) = count;
  JUMP_IF(count == 0);
}
DO(SWAP_TURNS) { sk_swap_turns(world, R(a), R(b)); NEXT(); }
DO(WAITING) { sk_take_waiting(world, SET(a)); NEXT(); }
DO(ADD_TURN) { sk_add_turn(world, UNIT(a), at->b); NEXT(); }
DO(TURN) {
  MARK();
  CHECK_WORK();
  if (UNLIKELY(ASKS_TURNS) && sk_has_decision(battle, at)) STOP(SK_NEEDS_DECISION);
  const Settings *settings = SETTINGS(world);
  Unit *unit = begin_turn(world);
  if (!unit) GO(at->j);
  if (settings->holdings_field) sk_count_down_holdings(world, unit);
  else count_down(world, unit, (Countdown){settings->stacks_field, STATUS_COUNT(world), settings->timer_field, settings->timer_count});
  REPORT(world, unit, NULL, 0, .kind = SK_EVENT_TURN);
  R(a) = handle_of(world, unit);
  NEXT();
}
DO(TURN_END) {
  const Unit *unit = finish_turn(world);
  MARK();
  REPORT(world, unit, NULL, 0, .kind = SK_EVENT_TURN_END);
  if (!PACES || battle->hosted[team_of(world, unit)]) NEXT();
  at++;
  STOP(SK_OK);
}
/* clang-format on */

#endif
