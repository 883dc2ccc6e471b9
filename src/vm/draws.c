/* Draws that the host answers. A draw is read from the instruction that waits, so it needs no state of its own. */
#include "vm/battle.h"

#include "world/piles.h"
#include "world/sets.h"

void sk_battle_ask_draws(sk_battle *battle, bool ask) { battle->asks_draws = ask; }

static Copies copies_to_pick(const sk_battle *battle, const Instruction *at) {
  const int64_t *registers = battle->registers + battle->world.state->base;
  if (at->opcode == OP_BAG_PICK) return copies_in_bag(registers + at->b, at->e);
  return pile_copies(&battle->world, unit_of(&battle->world, registers[at->b]), at->k);
}

static bool picks_a_copy(const Instruction *at) { return at->opcode == OP_BAG_PICK || at->opcode == OP_PILE_PICK; }

bool sk_draw_get(const sk_battle *battle, sk_draw *draw) {
  const State *state = battle->world.state;
  if (state->phase != PHASE_AWAITING_DRAW) return false;
  const Instruction *at = &battle->code[state->position];
  const int64_t *registers = battle->registers + state->base;
  switch (at->opcode) {
  case OP_CHANCE: *draw = (sk_draw){SK_DRAW_CHANCE, registers[at->b], registers[at->c]}; break;
  case OP_CHANCE_OVER: *draw = (sk_draw){SK_DRAW_CHANCE, registers[at->b], at->k}; break;
  case OP_CHANCE_CONSTANT: *draw = (sk_draw){SK_DRAW_CHANCE, at->b, at->k}; break;
  case OP_DICE: *draw = (sk_draw){SK_DRAW_DICE, at->b, at->k}; break;
  case OP_ROLL: *draw = (sk_draw){SK_DRAW_DICE, registers[at->b], registers[at->c]}; break;
  case OP_RANDOM: *draw = (sk_draw){SK_DRAW_RANGE, registers[at->b], registers[at->c]}; break;
  case OP_PICK:
    *draw = (sk_draw){SK_DRAW_RANGE, 1, set_size((const uint64_t *)registers + at->b, battle->world.set_words)};
    break;
  case OP_CELLS_PICK:
    *draw = (sk_draw){SK_DRAW_RANGE, 1, set_size((const uint64_t *)registers + at->b, battle->world.board_words)};
    break;
  case OP_BAG_PICK:
  case OP_PILE_PICK: *draw = (sk_draw){SK_DRAW_RANGE, 1, count_copies(copies_to_pick(battle, at))}; break;
  default: return false;
  }
  /* A save may hold anything in its registers. */
  if (draw->kind == SK_DRAW_DICE)
    return is_index(draw->first, MAX_DICE + 1) && draw->second > 1 && draw->second <= MAX_SIDES;
  return draw->first < draw->second && (draw->kind == SK_DRAW_RANGE || draw->first > 0);
}

int64_t sk_draw_last_alike(const sk_battle *battle, int64_t outcome) {
  const State *state = battle->world.state;
  const Instruction *at = &battle->code[state->position];
  if (state->phase == PHASE_AWAITING_DRAW && picks_a_copy(at) && outcome > 0)
    find_copy(copies_to_pick(battle, at), &outcome);
  return outcome;
}

sk_status sk_draw_answer(sk_battle *battle, int64_t outcome) {
  sk_draw draw;
  if (!sk_draw_get(battle, &draw)) return SK_ERROR_ARGUMENT;
  const int64_t low = draw.kind == SK_DRAW_CHANCE ? 0 : draw.first;
  int64_t high = draw.kind == SK_DRAW_CHANCE ? 1 : draw.second;
  if (draw.kind == SK_DRAW_DICE) high *= draw.first;
  if (outcome < low || outcome > high) return SK_ERROR_ARGUMENT;

  World *world = &battle->world;
  const Instruction *at = &battle->code[world->state->position];
  int64_t *registers = battle->registers + world->state->base;
  if (at->opcode == OP_PICK) {
    outcome = (int64_t)set_member((const uint64_t *)registers + at->b, outcome - 1, world->set_words)
              << world->unit_shift;
  }
  if (at->opcode == OP_CELLS_PICK)
    outcome = set_member((const uint64_t *)registers + at->b, outcome - 1, world->board_words);
  if (picks_a_copy(at)) outcome = find_copy(copies_to_pick(battle, at), &(int64_t){outcome});
  if (draw.kind != SK_DRAW_CHANCE) registers[at->a] = outcome;
  world->state->position += draw.kind == SK_DRAW_CHANCE && outcome == 0 ? at->j : 1;
  world->state->phase = PHASE_READY;
  return SK_OK;
}
