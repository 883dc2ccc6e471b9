/* Instructions on sets of units, of names and of cells. */
#ifndef SKIRMISH_VM_INSTRUCTIONS_SETS_H
#define SKIRMISH_VM_INSTRUCTIONS_SETS_H

#include "vm/instructions/dispatch.h"

#define BAG(operand) copies_in_bag(&R(operand), at->e)
#define BOARD_WORDS world->board_words
#define SPEND_ON(names) (world->work -= (names) / NAMES_IN_A_STEP)

static OUT_OF_LINE void list_into_bag(const Ruleset *rules, int64_t *bag, int32_t width, int64_t list) {
  memset(bag, 0, (size_t)width * sizeof *bag);
  for (int32_t i = 0, name; i < width && (name = number_at(rules, list, i)) > 0 && name <= width; i++) bag[name - 1]++;
}

static ALWAYS_INLINE const Instruction *give_best(HANDLER_PARAMETERS, Copies copies) {
  const Ruleset *rules = world->rules;
  const bool fits = is_index(R(c), greater(rules->numbers.count - at->k - copies.names + 1, 0));
  R(a) = fits ? best_name(copies, rules->numbers.rows + at->k + R(c)) : 0;
  SPEND_ON(copies.names);
  NEXT();
}

/* clang-format off */
DO(SET_OF) {
  const int32_t slot = slot_of(world, UNIT(b));
  set_subtract(SET(a), SET(a), SET(a), WORDS);
  if (slot > 0) set_put(SET(a), slot, true, WORDS);
  NEXT();
}
DO(SET_COPY) { set_subtract(SET(a), SET(b), NULL, WORDS); NEXT(); }
DO(SET_WITHOUT) {
  const int32_t slot = slot_of(world, UNIT(c));
  set_subtract(SET(a), SET(b), NULL, WORDS);
  set_put(SET(a), slot, false, WORDS);
  NEXT();
}
DO(SET_WITH) {
  const int32_t slot = slot_of(world, UNIT(b));
  if (slot > 0) set_put(SET(a), slot, true, WORDS);
  NEXT();
}
DO(SET_HOLDS) { R(a) = set_holds(SET(b), slot_of(world, UNIT(c)), WORDS); NEXT(); }
DO(LIVING) { set_subtract(SET(a), world->living, NULL, WORDS); NEXT(); }
DO(FALLEN) { set_everyone(world, SET(a), WORDS); set_subtract(SET(a), SET(a), world->living, WORDS); NEXT(); }
DO(EVERYONE) { set_everyone(world, SET(a), WORDS); NEXT(); }
DO(TEAM) {
  const int32_t field = SETTINGS(world)->team_field;
  set_subtract(SET(a), team_set(world, side_of_team(world, team_number(world, at->k))), NULL, WORDS);
  if (field) set_where(world, SET(a), SET(a), (Formula){(uint16_t)field, FIELD_ZERO, at->k, at->k}, false, WORDS);
  NEXT();
}
DO(ALLIES) { set_subtract(SET(a), team_set(world, UNIT(b)[FIELD_SIDE]), NULL, WORDS); NEXT(); }
DO(ENEMIES) { set_subtract(SET(a), world->living, team_set(world, UNIT(b)[FIELD_SIDE]), WORDS); NEXT(); }
DO(COUNT) { R(a) = set_size(SET(b), WORDS); NEXT(); }
DO(WHERE) { set_where(world, SET(a), SET(b), (Formula){at->c, at->d, at->k, at->j}, at->e, WORDS); CHECK_WORK(); NEXT(); }
DO(WHERE_SUM) {
  set_where_below(world, SET(a), SET(b), (Formula){at->c, at->d, (int8_t)at->e, (int8_t)(at->e >> 8)}, at->k, at->j, WORDS);
  CHECK_WORK();
  NEXT();
}
DO(WITHIN) { set_between(world, SET(a), SET(b), UNIT(c), 0, R(d), R(d) >= 1, WORDS); CHECK_WORK(); NEXT(); }
DO(REACHED) {
  const Unit *from = UNIT(c);
  set_between(world, SET(a), SET(b), from, from[FIELD_MIN_RANGE], from[FIELD_MAX_RANGE], true, WORDS);
  CHECK_WORK();
  NEXT();
}
DO(LOWEST) { R(a) = handle_of(world, set_lowest(world, SET(b), (Formula){at->c, at->d, at->k, at->j}, WORDS)); CHECK_WORK(); NEXT(); }
DO(LOWEST_RATIO) {
  const Unit *best = set_lowest_ratio(world, SET(b), at->c, at->d, at->e ? -1 : 1, WORDS);
  CHECKED(best ? ARITHMETIC_OK : ARITHMETIC_DIVISION_BY_ZERO);
  R(a) = handle_of(world, best);
  CHECK_WORK();
  NEXT();
}
DO(NEAREST) { R(a) = HANDLE(set_nearest(world, SET(b), UNIT(c), WORDS)); CHECK_WORK(); NEXT(); }
DO(UNITS_WITHIN) { set_within_cell(world, SET(a), SET(b), R(c), R(d), WORDS); CHECK_WORK(); NEXT(); }

DO(BAG_LIST) { list_into_bag(world->rules, &R(a), at->e, R(b)); SPEND_ON(at->e); NEXT(); }
DO(BAG_FIELDS) { fields_into_bag(UNIT(b), world->rules->numbers.rows + at->k, at->c, &R(a), at->e); SPEND_ON(at->e); NEXT(); }
DO(BAG_COPY) { memmove(&R(a), &R(b), at->e * sizeof(int64_t)); SPEND_ON(at->e); NEXT(); }
DO(BAG_ADD) {
  if (R(b) >= 1 && R(b) <= at->e) registers[at->a + R(b) - 1] = copies_of(BAG(a), R(b)) + 1;
  NEXT();
}
DO(BAG_COUNT) { R(a) = count_copies(BAG(b)); SPEND_ON(at->e); NEXT(); }
DO(BAG_HOLDS) { R(a) = copies_of(BAG(b), R(c)); NEXT(); }
DO(BAG_BEST) { return give_best(battle, at, registers, BAG(b)); }
DO(PILE_BEST) { return give_best(battle, at, registers, pile_copies(world, UNIT(b), at->e)); }
DO(BAG_TAKE) {
  const int64_t name = take_from_bag(world, &R(b), at->e, R(a), at->c);
  if (!name) GO(at->j);
  R(a) = name;
  NEXT();
}

DO(CELLS_ALL) { set_subtract(SET(a), all_cells(world), NULL, BOARD_WORDS); SPEND_ON(BOARD_WORDS); NEXT(); }
DO(CELLS_OF) {
  const int64_t cell = R(b);
  set_subtract(SET(a), SET(a), SET(a), BOARD_WORDS);
  if (is_on_map(&world->atlas, cell)) set_bit(SET(a), (int32_t)cell);
  SPEND_ON(BOARD_WORDS);
  NEXT();
}
DO(CELLS_COPY) { set_subtract(SET(a), SET(b), NULL, BOARD_WORDS); SPEND_ON(BOARD_WORDS); NEXT(); }
DO(CELLS_ADD) {
  if (is_on_map(&world->atlas, R(b))) set_bit(SET(a), (int32_t)R(b));
  NEXT();
}
DO(CELLS_COUNT) { R(a) = set_size(SET(b), BOARD_WORDS); SPEND_ON(BOARD_WORDS); NEXT(); }
DO(CELLS_HOLD) { R(a) = is_on_map(&world->atlas, R(c)) && has_bit(SET(b), (int32_t)R(c)); NEXT(); }
DO(CELLS_TAKE) {
  const int32_t word = (int32_t)clamped(R(a) / 64, 0, BOARD_WORDS);
  const int32_t bit = set_take_first(SET(b) + word, BOARD_WORDS - word);
  SPEND_ON(bit < 0 ? BOARD_WORDS : bit / 64);
  if (bit < 0) GO(at->j);
  R(a) = word * 64 + bit;
  NEXT();
}
DO(CELLS_WITHIN) { sk_cells_within(world, SET(a), SET(b), R(c), R(d)); CHECK_WORK(); NEXT(); }
/* clang-format on */

#endif
