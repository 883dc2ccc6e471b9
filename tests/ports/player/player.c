/* Plays the jobs on standard input, and prints every event and then the save. player.mjs and Player.cs do the same.
 *
 * A job is a line: FILE ENCOUNTER SEED DECISIONS HEARD SAVE. The host takes that many decisions for the first team, or
 * with 0 leaves the battle to its tactics. HEARD is 0 for no listener. SAVE is hexadecimal, or "-" to start afresh. */
#include "skirmish.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 22, MOST_ORDERS = 1 << 14 };

static uint8_t bytes[MOST_BYTES];

static void require(bool condition, const char *what) {
  if (condition) return;
  fprintf(stderr, "cannot %s\n", what);
  exit(1);
}

static void show(void *context, sk_battle *battle, const sk_event *event) {
  (void)battle;
  fprintf(context, "%d %d %d %d %d %" PRId64 " %" PRId64 " %s|%s\n", (int)event->kind, (int)event->unit,
          (int)event->other, (int)event->x, (int)event->y, event->amount, event->value, event->name, event->text);
}

/* The choice depends on the battle alone, so that a resumed one is played on as the unbroken one is. */
static sk_status decide(sk_battle *battle) {
  static sk_order orders[MOST_ORDERS];
  const int32_t count = sk_orders(battle, orders, MOST_ORDERS);
  const int32_t choice =
      (sk_battle_get(battle, SK_BATTLE_ROUND) * 31 + sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT) * 7) % (count + 1);
  const sk_status status = choice == count ? sk_end_turn(battle) : sk_order_give(battle, &orders[choice], NULL);
  return status == SK_OK ? sk_advance(battle) : status;
}

static void play(sk_battle *battle, long decisions) {
  if (sk_name_count(battle, SK_SORT_TEAM) > 0) sk_battle_control(battle, 0, decisions > 0);
  sk_status status = sk_advance(battle);
  for (; status == SK_NEEDS_ORDER && decisions > 0; decisions--) status = decide(battle);
  if (status != SK_NEEDS_ORDER && status != SK_FINISHED) {
    printf("= error %s\n", sk_battle_error(battle));
    return;
  }
  const size_t size = sk_battle_save(battle, bytes, sizeof bytes);
  printf("= ");
  for (size_t i = 0; i < size; i++) printf("%02x", bytes[i]);
  printf("\n");
}

static const char *next_word(void) { return strtok(NULL, " \n"); }

int main(void) {
  static char line[2 * MOST_BYTES];
  while (fgets(line, sizeof line, stdin)) {
    FILE *file = fopen(strtok(line, " "), "rb");
    require(file, "open the bytecode");
    sk_program *program = NULL;
    require(sk_program_load(bytes, fread(bytes, 1, sizeof bytes, file), NULL, &program, NULL) == SK_OK, "load");
    fclose(file);
    const int32_t encounter = sk_encounter_find(program, next_word());
    sk_battle *battle = NULL;
    require(sk_battle_new(program, encounter, strtoull(next_word(), NULL, 10), &battle) == SK_OK, "start");
    const long decisions = strtol(next_word(), NULL, 10);
    if (*next_word() == '1') sk_battle_listen(battle, show, stdout);
    size_t size = 0;
    for (const char *digits = next_word(); digits[0] && digits[1]; digits += 2)
      bytes[size++] = (uint8_t)strtoul((const char[]){digits[0], digits[1], 0}, NULL, 16);
    require(size == 0 || sk_battle_restore(battle, bytes, size, NULL) == SK_OK, "restore");
    play(battle, decisions);
    sk_battle_free(battle);
    sk_program_free(program);
  }
  return 0;
}
