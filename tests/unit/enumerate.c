/* enumerate FILE.skb MOST: lists every way the dice can fall in the main encounter, as an oracle for `skirmish odds`.
 * It shares nothing with the explorer. It uses only the public interface, throws dice one at a time, never merges two
 * states, and listens to every run. Each line is a probability and then `error`, or else the outcome, the winner, the
 * round, each placed unit's hp and each measure. The status is 3 if there are more than MOST lines. */
#include "skirmish.h"

#include <gmp.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { STATUS_FAILED = 1, STATUS_TOO_MANY = 3, MAX_FILE_SIZE = 1 << 24, MAX_DRAWS = 200 };

typedef struct {
  const sk_program *program;
  int32_t encounter, placed;
  int64_t lines_left;
  sk_battle *battles[MAX_DRAWS + 1]; /* by the number of draws so far */
} Enumeration;

static void visit(Enumeration *enumeration, int32_t depth, const mpq_t chance);

static void ignore_event(void *context, sk_battle *battle, const sk_event *event) {
  (void)context, (void)battle, (void)event;
}

static sk_battle *battle_at(Enumeration *enumeration, int32_t depth) {
  sk_battle **battle = &enumeration->battles[depth];
  if (!*battle && sk_battle_new(enumeration->program, enumeration->encounter, 0, battle) != SK_OK) exit(STATUS_FAILED);
  sk_battle_ask_draws(*battle, true);
  sk_battle_listen(*battle, ignore_event, NULL);
  return *battle;
}

static void print_result(const Enumeration *enumeration, const sk_battle *battle) {
  const char *winner = sk_name(battle, SK_SORT_TEAM, sk_battle_get(battle, SK_BATTLE_WINNER));
  printf(" %d %s %d", sk_battle_get(battle, SK_BATTLE_OUTCOME), winner ? winner : "-",
         sk_battle_get(battle, SK_BATTLE_ROUND));
  for (int32_t unit = 0; unit < enumeration->placed; unit++) printf(" %d", sk_unit_get(battle, unit, SK_UNIT_HP, 0));
  int64_t numerator, denominator;
  for (int32_t measure = 0; sk_measure_get(battle, measure, &numerator, &denominator); measure++)
    printf(" %" PRId64 "/%" PRId64, numerator, denominator);
}

/* Takes one outcome, which comes up in `ways` out of `total`, with `dice` still to be added to it. */
static void take(Enumeration *enumeration, int32_t depth, const mpq_t before, int64_t ways, int64_t total,
                 int64_t outcome, int64_t dice) {
  mpq_t chance;
  mpq_init(chance);
  mpq_set_si(chance, ways, (unsigned long)total);
  mpq_canonicalize(chance);
  mpq_mul(chance, chance, before);
  for (int64_t side = 1; dice > 0 && side <= total && enumeration->lines_left >= 0; side++)
    take(enumeration, depth, chance, 1, total, outcome + side, dice - 1);
  if (dice == 0) {
    sk_battle *next = battle_at(enumeration, depth + 1);
    if (sk_battle_clone(next, enumeration->battles[depth]) != SK_OK || sk_draw_answer(next, outcome) != SK_OK)
      exit(STATUS_FAILED);
    visit(enumeration, depth + 1, chance);
  }
  mpq_clear(chance);
}

static void visit(Enumeration *enumeration, int32_t depth, const mpq_t chance) {
  if (depth == MAX_DRAWS) enumeration->lines_left = -1;
  if (enumeration->lines_left < 0) return;
  sk_battle *battle = enumeration->battles[depth];
  const sk_status status = sk_advance(battle);
  sk_draw draw;
  if (!sk_draw_get(battle, &draw)) {
    enumeration->lines_left--;
    gmp_printf("%Qd%s", chance, status == SK_FINISHED ? "" : " error");
    if (status == SK_FINISHED) print_result(enumeration, battle);
    putchar('\n');
  } else if (draw.kind == SK_DRAW_CHANCE) {
    take(enumeration, depth, chance, draw.first, draw.second, 1, 0);
    take(enumeration, depth, chance, draw.second - draw.first, draw.second, 0, 0);
  } else {
    const bool is_dice = draw.kind == SK_DRAW_DICE;
    const int64_t low = is_dice ? 1 : draw.first;
    for (int64_t outcome = low; outcome <= draw.second; outcome++)
      take(enumeration, depth, chance, 1, draw.second - low + 1, outcome, is_dice ? draw.first - 1 : 0);
  }
}

int main(int count, char **arguments) {
  static char bytes[MAX_FILE_SIZE];
  FILE *file = count == 3 ? fopen(arguments[1], "rb") : NULL;
  if (!file) return STATUS_FAILED;
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  sk_program *program;
  if (sk_program_load(bytes, size, NULL, &program, NULL) != SK_OK) return STATUS_FAILED;

  Enumeration enumeration = {program, sk_encounter_find(program, NULL), .lines_left = strtol(arguments[2], NULL, 10)};
  enumeration.placed = sk_name_count(battle_at(&enumeration, 0), SK_SORT_UNIT);
  mpq_t certain;
  mpq_init(certain);
  mpq_set_ui(certain, 1, 1);
  visit(&enumeration, 0, certain);
  mpq_clear(certain);
  for (int32_t depth = 0; depth <= MAX_DRAWS; depth++) sk_battle_free(enumeration.battles[depth]);
  sk_program_free(program);
  return enumeration.lines_left < 0 ? STATUS_TOO_MANY : EXIT_SUCCESS;
}
