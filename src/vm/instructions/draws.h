/* Instructions that draw, and those that a player may decide. */
#ifndef SKIRMISH_VM_INSTRUCTIONS_DRAWS_H
#define SKIRMISH_VM_INSTRUCTIONS_DRAWS_H

#include "vm/instructions/dispatch.h"

static inline sk_status check_dice(sk_battle *battle, int64_t count, int64_t sides) {
  if (sides < 1) return sk_fail(battle, SK_ERROR_RUNTIME, "a die needs at least 1 side, and this has %" PRId64, sides);
  if (sides > MAX_SIDES) {
    return sk_fail(battle, SK_ERROR_LIMIT, "a die of %" PRId64 " sides is past the limit of 1,000,000 sides", sides);
  }
  if (count <= MAX_DICE) return SK_OK;
  return sk_fail(battle, SK_ERROR_LIMIT, "%" PRId64 " dice are past the limit of 10,000 dice in one roll", count);
}

/* clang-format off */
static OUT_OF_LINE const Instruction *draw_chance(sk_battle *battle, const Instruction *at, int64_t odds, int64_t out_of) {
  if (odds <= 0 || odds >= out_of) JUMP_IF(odds <= 0);
  DRAW();
  JUMP_IF(!generator_chance(&battle->generator, (uint64_t)odds, (uint64_t)out_of));
}
DO(CHANCE) { return draw_chance(battle, at, R(b), R(c)); }
DO(CHANCE_OVER) { return draw_chance(battle, at, R(b), at->k); }
DO(CHANCE_CONSTANT) { return draw_chance(battle, at, at->b, at->k); }
DO(DICE) { SPEND(at->b); DRAW(); R(a) = generator_dice(&battle->generator, at->b, at->k); NEXT(); }
DO(ROLL) {
  const sk_status status = check_dice(battle, R(b), R(c));
  if (status != SK_OK) STOP(status);
  SPEND(greater(R(b), 0));
  if (R(b) > 0 && R(c) > 1) DRAW();
  R(a) = generator_dice(&battle->generator, greater(R(b), 0), R(c));
  NEXT();
}
DO(RANDOM) {
  if (UNLIKELY(R(b) > R(c))) {
    STOP(sk_fail(battle, SK_ERROR_RUNTIME, "the range %" PRId64 "..%" PRId64 " is empty: it ends below its start", R(b), R(c)));
  }
  if (R(b) < R(c)) DRAW();
  R(a) = generator_between(&battle->generator, R(b), R(c));
  NEXT();
}
DO(PICK) {
  const int32_t size = set_size(SET(b), WORDS);
  SPEND(size);
  if (size > 1) DRAW();
  const uint64_t index = generator_below(&battle->generator, (uint64_t)greater(size, 1));
  R(a) = HANDLE(set_member(SET(b), (int64_t)index, WORDS));
  NEXT();
}
DO(CELLS_PICK) {
  const int32_t size = set_size(SET(b), world->board_words);
  SPEND(1 + world->board_words / NAMES_IN_A_STEP);
  if (size > 1) DRAW();
  R(a) = set_member(SET(b), (int64_t)generator_below(&battle->generator, (uint64_t)greater(size, 1)), world->board_words);
  NEXT();
}
static ALWAYS_INLINE const Instruction *pick_copy(sk_battle *battle, const Instruction *at, int64_t *registers, Copies copies) {
  const int64_t size = count_copies(copies);
  SPEND(1 + copies.names / NAMES_IN_A_STEP);
  if (size > 1) DRAW();
  R(a) = size > 0 ? name_of_copy(copies, size - 1 - (int64_t)generator_below(&battle->generator, (uint64_t)size)) : 0;
  NEXT();
}
DO(BAG_PICK) { return pick_copy(battle, at, registers, copies_in_bag(&R(b), at->e)); }
DO(PILE_PICK) { return pick_copy(battle, at, registers, pile_copies(world, UNIT(b), at->k)); }

static OUT_OF_LINE const Instruction *offer_decision(sk_battle *battle, const Instruction *at) {
  if (battle->asks_decisions && sk_has_decision(battle, at)) STOP(SK_NEEDS_DECISION);
  NEXT();
}
DO(DECIDE_STEP) { return offer_decision(battle, at); }
DO(DECIDE_UNIT) { return offer_decision(battle, at); }
DO(DECIDE_NAME) { return offer_decision(battle, at); }
DO(DECIDE_CELL) { return offer_decision(battle, at); }
/* clang-format on */

#endif
